package tui

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/theme"
)

// editor edits JSON in place or in $EDITOR. It stays open, with the reason, until the edit will do.
type editor struct {
	heading  string
	original string
	text     string // what is edited when the area can't hold it
	area     textarea.Model
	inPlace  bool
	problem  error
	apply    func(m *model, text string) error
}

func (m *model) openEditor(heading string, value payload.Value, apply func(*model, string) error) {
	e := &editor{heading: heading, original: payload.Indented(value), area: textarea.New(), apply: apply}
	faint := theme.Faint.LipGloss()
	state := textarea.StyleState{LineNumber: faint, Placeholder: faint}
	styles := e.area.Styles()
	styles.Focused, styles.Blurred, styles.Cursor = state, state, textarea.CursorStyle{}
	e.area.SetStyles(styles)
	e.area.Prompt, e.area.MaxHeight, e.area.MaxWidth = "", 9999, 0
	e.area.KeyMap.Paste.SetEnabled(false)
	e.area.Focus()
	e.set(cmp.Or(m.drafts[heading+e.original], e.original))
	m.open(e)
}

func (e *editor) set(text string) {
	const most = 64 << 10 // more than this makes each key slow
	e.text = text
	plain := strings.NewReplacer("\t", "  ", "\r\n", "\n").Replace(text)
	if line := strings.ReplaceAll(plain, "\n", ""); len(plain) > most || payload.Printable(line) != line {
		e.inPlace = false
		return
	}
	e.area.SetValue(plain)
	e.area.MoveToBegin()
	e.inPlace = e.area.Value() == plain
}

func (e *editor) value() string {
	if e.inPlace {
		return e.area.Value()
	}
	return e.text
}

func (e *editor) title() string { return e.heading }

func (e *editor) keys() []string {
	return keys("ctrl+s", "apply and fork", "ctrl+o", "open in $EDITOR", "esc", "cancel")
}

func (e *editor) view(width, height int) []string {
	var problem []string
	if e.problem != nil {
		problem = wrapMistakes(e.problem, width)
		problem = problem[:min(len(problem), height/2)]
	}
	if !e.inPlace {
		return append(draw.Wrap("This is too long, or too unusual, to edit in place: ctrl+o opens it in $EDITOR.", theme.Plain, width), problem...)
	}
	e.area.SetWidth(width)
	e.area.SetHeight(draw.Clamp(e.area.LineCount()+4, 1, height-len(problem)))
	return append(strings.Split(e.area.View(), "\n"), problem...)
}

func (e *editor) update(m *model, msg tea.Msg) {
	if edited, ok := msg.(terminal.Edited); ok {
		if m.report(edited.Err); edited.Err == nil {
			if e.set(edited.Text); e.value() != e.original {
				e.submit(m)
			}
		}
		return
	}
	switch keyName(msg) {
	case "esc":
		if m.close(e); e.value() != e.original {
			m.drafts[e.heading+e.original] = e.value()
			m.say("The edit was not applied. It is kept for when you open it again.")
		}
	case "ctrl+s":
		e.submit(m)
	case "ctrl+o":
		var open tea.Cmd
		open, e.problem = terminal.Edit(e.value())
		m.send(open)
	case "tab":
		e.area.InsertString("  ")
	default:
		if e.inPlace {
			e.area, _ = e.area.Update(msg)
		}
	}
}

func (e *editor) submit(m *model) {
	m.announce("Forking…")
	if e.problem = e.apply(m, e.value()); e.problem == nil {
		delete(m.drafts, e.heading+e.original)
		m.close(e)
		m.forkedBy("The edit")
	} else if line, column := placeOf(e.problem); line > 0 && e.inPlace {
		e.moveTo(line-1, column-1)
	}
}

func (e *editor) moveTo(line, column int) {
	e.area.MoveToBegin()
	// A long line takes several moves. The bound is in case one of them gets nowhere.
	for moves := e.area.Length(); moves > 0 && e.area.Line() < min(line, e.area.LineCount()-1); moves-- {
		e.area.CursorEnd()
		e.area.CursorDown()
	}
	e.area.SetCursorColumn(column)
}

func (m *model) openEditMenu() error {
	s := m.session
	t, visit, state, machine := s.Timeline(), s.Selection().Visit, m.session.SelectedState(), s.Definition()
	var options []choice
	add := func(key, label, heading string, value payload.Value, apply func(*model, string) error) {
		if value == nil {
			value = payload.NewObject()
		}
		options = append(options, choice{key: key, label: label, do: just(func(m *model) { m.openEditor(heading, value, apply) })})
	}
	parsed := func(apply func(payload.Value) error) func(*model, string) error {
		return func(_ *model, text string) error {
			value, err := payload.Parse(text)
			if err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			return apply(value)
		}
	}
	if visit != nil {
		add("i", "The input of "+visit.Name, "Input of "+visit.Name, t.Input(visit).Value(), parsed(s.EditInput))
	}
	if attempt := s.Attempt(); attempt != nil && state != nil {
		result := t.Output(attempt, t.Len()-1).Value()
		if result == nil {
			result = integration.Envelope(state, payload.NewObject())
		}
		add("a", fmt.Sprintf("The answer to attempt %d: a result", attempt.Index+1), "Result of "+visit.Name, result,
			parsed(func(v payload.Value) error { return s.EditAnswer(runtime.Answer{Result: v}) }))
		throw := throwForm(state, visit.Name+" throws", func(m *model, a runtime.Answer) error {
			err := s.EditAnswer(a)
			if err == nil {
				m.forkedBy("The edit")
			}
			return err
		})
		options = append(options, choice{key: "t", label: fmt.Sprintf("The answer to attempt %d: an error", attempt.Index+1), do: just(func(m *model) { m.open(throw) })})
	}
	if state != nil {
		add("s", "The definition of "+state.Name, "Definition of "+state.Name, state.Source, func(_ *model, text string) error {
			if _, err := payload.Parse(text); err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			edited, err := parseWithState(machine, state, text, s.Root().Workflow)
			if err != nil {
				return err
			}
			return s.EditDefinition(edited)
		})
	}
	add("d", "The whole definition", "Definition", machine.Source, func(_ *model, text string) error {
		edited, err := asl.Parse(asl.Source{File: "definition", JSON: text, Workflow: s.Root().Workflow})
		if err != nil {
			return err
		}
		return s.EditDefinition(edited)
	})
	m.open(menuOf("Edit, and fork", nil, options...))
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
		items := append([]payload.Value(nil), branches.Items()...)
		items[state.Scope.Index] = inScope(items[state.Scope.Index])
		return withState(machine, outer, container.With("Branches", payload.NewArray(items...)))
	}
	key := "ItemProcessor"
	if container.Get(key) == nil {
		key = "Iterator"
	}
	return withState(machine, outer, container.With(key, inScope(container.Get(key))))
}
