package dialog

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// Form is a few labelled lines to fill in. If Submit refuses them, it stays open and shows why.
type Form struct {
	Heading, Verb string
	Note          string // under the fields; may be empty
	Fields        []*Field
	Submit        func(values map[string]string) error // by label

	at      int
	problem error
}

// Field is a line of a Form.
type Field struct {
	Label   string
	input   textinput.Model
	offered []string // left and right go through them, until something else is typed
	typed   bool
}

// NewField makes a field with a value, or else a placeholder.
func NewField(label, value, placeholder string, offered ...string) *Field {
	f := &Field{Label: label, input: draw.NewInput("", value), offered: offered}
	f.input.Placeholder = placeholder
	return f
}

// Title implements Dialog.
func (f *Form) Title() string { return f.Heading }

// Keys implements Dialog.
func (f *Form) Keys() []string {
	pairs := []string{"enter", f.Verb}
	if len(f.Fields) > 1 {
		pairs = append(pairs, "↑↓", "field")
	}
	if field := f.Fields[f.at]; len(field.offered) > 1 && !field.typed {
		pairs = append(pairs, "←→", "choose, or type")
	}
	return append(pairs, "esc", "cancel")
}

func (f *Form) view(width, height int) (lines []string) {
	const labelWidth = 10
	current := 0
	for i, field := range f.Fields {
		label := theme.Faint.Paint("  " + field.Label)
		if field.input.Blur(); i == f.at {
			field.input.Focus()
			label, current = theme.Accent.With(theme.Strong).Paint("▶ "+field.Label), len(lines)
		}
		field.input.SetWidth(max(width-labelWidth-1, 1))
		lines = append(lines, theme.Fit(label, labelWidth)+field.input.View())
		if len(field.offered) > 1 {
			lines = append(lines, draw.Hang(strings.Repeat(" ", labelWidth), strings.Join(field.offered, "  "), theme.Faint, width)...)
		}
	}
	lines = append(lines, draw.Wrap(f.Note, theme.Faint, width)...)
	var problem []string
	if f.problem != nil {
		problem = draw.Wrap(draw.Sentence(wording.Error(f.problem)), theme.Bad, width)
		problem = problem[:min(len(problem), height/2)]
	}
	room := height - len(problem)
	top := max(current-room+1, 0)
	return append(lines[top:min(len(lines), top+room)], problem...)
}

func (f *Form) update(msg tea.Msg) outcome {
	field := f.Fields[f.at]
	switch key := draw.KeyName(msg); {
	case cancels(key):
		return outcome{closes: true}
	case key == "enter":
		values := map[string]string{}
		for _, field := range f.Fields {
			values[field.Label] = strings.TrimSpace(field.input.Value())
		}
		f.problem = f.Submit(values)
		return outcome{closes: f.problem == nil}
	case key == "down" || key == "tab":
		f.at = (f.at + 1) % len(f.Fields)
	case key == "up" || key == "shift+tab":
		f.at = (f.at + len(f.Fields) - 1) % len(f.Fields)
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
	return outcome{}
}

// edit lets the first thing typed replace what was offered.
func (f *Field) edit(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); !f.typed && len(f.offered) > 0 && (!ok || key.Text != "") {
		f.input.Reset()
	}
	f.input.Focus()
	f.input, _ = f.input.Update(msg)
	f.typed = f.input.Value() != ""
}
