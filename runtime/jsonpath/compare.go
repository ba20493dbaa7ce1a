package jsonpath

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"stepback/history/payload"
)

// comparison is a filter's operator. A side is nil if its path matches nothing.
type comparison func(a, b payload.Value) bool

var comparisons = sync.OnceValue(func() map[string]comparison {
	return map[string]comparison{
		"==":       equal,
		"!=":       not(equal),
		"===":      identical,
		"!==":      not(identical),
		"<":        ordered(-1, -1),
		"<=":       ordered(-1, 0),
		">":        ordered(1, 1),
		">=":       ordered(0, 1),
		"in":       in,
		"nin":      not(in),
		"contains": contains,
		"size":     hasSize,
		"empty":    isEmpty,
		"subsetof": ofArrays(subset),
		"all":      ofArrays(func(a, b payload.Value) bool { return subset(b, a) }),
		"anyof":    ofArrays(overlap),
		"noneof":   ofArrays(not(overlap)),
	}
})

// comparisonsPerVisit is how many comparisons of elements cost as much as one visit.
const comparisonsPerVisit = 8

// weight is how many elements of v a comparison may look at.
func weight(v payload.Value) int { return max(len(payload.ItemsOf(v)), 1) }

func not(compare comparison) comparison {
	return func(a, b payload.Value) bool { return !compare(a, b) }
}

func identical(a, b payload.Value) bool { return a != nil && payload.Equal(a, b) }

// equal is loose, as Jayway's is: a number equals the string that spells it.
func equal(a, b payload.Value) bool {
	switch a := a.(type) {
	case payload.Number:
		if text, ok := b.(payload.String); ok {
			b, _ = payload.Parse(string(text)) // nil, and so unequal, unless it is JSON
		}
	case payload.String:
		if number, ok := b.(payload.Number); ok {
			return string(a) == string(number)
		}
	}
	return identical(a, b)
}

// ordered accepts two numbers or two strings whose order is one of these.
func ordered(either, or int) comparison {
	return func(a, b payload.Value) bool {
		if payload.Kind(a) != payload.Kind(b) {
			return false
		}
		var order int
		switch a := a.(type) {
		case payload.Number:
			order = a.Compare(b.(payload.Number))
		case payload.String:
			order = cmp.Compare(a, b.(payload.String))
		default:
			return false
		}
		return order == either || order == or
	}
}

func in(a, b payload.Value) bool {
	return slices.ContainsFunc(payload.ItemsOf(b), func(element payload.Value) bool { return equal(a, element) })
}

func contains(a, b payload.Value) bool {
	if text, ok := a.(payload.String); ok {
		part, ok := b.(payload.String)
		return ok && strings.Contains(string(text), string(part))
	}
	return in(b, a)
}

func ofArrays(compare comparison) comparison {
	return func(a, b payload.Value) bool {
		return payload.Kind(a) == "array" && payload.Kind(b) == "array" && compare(a, b)
	}
}

func subset(a, b payload.Value) bool {
	return !slices.ContainsFunc(payload.ItemsOf(a), func(element payload.Value) bool { return !in(element, b) })
}

func overlap(a, b payload.Value) bool {
	return slices.ContainsFunc(payload.ItemsOf(a), func(element payload.Value) bool { return in(element, b) })
}

func size(v payload.Value) (int, bool) {
	switch v := v.(type) {
	case payload.String:
		return len(utf16.Encode([]rune(string(v)))), true
	case *payload.Array:
		return v.Len(), true
	case *payload.Object:
		return v.Len(), true
	}
	return 0, false
}

func hasSize(a, b payload.Value) bool {
	n, ok := size(a)
	return ok && payload.Equal(payload.Int(n), b)
}

func isEmpty(a, b payload.Value) bool {
	n, ok := size(a)
	return ok && b == payload.Bool(n == 0)
}

// matches tests the text of a scalar, or of any scalar in an array.
func matches(pattern *regexp.Regexp, v payload.Value) bool {
	scalarMatches := func(v payload.Value) bool {
		return v != nil && v != payload.Null{} && !payload.IsContainer(v) && pattern.MatchString(payload.PlainText(v))
	}
	return scalarMatches(v) || slices.ContainsFunc(payload.ItemsOf(v), scalarMatches)
}
