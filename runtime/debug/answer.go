package debug

import (
	"errors"
	"slices"
	"time"

	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// stopFor is the stop for what keeps the interpreter from its next step.
func (m *move) stopFor(errand *drive.Errand, err error) Stop {
	if call, ok := errors.AsType[*runtime.Call](err); ok {
		return Stop{Reason: Asking, Call: call}
	} else if waiting, ok := errors.AsType[*drive.Waiting](err); ok {
		return Stop{Reason: Waiting, Call: waiting.Calls[0], Until: waiting.Until}
	} else if err != nil {
		return Stop{Reason: Stuck, Err: err}
	}
	stop := Stop{Reason: Calling, Call: errand.Call, Job: errand.Do}
	if errand.Listens {
		stop.Reason = Listening
	}
	m.s.fork.unsaved = true
	return stop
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

// Hold leaves the call that a move stopped for waiting under its token, while the rest of the run goes on.
func (s *Session) Hold(call *runtime.Call) { s.fork.execution.Hold(call) }

// Parked are the calls that wait under a token at the end of the live run, oldest first.
func (s *Session) Parked() []*runtime.Call {
	if !s.fork.atLiveEnd() {
		return nil
	}
	return s.fork.execution.Parked()
}

// HasParked reports whether there are any, at no cost.
func (s *Session) HasParked() bool { return s.fork.atLiveEnd() && s.fork.execution.HasParked() }

// Complete answers one of Parked, as runtime.Execution.CompleteAfter does.
func (s *Session) Complete(call *runtime.Call, a runtime.Answer, delay, heartbeats time.Duration) error {
	s.fork.unsaved = true
	return s.fork.execution.CompleteAfter(call.Token, a, delay, heartbeats)
}

// ListenAgain has a move that is Waiting give real code more time to call back.
func (s *Session) ListenAgain() { s.fork.driver.ListenAgain() }

// LetTimeOut has a move that is Waiting go on to the timeout.
func (s *Session) LetTimeOut() {
	if s.move != nil {
		s.move.timesOut = true
	}
}
