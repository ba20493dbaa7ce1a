package blackbox

import (
	"fmt"
	"testing"

	"stepback/history"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/fault"
)

// A file may have been edited by hand, so each event of a failed run is damaged in turn.
func TestARedriveOfADamagedHistoryRunsOrIsRefused(t *testing.T) {
	t.Parallel()
	damages := map[string]func(*history.Event){
		"a negative number": func(e *history.Event) { e.Number = -1 },
		"a large number":    func(e *history.Event) { e.Number = 9 },
		"no link":           func(e *history.Event) { e.Previous = 0 },
		"a later link":      func(e *history.Event) { e.Previous = e.ID + 1 },
		"another name":      func(e *history.Event) { e.Name = "M" },
		"only a type":       func(e *history.Event) { *e = history.Event{ID: e.ID, Previous: e.Previous, Type: e.Type, Time: e.Time} },
	}
	for _, state := range []string{
		"{Type: Map, Items: [0, 1], ItemProcessor: {States: {T: {Type: Task}}}}",
		"{Type: Map, Items: [0, 1], ItemProcessor: {Children: STANDARD, States: {T: {Type: Task}}}}",
		"{Type: Parallel, Branches: [{States: {T: {Type: Task}}}, {States: {W: {Type: Wait, Seconds: 9}}}]}",
	} {
		c := configOf(t, "{QueryLanguage: JSONata, States: {M: "+state+"}}", "")
		c.Faults, c.Stub = []fault.Fault{{State: "T"}}, true
		whole := redriven(t, ran(t, c), Config{Faults: c.Faults})
		for name, damage := range damages {
			for i := range whole.Events {
				t.Run(fmt.Sprint(name, " in ", whole.Events[i].Type), func(t *testing.T) {
					defer func() {
						if cause := recover(); cause != nil {
							t.Errorf("%s, event %d: %v", state, i+1, cause)
						}
					}()
					run := reopened(t, whole)
					damage(&run.Events[i])
					_, _ = analysis.PlanRedrive(run, Config{})
					x, err := Redrive(run, Config{})
					for err == nil && !x.Done() {
						err = x.Step()
					}
				})
			}
		}
	}
}
