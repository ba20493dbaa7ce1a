package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// form is a few labelled lines to fill in. It stays open, with the reason, until they will do.
type form struct {
	heading, verb string
	note          string // under the fields; may be empty
	fields        []*field
	at            int
	problem       error
	submit        func(m *model, values map[string]string) error
}

type field struct {
	label   string
	input   textinput.Model
	offered []string // left and right go through them, until something else is typed
	typed   bool
}

func newField(label, value, placeholder string, offered ...string) *field {
	f := &field{label: label, input: draw.NewInput("", value), offered: offered}
	f.input.Placeholder = placeholder
	return f
}

func (f *form) title() string { return f.heading }

func (f *form) keys() []string {
	pairs := keys("enter", f.verb)
	if len(f.fields) > 1 {
		pairs = append(pairs, "↑↓", "field")
	}
	if field := f.fields[f.at]; len(field.offered) > 1 && !field.typed {
		pairs = append(pairs, "←→", "choose, or type")
	}
	return append(pairs, "esc", "cancel")
}

func (f *form) view(width, height int) (lines []string) {
	const labelWidth = 10
	current := 0
	for i, field := range f.fields {
		label := theme.Faint.Paint("  " + field.label)
		if field.input.Blur(); i == f.at {
			field.input.Focus()
			label, current = theme.Accent.With(theme.Strong).Paint("▶ "+field.label), len(lines)
		}
		field.input.SetWidth(max(width-labelWidth-1, 1))
		lines = append(lines, theme.Fit(label, labelWidth)+field.input.View())
		if len(field.offered) > 1 {
			for _, line := range draw.Wrap(strings.Join(field.offered, "  "), theme.Faint, width-labelWidth) {
				lines = append(lines, strings.Repeat(" ", labelWidth)+line)
			}
		}
	}
	lines = append(lines, draw.Wrap(f.note, theme.Faint, width)...)
	var problem []string
	if f.problem != nil {
		problem = draw.Wrap(draw.Sentence(f.problem.Error()), theme.Bad, width)
		problem = problem[:min(len(problem), height/2)]
	}
	room := height - len(problem)
	top := max(current-room+1, 0)
	return append(lines[top:min(len(lines), top+room)], problem...)
}

func (f *form) update(m *model, msg tea.Msg) {
	field := f.fields[f.at]
	switch key := keyName(msg); {
	case key == "esc":
		m.close(f)
	case key == "enter":
		values := map[string]string{}
		for _, field := range f.fields {
			values[field.label] = strings.TrimSpace(field.input.Value())
		}
		if f.problem = f.submit(m, values); f.problem == nil {
			m.close(f)
		}
	case key == "down" || key == "tab":
		f.at = (f.at + 1) % len(f.fields)
	case key == "up" || key == "shift+tab":
		f.at = (f.at + len(f.fields) - 1) % len(f.fields)
	case (key == "left" || key == "right") && len(field.offered) > 0 && !field.typed:
		at := slices.Index(field.offered, field.input.Value()) + 1
		if key == "left" {
			at = max(at, 1) - 2 + len(field.offered)
		}
		field.input.SetValue(field.offered[at%len(field.offered)])
		field.input.CursorEnd()
	default:
		field.edit(msg)
	}
}

// edit lets the first thing typed replace what was offered.
func (f *field) edit(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); !f.typed && len(f.offered) > 0 && (!ok || key.Text != "") {
		f.input.Reset()
	}
	f.input.Focus()
	f.input, _ = f.input.Update(msg)
	f.typed = f.input.Value() != ""
}

