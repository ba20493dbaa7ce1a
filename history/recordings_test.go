package history

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func written(t testing.TB, run *Run) string {
	t.Helper()
	var out strings.Builder
	if err := run.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readOne(t testing.TB, text string) *Run {
	t.Helper()
	runs, err := Read(text)
	if err != nil || len(runs) != 1 {
		t.Fatalf("Read gave %d runs and the error %v", len(runs), err)
	}
	return runs[0]
}

// eventsOf decodes a file's events with another JSON reader than ours.
func eventsOf(t *testing.T, text string) []map[string]any {
	t.Helper()
	var file struct{ Events, History []map[string]any }
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	return append(file.Events, file.History...)
}

func TestRecordingsSurviveReadAndWrite(t *testing.T) {
	cases, _ := filepath.Glob("../../shared/conformance/cases/*.jsonl")
	whole, _ := filepath.Glob("../../shared/real/histories/*.json")
	if len(cases) == 0 {
		t.Skip("the recordings of AWS are not in ../shared")
	}
	for _, path := range append(cases, whole...) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts := []string{string(data)}
		if strings.HasSuffix(path, ".jsonl") {
			texts = strings.Split(strings.TrimSpace(string(data)), "\n")
		}
		for _, text := range texts {
			want := eventsOf(t, text)
			if len(want) == 0 || want[0]["id"] == nil {
				continue
			}
			run := readOne(t, text)
			for i, got := range eventsOf(t, written(t, run)) {
				if want[i]["timestamp"] == 0.0 {
					want[i]["timestamp"] = "1970-01-01T00:00:00.000Z"
				}
				if !reflect.DeepEqual(got, want[i]) {
					t.Fatalf("%s:\n got %v\nwant %v", path, got, want[i])
				}
				if d := run.Events[i].Details; d != nil && d.Unknown != (Unknown{}) && run.Events[i].Type != "ActivityStarted" {
					t.Fatalf("%s: not all of this is understood: %v", path, got)
				}
			}
			if len(run.Events) != len(want) {
				t.Fatalf("%s: read %d events of %d", path, len(run.Events), len(want))
			}
			if strings.Contains(text, `"definition":`) && run.Definition == nil {
				t.Fatalf("%s: the definition was not found", path)
			}
		}
	}
}
