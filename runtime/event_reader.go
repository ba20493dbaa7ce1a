package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
	"stepback/runtime/internal/scope"
	"stepback/runtime/recording"
)

// eventReader reads frames out of an execution's events, as they stood at a cursor.
type eventReader struct {
	process *process
	line    *timeline.Timeline
	events  []history.Event
	cursor  int
	since   int // the position of the latest ExecutionRedriven, or -1

	resumed map[int]bool // the nested executions that have frames again
	// lacks is the first thing that the events or the definition could not give.
	// Reading goes on without it, so that a plan can still be drawn.
	lacks error
}

// newEventReader also gives the process what the events say about it.
func newEventReader(p *process, line *timeline.Timeline, cursor int) *eventReader {
	b := &eventReader{process: p, line: line, events: p.run.Events, cursor: cursor, since: -1, resumed: map[int]bool{}}
	p.began = clock.At(b.events[0].Time)
	p.redrives, p.redriven = 0, p.began
	for _, at := range line.Root().Events {
		if e := &b.events[at]; at <= cursor && e.Type == history.ExecutionRedriven {
			b.since, p.redrives, p.redriven = at, max(e.Number, p.redrives+1), clock.At(e.Time)
		}
	}
	return b
}

func (b *eventReader) lack(format string, args ...any) {
	b.lacks = cmp.Or(b.lacks, fmt.Errorf(format, args...))
}

func (b *eventReader) value(e *history.Event) payload.Value {
	value := e.Payload.Value()
	if value == nil || e.Truncated {
		b.lack("event %d (%s) has no whole payload: the history was saved without execution data, or AWS cut it short", e.ID, e.Type)
		return payload.NewObject()
	}
	return value
}

// find is the position of the node's latest own event that fits, or -1.
func (b *eventReader) find(n *timeline.Node, fits func(history.Type) bool) int {
	return b.line.Find(n, b.cursor, fits)
}

func (b *eventReader) variables(n *timeline.Node, cursor int) scope.Variables {
	var vs scope.Variables
	for _, variable := range b.line.Variables(n, cursor) {
		vs.Set(variable.Name, variable.Value.Value())
	}
	return vs
}

// placeOf is the place that the interpreter gave the node.
func (b *eventReader) placeOf(n *timeline.Node) random.Place {
	switch n.Kind {
	case timeline.Execution:
		return b.process.place
	case timeline.Visit:
		return b.placeOf(n.Parent).Then(len(n.Parent.Begun(n.First())) - 1)
	}
	return b.placeOf(n.Parent).Then(b.indexOf(n))
}

// indexOf is a node's index. No event gives a branch's, but the names of its states do.
func (b *eventReader) indexOf(n *timeline.Node) int {
	if n.Kind == timeline.Branch && len(n.Children) > 0 {
		if state := b.process.machine.State(n.Children[0].Name); state != nil {
			return state.Scope.Index
		}
	}
	return n.Index
}

// visit is the frame of a visit in t, or nil if the definition has no such state.
func (b *eventReader) visit(t *thread, n *timeline.Node) *visit {
	state, entered := b.process.machine.State(n.Name), &b.events[n.First()]
	if state == nil || string(state.Type) != n.Type {
		b.lack("the definition does not fit the history: it has no %s named %q (event %d)", n.Type, n.Name, entered.ID)
		return nil
	}
	return &visit{
		thread: t, state: state, input: b.value(entered), entered: entered.ID, enteredAt: clock.At(entered.Time),
		place: b.placeOf(n), attempts: len(n.Begun(b.cursor)),
	}
}

// visitError is an error that a visit met.
type visitError struct {
	*Problem
	position int
	at       clock.Millis
	noted    bool // no event carries it, so the one at its position may be another branch's
}

// errorsOf are the errors of a visit since the latest redrive, oldest first.
func (b *eventReader) errorsOf(n *timeline.Node) []visitError {
	var all []visitError
	keep := func(s visitError) {
		if s.position >= b.since && s.position <= b.cursor { // a note can stand at the redrive itself
			all = append(all, s)
		}
	}
	add := func(trouble *Problem, at int) {
		keep(visitError{Problem: trouble, position: at, at: clock.At(b.events[at].Time)})
	}
	for _, try := range n.Begun(b.cursor) {
		if status := try.StatusAt(b.cursor); status == timeline.Failed || status == timeline.TimedOut {
			add(b.problemOfAttempt(try), try.EndAt(b.cursor))
		}
	}
	for _, at := range n.Events {
		if e := &b.events[at]; e.Type == history.EvaluationFailed {
			add(ownProblem(&asl.State{Type: asl.Type(n.Type)}, *cmp.Or(e.Failure, &history.Failure{Error: errname.QueryEvaluation})), at)
		}
	}
	for _, note := range b.line.Notes(n) {
		if at, ok := b.process.run.Index(note.After); ok && note.Failure != nil && (note.Kind == history.NoteError || note.Kind == history.NoteInjected) {
			keep(visitError{ownProblem(&asl.State{Type: asl.Type(n.Type)}, *note.Failure), at, clock.At(note.Time), true})
		}
	}
	slices.SortStableFunc(all, func(a, b visitError) int { return a.position - b.position })
	// An error of a container's own, such as its ItemSelector's, also fails its attempt.
	return slices.CompactFunc(all, func(a, b visitError) bool {
		return a.position == b.position && a.at == b.at && (!a.noted || !b.noted) && n.Type != string(asl.Task)
	})
}

// problemOfAttempt tells a missed heartbeat from a plain timeout by when it came.
func (b *eventReader) problemOfAttempt(try *timeline.Node) *Problem {
	failure := b.line.Failure(try, b.cursor)
	if failure == nil {
		if trouble := b.inferredProblem(try); trouble != nil {
			return trouble
		}
	}
	trouble := ProblemOf(*cmp.Or(failure, &history.Failure{}))
	trouble.Heartbeat = recording.MissedHeartbeat(b.line, try, b.cursor, b.process.machine.State(try.Name))
	return trouble
}

// inferredProblem works out the error of a Fail state, or the like, inside an attempt. When
// a Parallel or a Map is retried for it, no event of AWS's carries it. It is nil if it can't be told.
func (b *eventReader) inferredProblem(try *timeline.Node) *Problem {
	n := b.line.FailedVisit(try.EndAt(b.cursor))
	for outer := n; outer != try; outer = outer.Parent {
		if outer == nil {
			return nil
		}
	}
	probe := *b // what it lacks does not stop a redrive
	v := probe.visit(&thread{process: b.process, variables: b.variables(n, n.First())}, n)
	if v == nil || hasHandlers(v.state) {
		return nil
	}
	if _, trouble := v.env().decide(); trouble != nil && trouble.Stuck == nil {
		return trouble
	}
	return nil
}

// countRetry counts an error that the visit has retried.
func (v *visit) countRetry(trouble *Problem) {
	if i := trouble.Retrier(v.state); i >= 0 {
		v.retries.Add(v.state, i, 1)
	}
}
