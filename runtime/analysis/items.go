package analysis

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// MapItems is what became of the items of one Map state, in all its visits. Of each visit it has the last attempt.
type MapItems struct {
	State  string
	Within []string // the Maps around it
	Works  []Work
	// Unlisted is how many children or iterations the run says nothing of, such as those that never started.
	Unlisted int

	state       *asl.State // nil without a definition
	distributed bool
}

// Work is an iteration, or a Map Run's child.
type Work struct {
	Status  history.Status
	Input   payload.Text // zero if it is not known
	Failure *history.Failure

	cause func() *RootCause // may be nil
}

var workStatuses = map[timeline.Status]history.Status{
	timeline.Running: history.Running, timeline.Succeeded: history.Succeeded,
	timeline.Failed: history.Failed, timeline.TimedOut: history.TimedOut, timeline.Aborted: history.Aborted,
}

// ItemsOf lists the Maps that started in a run, in its children and in its nested executions, outer ones first. The machine may be nil.
func ItemsOf(run *history.Run, machine *asl.Machine) (all []*MapItems) {
	var walk func(l *level)
	walk = func(l *level) {
		for visit := range l.Root().AllVisits() {
			attempt := l.attempt(visit)
			if attempt == nil || visit.IsSuperseded() {
				continue
			}
			if inner := l.nested(attempt); inner != nil {
				walk(inner)
			}
			if visit.Type != string(asl.Map) {
				continue
			}
			at := slices.IndexFunc(all, func(m *MapItems) bool { return m.State == visit.Name })
			if at < 0 {
				at, all = len(all), append(all, &MapItems{State: visit.Name, Within: l.mapsAround(visit), state: l.state(visit)})
			}
			items, index := all[at], l.MapRun(attempt)
			if index < 0 {
				items.addIterations(l, attempt)
				continue
			}
			record := l.Run().MapRuns[index]
			items.AddChildren(record)
			added := items.Works[len(items.Works)-record.Len():]
			for i := range added {
				added[i].cause = func() *RootCause { return l.causeOfChild(index, i) }
			}
			for i := 0; i < record.Len() && mayHoldMaps(items.state); i++ {
				if inner := l.down(history.ChildHop(index, i)); inner != nil {
					walk(inner)
				}
				clear(l.below)
			}
		}
	}
	walk(topLevel(run, machine))
	return all
}

func (l *level) mapsAround(visit *timeline.Node) (names []string) {
	for n := visit.Parent; l != nil; n, l = l.starter, l.above {
		for ; n != nil; n = n.Parent {
			if n.Kind == timeline.Visit && n.Type == string(asl.Map) {
				names = append(names, n.Name)
			}
		}
	}
	return names
}

// Define finds the Map in a machine, by its name or its label. A machine's only Map with a ResultWriter needs neither.
func (m *MapItems) Define(machine *asl.Machine) bool {
	maps := func(fits func(*asl.State) bool) []*asl.State {
		return slices.DeleteFunc(slices.Clone(machine.States), func(s *asl.State) bool { return s.Map == nil || !fits(s) })
	}
	named := maps(func(s *asl.State) bool { return m.State != "" && (s.Name == m.State || s.Map.Label == m.State) })
	if len(named) > 0 {
		m.State, m.state = named[0].Name, named[0]
	} else if writers := maps(func(s *asl.State) bool { return s.Map.Writer != nil }); len(writers) == 1 {
		m.State, m.state = writers[0].Name, writers[0]
	}
	return m.state != nil
}

func mayHoldMaps(container *asl.State) bool {
	return container == nil || slices.ContainsFunc(container.Branches, func(scope *asl.Scope) bool {
		return slices.ContainsFunc(scope.States, func(s *asl.State) bool { return s.Type == asl.Map || mayHoldMaps(s) })
	})
}

func (m *MapItems) addIterations(l *level, attempt *timeline.Node) {
	for _, n := range slices.SortedFunc(slices.Values(attempt.Children), func(a, b *timeline.Node) int { return a.Index - b.Index }) {
		w := Work{Status: workStatuses[n.StatusAt(l.cursor)], Input: l.Input(n), Failure: l.Failure(n, l.cursor)}
		if by := n.FailedBy(l.cursor); by != nil {
			w.cause = func() *RootCause { return l.newSearch().whyFailed(by) }
		}
		m.Works = append(m.Works, w)
	}
	if started := l.Find(attempt, l.cursor, timeline.Is("MapStateStarted")); started >= 0 {
		m.Unlisted += max(l.event(started).Number-len(attempt.Children), 0)
		if l.Find(attempt, l.cursor, timeline.Is(history.MapRunStarted)) >= 0 {
			m.Unlisted = max(m.Unlisted, 1) // the history lacks the Map Run, and may not tell its size
		}
	}
}

// AddChildren appends the children of a Map Run.
func (m *MapItems) AddChildren(record *history.MapRun) {
	m.distributed = true
	for i := range record.Len() {
		child := record.Child(i)
		if child.Input.IsZero() && child.Events > 0 {
			child.Input = record.Load(i).Events[0].Payload
		}
		m.Works = append(m.Works, Work{Status: child.Status, Input: child.Input, Failure: child.Failure})
	}
	m.Unlisted += max(record.Executions.Total-record.Len(), 0)
}

// HasError reports whether the work failed with an error of this name: outermost, wrapped, or on the way to its root cause.
func (w Work) HasError(name string) bool {
	if w.Failure == nil {
		return false
	}
	names := func(u Unwrapped) bool { return u.Error == name || slices.Contains(u.Within, name) }
	if named := names(Unwrap(*w.Failure)); named || w.cause == nil {
		return named
	}
	cause := w.cause()
	return cause != nil && (names(cause.Unwrapped) || slices.ContainsFunc(cause.Chain, func(link Link) bool { return link.Error == name }))
}
