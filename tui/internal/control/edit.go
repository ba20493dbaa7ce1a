package control

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/tui/internal/answer"
	"stepback/tui/internal/dialog"
)

func (c *Controller) openEditor(heading string, value payload.Value, apply func(string) error) {
	original := payload.Indented(value)
	editor := dialog.NewEditor(heading, original, func(text string) error {
		c.Jobs.Announce("Forking…")
		err := c.forkedBy("The edit", apply(text))
		if err == nil {
			delete(c.drafts, heading+original)
		}
		return err
	}, func(draft string) {
		c.drafts[heading+original] = draft
		c.Message.Say("The edit was not applied. It is kept for when you open it again.")
	})
	if draft := c.drafts[heading+original]; draft != "" {
		editor.SetText(draft)
	}
	c.Dialogs.Open(editor)
}

// OpenEditMenu asks what to edit.
func (c *Controller) OpenEditMenu() error {
	s := c.Session
	t, visit, state, machine := s.Timeline(), s.Selection().Visit, c.Session.SelectedState(), s.Definition()
	var options []dialog.Choice
	add := func(key, label, heading string, value payload.Value, apply func(string) error) {
		if value == nil {
			value = payload.NewObject()
		}
		options = append(options, dialog.Choice{Key: key, Label: label, Do: dialog.Just(func() { c.openEditor(heading, value, apply) })})
	}
	parsed := func(apply func(payload.Value) error) func(string) error {
		return func(text string) error {
			value, err := payload.Parse(text)
			if err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			return apply(value)
		}
	}
	if visit != nil {
		add("i", "The input of "+visit.Name, "Input of "+visit.Name, t.Input(visit).Value(), parsed(s.Editor().EditInput))
	}
	if attempt := s.Editor().Attempt(); attempt != nil && state != nil {
		result := t.Output(attempt, t.Len()-1).Value()
		if result == nil {
			result = integration.Envelope(state, payload.NewObject())
		}
		add("a", fmt.Sprintf("The answer to attempt %d: a result", attempt.Index+1), "Result of "+visit.Name, result,
			parsed(func(v payload.Value) error { return s.Editor().EditAnswer(runtime.Answer{Result: v}) }))
		throw := answer.ThrowForm(state, visit.Name, func(a runtime.Answer) error { return c.forkedBy("The edit", s.Editor().EditAnswer(a)) })
		options = append(options, dialog.Choice{Key: "t", Label: fmt.Sprintf("The answer to attempt %d: an error", attempt.Index+1), Do: c.Dialogs.Opens(throw)})
	}
	if state != nil {
		add("s", "The definition of "+state.Name, "Definition of "+state.Name, state.Source, func(text string) error {
			if _, err := payload.Parse(text); err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			edited, err := parseWithState(machine, state, text, s.Root().Workflow)
			if err != nil {
				return err
			}
			return s.Editor().EditDefinition(edited)
		})
	}
	add("d", "The whole definition", "Definition", machine.Source, func(text string) error {
		edited, err := asl.Parse(asl.Source{File: "definition", JSON: text, Workflow: s.Root().Workflow})
		if err != nil {
			return err
		}
		return s.Editor().EditDefinition(edited)
	})
	c.Dialogs.Open(dialog.MenuOf("Edit, and fork", nil, options...))
	return nil
}

// withState is the machine's source with another source for one state.
func withState(machine *asl.Machine, state *asl.State, source payload.Value) payload.Value {
	inScope := func(scope payload.Value) payload.Value {
		object, _ := scope.(*payload.Object)
		states, _ := object.Get("States").(*payload.Object)
		return object.With("States", states.With(state.Name, source))
	}
	outer := state.Scope.Parent
	if outer == nil {
		return inScope(machine.Source)
	}
	container, _ := outer.Source.(*payload.Object)
	if branches, ok := container.Get("Branches").(*payload.Array); ok {
		items := slices.Clone(branches.Items())
		items[state.Scope.Index] = inScope(items[state.Scope.Index])
		return withState(machine, outer, container.With("Branches", payload.NewArray(items...)))
	}
	key := "ItemProcessor"
	if container.Get(key) == nil {
		key = "Iterator"
	}
	return withState(machine, outer, container.With(key, inScope(container.Get(key))))
}

// parseWithState compiles a machine with other text for one state. Mistakes in that text have their places in it.
func parseWithState(machine *asl.Machine, state *asl.State, text string, workflow history.Workflow) (*asl.Machine, error) {
	const gap = payload.String("\x00the edited state")
	before, after, _ := strings.Cut(payload.JSON(withState(machine, state, gap)), payload.JSON(gap))
	edited, err := asl.Parse(asl.Source{JSON: before + "\n" + text + "\n" + after, Workflow: workflow})
	problems, ok := errors.AsType[asl.Problems](err)
	if !ok {
		return edited, err
	}
	var inside, elsewhere asl.Problems
	for _, p := range problems {
		if p.Line--; p.Line >= 1 && p.Line <= strings.Count(text, "\n")+1 {
			p.File = state.Name
			inside = append(inside, p)
		} else {
			elsewhere = append(elsewhere, asl.Problem{Message: p.Message, Suggestion: p.Suggestion}) // the user does not see its place
		}
	}
	return nil, append(inside, elsewhere...)
}
