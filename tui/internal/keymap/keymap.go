// Package keymap looks keys up in a table of bindings, and makes the footer and the help from it.
package keymap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/theme"
)

// Binding is a key's meaning.
type Binding struct {
	Keys string // with spaces between
	Name string // the keys as the help shows them, if not as Keys
	Help string // "" for a key that the binding before it describes
	Do   func() error

	Pauses bool         // it stops the job that is running first
	While  func() bool  // if set, the key has this meaning only when it is true
	Refuse func() error // if set, why it can't be done now

	Label   string      // in the footer; "" keeps it out
	Rank    int         // the lower, the further left in the footer
	Offered func() bool // if set, the footer has it only when it is true
}

// Shown is the keys as the help shows them.
func (b *Binding) Shown() string { return cmp.Or(b.Name, b.Keys) }

// Group is a section of the help.
type Group struct {
	Title    string
	Bindings []*Binding
}

// Table drives the keys, the footer, the help and the manual.
type Table []Group

// Bound is what a key means now, or nil.
func (t Table) Bound(key string) *Binding {
	for _, group := range t {
		for _, b := range group.Bindings {
			for name := range strings.SplitSeq(b.Keys, " ") {
				if name == key && (b.While == nil || b.While()) {
					return b
				}
			}
		}
	}
	return nil
}

// Offers are pairs of a key that works now and its label, the most useful first. They leave out one key that is taken.
func (t Table) Offers(taken string) (pairs []string) {
	var offers []*Binding
	for _, group := range t {
		for _, b := range group.Bindings {
			if b.Label != "" && b.first() != taken && (b.Offered == nil || b.Offered()) && (b.Refuse == nil || b.Refuse() == nil) && t.Bound(b.first()) == b {
				offers = append(offers, b)
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b *Binding) int { return a.Rank - b.Rank })
	for _, b := range offers {
		pairs = append(pairs, strings.Replace(b.first(), "[", "[ ]", 1), b.Label)
	}
	return pairs
}

func (b *Binding) first() string {
	key, _, _ := strings.Cut(b.Keys, " ")
	return key
}

// Footer shows as many pairs of a key and its label as fit before help and quit.
func Footer(pairs []string, width int) string {
	room, n := width-len(" ? help  q quit"), 0
	for ; n < len(pairs); n += 2 {
		if room -= len(pairs[n]) + len(pairs[n+1]) + 3; room < 0 {
			break
		}
	}
	return draw.Hints(append(pairs[:n], "?", "help", "q", "quit")...)
}

// Help sets the keys beside the commands where there is room, and otherwise above them.
func (t Table) Help(commands prompt.Commands, width int) []string {
	const gap, twoColumns = 4, 110
	column := width
	if width >= twoColumns {
		column = (width - gap) / 2
	}
	var left, right []string
	for i, group := range t {
		lines := []string{theme.Accent.With(theme.Strong).Paint(group.Title)}
		for _, b := range group.Bindings {
			if b.Help != "" {
				lines = append(lines, helpEntry(b.Shown(), b.Help, column)...)
			}
		}
		if lines = append(lines, ""); i < len(t)-1 {
			left = append(left, lines...)
		} else {
			right = lines
		}
	}
	right = append(right, theme.Accent.With(theme.Strong).Paint("Commands"))
	for _, c := range commands {
		right = append(right, helpEntry(c.Synopsis(), c.Help, column)...)
	}
	if column == width {
		return append(left, right...)
	}
	lines := draw.FitLines(left, column+gap, max(len(left), len(right)))
	for i, line := range right {
		lines[i] += line
	}
	return lines
}

func helpEntry(name, help string, width int) (lines []string) {
	indent := min(17, width/3)
	lead := theme.Fit(theme.Strong.Paint(name), indent)
	if ansi.StringWidth(name) >= indent {
		lines, lead = draw.Wrap(name, theme.Strong, width), strings.Repeat(" ", indent)
	}
	for _, line := range draw.Wrap(help, theme.Plain, width-indent) {
		lines, lead = append(lines, lead+line), strings.Repeat(" ", indent)
	}
	return lines
}
