package blackbox

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stepback/history"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/tui/wording"
)

func TestADefinitionFitsItsOwnRuns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, run := drawUnsuccessful(t)
		run = redriven(t, run, Config{})
		run.Setup = nil // as if AWS had made it
		if misfits := analysis.Misfits(c.Machine, run); len(misfits) > 0 {
			t.Fatalf("%v\n%s", misfits, listing(run))
		}
	})
}

func TestADefinitionFitsWhatAWSRecordedOfIt(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, run *history.Run) {
		for _, misfit := range analysis.Misfits(definitionOf(t, run), run) {
			if text := wording.Misfit(misfit); !strings.Contains(text, "<any>") { // the recorder's mask
				t.Error(text)
			}
		}
	})
}
