package shape

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Read is one look into the data, by a field of a state.
type Read struct {
	Location string // the field, as an error's cause names it
	MadeUp   bool   // it leads into a stand-in for real data
	Gone     bool   // the definition leaves nothing there, whatever the input and the results
	Replaced bool   // it is Gone because a catcher's error output took the data's place
}

type stepKind uint8

const (
	keyStep stepKind = iota
	indexStep
	eachStep  // a wildcard, a slice or a filter
	otherStep // a descent or a function
)

type step struct {
	kind  stepKind
	key   string
	index int
}

// stepsOf reads a valid JSONPath up to its first descent, union or function.
func stepsOf(path string) []step {
	var steps []step
	for at := strings.IndexAny(path, ".["); at >= 0 && at < len(path); {
		rest := path[at+1:]
		if path[at] == '.' {
			end := strings.IndexAny(rest+".", ".[")
			switch key := rest[:end]; {
			case strings.HasPrefix(rest, "["):
			case key == "" || key == "*" || strings.HasSuffix(key, ")"):
				return append(steps, step{kind: otherStep})
			default:
				steps = append(steps, step{key: key})
			}
			at += 1 + end
			continue
		}
		inside, _, _ := strings.Cut(rest, "]")
		if filter, _, closed := strings.Cut(rest, ")]"); closed && strings.HasPrefix(rest, "?") {
			inside = filter + ")"
		}
		at += len(inside) + 2
		if index, err := strconv.Atoi(strings.TrimSpace(inside)); err == nil {
			steps = append(steps, step{kind: indexStep, index: max(index, 0)})
		} else if key := strings.Trim(inside, `'"`); len(key) == len(inside)-2 && !strings.ContainsAny(key, `'"\`) {
			steps = append(steps, step{key: key})
		} else if inside == "*" || strings.HasPrefix(inside, "?") || strings.Contains(inside, ":") {
			steps = append(steps, step{kind: eachStep})
		} else {
			return append(steps, step{kind: otherStep})
		}
	}
	return steps
}

// follow takes steps from a shape, and keeps a Read of it.
func (v *Visit) follow(location string, from *Shape, steps []step) *Shape {
	read, several := Read{Location: location}, false
	for _, s := range steps {
		var next *Shape
		switch s.kind {
		case keyStep:
			if v.state.JSONata && from.element != nil {
				from = from.element // JSONata maps over an array
			}
			if next = from.field(s.key); next == nil && (several || v.state.JSONata && from.items != nil) {
				next = Open(from.madeUp)
			}
		case indexStep:
			next = from.item(s.index)
		case eachStep:
			if several, next = true, from.item(0); next == nil || from.items != nil {
				next = Open(from.madeUp)
			}
		default:
			next = Open(from.madeUp)
		}
		if next == nil {
			read.Gone, read.Replaced, from = true, from.fromCatcher(), Open(false)
			break
		}
		from = next
	}
	read.MadeUp = from.madeUp
	if v.Reads = append(v.Reads, read); several {
		return ArrayOf(from)
	}
	return from
}

// variable is what a name stands for. One that nothing has assigned has no parts.
func (v *Visit) variable(name string) *Shape { return cmp.Or(v.frame.Variables[name], &Shape{}) }

// path reads a JSONPath in which `$` is data.
func (v *Visit) path(location, text string, data *Shape) *Shape {
	switch root := text[1:strings.IndexAny(text+".", ".[")]; root {
	case "":
	case "$":
		data = v.context()
	default:
		data = v.variable(root)
	}
	return v.follow(location, data, stepsOf(text))
}

func (v *Visit) context() *Shape {
	context := Open(false)
	context.put("Execution", Open(false)).put("Input", v.frame.Start)
	if v.item != nil {
		context.put("Map", Open(false)).put("Item", Open(false)).put("Value", v.item)
	}
	return context
}

// reference reads a JSONata variable and the fields after it.
func (v *Visit) reference(location, name string, fields []string) *Shape {
	root := v.variable(name)
	if name == "states" {
		root = Open(false)
		root.put("input", v.frame.Data)
		root.put("context", v.context())
		root.put("result", cmp.Or(v.result, &Shape{}))
		root.put("errorOutput", cmp.Or(v.errorOutput, &Shape{}))
		if len(fields) > 0 {
			root, fields = root.field(fields[0]), fields[1:]
		}
	}
	steps := make([]step, len(fields))
	for i, field := range fields {
		steps[i].key = field
	}
	return v.follow(location, root, steps)
}

// eval is the shape of an expression's value. An absent expression passes data on.
func (v *Visit) eval(x *asl.Expr, data *Shape) *Shape {
	switch {
	case x == nil:
		return data
	case x.Literal != nil:
		return &Shape{literal: x.Literal}
	case x.Path != nil:
		return v.path(x.Location, x.Path.String(), data)
	case x.Call != nil:
		var operands []operand
		for _, path := range x.Call.Paths() {
			operands = append(operands, operand{path.String(), v.path(x.Location, path.String(), data)})
		}
		return computed(x.Call.String(), operands)
	case x.JSONata != nil:
		return computed(x.JSONata.String(), v.operands(x))
	case x.Unfilled != "":
		return Open(true)
	case x.Items != nil:
		items := make([]*Shape, len(x.Items))
		for i, item := range x.Items {
			items[i] = v.eval(item, data)
		}
		return Array(items...)
	}
	object := &Shape{}
	for _, field := range x.Fields {
		object.put(field.Name, v.eval(field.Value, data))
	}
	return object
}

// operand is a part of an expression's text, with the shape that it reads.
type operand struct {
	text  string
	shape *Shape
}

func (v *Visit) operands(x *asl.Expr) []operand {
	var operands []operand
	for _, r := range x.JSONata.References() {
		text := strings.Join(append([]string{"$" + r.Name}, r.Fields...), ".")
		operands = append(operands, operand{text, v.reference(x.Location, r.Name, r.Fields)})
	}
	return operands
}

// computed is the value of an intrinsic call or of JSONata. It also learns each operand's type from the text around it.
func computed(source string, operands []operand) *Shape {
	source = strings.TrimSpace(source)
	value, from := Open(false), 0
	for _, o := range operands {
		value.madeUp = value.madeUp || o.shape.madeUp
		at := strings.Index(source[from:], o.text)
		if at < 0 {
			continue
		}
		before, after := strings.TrimSpace(source[:from+at]), strings.TrimSpace(source[from+at+len(o.text):])
		from += at + len(o.text)
		if whole := o.shape.usedBetween(before, after); whole != nil && len(operands) == 1 {
			return whole
		}
	}
	return value
}

// usedBetween learns from the text before and after an operand. It gives the whole expression's shape if that is a part of s.
func (s *Shape) usedBetween(before, after string) *Shape {
	called, isFirst := strings.CutSuffix(before, "(")
	name := called[strings.LastIndexFunc(called, func(r rune) bool { return !unicode.IsLetter(r) })+1:]
	is := func(names ...string) bool { return isFirst && slices.Contains(names, name) }
	within := func(function string) bool {
		return strings.LastIndex(before, function) > strings.LastIndex(before, ")")
	}
	alone := called == "$"+name || called == "States."+name
	switch {
	case before == "" && after == "":
		return s
	case strings.HasPrefix(after, "["):
		item := s.item(0)
		if index, rest, _ := strings.Cut(after[1:], "]"); item != nil && strings.Trim(index, "0123456789") == "" {
			if part, whole := item.leadingFields(rest); whole && before == "" {
				return part
			}
		}
	case is("StringToJson", "parse") && strings.HasPrefix(after, ")"):
		if part, whole := s.parse().leadingFields(after[1:]); whole && alone {
			return part
		}
	case is("ArrayGetItem", "ArrayLength", "ArrayPartition", "ArrayContains", "ArrayUnique", "count", "map", "filter", "partition", "reduce", "sort", "join"):
		if item := s.item(0); alone && is("ArrayGetItem") {
			return item
		}
	case is("Base64Decode", "base64decode"):
		s.suggest(payload.String("e30="))
	case is("toMillis"):
		s.suggest(exampleTime)
	case is("keys", "lookup") || within("States.JsonMerge") || within("$merge"):
		s.suggest(payload.NewObject())
	case is("number", "round", "floor", "ceil", "abs", "range"),
		within("States.Math"), within("States.ArrayRange"),
		strings.IndexAny(after, "+-*/<>%") == 0, before != "" && strings.ContainsAny(before[len(before)-1:], "+-*/<>"):
		s.suggest(payload.Int(1))
	}
	return nil
}

// leadingFields follows the `.a.b` that text starts with, and reports whether that is all of it.
func (s *Shape) leadingFields(text string) (part *Shape, whole bool) {
	for strings.HasPrefix(text, ".") && s != nil {
		end := 1 + strings.IndexFunc(text[1:]+" ", func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
		if end == 1 {
			break
		}
		s, text = s.field(text[1:end]), text[end:]
	}
	return s, text == ""
}
