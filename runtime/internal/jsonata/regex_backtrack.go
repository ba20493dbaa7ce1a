package jsonata

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// backtrackingPattern is a pattern with look-around or back-references. It is
// matched by walking its syntax tree, within the evaluator's steps and depth.
type backtrackingPattern struct {
	tree     *syntax.Regexp
	groups   int            // the true ones, with the whole match as group 0
	groupOf  []int          // by the tree's capture number
	referent map[string]int // the group that a reference means, by its number or marked name
}

// newBacktrackingPattern is nil if Go's engine can run the tree.
func newBacktrackingPattern(tree *syntax.Regexp) *backtrackingPattern {
	names := tree.CapNames()
	p := &backtrackingPattern{tree: tree, groupOf: make([]int, len(names)), referent: map[string]int{}}
	for capture := 1; capture < len(names); capture++ {
		if name := names[capture]; name == "" || strings.HasPrefix(name, markNamed) {
			p.groupOf[capture], p.referent[name], p.referent[strconv.Itoa(p.groups)] = p.groups, p.groups, p.groups
			p.groups++
		}
	}
	if p.groups == len(names)-1 {
		return nil
	}
	return p
}

func (p *backtrackingPattern) search(ev *evaluator, text string, from int) []int {
	ev.spend(p.groups)
	b := backtracker{p, ev, text, slices.Repeat([]int{-1}, 2*p.groups), false}
	for !b.match(p.tree, from, anywhere) {
		if from == len(text) {
			return nil
		}
		from += runeOffset(text[from:], 1)
	}
	return b.offsets
}

type backtracker struct {
	*backtrackingPattern
	ev       *evaluator
	text     string
	offsets  []int // restored whenever a match fails
	backward bool  // within a look-behind
}

// continuation matches the rest of the pattern from a byte offset.
type continuation func(at int) bool

func anywhere(int) bool { return true }

// read gives the next character in the direction of travel, or -1, and the offset past it.
func (b backtracker) read(at int, backward bool) (rune, int) {
	switch {
	case backward && at > 0:
		r, size := utf8.DecodeLastRuneInString(b.text[:at])
		return r, at - size
	case !backward && at < len(b.text):
		r, size := utf8.DecodeRuneInString(b.text[at:])
		return r, at + size
	}
	return -1, at
}

func (b backtracker) match(re *syntax.Regexp, at int, then continuation) bool {
	b.ev.enter()
	defer b.ev.leave()
	switch re.Op {
	case syntax.OpNoMatch:
		return false
	case syntax.OpEmptyMatch:
		return then(at)
	case syntax.OpLiteral:
		return b.literal(re.Rune, re.Flags, at, then)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		r, next := b.read(at, b.backward)
		return inClass(re, r) && then(next)
	case syntax.OpConcat:
		return b.sequence(re.Sub, at, then)
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, func(choice *syntax.Regexp) bool { return b.match(choice, at, then) })
	case syntax.OpCapture:
		return b.group(re, at, then)
	case syntax.OpStar:
		return b.repeat(re, 0, -1, at, then)
	case syntax.OpPlus:
		return b.repeat(re, 1, -1, at, then)
	case syntax.OpQuest:
		return b.repeat(re, 0, 1, at, then)
	case syntax.OpRepeat:
		return b.repeat(re, re.Min, re.Max, at, then)
	}
	return b.asserts(re.Op, at) && then(at)
}

func (b backtracker) asserts(op syntax.Op, at int) bool {
	before, _ := b.read(at, true)
	after, _ := b.read(at, false)
	switch op {
	case syntax.OpBeginText:
		return before < 0
	case syntax.OpEndText:
		return after < 0
	case syntax.OpBeginLine:
		return before < 0 || before == '\n'
	case syntax.OpEndLine:
		return after < 0 || after == '\n'
	}
	return (syntax.IsWordChar(before) != syntax.IsWordChar(after)) == (op == syntax.OpWordBoundary)
}

