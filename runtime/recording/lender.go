package recording

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// Lender has the results of other runs' calls, for calls that have no answer of their own. A nil one has none.
type Lender struct {
	byState map[string][]loan
}

// loan is the last call of a Task that succeeded in one iteration of one run. Of a loop, that is the one that ended it.
type loan struct {
	items         string
	input, result payload.Text
	source        history.Source // FromLender, or FromStub for an answer that was made up
}

// maxLoans bounds the answers kept for one Task, and the children read of one Map Run.
const maxLoans = 200

// Add takes the answers of a run and of its Map Runs' children. Those added earlier are lent first.
func (l *Lender) Add(run *history.Run) {
	line, end := timeline.New(run), len(run.Events)-1
	if l.byState == nil {
		l.byState = map[string][]loan{}
	}
	places := map[visitKey]int{}
	for n := range line.Root().AllVisits() {
		try := n.ChildAt(end)
		if n.Type != string(asl.Task) || try == nil || try.StatusAt(end) != timeline.Succeeded {
			continue
		}
		lent := loan{n.Items().String(), line.Input(try), line.Output(try, end), history.FromLender}
		if source, _ := line.Source(try, end); source == history.FromStub {
			lent.source = source
		}
		key, loans := visitKey{n.Name, lent.items}, l.byState[n.Name]
		switch at, again := places[key]; {
		case lent.result.Value() == nil:
		case again:
			loans[at] = lent
		case len(loans) < maxLoans:
			places[key], l.byState[n.Name] = len(loans), append(loans, lent)
		}
	}
	for _, record := range run.MapRuns {
		for nth := range maxLoans {
			if i := record.Nth(history.Succeeded, nth); i < 0 {
				break
			} else if child := record.Load(i); child != nil && len(child.Events) > 0 {
				l.Add(child)
			}
		}
	}
}

// IsEmpty reports whether there is nothing to lend.
func (l *Lender) IsEmpty() bool { return l == nil || len(l.byState) == 0 }

// Lend is a result of the same Task: for the same input if there is one, or else for the same item, or else the first. It is nil if there is none.
func (l *Lender) Lend(state string, items history.ItemPath, input payload.Value) (result payload.Value, source history.Source) {
	if l == nil || len(l.byState[state]) == 0 {
		return nil, history.FromLender
	}
	loans, sent, item := l.byState[state], payload.Of(input), items.String()
	at := slices.IndexFunc(loans, func(lent loan) bool {
		return lent.input.Size() == sent.Size() && payload.Equal(lent.input.Value(), input)
	})
	if at < 0 {
		at = max(slices.IndexFunc(loans, func(lent loan) bool { return lent.items == item }), 0)
	}
	return loans[at].result.Value(), loans[at].source
}
