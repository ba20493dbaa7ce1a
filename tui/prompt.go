package tui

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

const (
	commandPrompt = ":"
	searchPrompt  = "/"
)

// prompt is the line on which a command or a search is typed.
type prompt struct {
	input textinput.Model
	// While tab goes through them, the completions stay those of what was typed.
	completions []completion
	completed   int
	recalled    int    // how far back in the history
	typed       string // what was there before the history was recalled
}

func (m *model) openPrompt(kind string) { m.prompt = &prompt{input: draw.NewInput(kind, "")} }

func (p *prompt) insert(text string) {
	p.input, _ = p.input.Update(tea.PasteMsg{Content: text})
	p.completions = nil
}

func (p *prompt) replace(text string) {
	p.input.SetValue(text)
	p.input.CursorEnd()
}

func (p *prompt) view(width int) string {
	p.input.SetWidth(max(width-3, 1))
	return " " + p.input.View()
}

func (p *prompt) press(m *model, key tea.KeyPressMsg) {
	text, commanding := p.input.Value(), p.input.Prompt == commandPrompt
	switch name := key.String(); {
	case name == "esc", name == "ctrl+c", name == "backspace" && text == "":
		m.prompt = nil
	case name == "enter" && commanding:
		m.prompt = nil
		if text = strings.TrimSpace(text); text != "" {
			m.commands = append(slices.DeleteFunc(m.commands, func(old string) bool { return old == text }), text)
			m.report(m.execute(text))
		}
	case name == "enter":
		if m.prompt, m.query = nil, text; text != "" {
			m.report(m.find(false))
		}
	case commanding && (name == "tab" || name == "shift+tab"):
		p.complete(m, name == "shift+tab")
	case commanding && (name == "up" || name == "down"):
		p.recall(m.commands, map[string]int{"up": 1, "down": -1}[name])
	default:
		p.input, _ = p.input.Update(key)
		p.completions = nil
	}
}

func (p *prompt) recall(history []string, by int) {
	if p.recalled == 0 {
		p.typed = p.input.Value()
	}
	p.completions, p.recalled = nil, draw.Clamp(p.recalled+by, 0, len(history))
	if p.replace(p.typed); p.recalled > 0 {
		p.replace(history[len(history)-p.recalled])
	}
}

func (p *prompt) complete(m *model, backwards bool) {
	if p.completions == nil {
		if p.completions, p.completed = m.complete(p.input.Value()), -1; backwards {
			p.completed = 0
		}
	}
	count := len(p.completions)
	if count == 0 {
		return
	}
	if p.completed++; backwards {
		p.completed += count - 2
	}
	p.completed %= count
	if p.replace(p.completions[p.completed].line); count == 1 {
		p.completions = nil
	}
}

// hint is the footer under the prompt: what tab offers, or how the command goes.
func (p *prompt) hint(m *model) string {
	if p.input.Prompt == searchPrompt {
		return draw.Hints("enter", "search", "esc", "cancel")
	}
	text := p.input.Value()
	completions, current := p.completions, p.completed
	if completions == nil {
		completions, current = m.complete(text), -1
	}
	word, argument, named := strings.Cut(text, " ")
	if c, err := commandNamed(word); named && err == nil && current < 0 && (argument == "" || len(completions) == 0) {
		return theme.Strong.Paint(c.synopsis()) + "  " + theme.Faint.Paint(c.help)
	}
	line := theme.Strong.Paint("tab")
	first := 0
	for at, used := current, 0; at >= 0; at-- {
		if used += ansi.StringWidth(completions[at].word) + 2; used > m.width-6 {
			first = min(at+1, current)
			break
		}
	}
	for i := first; i < min(len(completions), first+m.width/3); i++ {
		style := theme.Faint
		if i == current {
			style = theme.Selected
		}
		line += "  " + style.Paint(payload.Printable(completions[i].word))
	}
	if len(completions) == 0 {
		return draw.Hints("enter", "run", "esc", "cancel")
	}
	return line
}