func isClass(re *syntax.Regexp) bool {
	return re.Op == syntax.OpCharClass || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL
}

func inClass(re *syntax.Regexp, r rune) bool {
	if re.Op != syntax.OpCharClass {
		return r >= 0 && (r != '\n' || re.Op == syntax.OpAnyChar)
	}
	at, onBound := slices.BinarySearch(re.Rune, r) // the ranges' bounds, in order
	return onBound || at%2 == 1
}

func (b backtracker) literal(runes []rune, flags syntax.Flags, at int, then continuation) bool {
	for i := range runes {
		b.ev.spend(1)
		if b.backward {
			i = len(runes) - 1 - i
		}
		var r rune
		r, at = b.read(at, b.backward)
		if r != runes[i] && (flags&syntax.FoldCase == 0 || unicode.ToLower(r) != unicode.ToLower(runes[i])) {
			return false
		}
	}
	return then(at)
}

func (b backtracker) sequence(parts []*syntax.Regexp, at int, then continuation) bool {
	if len(parts) == 0 {
		return then(at)
	}
	first, rest := parts[0], parts[1:]
	if b.backward {
		first, rest = parts[len(parts)-1], parts[:len(parts)-1]
	}
	return b.match(first, at, func(next int) bool { return b.sequence(rest, next, then) })
}

// repeat matches from least to most times, where a negative most is no limit.
func (b backtracker) repeat(re *syntax.Regexp, least, most, at int, then continuation) bool {
	lazy := re.Flags&syntax.NonGreedy != 0
	if isClass(re.Sub[0]) {
		return b.repeatClass(re.Sub[0], lazy, least, most, at, then)
	}
	again := func() bool {
		return most != 0 && b.match(re.Sub[0], at, func(next int) bool {
			return (next != at || least > 0) && b.repeat(re, least-1, most-1, next, then)
		})
	}
	switch {
	case least > 0:
		return again()
	case lazy:
		return then(at) || again()
	}
	return again() || then(at)
}

// repeatClass needs no recursion, so that .* can cross a long text.
func (b backtracker) repeatClass(class *syntax.Regexp, lazy bool, least, most, at int, then continuation) bool {
	count := 0
	for ; ; count++ {
		b.ev.spend(1)
		if lazy && count >= least && then(at) {
			return true
		}
		r, next := b.read(at, b.backward)
		if count == most || !inClass(class, r) {
			break
		}
		at = next
	}
	for ; !lazy && count >= least; count-- {
		if then(at) {
			return true
		}
		_, at = b.read(at, !b.backward)
	}
	return false
}

func (b backtracker) group(re *syntax.Regexp, at int, then continuation) bool {
	switch re.Name {
	case markAhead, markNotAhead, markBehind, markNotBehind:
		return b.lookAround(re, at, then)
	}
	if name, ok := strings.CutPrefix(re.Name, markReference); ok {
		group, exists := b.referent[name]
		start, end := b.offsets[2*group], b.offsets[2*group+1]
		if !exists || start < 0 {
			return exists && then(at)
		}
		b.ev.spend((end - start) / 4)
		return b.literal([]rune(b.text[start:end]), re.Flags, at, then)
	}
	span := b.offsets[2*b.groupOf[re.Cap]:]
	return b.match(re.Sub[0], at, func(next int) bool {
		start, end := span[0], span[1]
		if span[0], span[1] = min(at, next), max(at, next); then(next) {
			return true
		}
		span[0], span[1] = start, end
		return false
	})
}

func (b backtracker) lookAround(re *syntax.Regexp, at int, then continuation) bool {
	b.ev.spend(b.groups)
	saved := slices.Clone(b.offsets)
	b.backward = re.Name == markBehind || re.Name == markNotBehind
	wanted := re.Name == markAhead || re.Name == markBehind
	if b.match(re.Sub[0], at, anywhere) == wanted && then(at) {
		return true
	}
	copy(b.offsets, saved)
	return false
}
