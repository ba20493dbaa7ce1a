package dialog

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// Pager is text that scrolls, with some choices.
type Pager struct {
	Heading string
	Text    Text
	Choices []Choice
	Width   int // the most cells to take; 0 for the usual

	// Search takes the place of Text in a pager that / filters. Query is what it starts with.
	Search func(query string, width int) []string
	Query  string

	port   viewport.Model
	input  textinput.Model
	typing bool
}

// Title implements Dialog.
func (p *Pager) Title() string { return p.Heading }

func (p *Pager) view(width, height int) []string {
	if p.port.Width() != width {
		if p.port.SetWidth(width); p.Search != nil {
			p.port.SetContentLines(p.Search(p.Query, width))
		} else {
			p.port.SetContentLines(p.Text(width))
		}
	}
	if !p.typing && p.Query == "" {
		return p.page(height)
	}
	line := theme.Strong.Paint("/" + payload.Printable(p.Query))
	if p.typing {
		p.input.SetWidth(max(width-2, 1))
		line = p.input.View()
	}
	// The box keeps its height, so the line stays where it is as the matches change.
	return draw.FitLines(append([]string{line}, p.page(max(height-1, 1))...), width, height)
}

// search takes a message that is for the search, and reports whether it was one.
func (p *Pager) search(msg tea.Msg) bool {
	query := p.Query
	switch key := draw.KeyName(msg); {
	case p.Search == nil, key == "up", key == "down", key == "ctrl+c":
		return false
	case key == "esc" && p.typing:
		p.typing, query = false, ""
	case key == "enter" && p.typing:
		p.typing = false
	case p.typing:
		p.input, _ = p.input.Update(msg)
		query = p.input.Value()
	case key == "/":
		p.typing, p.input, query = true, draw.NewInput("/", ""), ""
	default:
		return false
	}
	if query != p.Query {
		p.Query, p.port = query, viewport.Model{}
	}
	return true
}

func (p *Pager) page(height int) []string {
	total := p.port.TotalLineCount()
	if total > height {
		height = max(height-1, 1) // a line says how much more there is
	}
	p.port.SetHeight(min(total, height))
	p.port.SetYOffset(p.port.YOffset())
	lines := strings.Split(p.port.View(), "\n")
	if below := total - p.port.YOffset() - height; below > 0 {
		return append(lines, theme.Faint.Paint("↓ "+phrase.Count(below, "more line")))
	} else if total > height {
		return append(lines, theme.Faint.Paint("end"))
	}
	return lines
}

func (p *Pager) update(msg tea.Msg) outcome {
	key := draw.KeyName(msg)
	if p.search(msg) {
		return outcome{}
	} else if o, ok := choose(p.Choices, key); ok {
		return o
	} else if motion, ok := pane.Motions[key]; ok {
		p.port.SetYOffset(scrolled(p.port.YOffset(), p.port.TotalLineCount(), p.port.Height()/2, motion))
	} else if key == "space" {
		p.port.PageDown()
	}
	return outcome{closes: cancels(key) || key == "q" || key == "enter" || key == "?"}
}

// Keys implements Dialog.
func (p *Pager) Keys() []string {
	pairs := choiceKeys(p.Choices)
	if p.typing {
		return []string{"enter", "keep", "esc", "clear"}
	} else if p.Search != nil {
		pairs = append(pairs, "/", "search")
	}
	if p.port.TotalLineCount() > p.port.Height() {
		pairs = append(pairs, "↑↓", "scroll")
	}
	if len(p.Choices) > 0 {
		return append(pairs, "esc", "cancel")
	}
	return append(pairs, "esc", "close")
}
