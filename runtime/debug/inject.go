package debug

import (
	"errors"
	"fmt"
	"slices"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/fault"
)

// Faults are the injected faults that apply to the run in view.
func (s *Session) Faults() []fault.Fault {
	if s.IsServed() {
		return s.fork.served.faults
	}
	return s.fork.config.Faults
}

// Inject adds a fault. If the cursor is at the end of a live run, that run takes it.
// Otherwise the session forks, early enough for the fault to strike: see faultPoint.
func (s *Session) Inject(f fault.Fault) error {
	s.Pause()
	if s.fork.config.Machine == nil {
		return ErrNoDefinition
	}
	if l := s.level(); l.machine != nil && !slices.Contains(s.States(), f.State) {
		return s.unknownState(f.State)
	}
	if s.IsServed() && !s.InPast() && !s.level().ended() && !s.fork.top().ended() {
		return s.fork.served.inject(f)
	}
	if !s.fork.atLiveEnd() {
		return s.forkAt(s.level().faultPoint(f), runtime.Edit{Fault: &f}, s.fork.config, "fault in "+f.State)
	}
	err := s.fork.execution.Inject(f)
	s.fork.config.Faults = s.fork.execution.Injected()
	return err
}

func containsFault(faults []fault.Fault, f fault.Fault) bool {
	return slices.ContainsFunc(faults, func(other fault.Fault) bool { return other.String() == f.String() })
}

// Unstruck names the faults, and the crash, that never struck in a run that has ended.
func (s *Session) Unstruck() (specs []string) {
	if s.fork.execution == nil || !s.fork.top().ended() {
		return nil
	}
	for _, f := range slices.DeleteFunc(s.fork.execution.Faults(), fault.Fault.Struck) {
		spec := f.String()
		if size := s.fork.execution.ShortMap(f); size != nil {
			spec += " (" + size.String() + ")"
		}
		specs = append(specs, spec)
	}
	if state := s.fork.execution.Config().CrashAt; state != "" {
		specs = append(specs, "the crash after "+state)
	}
	return specs
}

// faultPoint is the position to fork from for a new fault. That is the cursor, unless the run has ended there.
// Then it is where the fault's state was first entered, so that `:fail Charge` on a finished run runs Charge again.
func (l *level) faultPoint(f fault.Fault) int {
	if l.outcome() == history.Running {
		return l.cursor
	}
	name := f.State
	if l.machine != nil && l.machine.State(name) != nil {
		// A state in a Map Run has no visit here, but the Map around it has.
		for state := l.machine.State(name); state != nil && len(l.timeline.Visits(name)) == 0; state = state.Scope.Parent {
			name = state.Name
		}
	}
	for _, visit := range l.timeline.Visits(name) {
		items := visit.Items()
		if visit.First() <= l.cursor && (len(items) != len(f.Items) || slices.Equal(items, f.Items)) {
			return visit.First()
		}
	}
	if l.cursor < l.last() {
		return l.cursor + 1 // the state is reached only after the redrive that follows
	}
	return l.firstStop()
}

// ClearFaults removes every fault, also those that a restart would bring back.
func (s *Session) ClearFaults() {
	f := s.fork
	f.config.Faults, f.droppedFaults, f.redriveFaults = nil, nil, nil
	if f.execution != nil {
		f.execution.ClearFaults()
	} else if f.served != nil {
		f.served.clearFaults()
	}
}

// Abort stops the root execution at the cursor, as StopExecution does.
func (s *Session) Abort() error {
	return s.interrupt("aborted", func(x *runtime.Execution) {
		x.Abort()
		// Stopping a Map Run's children may take the interpreter a few steps.
		for !x.Done() && x.Step() == nil {
		}
	})
}

// Crash simulates a crash of Step Functions itself at the cursor. What follows depends on the workflow's type.
func (s *Session) Crash() error { return s.interrupt("crashed", (*runtime.Execution).Crash) }

// ErrEndsInStep refuses an abort or a crash that would come too late.
var ErrEndsInStep = errors.New("the run ends in the same step as this event; step back to an earlier point first")

// interrupt aborts or crashes the run after the step that wrote the cursor's event, in a fork if the cursor is behind the end. why labels that fork.
func (s *Session) interrupt(why string, do func(*runtime.Execution)) error {
	s.Pause()
	if l := s.level(); !s.fork.atLiveEnd() {
		if status := l.outcome(); status != history.Running {
			return fmt.Errorf("the run has ended: %s; step back to an earlier point first", status)
		}
		forks, parent := s.forks, s.fork
		if err := s.forkAt(l.cursor, runtime.Edit{}, s.fork.config, why); err != nil {
			return err
		}
		if !s.fork.live() || len(l.hops) == 0 && s.fork.top().ended() {
			s.forks, s.fork = forks, parent
			return ErrEndsInStep
		}
	}
	do(s.fork.execution)
	s.restarted()
	s.fork.refresh()
	s.Seek(s.level().last())
	return nil
}
