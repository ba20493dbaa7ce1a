package debug

import (
	"context"
	"time"

	"stepback/history/remedy"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// Reason says why Session.Move returned.
type Reason uint8

// The reasons. After the first five the move is still under way, and Resume goes on with it.
const (
	Moving    Reason = iota // the context ended first
	Asking                  // a Task needs Answer, Stub or Hold
	Calling                 // a Task needs real code, which the stop's Job calls
	Listening               // real code may yet call back, which the stop's Job waits for
	Waiting                 // all that is left waits under tokens, for Complete, ListenAgain or LetTimeOut
	Arrived                 // where the move was to go
	Hit                     // a breakpoint
	Ended                   // the end of the run in view, or going backwards its start
	Stuck                   // the interpreter can't go on
	Refused                 // the move can't be made from here
)

// Stop is the outcome of Session.Move.
type Stop struct {
	Reason Reason
	Text   string        // for the user; it may be empty
	Remedy remedy.Kind   // for Text
	Call   *runtime.Call // when Asking, Calling, Listening or Waiting
	Job    Job           // when Calling or Listening
	Until  time.Time     // when Waiting: the first timeout, or zero if there is none
	Err    error         // when Refused or Stuck
}

// Job is work that blocks, such as a call of real code or a request to AWS. It does not touch the session,
// so it may run on any goroutine while the session is in use. If it succeeds, apply hands its result to the session.
type Job = drive.Job

// Move goes through the run until there is a reason to stop. It never blocks. A front end that
// must stay responsive gives ctx a short deadline, and calls it again with Resume.
func (s *Session) Move(ctx context.Context, kind Move) Stop {
	if kind != Resume {
		if err := s.begin(kind); err != nil {
			return Stop{Reason: Refused, Err: err}
		}
	}
	m := s.move
	if m == nil {
		return Stop{Reason: Arrived}
	}
	stop := m.advance()
	for stop.Reason == Moving && ctx.Err() == nil {
		stop = m.advance()
	}
	s.level().follow()
	switch stop.Reason {
	case Moving, Listening:
	case Asking, Calling, Waiting:
		m.selectCaller(stop.Call)
	default:
		s.move = nil
		if stop.Text == "" {
			stop.Text, stop.Remedy = m.text, m.remedy
		}
	}
	return stop
}

// advance takes a move one event or one step of the interpreter further.
func (m *move) advance() Stop {
	switch {
	case m.scan != nil:
		return m.scanNext()
	case m.backwards():
		return m.retreat()
	}
	return m.proceed()
}

// Pause gives up the move under way, if there is one.
func (s *Session) Pause() { s.move = nil }
