package keymap

import (
	"slices"
	"strings"

	"stepback/history/phrase"
	"stepback/runtime/spell"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/theme"
)

// Help is all that the help lists.
type Help struct {
	Keys     Table
	Commands prompt.Commands
	Legend   []Glyphs
}

// Glyphs is a section of the legend.
type Glyphs struct {
	Title string
	Looks []theme.Look
}

type section struct {
	title   string
	entries []entry
}

type entry struct {
	name, help string
	style      theme.Style
}

// sections has the actions only in a search, since the keys already say what they do.
func (h Help) sections(searching bool) (all []section) {
	for _, group := range h.Keys {
		s := section{title: group.Title}
		for _, b := range group.Bindings {
			if b.Help != "" {
				s.entries = append(s.entries, entry{b.Shown(), b.Help, theme.Strong})
			}
		}
		all = append(all, s)
	}
	commands := section{title: "Commands"}
	for _, c := range h.Commands {
		if c.Key == "" || searching {
			commands.entries = append(commands.entries, entry{c.Synopsis(), c.About(), theme.Strong})
		}
	}
	all = append(all, commands)
	for _, glyphs := range h.Legend {
		s := section{title: "Legend: " + strings.ToLower(glyphs.Title)}
		for _, look := range glyphs.Looks {
			s.entries = append(s.entries, entry{look.Glyph, draw.Sentence(look.Word), look.Style})
		}
		all = append(all, s)
	}
	return all
}

// Lines are the entries that hold every word of a query, in two columns where there is room. A query that is a key finds only that key.
func (h Help) Lines(query string, width int) []string {
	const gap, twoColumns = 4, 110
	column, words := width, strings.Fields(strings.ToLower(query))
	if width >= twoColumns && len(words) == 0 {
		column = (width - gap) / 2
	}
	sections := h.sections(len(words) > 0)
	matches := func(s section, e entry) bool { return phrase.HasWords(s.title+" "+e.name+" "+e.help, words) }
	isNamed := func(e entry) bool { return slices.Contains(strings.Fields(e.name), query) }
	if len(query) == 1 && slices.ContainsFunc(sections, func(s section) bool { return slices.ContainsFunc(s.entries, isNamed) }) {
		matches = func(_ section, e entry) bool { return isNamed(e) }
	}
	var lines []string
	var starts []int // of the sections
	for _, s := range sections {
		var found []string
		for _, e := range s.entries {
			if matches(s, e) {
				found = append(found, e.lines(min(17, column/3), column)...)
			}
		}
		if found != nil {
			starts = append(starts, len(lines))
			lines = slices.Concat(lines, []string{theme.Accent.With(theme.Strong).Paint(s.title)}, found, []string{""})
		}
	}
	if near := spell.Nearest(query, h.Commands.Names()); lines == nil && near != "" {
		return []string{theme.Faint.Paint("Nothing matches. Did you mean :help " + near + "?")}
	} else if lines == nil {
		return []string{theme.Faint.Paint("Nothing matches.")}
	}
	if lines = lines[:len(lines)-1]; column == width {
		return lines
	}
	split := slices.MinFunc(starts, func(a, b int) int { return max(a, len(lines)-a) - max(b, len(lines)-b) })
	both := draw.FitLines(lines[:split], column+gap, max(split-1, len(lines)-split))
	for i, line := range lines[split:] {
		both[i] += line
	}
	return both
}

// lines put the help beside the name, or under a name that is too long.
func (e entry) lines(indent, width int) []string {
	if draw.Cells(e.name) < indent {
		return draw.Hang(theme.Fit(e.style.Paint(e.name), indent), e.help, theme.Plain, width)
	}
	return append(draw.Wrap(e.name, e.style, width), draw.Hang(strings.Repeat(" ", indent), e.help, theme.Plain, width)...)
}

// Notes are what there is to say of a command beyond its one line. An example is a line to type, and what it does.
type Notes struct {
	About    string
	Examples [][2]string
}

// Explain is the page of one command.
func Explain(c *prompt.Command, notes Notes, width int) []string {
	lines := slices.Concat(draw.Wrap(c.Synopsis(), theme.Strong, width), draw.Wrap(c.About()+".", theme.Plain, width))
	if notes.About != "" {
		lines = slices.Concat(lines, []string{""}, draw.Wrap(notes.About, theme.Plain, width))
	}
	indent := 0
	for _, example := range notes.Examples {
		indent = max(indent, len(example[0])+2)
	}
	if indent > 0 {
		lines = append(lines, "")
	}
	if indent > width*2/3 {
		indent = 2
	}
	for _, example := range notes.Examples {
		lines = append(lines, entry{example[0], example[1], theme.Active}.lines(indent, width)...)
	}
	return lines
}
