// Package analysis says what a run means: its summary, its cost, why a state did what it did, what
// a redrive would do, and whether a definition fits it. It answers in values, and changes nothing.
//
// It reaches the interpreter in two ways: runtime.Frame evaluates one state again,
// and runtime.ResumePoints finds where a redrive would pick a run up.
package analysis

import (
	"cmp"
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/service"
)

// Summary is what became of a run.
type Summary struct {
	Status  history.Status
	Partial bool // the history ends early, so Status is only as far as it goes
	// UnknownEvents are the first event of each of the first few types that stepback does not know.
	UnknownEvents []*history.Event
	// RedriveStatus and RedriveReason are as DescribeExecution gives them.
	RedriveStatus, RedriveReason string
	MadeUp                       []string // the states that got made-up answers
	Cost                         Cost
}

// Summarize describes a run as AWS would at a time of the real clock.
func Summarize(run *history.Run, today time.Time) Summary {
	s := Summary{Status: run.Status(), UnknownEvents: unknownEvents(run), MadeUp: run.MadeUp(), Cost: EstimateCost(run)}
	s.Partial = s.Status == history.Running && len(run.Missing) > 0
	s.RedriveStatus, s.RedriveReason = service.RedrivableOn(run, today)
	return s
}

func unknownEvents(run *history.Run) (found []*history.Event) {
	const most = 5
	passed := map[history.Type]bool{}
	for _, t := range history.Types() {
		passed[t] = true
	}
	for i := 0; i < len(run.Events) && len(found) < most; i++ {
		if e := &run.Events[i]; !passed[e.Type] {
			passed[e.Type], found = true, append(found, e)
		}
	}
	return found
}

// Ending is how and where a run that did not succeed came to its end.
type Ending struct {
	history.Failure
	Visit    *timeline.Node   // the one that failed the run, or nil
	Children []FailedChildren // of that visit's Map Run
}

// FailedChildren are the children of a Map Run that ended with one status.
type FailedChildren struct {
	Status       history.Status
	Count, Total int
	First        int              // the lowest index
	Failure      *history.Failure // of that child, or nil
}

// EndingOf finds where a run ended, down into the child that failed first.
func EndingOf(run *history.Run) (end Ending) {
	end.Failure = *cmp.Or(run.Last().Failure, &history.Failure{})
	visit := timeline.New(run).FailedVisit(len(run.Events) - 1)
	if run.Status() == history.Failed {
		end.Visit = visit
	}
	if last := len(run.MapRuns) - 1; last >= 0 && visit != nil && run.MapRuns[last].State == visit.Name {
		record := run.MapRuns[last]
		for _, status := range []history.Status{history.Failed, history.TimedOut} {
			if i := record.Nth(status, 0); i >= 0 {
				end.Children = append(end.Children, FailedChildren{status, record.Executions.Of(status), record.Executions.Total, i, record.Child(i).Failure})
			}
		}
	}
	return end
}
