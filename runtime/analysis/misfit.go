package analysis

import (
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/internal/prefix"
)

// Misfit is something in a recording that a definition can't have produced.
type Misfit struct {
	Kind  MisfitKind
	State string
	Event int // the id of the visit's …StateEntered
	// Recorded and Defined are an error's name or a state's. Change says how data differs.
	Recorded, Defined, Change string
}

// MisfitKind tells misfits apart.
type MisfitKind string

// The kinds of misfit.
const (
	OtherCall      MisfitKind = "call"      // Change
	OtherData      MisfitKind = "data"      // Change: of the output, the variables or a Map's items
	OtherChoice    MisfitKind = "choice"    // Recorded, Defined
	OtherError     MisfitKind = "error"     // Recorded, Defined; either may be "" for none
	OtherRetries   MisfitKind = "retries"   // Recorded was retried, and no retrier allows that
	UnusedHandlers MisfitKind = "unhandled" // Recorded was neither retried nor caught, as the definition would have it
)

func (m Misfit) String() string {
	var text string
	switch {
	case m.Kind == OtherCall:
		text = "the definition calls it " + m.Change
	case m.Kind == OtherData:
		text = "the definition gives " + m.Change
	case m.Kind == OtherChoice:
		text = fmt.Sprintf("the run chose %q, but the definition chooses %q", m.Recorded, m.Defined)
	case m.Kind == OtherRetries:
		text = fmt.Sprintf("the run retried %s more often than the definition allows", m.Recorded)
	case m.Kind == UnusedHandlers:
		text = fmt.Sprintf("the run gave up on %s, which the definition would %s", m.Recorded, m.Defined)
	case m.Defined == "":
		text = fmt.Sprintf("the run failed with %s, but the definition evaluates without an error", m.Recorded)
	case m.Recorded == "":
		text = fmt.Sprintf("the run went on, but the definition fails with %s", m.Defined)
	default:
		text = fmt.Sprintf("the run failed with %s, but the definition fails with %s", m.Recorded, m.Defined)
	}
	return payload.Printable(fmt.Sprintf("the definition does not fit the run at %q (event %d): %s", m.State, m.Event, text))
}

const (
	maxMisfits = 5
	// sampledChildren is how many children of each outcome stand for a Map Run.
	sampledChildren = 3
)

// Misfits evaluates a run's states again under a definition, and lists the first few that come out otherwise,
// one for each state. Whether the states and transitions exist is for Machine.Misfits.
func Misfits(machine *asl.Machine, run *history.Run) []Misfit {
	if machine == nil || ranHere(machine, run) {
		return nil
	}
	var found []Misfit
	var check func(inner *history.Run, hops []history.Hop)
	check = func(inner *history.Run, hops []history.Hop) {
		if inner == nil || !prefix.IsWhole(inner) {
			return
		}
		line := timeline.New(inner)
		for n := range line.Root().AllVisits() {
			if len(found) < maxMisfits && !slices.ContainsFunc(found, func(m Misfit) bool { return m.State == n.Name }) {
				found = append(found, misfitsOf(runtime.VisitRef{Machine: machine, Root: run, Hops: hops, Timeline: line, Visit: n, Cursor: line.Len() - 1})...)
			}
		}
		for at, record := range inner.MapRuns {
			for _, status := range []history.Status{history.Failed, history.Succeeded} {
				for nth := range min(record.Executions.Of(status), sampledChildren) {
					if i := record.Nth(status, nth); i >= 0 {
						check(record.Open(i), append(slices.Clip(hops), history.ChildHop(at, i)))
					}
				}
			}
		}
	}
	check(run, nil)
	return found
}

// ranHere reports whether stepback itself made the run, from this definition.
func ranHere(machine *asl.Machine, run *history.Run) bool {
	return run.Setup != nil && payload.Equal(run.Definition, machine.Source)
}

// DefinitionWarnings say where a definition does not fit a run: in its states and transitions, and in its data.
func DefinitionWarnings(machine *asl.Machine, line *timeline.Timeline) []string {
	warnings := machine.Misfits(line)
	for _, misfit := range Misfits(machine, line.Run()) {
		warnings = append(warnings, misfit.String())
	}
	return warnings
}
