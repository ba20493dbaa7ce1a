package dialog

import (
	"errors"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/theme"
)

// Editor edits JSON in place or in $EDITOR. If the edit is refused, it stays open and shows why.
type Editor struct {
	Verb string // what ctrl+s does, for the footer

	heading  string
	original string
	text     string // what is edited when the area can't hold it
	area     textarea.Model
	inPlace  bool
	problem  error
	apply    func(text string) error
	keep     func(draft string)
}

// NewEditor opens on the original text. It calls keep if the user leaves an edit without applying it.
func NewEditor(heading, original string, apply func(text string) error, keep func(draft string)) *Editor {
	e := &Editor{Verb: "apply and fork", heading: heading, original: original, area: textarea.New(), apply: apply, keep: keep}
	state := textarea.StyleState{LineNumber: theme.Faint.LipGloss(), Placeholder: theme.Faint.LipGloss()}
	e.area.SetStyles(textarea.Styles{Focused: state, Blurred: state})
	e.area.Prompt, e.area.MaxHeight, e.area.MaxWidth = "", 9999, 0
	e.area.KeyMap.Paste.SetEnabled(false)
	e.area.Focus()
	e.SetText(original)
	return e
}

// SetText replaces what is being edited.
func (e *Editor) SetText(text string) {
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

// Text is what is being edited.
func (e *Editor) Text() string {
	if e.inPlace {
		return e.area.Value()
	}
	return e.text
}

// Title implements Dialog.
func (e *Editor) Title() string { return e.heading }

// Keys implements Dialog.
func (e *Editor) Keys() []string {
	return []string{"ctrl+s", e.Verb, "ctrl+o", "open in $EDITOR", "esc", "cancel"}
}

func (e *Editor) view(width, height int) []string {
	var problem []string
	if e.problem != nil {
		problem = Mistakes(e.problem)(width)
		problem = problem[:min(len(problem), height/2)]
	}
	if !e.inPlace {
		return append(draw.Wrap("This is too long, or too unusual, to edit in place: ctrl+o opens it in $EDITOR.", theme.Plain, width), problem...)
	}
	e.area.SetWidth(width)
	e.area.SetHeight(draw.Clamp(e.area.LineCount()+4, 1, height-len(problem)))
	return append(strings.Split(e.area.View(), "\n"), problem...)
}

func (e *Editor) update(msg tea.Msg) (o outcome) {
	edited, returned := msg.(terminal.Edited)
	switch key := draw.KeyName(msg); {
	case edited.Err != nil:
		o.do = func() error { return edited.Err }
	case returned:
		e.SetText(edited.Text)
		o.closes = e.Text() != e.original && e.submit()
	case cancels(key):
		if o.closes = true; e.Text() != e.original {
			o.do = Just(func() { e.keep(e.Text()) })
		}
	case key == "ctrl+s":
		o.closes = e.submit()
	case key == "ctrl+o":
		o.cmd, e.problem = terminal.Edit(e.Text())
	case key == "tab":
		e.area.InsertString("  ")
	case e.inPlace:
		e.area, _ = e.area.Update(msg)
	}
	return o
}

// submit applies the edit and reports whether that worked. If not, the cursor goes to the mistake.
func (e *Editor) submit() bool {
	e.problem = e.apply(e.Text())
	if line, column := placeOf(e.problem); line > 0 && e.inPlace {
		e.moveTo(line-1, column-1)
	}
	return e.problem == nil
}

func (e *Editor) moveTo(line, column int) {
	e.area.MoveToBegin()
	// A long line takes several moves. The bound is in case one of them gets nowhere.
	for moves := e.area.Length(); moves > 0 && e.area.Line() < min(line, e.area.LineCount()-1); moves-- {
		e.area.CursorEnd()
		e.area.CursorDown()
	}
	e.area.SetCursorColumn(column)
}

// placeOf is the line and the column, from 1, of an error's first mistake. The line is 0 if it has no place.
func placeOf(err error) (line, column int) {
	if syntax, ok := errors.AsType[*payload.SyntaxError](err); ok {
		return syntax.Line, syntax.Column
	}
	if problems, ok := errors.AsType[asl.Problems](err); ok && len(problems) > 0 {
		return problems[0].Line, problems[0].Column
	}
	return 0, 0
}
