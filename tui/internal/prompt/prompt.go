// Package prompt is the line on which a command or a search is typed, with its completion and its history.
package prompt

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Kind is the character that opens the prompt.
type Kind string

// The kinds.
const (
	Closed     Kind = ""
	ForCommand Kind = ":"
	ForSearch  Kind = "/"
)

// Prompt is the line, and the commands that were entered on it before.
type Prompt struct {
	Kind     Kind
	Commands Commands
	history  []string

	input       textinput.Model
	completions []Completion // while tab goes through them, they stay those of what was typed
	completed   int
	recalled    int    // how far back in the history
	typed       string // what was there before the history was recalled
}

// Open starts a line with some text.
func (p *Prompt) Open(kind Kind, text string) {
	*p = Prompt{Kind: kind, Commands: p.Commands, history: p.history, input: draw.NewInput(string(kind), "")}
	p.Insert(text)
}

// History is the commands that were entered, the latest last.
func (p *Prompt) History() []string { return slices.Clone(p.history) }

// SetHistory replaces the commands that up recalls.
func (p *Prompt) SetHistory(commands []string) { p.history = slices.Clone(commands) }

// IsOpen reports whether the prompt has the keys.
func (p *Prompt) IsOpen() bool { return p.Kind != Closed }

// Close drops the line.
func (p *Prompt) Close() { p.Kind = Closed }

// Press takes a key. If that enters the line, it returns the line's kind and text; otherwise the kind is Closed.
func (p *Prompt) Press(key tea.KeyPressMsg) (Kind, string) {
	text, kind := p.input.Value(), p.Kind
	switch name := key.String(); {
	case name == "esc", name == "ctrl+c", name == "backspace" && text == "", name == "enter" && kind == ForCommand && strings.TrimSpace(text) == "":
		p.Close()
	case name == "enter":
		if p.Close(); kind == ForCommand {
			text = strings.TrimSpace(text)
			p.history = append(slices.DeleteFunc(p.history, func(old string) bool { return old == text }), text)
		}
		return kind, text
	case kind == ForCommand && (name == "tab" || name == "shift+tab"):
		p.complete(name == "shift+tab")
	case kind == ForCommand && (name == "up" || name == "down"):
		p.recall(map[string]int{"up": 1, "down": -1}[name])
	default:
		p.input, _ = p.input.Update(key)
		p.completions = nil
	}
	return Closed, ""
}

// Insert types text at the cursor.
func (p *Prompt) Insert(text string) {
	p.input, _ = p.input.Update(tea.PasteMsg{Content: text})
	p.completions = nil
}

func (p *Prompt) replace(text string) {
	p.input.SetValue(text)
	p.input.CursorEnd()
}

// View draws the line. While tab goes through the commands, it says what each does.
func (p *Prompt) View(width int) string {
	if p.completions != nil && p.completions[p.completed].About != "" {
		p.input.SetWidth(0)
		return " " + p.input.View() + " " + theme.Faint.Paint(p.completions[p.completed].About)
	}
	p.input.SetWidth(max(width-3, 1))
	return " " + p.input.View()
}

func (p *Prompt) recall(by int) {
	if p.recalled == 0 {
		p.typed = p.input.Value()
	}
	p.completions, p.recalled = nil, draw.Clamp(p.recalled+by, 0, len(p.history))
	if p.replace(p.typed); p.recalled > 0 {
		p.replace(p.history[len(p.history)-p.recalled])
	}
}

func (p *Prompt) complete(backwards bool) {
	if p.completions == nil {
		if p.completions, p.completed = p.Commands.Complete(p.input.Value()), -1; backwards {
			p.completed = 0
		}
	}
	count := len(p.completions)
	if count == 0 {
		p.completions = nil
		return
	}
	if p.completed++; backwards {
		p.completed += count - 2
	}
	p.completed %= count
	if p.replace(p.completions[p.completed].Line); count == 1 {
		p.completions = nil
	}
}

// Hint is the footer under the prompt: what tab offers, or how the command goes.
func (p *Prompt) Hint(width int) string {
	if p.Kind == ForSearch {
		return draw.Hints("enter", "search", "esc", "cancel")
	}
	text := p.input.Value()
	completions, current := p.completions, p.completed
	if completions == nil {
		completions, current = p.Commands.Complete(text), -1
	}
	word, argument, named := strings.Cut(text, " ")
	c, err := p.Commands.named(word)
	if action := p.Commands.action(text); action != nil && (named || len(completions) == 1) {
		c, err, named, argument = action, nil, true, ""
	}
	if err == nil && current < 0 && (named && (argument == "" || len(completions) == 0) || !named && len(completions) == 1) {
		return theme.Strong.Paint(c.Synopsis()) + "  " + theme.Faint.Paint(c.About())
	}
	line := theme.Strong.Paint("tab")
	first := 0
	for at, used := current, 0; at >= 0; at-- {
		if used += ansi.StringWidth(completions[at].Word) + 2; used > width-6 {
			first = min(at+1, current)
			break
		}
	}
	for i := first; i < min(len(completions), first+width/3); i++ {
		style := theme.Faint
		if i == current {
			style = theme.Selected
		}
		line += "  " + style.Paint(payload.Printable(completions[i].Word))
	}
	if len(completions) == 0 {
		return draw.Hints("enter", "run", "esc", "cancel")
	}
	return line
}
