package debug

import (
	"cmp"
	"errors"
	"maps"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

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

// EditDefinition forks with another definition for the execution in view, which may be a nested one.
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
	return s.edit(s.level().editPoint(), runtime.Edit{}, c, "definition edited")
}

// Reload is EditDefinition for the root's definition and the mocks, whichever child is in view. The run keeps its input.
func (s *Session) Reload(files Files) error {
	c := s.fork.config
	c.Machine, c.Mocks = cmp.Or(files.Machine, c.Machine), cmp.Or(files.Mocks, c.Mocks)
	return s.forkAt(s.level().editPoint(), runtime.Edit{}, c, "reloaded")
}

// editPoint is the position to fork from for a new definition: the cursor or, if the run has ended there, the start of the selected visit.
func (l *level) editPoint() int {
	switch {
	case l.run.Events[l.cursor].Type.Outcome() == history.Running:
		return l.cursor
	case l.selection.Visit != nil:
		return l.selection.Visit.First()
	}
	return l.firstStop()
}

func (s *Session) edit(position int, edit runtime.Edit, c runtime.Config, why string) error {
	err := s.forkAt(position, edit, c, why)
	if err == nil {
		s.fork.unsaved = true
	}
	return err
}
