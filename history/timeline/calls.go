package timeline

import (
	"slices"

	"stepback/history"
)

// Repeat is why a call that had already succeeded was made again.
type Repeat uint8

// The reasons. A loop that comes back to a state makes a new call, not a repeat.
const (
	NoRepeat       Repeat = iota
	MapRetry              // a Retry of an enclosing Map
	ParallelRetry         // a Retry of an enclosing Parallel
	TaskRetry             // the Task's own Retry, after its result could not be used
	Redriven              // a redrive
	ExpressRestart        // an Express execution that started again
)

var repeatWords = [...]string{"", "Map retry", "Parallel retry", "Task retry", "redrive", "Express restart"}

func (r Repeat) String() string { return repeatWords[r] }

// Call is one call of a Task.
type Call struct {
	Node   *Node // the attempt
	Repeat Repeat
	// Container is the visit that ran again: the Map, Parallel or Task whose Retry, or
	// whose redrive, caused the repeat. It is nil for an Express restart.
	Container *Node
	// Earlier is the attempt that had succeeded. After an Express restart it is of an earlier run.
	Earlier *Node
	// InPreviousRun is set if Earlier belongs to an earlier execution that the parent started. Container is then a visit of the parent.
	// See Timeline.Child.
	InPreviousRun bool
}

// callIndex lists the calls and finds their repeats. It is updated only when Calls or MapRuns is called.
type callIndex struct {
	calls         []Call
	runs          []Call
	places        map[place]int32
	of            map[*Node]int32   // the place of each scope
	made          map[int32][]*Node // by place: the latest call that succeeded, if any, and then the latest call
	before        map[*Node]*Node   // by attempt, the one before it in the same place
	inPreviousRun map[*Node]bool    // the calls that were made in earlier executions
}

// A place identifies a visit or an iteration across the attempts of the Maps and Parallels around it.
// Item 3 of a Map has the same place before and after the Map is retried.
type place struct {
	in    int32
	name  string
	index int
}

// Calls are the calls of Tasks in this execution, in the order of their scheduling.
func (t *Timeline) Calls() []Call {
	l := t.loadCallIndex()
	for _, attempt := range t.attempts[len(l.calls):] {
		call := Call{Node: attempt, Earlier: l.record(attempt)}
		if call.InPreviousRun = l.inPreviousRun[call.Earlier]; call.InPreviousRun {
			call.Repeat, call.Container = t.previousRuns.repeat, t.previousRuns.container
		} else if call.Earlier != nil {
			call.Repeat, call.Container = t.reason(attempt, call.Earlier)
		}
		l.calls = append(l.calls, call)
	}
	return l.calls
}

// MapRuns are the attempts that started a Map Run, in order. One is a repeat if an earlier
// Map Run in the same place had children that succeeded, since all children run again.
func (t *Timeline) MapRuns() []Call {
	l := t.loadCallIndex()
	for _, attempt := range t.mapRuns[len(l.runs):] {
		call, at := Call{Node: attempt}, l.place(attempt.Parent)
		if latest := last(l.made[at]); latest != nil {
			l.before[attempt] = latest
			if m := t.MapRunOf(latest); m != nil && m.Executions.Succeeded > 0 {
				call.Earlier = latest
				call.Repeat, call.Container = t.reason(attempt, latest)
			}
		}
		l.made[at], l.runs = []*Node{attempt}, append(l.runs, call)
	}
	return l.runs
}

// MapRun is the index in the run's MapRuns of the one that an attempt started, or -1.
func (t *Timeline) MapRun(attempt *Node) int {
	if attempt.Kind != Attempt || attempt.Type != "Map" {
		return -1
	}
	for _, at := range attempt.Events[:min(len(attempt.Events), 2)] {
		if i, ok := slices.BinarySearchFunc(t.run.MapRuns, t.event(at).ID, func(m *history.MapRun, id int) int { return m.Event - id }); ok {
			return i
		}
	}
	return -1
}

// MapRunOf is the Map Run that an attempt started, or nil.
func (t *Timeline) MapRunOf(attempt *Node) *history.MapRun {
	if i := t.MapRun(attempt); i >= 0 {
		return t.run.MapRuns[i]
	}
	return nil
}

func (t *Timeline) loadCallIndex() *callIndex {
	l := &t.callIndex
	if l.places == nil {
		l.places, l.of, l.made = map[place]int32{}, map[*Node]int32{}, map[int32][]*Node{}
		l.before, l.inPreviousRun = map[*Node]*Node{}, map[*Node]bool{}
		for _, previous := range slices.Backward(t.previousRuns.runs) {
			for _, attempt := range New(previous).attempts {
				l.record(attempt)
				l.inPreviousRun[attempt] = true
			}
		}
		for _, earlier := range t.run.Earlier {
			for _, attempt := range New(earlier).attempts {
				l.record(attempt)
			}
		}
	}
	return l
}

// record adds a call, and returns the latest earlier call in the same place that succeeded, or nil.
func (l *callIndex) record(attempt *Node) *Node {
	if attempt.Name == Unnamed {
		return nil
	}
	at := l.place(attempt.Parent)
	made := l.made[at]
	if len(made) > 0 {
		l.before[attempt] = last(made)
	}
	if latest := last(made); latest != nil && latest.status == Succeeded {
		l.made[at] = []*Node{latest, attempt}
		return latest
	}
	if len(made) == 2 {
		made[1] = attempt
		return made[0]
	}
	l.made[at] = []*Node{attempt}
	return nil
}

func (l *callIndex) place(n *Node) int32 {
	if n.Kind == Execution {
		return 0
	}
	if n.Kind == Attempt || n.Kind == Branch {
		return l.place(n.Parent) // state names are unique, so the branch adds nothing
	}
	if id, ok := l.of[n]; ok {
		return id
	}
	key := place{l.place(n.Parent), n.Name, n.Index}
	id, ok := l.places[key]
	if !ok {
		id = int32(len(l.places) + 1)
		l.places[key] = id
	}
	if n.container() {
		l.of[n] = id
	}
	return id
}

// reason says why a call was repeated. It looks for the visit that has the two calls in different attempts.
func (t *Timeline) reason(attempt, earlier *Node) (Repeat, *Node) {
	for attempt != nil && earlier != nil && attempt.Parent != earlier.Parent {
		attempt, earlier = attempt.Parent, earlier.Parent
	}
	if attempt == nil || attempt.Parent == nil {
		return ExpressRestart, nil
	}
	visit := attempt.Parent.Visit()
	switch {
	case visit == nil:
		return Redriven, nil
	case attempt.Kind == Attempt && attempt.Index > 0 && t.startedByRedrive(attempt):
		return Redriven, visit
	case visit.Type == "Map":
		return MapRetry, visit
	case visit.Type == "Parallel":
		return ParallelRetry, visit
	}
	return TaskRetry, visit
}

// startedByRedrive reports whether a redrive began an attempt. One that a Retry began links to the failure instead.
func (t *Timeline) startedByRedrive(attempt *Node) bool {
	if attempt.Redrive == attempt.Parent.Children[attempt.Index-1].Redrive {
		return false
	}
	link, _ := t.position(t.event(attempt.First()).Previous, attempt.First())
	return link == attempt.Parent.First() || t.Owner(link) == t.root
}

// Source is who answered a call, if it has been started as of the cursor.
func (t *Timeline) Source(call *Node, cursor int) (source history.Source, started bool) {
	for _, at := range call.Events {
		if e := t.event(at); at <= cursor && e.Type.CallStep() == "Started" {
			return e.Source, true
		}
	}
	return source, false
}
