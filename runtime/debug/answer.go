package debug

import (
	"errors"
	"slices"
	"time"

	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// Calls answers the calls that a live run waits for.
type Calls struct {
	session *Session
}

// Calls answers for the live run in view.
func (s *Session) Calls() *Calls { return &Calls{s} }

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
			m.s.Selector().Select(visit)
			return
		}
	}
}

// Answer answers the call that a move stopped for.
func (calls *Calls) Answer(call *runtime.Call, a runtime.Answer) {
	calls.session.fork.execution.Answer(call, a)
	calls.session.fork.unsaved = true
}

// Stub answers the call with a stub or, with all, every Task that has no answer from now on.
func (calls *Calls) Stub(call *runtime.Call, all bool) {
	if !all {
		calls.session.fork.execution.Stub(call)
		return
	}
	calls.session.fork.execution.StubAll()
	calls.session.fork.config.Stub = true
}

// Hold leaves the call that a move stopped for waiting under its token, while the rest of the run goes on.
func (calls *Calls) Hold(call *runtime.Call) { calls.session.fork.execution.Hold(call) }

// Parked are the calls that wait under a token at the end of the live run, oldest first.
func (calls *Calls) Parked() []*runtime.Call {
	if !calls.session.fork.atLiveEnd() {
		return nil
	}
	return calls.session.fork.execution.Parked()
}

// HasParked reports whether there are any, at no cost.
func (calls *Calls) HasParked() bool {
	return calls.session.fork.atLiveEnd() && calls.session.fork.execution.HasParked()
}

// Complete answers one of Parked, as runtime.Execution.CompleteAfter does.
func (calls *Calls) Complete(call *runtime.Call, a runtime.Answer, delay, heartbeats time.Duration) error {
	calls.session.fork.unsaved = true
	return calls.session.fork.execution.CompleteAfter(call.Token, a, delay, heartbeats)
}

// ListenAgain has a move that is Waiting give real code more time to call back.
func (calls *Calls) ListenAgain() { calls.session.fork.driver.ListenAgain() }

// LetTimeOut has a move that is Waiting go on to the timeout.
func (calls *Calls) LetTimeOut() {
	if calls.session.move != nil {
		calls.session.move.timesOut = true
	}
}
