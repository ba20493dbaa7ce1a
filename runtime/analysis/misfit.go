package analysis

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/internal/prefix"
)

// Misfit is something in a recording that a definition can't have produced. Its Kind says which of the later fields it uses.
type Misfit struct {
	Kind  MisfitKind
	State string
	Event int // the id of the visit's …StateEntered

	Recorded, Defined string // the name of an error or of a state: in the run, and by the definition
	Variable          string
	Count             int
	Detail            string // how the data differs, or the cause of the Defined error
}

// MisfitKind tells misfits apart.
type MisfitKind int

// The kinds of misfit.
const (
	OtherCall           MisfitKind = iota // Detail
	OtherOutput                           // Detail
	OtherVariable                         // Variable, Detail
	OtherBranchInput                      // Detail
	FewerBranches                         // the definition gives only Count items or branches
	OtherChoice                           // Recorded, Defined
	OtherError                            // Recorded, Defined
	OtherPath                             // Recorded is about a path that the state lacks, and Defined about another
	OnlyRunFails                          // Recorded
	OnlyDefinitionFails                   // Defined, Detail
	TooManyRetries                        // of Recorded
	NotRetried                            // Recorded
	NotCaught                             // Recorded
)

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
