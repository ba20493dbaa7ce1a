package asl

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"stepback/history/payload"
)

const (
	maxName    = 80
	maxSeconds = 99_999_999
	unbounded  = math.MaxInt32
)

// mustBe reports a value of the wrong kind, unless a placeholder stands in it.
func (r *report) mustBe(n *node, wanted, suggestion string) {
	if n.placeholder() == "" {
		r.atValue(n, fmt.Sprintf("%s must be %s, not %s", n.name(), wanted, describe(n.value)), suggestion)
	}
}

// text reads a string that may be absent.
func (r *report) text(n *node) string {
	if n != nil && !n.isString() {
		r.mustBe(n, "a string", "")
	}
	return n.str()
}

// array reports whether n, which may be absent, is an array.
func (r *report) array(n *node) bool {
	if n != nil && !n.isArray() {
		suggestion := ""
		if n.isObject() || n.isString() {
			suggestion = "put it in [ ]"
		}
		r.mustBe(n, "an array", suggestion)
	}
	return n.isArray()
}

// filledArray is like array, and reports an empty one.
func (r *report) filledArray(n *node, entry string) bool {
	if r.array(n) && len(n.children) == 0 {
		r.atValue(n, n.name()+" is empty", "it needs at least one "+entry)
	}
	return n.isArray()
}

// oneOf reads a string with few possible values. After a slip it gives what was meant.
func (r *report) oneOf(n *node, values ...string) string {
	if n == nil || slices.Contains(values, n.str()) {
		return n.str()
	}
	if n.placeholder() != "" {
		return ""
	}
	meant := r.nearest(n.str(), values)
	given := describe(n.value)
	if text, isText := n.value.(payload.String); isText {
		given = quote(clip(string(text), 40))
	}
	r.atValue(n, fmt.Sprintf("%s must be %s, not %s", n.name(), list(values, "or"), given), didYouMean(meant))
	return meant
}

// bounds are the values that a number may have.
type bounds struct {
	least, most int
	whole       bool
}

func (b bounds) String() string {
	kind := "a number"
	if b.whole {
		kind = "a whole number"
	}
	if b.most == unbounded {
		return fmt.Sprintf("%s of %d or more", kind, b.least)
	}
	return fmt.Sprintf("%s from %d to %d", kind, b.least, b.most)
}

// number compiles a number written as such.
func (r *report) number(n *node, b bounds) *Expr {
	number, ok := n.value.(payload.Number)
	_, whole := number.Int()
	if f := number.Float64(); ok && (whole || !b.whole) && f >= float64(b.least) && (f <= float64(b.most) || b.most == unbounded && !b.whole && !math.IsInf(f, 0)) {
		return literal(n)
	}
	suggestion := ""
	if _, err := strconv.ParseFloat(n.str(), 64); err == nil {
		suggestion = "remove the quotes"
	}
	r.mustBe(n, b.String(), suggestion)
	return unfilled(n)
}

func (r *report) timestamp(n *node) *Expr {
	if _, err := time.Parse(time.RFC3339, n.str()); err != nil {
		r.mustBe(n, "an RFC 3339 timestamp", `write it like "2030-01-31T09:00:00Z"`)
		return unfilled(n)
	}
	return literal(n)
}

// ofKind compiles a literal string, number or boolean.
func (r *report) ofKind(n *node, kind string) *Expr {
	if payload.Kind(n.value) == kind {
		return literal(n)
	}
	suggestion := ""
	if inner, err := payload.Parse(n.str()); err == nil && payload.Kind(inner) == kind {
		suggestion = "remove the quotes"
	} else if kind == "string" && !n.isObject() && !n.isArray() {
		suggestion = "put it in quotes"
	}
	if kind == "boolean" {
		r.mustBe(n, "true or false", suggestion)
	} else {
		r.mustBe(n, "a "+kind, suggestion)
	}
	return unfilled(n)
}

func (r *report) queryLanguage(n *node, inherited language) language {
	switch name := r.oneOf(n, "JSONPath", "JSONata"); {
	case n == nil:
		return inherited
	case name == "JSONata":
		return jsonataLanguage
	case name == "JSONPath":
		return jsonPath
	}
	return unknownLanguage
}
