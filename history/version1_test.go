package history

import (
	"fmt"
	"os"
	"testing"
)

// The program saved these from its samples. They are never regenerated: files like them
// are in people's tickets and repositories, and must open for as long as stepback exists.
func TestVersion1FilesOfTheSamplesOpenWhole(t *testing.T) {
	for kind, want := range map[string]string{
		"plain":    "standard SUCCEEDED: 53 events, 0 redrives, 0 restarts, 0 children begun, map[Charge card:1 Load cart:1 Notify:1 Reserve stock:3 Ship:1]",
		"redriven": "standard SUCCEEDED: 61 events, 1 redrives, 0 restarts, 0 children begun, map[Charge card:1 Load cart:1 Notify:1 Reserve stock:4 Ship:1]",
		"maprun":   "standard FAILED: 7 events, 0 redrives, 0 restarts, 9 children begun, map[Store:7]",
		"express":  "express SUCCEEDED: 53 events, 0 redrives, 1 restarts, 0 children begun, map[Charge card:2 Load cart:2 Notify:1 Reserve stock:6 Ship:1]",
	} {
		text, err := os.ReadFile("testdata/v1/sample-" + kind + ".json")
		if err != nil {
			t.Fatal(err)
		}
		run, begun := readOne(t, string(text)), 0
		for _, m := range run.MapRuns {
			for i := range m.Len() {
				if child := m.Open(i); child != nil && child.Status() == m.Child(i).Status {
					begun++
				}
			}
		}
		got := fmt.Sprintf("%s %s: %d events, %d redrives, %d restarts, %d children begun, %v",
			run.Workflow, run.Status(), len(run.Events), run.Redrives(), len(run.Earlier), begun, run.Tally().Calls)
		if got != want {
			t.Errorf("%s opens as\n%s, want\n%s", kind, got, want)
		}
		if run.Missing != nil || run.Definition == nil || run.Setup.Seed != 7 || run.Setup.Mocks == nil && !run.Setup.Stub {
			t.Errorf("%s lacks %q, and has the setup %+v", kind, run.Missing, run.Setup)
		}
		if dump(readOne(t, written(t, run))) != dump(run) {
			t.Errorf("%s loses something when it is saved again", kind)
		}
	}
}
