package runtime

import (
	"cmp"
	"errors"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
)

// Subject is a visit to ask about, at a cursor.
type Subject struct {
	Machine  *asl.Machine // of the timeline's run, or of its parent for a Map Run's child; nil if unknown
	Root     *history.Run
	Hops     []history.Hop // from Root to the timeline's run
	Timeline *timeline.Timeline
	Visit    *timeline.Node
	Cursor   int
}

// past reads the subject's run. Nothing that it makes is ever stepped.
func (s Subject) past() *past {
	run := s.Timeline.Run()
	root := cmp.Or(s.Root, run)
	x := &Execution{setup: cmp.Or(root.Setup, &history.Setup{}), now: clock.At(run.Events[s.Cursor].Time)}
	p := &process{x: x, run: run, machine: s.Machine, place: random.Place(x.setup.Seed).Then(0)}
	if last := len(s.Hops) - 1; last >= 0 {
		p.place = random.Place(0).Named(run.ARN)
		if hop, parent := s.Hops[last], root.At(s.Hops[:last]...); hop.Kind == history.ToChild && parent != nil {
			p.place = random.Place(0).Named(parent.MapRuns[hop.MapRun].ARN).Then(hop.Index)
		}
	}
	return newPast(p, s.Timeline, s.Cursor)
}

// frame is a visit as it stood in its latest try, with the error that that met, if any.
func (b *past) frame(n *timeline.Node) (*visit, *Problem) {
	v := b.visit(&thread{process: b.process, variables: b.variables(n, n.First())}, n)
	if v == nil {
		return nil, nil
	}
	setbacks := b.setbacks(n)
	if last, try := len(setbacks)-1, n.ChildAt(b.cursor); last >= 0 && (try == nil || setbacks[last].position >= try.First()) {
		v.countRetries(setbacks[:last])
		return v, setbacks[last].Problem
	}
	v.countRetries(setbacks)
	return v, nil
}

// Evaluate gives the value of an expression at the subject. `$` is the visit's
// input, or its output once it has exited; with no visit, the execution's input.
func Evaluate(s Subject, x *asl.Expr) (payload.Value, error) {
	b := s.past()
	n := cmp.Or(s.Visit, s.Timeline.Root())
	v := &visit{thread: &thread{process: b.process}, state: &asl.State{Name: n.Name, Type: asl.Type(n.Type)}, input: s.Timeline.Input(n).Value(), enteredAt: clock.At(b.events[n.First()].Time)}
	if s.Machine != nil && s.Visit != nil {
		if known, _ := b.frame(n); known != nil {
			v = known
		}
	}
	v.thread.variables, v.input = b.variables(n, s.Cursor), cmp.Or[payload.Value](v.input, payload.Null{})
	e := v.env()
	e.subject = v.input
	if s.Visit != nil {
		e.subject = cmp.Or(s.Timeline.Output(n, s.Cursor).Value(), v.input)
		if try := n.ChildAt(s.Cursor); try != nil {
			e.result = s.Timeline.Output(try, s.Cursor).Value()
		}
		if failure := s.Timeline.Failure(n, s.Cursor); failure != nil {
			e.errorOutput = problemOf(*failure).Output()
		}
	}
	value, trouble := e.eval(x, e.subject)
	if trouble != nil {
		_, why, _ := strings.Cut(trouble.Reason(), "' failed: ")
		return nil, errors.New(strings.TrimSuffix(cmp.Or(why, trouble.Reason()), "."))
	}
	return value, nil
}
