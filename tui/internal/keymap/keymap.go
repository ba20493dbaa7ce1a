// Package keymap looks keys up in a table of bindings, and makes the footer and the help from it.
package keymap

import (
	"cmp"
	"slices"
	"strings"

	"stepback/tui/internal/draw"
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
	return t.find(key, func(b *Binding) bool { return b.While == nil || b.While() })
}

// Usual is what a key means where nothing gives it another meaning, or nil.
func (t Table) Usual(key string) *Binding {
	return t.find(key, func(b *Binding) bool { return b.While == nil })
}

func (t Table) find(key string, applies func(*Binding) bool) *Binding {
	for _, group := range t {
		for _, b := range group.Bindings {
			for name := range strings.SplitSeq(b.Keys, " ") {
				if name == key && applies(b) {
					return b
				}
			}
		}
	}
	return nil
}

// Offers are pairs of a key that works now and its label, the most useful first.
func (t Table) Offers() (pairs []string) {
	var offers []*Binding
	for _, group := range t {
		for _, b := range group.Bindings {
			if b.Label != "" && (b.Offered == nil || b.Offered()) && (b.Refuse == nil || b.Refuse() == nil) && t.Bound(b.first()) == b {
				offers = append(offers, b)
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b *Binding) int { return a.Rank - b.Rank })
	for _, b := range offers {
		pairs = append(pairs, cmp.Or(keyPairs[b.first()], b.first()), b.Label)
	}
	return pairs
}

var keyPairs = map[string]string{"[": "[ ]", "(": "( )"}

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
