package debug

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Faults are those in force.
func (s *Session) Faults() []runtime.Fault { return s.fork.config.Faults }

// Inject adds a fault. Behind the end it forks from the cursor; at the end of a
// run that is over, from where the fault's state was first entered.
func (s *Session) Inject(fault runtime.Fault) error {
	s.Pause()
	if s.fork.config.Machine == nil {
		return ErrNoDefinition
	}
	if l := s.level(); l.machine != nil && !slices.Contains(s.States(), fault.State) {
		return s.unknownState(fault.State)
	}
	if !s.fork.atEdge() {
		return s.branch(s.before(fault), runtime.Edit{Fault: &fault}, s.fork.config, "fault in "+fault.State)
	}
	err := s.fork.execution.Inject(fault)
	s.fork.config.Faults = s.fork.execution.Injected()
	return err
}

func holdsFault(faults []runtime.Fault, fault runtime.Fault) bool {
	return slices.ContainsFunc(faults, func(other runtime.Fault) bool { return other.String() == fault.String() })
}

// Unstruck names the faults, and the crash, that never struck in a run that has ended.
func (s *Session) Unstruck() (specs []string) {
	if s.fork.execution == nil || !s.fork.top().ended() {
		return nil
	}
	for _, fault := range slices.DeleteFunc(s.fork.execution.Faults(), runtime.Fault.Struck) {
		specs = append(specs, fault.String())
	}
	if state := s.fork.execution.CrashAhead(); state != "" {
		specs = append(specs, "the crash after "+state)
	}
	return specs
}

// before is the position to fork from, for a fault to have its effect.
func (s *Session) before(fault runtime.Fault) int {
	l := s.level()
	if l.run.Events[l.cursor].Type.Outcome() == history.Running {
		return l.cursor
	}
	name := fault.State
	if l.machine != nil && l.machine.State(name) != nil {
		// A state in a Map Run has no visit here, but the Map around it has.
		for state := l.machine.State(name); state != nil && len(l.timeline.Visits(name)) == 0; state = state.Scope.Parent {
			name = state.Name
		}
	}
	for _, visit := range l.timeline.Visits(name) {
		items := visit.Items()
		if visit.First() <= l.cursor && (len(items) != len(fault.Items) || slices.Equal(items, fault.Items)) {
			return visit.First()
		}
	}
	if l.cursor < l.last() {
		return l.cursor + 1 // only the redrive that follows can reach the state
	}
	return l.firstStop()
}

// ClearFaults lifts every fault, from now on and for restarts.
func (s *Session) ClearFaults() {
	f := s.fork
	f.config.Faults, f.lifted, f.forRedrive = nil, nil, nil
	if f.execution != nil {
		f.execution.ClearFaults()
	}
}

// Abort stops the root execution at the cursor.
func (s *Session) Abort() error { return s.interrupt("aborted", (*runtime.Execution).Abort) }

// Crash interrupts the service at the cursor. What comes of it depends on the workflow's type.
func (s *Session) Crash() error { return s.interrupt("crashed", (*runtime.Execution).Crash) }

func (s *Session) interrupt(why string, do func(*runtime.Execution)) error {
	s.Pause()
	if l := s.level(); !s.fork.atEdge() {
		if status := l.run.Events[l.cursor].Type.Outcome(); status != history.Running {
			return fmt.Errorf("the run has ended: %s; step back to an earlier point first", status)
		}
		if err := s.branch(l.cursor, runtime.Edit{Interrupt: true}, s.fork.config, why); err != nil {
			return err
		}
	}
	do(s.fork.execution)
	// Stopping a Map Run's children may take the interpreter a few steps.
	for x := s.fork.execution; why == "aborted" && !x.Done() && x.Step() == nil; {
	}
	s.restarted()
	s.fork.catchUp()
	s.Seek(s.level().last())
	return nil
}

// EditInput forks where the selected visit began, with another input.
func (s *Session) EditInput(input payload.Value) error {
	visit := s.Selection().Visit
	if visit == nil {
		return errors.New("the selected state has not been reached")
	}
	return s.edit(visit.First(), runtime.Edit{Input: input}, s.fork.config, "input of "+visit.Name+" edited")
}

// Attempt is the call whose answer EditAnswer would change, or nil.
func (s *Session) Attempt() *timeline.Node {
	selection := s.Selection()
	visit := selection.Visit
	switch {
	case visit == nil || visit.Type != string(asl.Task) || len(visit.Children) == 0:
		return nil
	case selection.Within != nil && selection.Within.Parent == visit:
		return selection.Within
	case visit.ChildAt(s.Cursor()) != nil:
		return visit.ChildAt(s.Cursor())
	}
	return visit.Children[0]
}

// EditAnswer forks at the selected Task's call, with another answer.
func (s *Session) EditAnswer(answer runtime.Answer) error {
	attempt := s.Attempt()
	if attempt == nil {
		return errors.New("the selected state has made no call")
	}
	return s.edit(attempt.First(), runtime.Edit{Answer: &answer}, s.fork.config, "answer of "+attempt.Name+" edited")
}

// EditDefinition forks from the cursor with another Definition or, at the end of
// a run that is over, from where the selected visit began.
func (s *Session) EditDefinition(machine *asl.Machine) error {
	c := s.fork.config
	nested := ""
	for i, l := range s.fork.levels[1:] {
		if l.hops[i].Kind == history.ToNested {
			nested = l.run.Machine
		}
	}
	if nested == "" {
		c.Machine = machine
	} else {
		c.Machines = map[string]*asl.Machine{}
		maps.Copy(c.Machines, s.fork.config.Machines)
		c.Machines[nested] = machine
	}
	return s.edit(s.editPoint(), runtime.Edit{}, c, "definition edited")
}

// Reload is EditDefinition for the root's definition, whichever child is in view.
func (s *Session) Reload(machine *asl.Machine) error {
	c := s.fork.config
	c.Machine = machine
	return s.branch(s.editPoint(), runtime.Edit{}, c, "definition reloaded")
}

func (s *Session) editPoint() int {
	l := s.level()
	switch {
	case l.run.Events[l.cursor].Type.Outcome() == history.Running:
		return l.cursor
	case l.selection.Visit != nil:
		return l.selection.Visit.First()
	}
	return l.firstStop()
}

func (s *Session) edit(position int, edit runtime.Edit, c runtime.Config, why string) error {
	err := s.branch(position, edit, c, why)
	if err == nil {
		s.fork.unsaved = true
	}
	return err
}