// errorNames are those that the state's Retry and Catch name, then those of the states around it, then the usual.
func errorNames(state *asl.State) (names []string) {
	add := func(more ...string) {
		for _, name := range more {
			if name != errname.All && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for ; state != nil; state = state.Scope.Parent {
		for _, retrier := range state.Retry {
			add(retrier.Errors...)
		}
		for _, catcher := range state.Catch {
			add(catcher.Errors...)
		}
	}
	add(errname.TaskFailed, errname.Timeout)
	return names
}

func errorField(state *asl.State) *field {
	names := errorNames(state)
	return newField("error", names[0], errname.TaskFailed, names...)
}

func (m *model) openFailForm() error {
	state := m.session.SelectedState()
	if state == nil {
		return errors.New("select a state of the definition first")
	}
	fields := []*field{errorField(state), newField("cause", "", "none given")}
	for outer := state.Scope.Parent; outer != nil; outer = outer.Scope.Parent {
		if outer.Type == asl.Map {
			fields = append(fields, newField("item", m.session.Items().String(), "every item; or one, from 0"))
			break
		}
	}
	fields = append(fields, newField("times", "", "every time"), newField("chance", "", "certain; or from 0 to 1"))
	m.open(&form{heading: "Make " + state.Name + " fail", verb: "inject", fields: fields, submit: func(m *model, values map[string]string) error {
		spec := csvField("state=" + state.Name)
		for _, field := range fields {
			if values[field.label] != "" {
				spec += "," + csvField(field.label+"="+values[field.label])
			}
		}
		return m.inject(runtime.ParseFail(spec))
	}})
	return nil
}

func csvField(text string) string {
	if strings.ContainsAny(text, `,"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func throwForm(state *asl.State, heading string, answer func(*model, runtime.Answer) error) *form {
	return &form{
		heading: heading, verb: "throw", fields: []*field{errorField(state), newField("cause", "", "none given")},
		submit: func(m *model, values map[string]string) error {
			return answer(m, runtime.Answer{Failure: &history.Failure{Error: cmp.Or(values["error"], errname.TaskFailed), Cause: values["cause"]}})
		},
	}
}

// askForAnswer is the dialog for a Task that nothing answers. The move goes on once it has one.
func (m *model) askForAnswer(call *runtime.Call, playing bool) dialog {
	name := call.State.Name + draw.ItemLabel(call.Items)
	carryOn := func() {
		m.dialogs, m.job.playing = nil, playing
		m.advance()
	}
	answer := func(a runtime.Answer) {
		m.session.Answer(call, a)
		carryOn()
	}
	throw := throwForm(call.State, name+" throws", func(_ *model, a runtime.Answer) error {
		answer(a)
		return nil
	})
	stub := func(all bool) func(*model) error {
		return just(func(m *model) {
			m.session.Stub(call, all)
			carryOn()
		})
	}
	note := "Type the Task's whole result: nothing is put round it."
	if payload.Field(integration.Envelope(call.State, payload.Null{}), "Payload") != nil {
		note = "Type only what the function returns, not Lambda's envelope: it becomes the result's Payload."
	}
	result := &form{
		heading: name + " returns", note: note, verb: "return", fields: []*field{newField("JSON", "", "{}")},
		submit: func(m *model, values map[string]string) error {
			value, err := payload.Parse(cmp.Or(values["JSON"], "{}"))
			if err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			answer(runtime.Answer{Result: integration.Envelope(call.State, value)})
			return nil
		},
	}
	intro := func(width int) []string {
		lines := draw.Wrap(call.State.Resource.ARN, theme.Faint, width)
		if call.WasReal {
			lines = append(draw.Wrap("Real code answered it in the saved run, so that run's stubs and mocks do not stand in.", theme.Warning, width), lines...)
		}
		return append(lines, draw.Wrap("is called with "+payload.Brief(call.Input, 3*width), theme.Plain, width)...)
	}
	return menuOf(name+" has no answer", intro,
		choice{key: "r", label: "Return a result…", stays: true, do: just(func(m *model) { m.open(result) })},
		choice{key: "t", label: "Throw an error…", stays: true, do: just(func(m *model) { m.open(throw) })},
		choice{key: "u", label: "Stub this call: it returns its own input", do: stub(false)},
		choice{key: "a", label: "Stub all calls that have no answer", do: stub(true)},
	)
}
