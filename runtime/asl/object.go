package asl

import (
	"fmt"
	"slices"
	"strings"
)

// language is a query language.
type language uint8

const (
	jsonPath language = iota
	jsonataLanguage
	unknownLanguage // a placeholder stands for it
)

// fieldSet lists, with spaces between, the fields that an object may have in either language or in one.
type fieldSet struct{ both, jsonPath, jsonata string }

func (f fieldSet) only(l language) string {
	if l == jsonataLanguage {
		return f.jsonata
	}
	return f.jsonPath
}

func (f fieldSet) allows(key string, l language) bool {
	return hasWord(f.both, key) || hasWord(f.only(l), key)
}

func hasWord(words, word string) bool {
	for candidate := range strings.SplitSeq(words, " ") {
		if candidate == word {
			return word != ""
		}
	}
	return false
}

// object is a JSON object whose fields have been checked against a fieldSet.
type object struct {
	*node
	report *report
	what   string // "a Task state"
	fields []field
	// vague is set if a placeholder stands in a key, so that any field may be there.
	vague string
}

// field has no node if it was misspelled or is of the other language. That is
// reported once, and the field then counts as neither present nor missing.
type field struct {
	key  string
	node *node
}

// structural fields are read even when misspelled, since so much else is judged by them.
const structural = "StartAt States Type Next End Default Choices Catch Branches ItemProcessor Iterator ProcessorConfig Mode QueryLanguage"

// object checks the keys of n, which must be an object.
func (r *report) object(n *node, what string, set fieldSet, l language) *object {
	o := &object{node: n, report: r, what: what, fields: make([]field, 0, min(len(n.children), 16))}
	var strangers []*node
	for child := range n.each {
		switch {
		case !set.allows(child.key, l):
			strangers = append(strangers, child)
		case o.has(child.key):
			r.atKey(child, fmt.Sprintf("%s has %s twice", what, quote(child.key)), "remove one of them")
		default:
			o.fields = append(o.fields, field{child.key, child})
		}
	}
	for _, child := range strangers {
		o.refuse(child, set, l)
	}
	r.text(o.get("Comment"))
	return o
}

// refuse reports a field that the object can't have.
func (o *object) refuse(n *node, set fieldSet, l language) {
	if placeholder := findPlaceholder(n.key); placeholder != "" {
		o.vague = placeholder
		return
	}
	if l == jsonataLanguage && hasWord(set.jsonPath, n.key) {
		twin, advice := jsonataTwin(n.key, set)
		if saidForRule := twin == "Condition" && o.has(twin) && o.get(twin) == nil; !saidForRule {
			o.report.atKey(n, quote(n.key)+" is a JSONPath field, and this state uses JSONata", advice)
		}
		o.excuse(twin, nil)
		return
	}
	if l == jsonPath && hasWord(set.jsonata, n.key) {
		twin := jsonPathTwin(n.key, set)
		advice := switchToJSONata
		if twin != "" {
			advice = "use " + quote(twin) + ", or " + advice
		}
		o.report.atKey(n, quote(n.key)+" is a JSONata field, and this state uses JSONPath", advice)
		o.excuse(twin, nil)
		return
	}
	allowed := strings.Fields(set.both + " " + set.only(l))
	meant, advice := "", misplacedAdvice(o.what, n)
	if advice == "" {
		absent := slices.DeleteFunc(slices.Clone(allowed), o.has)
		if meant = strings.TrimSuffix(n.key, ".$") + "Path"; !slices.Contains(absent, meant) {
			meant = o.report.nearest(n.key, absent)
		}
		advice = didYouMean(meant)
	}
	if advice == "" && len(allowed) <= 8 {
		advice = "it may have " + list(allowed, "and")
	}
	o.report.atKey(n, fmt.Sprintf("%s has no field %s", o.what, quote(n.key)), advice)
	if !hasWord(structural, meant) {
		n = nil
	}
	o.excuse(meant, n)
}

func (o *object) excuse(key string, n *node) {
	if key != "" && !o.has(key) {
		o.fields = append(o.fields, field{key, n})
	}
}

func (o *object) has(key string) bool {
	return slices.ContainsFunc(o.fields, func(f field) bool { return f.key == key })
}

// get is a field's value, or nil. A nil object has no fields.
func (o *object) get(key string) *node {
	if o == nil {
		return nil
	}
	for _, f := range o.fields {
		if f.key == key {
			return f.node
		}
	}
	return nil
}

// one is the first of fields that exclude each other. It reports the others.
func (o *object) one(keys ...string) *node {
	var first *node
	for _, f := range o.fields {
		switch {
		case f.node == nil || !slices.Contains(keys, f.key):
		case first == nil:
			first = f.node
		default:
			o.report.atKey(f.node, fmt.Sprintf("%s can't have both %s and %s", o.what, quote(first.key), quote(f.key)), "remove one of them")
		}
	}
	return first
}

// need is like one, and reports if none is there.
func (o *object) need(keys ...string) *node {
	if !slices.ContainsFunc(keys, o.has) {
		o.missing(list(keys, "or"), example(keys[0]))
	}
	return o.one(keys...)
}

func (o *object) missing(what, suggestion string) {
	if o.vague == "" {
		o.report.atKey(o.node, o.what+" needs "+what, suggestion)
	}
}
