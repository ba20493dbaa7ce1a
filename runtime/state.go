package runtime

import (
	"cmp"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// begin does the work of the state that the thread is in. A retry begins again.
func (t *thread) begin() {
	v := t.visit
	if open := t.process.machine.Undecided; open != nil {
		t.process.x.halt(open)
		return
	}
	if v.state.Unfilled != "" {
		v.raise(v.unfilled(v.state.Unfilled, "the state"))
		return
	}
	if v.state.Type != asl.Task && (len(t.process.x.faults.Live) > 0 || v.recorded != nil) {
		if failure := cmp.Or(v.fault(""), v.recordedFault()); failure != nil {
			t.process.note(history.Note{Kind: history.NoteInjected, Event: v.entered, Failure: failure})
			v.handle(ownProblem(v.state, *failure))
			return
		}
	}
	var trouble *Problem
	switch e := v.env(); v.state.Type {
	case asl.Task:
		trouble = v.scheduleCall(e)
	case asl.Parallel, asl.Map:
		trouble = v.fanOut(e)
	case asl.Wait:
		trouble = v.wait(e, max(v.enteredAt, t.process.redriven))
	default:
		v.conclude(e.decide())
	}
	if trouble != nil {
		v.raise(trouble)
	}
}

func (v *visit) conclude(way exit, trouble *Problem) {
	if trouble != nil {
		v.raise(trouble)
		return
	}
	v.leave(way)
}

func (v *visit) wait(e *env, from clock.Millis) *Problem {
	until, trouble := e.waitEnd(from)
	if trouble == nil {
		v.thread.schedule(until, func(t *thread) { t.visit.conclude(t.visit.env().decide()) })
	}
	return trouble
}

// decide is the whole of a state that calls and starts nothing.
func (e *env) decide() (exit, *Problem) {
	state := e.visit.state
	input, trouble := e.effectiveInput()
	if trouble != nil {
		return exit{}, trouble
	}
	switch state.Type {
	case asl.Fail:
		return exit{}, e.failure(input)
	case asl.Choice:
		return e.choose(input)
	case asl.Pass:
		result, trouble := e.stage(state.Parameters, input)
		if trouble == nil {
			result, trouble = e.stage(state.Result, result)
		}
		if trouble != nil {
			return exit{}, trouble
		}
		return e.finish(result)
	}
	return e.exit(input, input, &route{state.Next, state.Output, state.Assign})
}

func (e *env) failure(input payload.Value) *Problem {
	name, trouble := e.text(e.visit.state.Error, input)
	if trouble != nil {
		return trouble
	}
	cause, trouble := e.text(e.visit.state.Cause, input)
	if trouble != nil {
		return trouble
	}
	return &Problem{Failure: history.Failure{Error: name, Cause: cause}, Fatal: name == errname.Runtime}
}

func (e *env) waitEnd(from clock.Millis) (clock.Millis, *Problem) {
	state := e.visit.state
	input, trouble := e.effectiveInput()
	if trouble != nil {
		return 0, trouble
	}
	if state.Timestamp == nil {
		n, trouble := e.seconds(state.Seconds, input, 0)
		return from + clock.Seconds(n), trouble
	}
	value, trouble := e.eval(state.Timestamp, input)
	if trouble != nil {
		return 0, trouble
	}
	at, ok := timestamp(value)
	if !ok {
		return 0, e.unsuitable(state.Timestamp, value, "a timestamp such as 2024-08-18T17:33:00Z")
	}
	return clock.At(at), nil
}
