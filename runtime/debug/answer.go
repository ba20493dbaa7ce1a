package debug

import (
	"context"
	"slices"

	"stepback/history/timeline"
	"stepback/runtime"
)

// stopFor is the stop at a call that the interpreter can't answer by itself.
func (m *move) stopFor(call *runtime.Call) Stop {
	if !call.Real {
		return Stop{Reason: Asking, Call: call}
	}
	worker := m.s.fork.config.Worker
	return Stop{Reason: Calling, Call: call, Job: func(ctx context.Context) (func(), error) {
		answer, err := worker.Do(ctx, call)
		return func() { m.s.Answer(call, answer) }, err
	}}
}

// selectCaller selects the visit that is waiting for an answer, if it is in view.
func (m *move) selectCaller(call *runtime.Call) {
	if _, run := m.s.fork.execution.Stepped(); run != m.s.Run() {
		return
	}
	for _, visit := range slices.Backward(m.s.Timeline().Visits(call.State.Name)) {
		items := visit.Items()
		outer := len(call.Items) - len(items) // those of the Map Runs around this execution
		if outer >= 0 && slices.Equal(items, call.Items[outer:]) && visit.StatusAt(m.s.Cursor()) == timeline.Running {
			m.s.Select(visit)
			return
		}
	}
}

// Answer answers the call that a move stopped for.
func (s *Session) Answer(call *runtime.Call, a runtime.Answer) {
	s.fork.execution.Answer(call, a)
	s.fork.unsaved = true
}

// Stub answers the call with a stub or, with all, every Task that has no answer from now on.
func (s *Session) Stub(call *runtime.Call, all bool) {
	if !all {
		s.fork.execution.Stub(call)
		return
	}
	s.fork.execution.StubAll()
	s.fork.config.Stub = true
}
