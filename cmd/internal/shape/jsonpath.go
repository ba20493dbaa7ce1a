package shape

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"stepback/history/lazy"
	"stepback/history/payload"
)

type stepKind uint8

const (
	keyStep stepKind = iota
	indexStep
	eachStep  // a wildcard or a filter
	sliceStep // some of the items
	descentStep
	pickStep // ['a','b']
)

type step struct {
	kind   stepKind
	key    string
	index  int
	keys   []string
	filter string
}

var stepPattern = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
	return regexp.MustCompile(`\[\s*\?\s*\((?:` + quoted + `|[^'"])*?\)\s*\]|\[(?:` + quoted + `|[^\]])*\]|\.\.|[^.\[]+`)
})

// stepsOf reads what follows the root of a valid JSONPath.
func stepsOf(path string) []step {
	var steps []step
	for _, text := range stepPattern().FindAllString(path[strings.IndexAny(path+".", ".["):], -1) {
		inside := strings.TrimSpace(strings.TrimSuffix(text[1:], "]"))
		first, _, _ := strings.Cut(inside, ",")
		index, notIndex := strconv.Atoi(strings.TrimSpace(first))
		switch {
		case text == "..":
			steps = append(steps, step{kind: descentStep})
		case text == "*" || text[0] == '[' && inside == "*":
			steps = append(steps, step{kind: eachStep})
		case text[0] != '[':
			steps = append(steps, step{key: text})
		case strings.HasPrefix(inside, "?"):
			steps = append(steps, step{kind: eachStep, filter: inside[1:]})
		case strings.HasPrefix(inside, "'") || strings.HasPrefix(inside, `"`):
			quote := inside[:1]
			keys := strings.Split(strings.ReplaceAll(strings.Trim(inside, quote), quote+", "+quote, quote+","+quote), quote+","+quote)
			if len(keys) > 1 {
				steps = append(steps, step{kind: pickStep, keys: keys})
			} else {
				steps = append(steps, step{key: strings.ReplaceAll(keys[0], `\`, "")})
			}
		case strings.HasPrefix(inside, "("):
			steps = append(steps, step{kind: indexStep, index: -1})
		case notIndex == nil && first == inside:
			steps = append(steps, step{kind: indexStep, index: index})
		default:
			steps = append(steps, step{kind: sliceStep})
		}
	}
	return steps
}

// path reads a JSONPath in which `$` is data.
func (v *Visit) path(text string, data *Shape) *Shape {
	from := data
	switch root := text[1:strings.IndexAny(text+".", ".[")]; root {
	case "":
	case "$":
		from = v.context()
	default:
		from = v.variable(root)
	}
	read := Read{Location: v.location}
	found := v.follow(from, stepsOf(text), data, &read)
	read.MadeUp = found.madeUp
	v.Reads = append(v.Reads, read)
	return found
}

func (v *Visit) follow(from *Shape, steps []step, data *Shape, read *Read) *Shape {
	for i, s := range steps {
		var next *Shape
		switch s.kind {
		case keyStep:
			if next = v.field(from, s.key); from.isFree() && !from.isObject {
				v.needFirmly(from, payload.NewObject())
				from.isObject = from.keys != nil
			}
		case indexStep:
			next = v.item(from, s.index)
		case pickStep:
			next = emptyObject()
			for _, key := range s.keys {
				next.put(key, cmp.Or(v.field(from, key), Constant(nil)))
			}
		default:
			return v.each(from, s, steps[i+1:], data)
		}
		if next == nil {
			read.Gone, read.Replaced = true, from.fromCatcher()
			return Constant(nil)
		}
		from = next
		v.insist(from)
	}
	return from
}

// needFirmly is need, except in a Choice rule, which may be guarded by another.
func (v *Visit) needFirmly(s *Shape, example payload.Value) {
	if !v.inRule {
		v.need(s, example)
	}
}

// each takes a step that may find several values, and the rest of the path from each. None of them has to be there.
func (v *Visit) each(from *Shape, s step, rest []step, data *Shape) *Shape {
	item, array := from, from
	if s.kind == descentStep || from.fields != nil || from.under != nil || from.isObject {
		if array = Array(from); s.kind == eachStep && s.filter == "" {
			item = v.anyField(from)
		}
	} else {
		v.needFirmly(from, payload.NewArray())
		if parts := filterComparison().FindStringSubmatch(strings.Trim(s.filter, "() ")); parts != nil && parts[2] == "==" {
			array = v.lookedUp(from, parts[1], parts[3])
		}
		item = cmp.Or(v.element(array), unknown(from))
	}
	var match *Shape
	if s.filter != "" {
		match = v.filterOn(item, s.filter, data)
	}
	var found *Shape
	v.guarded(func() { found = v.follow(item, rest, data, &Read{}) })
	for found.sequence != nil {
		found = found.element
	}
	if found.missing {
		found = unknown(from)
	}
	if s.kind == sliceStep || s.kind == descentStep {
		return ArrayOf(found)
	}
	return v.collect(array, found, match, false)
}

var filterComparison = lazy.Regexp(`^(.*?)\s*(==|!=|<=|>=|<|>|=~| in | nin )\s*(.*)$`)

// filterOn is whether an item passes a filter. It takes no notice of parentheses.
func (v *Visit) filterOn(item *Shape, filter string, data *Shape) (match *Shape) {
	filter = strings.Trim(filter, "() ")
	for _, joint := range []string{"||", "&&"} {
		if left, right, found := strings.Cut(filter, joint); found {
			return v.junction(joint == "&&", v.filterOn(item, left, data), v.filterOn(item, right, data))
		}
	}
	if rest, negated := strings.CutPrefix(filter, "!"); negated {
		return v.truth(v.filterOn(item, rest, data), false)
	}
	operand := func(text string) (s *Shape) {
		switch {
		case strings.HasPrefix(text, "@"):
			v.guarded(func() { s = v.follow(item, stepsOf(text), data, &Read{}) })
			return s
		case strings.HasPrefix(text, "$"):
			return v.follow(data, stepsOf(text), data, &Read{})
		}
		return Constant(cmp.Or[payload.Value](payload.Raw(strings.ReplaceAll(text, "'", `"`)).Value(), payload.String(text)))
	}
	parts := filterComparison().FindStringSubmatch(filter)
	if parts == nil {
		return v.exists(operand(filter))
	}
	left, right := operand(parts[1]), operand(parts[3])
	switch sign := strings.TrimSpace(parts[2]); sign {
	case "=~":
		return v.operate("=", left, Constant(matching(parts[3])))
	case "==":
		return v.operate("=", left, right)
	case "nin":
		return v.truth(v.operate("in", left, right), false)
	default:
		return v.operate(sign, left, right)
	}
}
