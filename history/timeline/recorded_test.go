package timeline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
)

const shared = "../../../shared/"

// A home is where a definition has a state: in which container, and in the scope that starts at which state.
type home struct{ container, start string }

func homes(machine payload.Value, container string, found map[string]home) map[string]home {
	start, _ := payload.Field(machine, "StartAt").(payload.String)
	states, _ := payload.Field(machine, "States").(*payload.Object)
	for _, state := range states.Members() {
		found[state.Key] = home{container, string(start)}
		homes(payload.Field(state.Value, "ItemProcessor"), state.Key, found)
		homes(payload.Field(state.Value, "Iterator"), state.Key, found)
		if branches, ok := payload.Field(state.Value, "Branches").(*payload.Array); ok {
			for _, branch := range branches.Items() {
				homes(branch, state.Key, found)
			}
		}
	}
	return found
}

// checkRecording holds a whole history's tree against its definition, if there is one, and against its own events.
func checkRecording(t *testing.T, text string, definition payload.Value) {
	runs, err := history.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	tl, places := New(runs[0]), homes(definition, "", map[string]home{})
	end := tl.Len() - 1
	checkShape(t, tl)
	for at, e := range tl.run.Events {
		owner := tl.Owner(at)
		if e.Name != "" && owner.Name != e.Name || owner.Name == Unnamed || (owner == tl.root) != strings.HasPrefix(string(e.Type), "Execution") {
			t.Fatalf("event %d went to %q:\n%s", e.ID, owner.Name, outline(tl))
		}
		if !e.Type.Entered() {
			continue
		}
		if got := (home{owner.Parent.Name, owner.Parent.Children[0].Name}); definition != nil && got != places[e.Name] {
			t.Fatalf("%s is in %v, want %v", e.Name, got, places[e.Name])
		}
		status := owner.StatusAt(end)
		if exited := tl.event(last(owner.Events)).Type.Exited(); exited != (status == Succeeded || status == Caught) {
			t.Fatalf("%s is %s:\n%s", e.Name, status, outline(tl))
		}
	}
	if tl.run.Status() == history.Failed {
		failed := tl.FailedVisit(end)
		if failed == nil || !failed.StatusAt(end).failed() {
			t.Fatalf("no visit failed:\n%s", outline(tl))
		}
		if got, want := tl.Failure(failed, end), tl.run.Last().Failure; want != nil && (got == nil || got.Error != want.Error) {
			t.Fatalf("%s failed with %v, want %v", failed.Name, got, want)
		}
	}
}

func sharedFiles(t *testing.T, pattern string) []string {
	files, _ := filepath.Glob(shared + pattern)
	if len(files) == 0 {
		t.Skip("the recordings are not beside the project, in ../shared")
	}
	var texts []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestConformanceRecordings(t *testing.T) {
	for _, text := range sharedFiles(t, "conformance/cases/*.jsonl") {
		for line := range strings.Lines(text) {
			c, err := payload.Parse(line)
			if err != nil {
				t.Fatal(err)
			}
			// The other kinds of case have no links, or only a last event.
			if payload.Field(c, "compare") == payload.String("history") {
				t.Run(string(payload.Field(c, "id").(payload.String)), func(t *testing.T) {
					checkRecording(t, `{"events":`+payload.JSON(payload.Field(c, "events"))+"}", payload.Field(c, "definition"))
				})
			}
		}
	}
}

func TestRealHistories(t *testing.T) {
	for _, text := range sharedFiles(t, "real/histories/*.json") {
		file, _ := payload.Parse(text)
		checkRecording(t, text, payload.Field(file, "definition"))
	}
}
