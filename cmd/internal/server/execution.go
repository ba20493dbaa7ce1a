package server

import (
	"container/list"
	"errors"
	"fmt"
	"time"

	"stepback/cmd/internal/live"
	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/snapshot"
	"stepback/tui/wording"
)

// Execution is one that a client or a Task has started, through all its redrives.
type Execution struct {
	*live.Execution
	ARN, Name string
	Config    runtime.Config // as it was started
	Target    *debug.Target  // nil without Options.Traps
	File      string         // where the Ended hook has saved it, if it has

	server         *Server
	machine        *machine
	revision       *revision
	version, alias string // ARNs, or ""
	traceHeader    string
	depth          int           // how many executions lead to it, each started by a Task of the one before
	ended          chan struct{} // closed when it first ends

	// Guarded by its own lock.
	endedAt   time.Time // by the real clock
	redrives  []redrive // the latest
	seen      int       // how many events it had after the last step
	endedOnce bool

	// Guarded by the server's lock.
	summary Summary
	element *list.Element // in the server's running or ended
	kept    bool          // it is in ended
	bytes   int64
}

// Summary is what lists say of an execution.
type Summary struct {
	Execution             *Execution
	Status                history.Status
	Start, Stop, Redriven time.Time
	Redrives              int

	change int64 // the server's count of changes at its latest
}

func summarise(run *history.Run) Summary {
	summary := Summary{Status: run.Status(), Start: run.Events[0].Time}
	if summary.Status != history.Running {
		summary.Stop = run.Last().Time
	}
	for i := len(run.Events) - 1; i >= 0 && summary.Redrives == 0; i-- {
		if e := &run.Events[i]; e.Type == history.ExecutionRedriven {
			summary.Redriven, summary.Redrives = e.Time, e.Number
		}
	}
	return summary
}

// Snapshot is the history so far, as a copy that stays as it is.
func (e *Execution) Snapshot() (run *history.Run) {
	e.View(func(x *runtime.Execution) { run = snapshot.Take(x.Run()) })
	return run
}

// shown is the run without an end that the debugger still holds back.
func (e *Execution) shown(x *runtime.Execution) *history.Run {
	if e.Target == nil {
		return x.Run()
	}
	return e.Target.Shown(x)
}

// letGo ends the debugger's hold, if there is one.
func (e *Execution) letGo() {
	if e.Target != nil {
		e.Target.Release()
	}
}

// host is an Execution as its live part sees it.
type host struct{ *Execution }

func (h host) Stepped(x *runtime.Execution) bool {
	if run := x.Run(); h.machine.deleting.Load() && run.Last().Type.Entered() && len(run.Events) > h.seen {
		x.Fail(&history.Failure{Error: errname.Runtime, Cause: fmt.Sprintf("State machine %s has been deleted", h.machine.name)})
	} else {
		h.seen = len(run.Events)
	}
	return h.Target != nil && h.Target.Stepped(x)
}

func (host) Explain(err error) string { return explain(err) }

func explain(err error) string {
	if errors.As(err, new(*runtime.Call)) {
		return "stepback calls nothing on AWS, and " + wording.Error(err) + ", when you start the server. A mock file's test case is chosen with ARN#TestCase."
	}
	return wording.Error(err)
}

func (h host) Changed(x *runtime.Execution) {
	e, s, run, done := h.Execution, h.server, x.Run(), x.Done()
	keep := done && (!e.machine.express || e.Target != nil)
	var bytes int64
	if keep {
		bytes = snapshot.Footprint(run)
	}
	if done && s.options.Ended != nil {
		s.options.Ended(e, run)
	}
	summary := summarise(run)
	s.mu.Lock()
	s.note(e, summary)
	switch {
	case done:
		s.unlist(e)
		if keep {
			s.keep(e, bytes)
		}
		s.reap(e.machine)
	case e.kept || e.element == nil:
		s.unlist(e)
		s.enlist(e)
	}
	s.mu.Unlock()
	if summary.Status != history.Running {
		if e.endedAt = time.Now(); !e.endedOnce {
			e.endedOnce = true
			close(e.ended)
		}
	}
}

func (s *Server) note(e *Execution, summary Summary) {
	s.changes++
	summary.Execution, summary.change = e, s.changes
	e.summary = summary
}

// enlist counts an execution among those that run.
func (s *Server) enlist(e *Execution) {
	e.element = s.running.PushBack(e)
	if e.machine.running++; !e.machine.express {
		e.machine.executions[e.Name] = e
	}
}

func (s *Server) unlist(e *Execution) {
	if e.kept {
		s.ended.Remove(e.element)
		s.endedBytes -= e.bytes
	} else if e.element != nil {
		s.running.Remove(e.element)
		e.machine.running--
	}
	e.element, e.kept = nil, false
}

// keep adds an execution to those that have ended, and forgets the oldest for which there is no room.
func (s *Server) keep(e *Execution, bytes int64) {
	e.element, e.kept, e.bytes = s.ended.PushBack(e), true, bytes
	s.endedBytes += bytes
	for s.ended.Len() > MaxEnded || s.endedBytes > MaxEndedBytes && s.ended.Len() > 1 {
		oldest := s.ended.Front().Value.(*Execution)
		s.unlist(oldest)
		delete(oldest.machine.executions, oldest.Name)
	}
}
