package triage

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stepback/history/payload"
)

// Trait is a fact about an input. Path is a JSONPath, in which [*] stands for any item.
type Trait struct {
	Kind  TraitKind
	Path  string
	Value string // as JSON for Equals; such as "string" for IsOfType
}

// TraitKind says what a Trait claims.
type TraitKind string

// The kinds of trait, from the one that says most.
const (
	Absent   TraitKind = "absent"
	Equals   TraitKind = "equals"
	IsOfType TraitKind = "type"
	Present  TraitKind = "present"
)

// Bounds on what is kept of inputs.
const (
	maxValue  = 100    // bytes of a value that is compared
	maxTraits = 50_000 // of the successes together, or of one group
	maxShared = 4
)

// traitsOf lists the traits of an input, each once. They do not refer to the input's text.
func traitsOf(input payload.Value) map[Trait]bool {
	traits := map[Trait]bool{}
	var walk func(path string, v payload.Value)
	walk = func(path string, v payload.Value) {
		traits[Trait{Present, path, ""}], traits[Trait{IsOfType, path, payload.Kind(v)}] = true, true
		inner := 0
		switch v := v.(type) {
		case *payload.Object:
			for _, m := range v.Members() {
				walk(path+step(m.Key), m.Value)
			}
			inner = v.Len()
		case *payload.Array:
			items := path + "[*]"
			for _, item := range v.Items() {
				walk(items, item)
			}
			inner = v.Len()
		}
		if inner == 0 && v.Size() <= maxValue {
			traits[Trait{Equals, path, string(payload.Append(nil, v))}] = true
		}
	}
	walk("$", input)
	return traits
}

func step(key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return "[" + strconv.Quote(key) + "]"
	}
	return "." + key
}

// successes counts how many inputs of runs that succeeded have each trait. It takes no more once it is full.
type successes struct {
	count int
	with  map[Trait]int
}

func (s *successes) add(traits map[Trait]bool) {
	if traits == nil || len(s.with) > maxTraits {
		return
	}
	if s.count++; s.with == nil {
		s.with = map[Trait]int{}
	}
	for trait := range traits {
		s.with[trait]++
	}
}

// inputs is what the inputs of one group have in common.
type inputs struct {
	count   int
	all     map[Trait]bool // the traits that every one has
	paths   map[Trait]bool // the paths that any has
	unknown bool           // a run lacks its input, or there was too much to keep
}

func (in *inputs) add(traits map[Trait]bool) {
	if in.unknown = in.unknown || traits == nil || len(traits) > maxTraits || len(in.paths) > maxTraits; in.unknown {
		in.all, in.paths = nil, nil
		return
	}
	if in.count++; in.count == 1 {
		in.all, in.paths = maps.Clone(traits), map[Trait]bool{}
	}
	maps.DeleteFunc(in.all, func(trait Trait, _ bool) bool { return !traits[trait] })
	for trait := range traits {
		if trait.Kind == Present {
			in.paths[trait] = true
		}
	}
}

// against lists the traits that all of the inputs have, and no success has. Of those that imply each other, it gives one.
func (in *inputs) against(s *successes) (shared []Trait) {
	if in.unknown || s.count == 0 {
		return nil
	}
	for trait := range in.all {
		// One run's values say nothing: its ids differ from every success's too.
		if s.with[trait] == 0 && (in.count > 1 || trait.Kind != Equals) {
			shared = append(shared, trait)
		}
	}
	for trait, n := range s.with {
		if trait.Kind == Present && n == s.count && !in.paths[trait] {
			shared = append(shared, Trait{Kind: Absent, Path: trait.Path})
		}
	}
	order := []TraitKind{Absent, Equals, Present, IsOfType}
	slices.SortFunc(shared, func(a, b Trait) int {
		return cmp.Or(cmp.Compare(len(a.Path), len(b.Path)), cmp.Compare(a.Path, b.Path), slices.Index(order, a.Kind)-slices.Index(order, b.Kind), cmp.Compare(a.Value, b.Value))
	})
	var kept []Trait
	for _, trait := range shared {
		implied := slices.ContainsFunc(kept, func(outer Trait) bool {
			rest, inside := strings.CutPrefix(trait.Path, outer.Path)
			return inside && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
		if !implied && len(kept) < maxShared {
			kept = append(kept, trait)
		}
	}
	return kept
}
