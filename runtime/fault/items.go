package fault

import (
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/phrase"
	"stepback/runtime/asl"
)

// Among reads a state that ends in #3 as item 3, as a breakpoint does, unless one of the states has that very name.
func (f Fault) Among(states []string) Fault {
	if name, items := cutItems(f.State); f.Items == nil && !slices.Contains(states, f.State) && slices.Contains(states, name) {
		f.State, f.Items = name, items
	}
	return f
}

// In is Among the states of a machine.
func (f Fault) In(machine *asl.Machine) Fault {
	return f.Among(lists.Map(machine.States, func(s *asl.State) string { return s.Name }))
}

// cutItems takes an ending such as #3 off a state's name.
func cutItems(state string) (string, history.ItemPath) {
	at := strings.LastIndexByte(state, '#')
	if items, ok := history.ParseItemPath(state[at+1:]); at >= 0 && ok {
		return strings.TrimSuffix(state[:at], " "), items
	}
	return state, nil
}

// MapsAround are the Maps that a state is inside, outermost first, as a Fault's Items count them.
func MapsAround(state *asl.State) (maps []*asl.State) {
	for outer := state.Scope.Parent; outer != nil; outer = outer.Scope.Parent {
		if outer.Type == asl.Map {
			maps = append(maps, outer)
		}
	}
	slices.Reverse(maps)
	return maps
}

// Size is how many items a Map had, in all its visits.
type Size struct {
	Map          *asl.State
	Fewest, Most int
}

func (s Size) String() string {
	count := phrase.Count(s.Most, "item")
	if s.Fewest < s.Most {
		count = "at most " + count
	}
	return fmt.Sprintf("the Map %q has %s, and the first is 0", s.Map.Name, count)
}

// NoteSize remembers that a Map began with so many items.
func (s *Set) NoteSize(state *asl.State, items int) {
	if at := slices.IndexFunc(s.sizes, func(size Size) bool { return size.Map == state }); at >= 0 {
		s.sizes[at] = Size{state, min(s.sizes[at].Fewest, items), max(s.sizes[at].Most, items)}
	} else {
		s.sizes = append(s.sizes, Size{state, items, items})
	}
}

// ShortMap is the size of the outermost Map that lacks a fault's item, or nil.
func (s *Set) ShortMap(f Fault) *Size {
	for _, size := range s.sizes {
		depth := len(MapsAround(size.Map))
		if depth < len(f.Items) && f.Items[depth] >= size.Most && holds(size.Map, f.State) {
			return &size
		}
	}
	return nil
}

// holds reports whether a state with this name is inside another, at any depth.
func holds(outer *asl.State, name string) bool {
	return slices.ContainsFunc(outer.Branches, func(branch *asl.Scope) bool {
		return slices.ContainsFunc(branch.States, func(inner *asl.State) bool { return inner.Name == name || holds(inner, name) })
	})
}
