package server

import (
	"container/list"
	"errors"
	"fmt"
	"time"

	"stepback/cmd/internal/live"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/mock"
	"stepback/runtime/snapshot"
	"stepback/tui/wording"
)

// Execution is one that a client or a Task has started, through all its redrives.
type Execution struct {
	*live.Execution
	ARN, Name string
	Config    runtime.Config // as it was started
	Target    *debug.Target  // nil without Options.Traps
	File      outfile.Saved  // where the Ended hook has saved it, if it has

	server         *Server
	machine        *machine
	revision       *revision
	version, alias string // ARNs, or ""
	traceHeader    string
	depth          int           // how many executions lead to it, each started by a Task of the one before
	ended          chan struct{} // closed when it first ends

	// Guarded by its own lock.
	endedAt  time.Time // by the real clock
	redrives []redrive // the latest
	seen     int       // how many events it had after the last step

	// Guarded by the server's lock.
	summary Summary
	element *list.Element // in the roster's running or ended
	kept    bool          // it is in ended
	bytes   int64
}

// Summary is what lists say of an execution.
type Summary struct {
	Execution             *Execution
	Status                history.Status
	Start, Stop, Redriven time.Time
	Redrives              int

	change int64 // the roster's count of changes at its latest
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

func (h host) Fail(x *runtime.Execution, err error) {
	cause := explain(err)
	cases, _ := mock.Cases(h.revision.setup.MockFile.Value, h.machine.name) // there may be no file, or none for this machine
	if len(cases) > 0 && h.Config.Mocks == nil && errors.As(err, new(*runtime.Call)) {
		cause = fmt.Sprintf("%v, and the execution names no test case: start MACHINE_ARN#CASE, or give the server --case. The cases are %s.", err, phrase.FirstFew(cases, 8))
	}
	x.Fail(&history.Failure{Error: errname.Runtime, Cause: cause})
}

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
	s.roster.note(e, summary)
	switch {
	case done:
		s.roster.unlist(e)
		if keep {
			s.roster.keep(e, bytes)
		}
		s.catalog.reap(e.machine)
	case e.kept || e.element == nil:
		s.roster.unlist(e)
		s.roster.enlist(e)
	}
	s.mu.Unlock()
	if summary.Status != history.Running {
		if e.endedAt.IsZero() {
			close(e.ended)
		}
		e.endedAt = time.Now()
	}
}
