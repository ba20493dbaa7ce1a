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

// Editor forks the run in view with another input, answer or definition.
type Editor struct {
	session *Session
}

// Editor edits the run in view.
func (s *Session) Editor() *Editor { return &Editor{s} }

// EditInput forks where the selected visit began, with another input.
func (ed *Editor) EditInput(input payload.Value) error {
	visit := ed.session.Selection().Visit
	if visit == nil {
		return errors.New("the selected state has not been reached")
	}
	return ed.edit(visit.First(), runtime.Edit{Input: input}, ed.session.fork.config, "input of "+visit.Name+" edited")
}

// Attempt is the call whose answer EditAnswer would change, or nil.
func (ed *Editor) Attempt() *timeline.Node {
	selection := ed.session.Selection()
	visit := selection.Visit
	switch {
	case visit == nil || visit.Type != string(asl.Task) || len(visit.Children) == 0:
		return nil
	case selection.Within != nil && selection.Within.Parent == visit:
		return selection.Within
	case visit.ChildAt(ed.session.Cursor()) != nil:
		return visit.ChildAt(ed.session.Cursor())
	}
	return visit.Children[0]
}

// EditAnswer forks at the selected Task's call, with another answer.
func (ed *Editor) EditAnswer(answer runtime.Answer) error {
	attempt := ed.Attempt()
	if attempt == nil {
		return errors.New("the selected state has made no call")
	}
	return ed.edit(attempt.First(), runtime.Edit{Answer: &answer}, ed.session.fork.config, "answer of "+attempt.Name+" edited")
}

// EditDefinition forks with another definition for the execution in view, which may be a nested one.
func (ed *Editor) EditDefinition(machine *asl.Machine) error {
	c := ed.session.fork.config
	nested := ""
	for _, l := range ed.session.fork.levels[1:] {
		if l.hop().Kind == history.ToNested {
			nested = l.run.Machine
		}
	}
	if nested == "" {
		c.Machine = machine
	} else {
		c.Machines = map[string]*asl.Machine{}
		maps.Copy(c.Machines, ed.session.fork.config.Machines)
		c.Machines[nested] = machine
	}
	return ed.edit(ed.session.level().editPoint(), runtime.Edit{}, c, "definition edited")
}

// Reload is EditDefinition for the root's definition and the mocks, whichever child is in view. The run keeps its input.
func (ed *Editor) Reload(files Files) error {
	c := ed.session.fork.config
	c.Machine, c.Mocks = cmp.Or(files.Machine, c.Machine), cmp.Or(files.Mocks, c.Mocks)
	return ed.session.forkAt(ed.session.level().editPoint(), runtime.Edit{}, c, "reloaded")
}

// editPoint is the position to fork from for a new definition: the cursor or, if the run has ended there, the start of the selected visit.
func (l *level) editPoint() int {
	switch {
	case l.outcome() == history.Running:
		return l.cursor
	case l.selection.Visit != nil:
		return l.selection.Visit.First()
	}
	return l.firstStop()
}

func (ed *Editor) edit(position int, edit runtime.Edit, c runtime.Config, why string) error {
	err := ed.session.forkAt(position, edit, c, why)
	if err == nil {
		ed.session.fork.unsaved = true
	}
	return err
}
