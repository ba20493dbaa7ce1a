package graph

import (
	"slices"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/theme"
)

// Outcomes are what became of each state in a whole run, over all its iterations and its Map Runs' children.
type Outcomes struct {
	Cause string // the name of the state that is the root cause, or ""

	states map[string]outcome
	moves  map[move]bool
}

type outcome struct {
	status timeline.Status // the gravest
	visits int
}

// gravity is the order in which statuses win.
var gravity = []timeline.Status{timeline.NotReached, timeline.Succeeded, timeline.Running, timeline.Aborted, timeline.Caught, timeline.TimedOut, timeline.Failed}

// NewOutcomes reads a run to its end.
func NewOutcomes(run *history.Run) *Outcomes {
	o := &Outcomes{states: map[string]outcome{}, moves: map[move]bool{}}
	o.add(run)
	return o
}

func (o *Outcomes) add(run *history.Run) {
	t := timeline.New(run)
	end := t.Len() - 1
	for visit := range t.Root().AllVisits() {
		status, old := visit.StatusAt(end), o.states[visit.Name]
		if next := visit.Next(); next != nil {
			o.moves[move{visit.Name, next.Name, status == timeline.Caught}] = true
		}
		if visit.IsSuperseded() && status != timeline.Succeeded {
			status = timeline.Caught
		}
		o.states[visit.Name] = outcome{gravity[max(slices.Index(gravity, status), slices.Index(gravity, old.status))], old.visits + 1}
	}
	for _, m := range run.MapRuns {
		for i := range m.Len() {
			if child := m.Load(i); child != nil {
				o.add(child)
			}
		}
	}
}

// statusClasses name the statuses in a drawing's styles.
var statusClasses = [...]string{
	timeline.NotReached: "unreached", timeline.Running: "running", timeline.Succeeded: "succeeded", timeline.Caught: "caught",
	timeline.Failed: "failed", timeline.TimedOut: "failed", timeline.Aborted: "aborted",
}

// labelled puts the outcome around a state's name, for readers who can't tell the colours apart.
func (o *Outcomes) labelled(s *asl.State, name string) string {
	if status := o.states[s.Name].status; status != timeline.NotReached {
		name = mermaidText(theme.Of(status).Glyph) + " " + name
	}
	if s.Name == o.Cause {
		name += " ← root cause"
	}
	return name
}

func (o *Outcomes) took(from *asl.State, e asl.Edge) bool {
	return o.moves[move{from.Name, e.To.Name, e.Kind == asl.CatchEdge}]
}

func (o *Outcomes) coverage() *Coverage {
	return &Coverage{
		State: func(s *asl.State) bool { return o.states[s.Name].visits > 0 },
		Edge: func(from *asl.State, kind asl.EdgeKind, index int) bool {
			return slices.ContainsFunc(from.Edges(), func(e asl.Edge) bool { return e.Kind == kind && e.Index == index && o.took(from, e) })
		},
	}
}
