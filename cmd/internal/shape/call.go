package shape

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"stepback/history/payload"
	"stepback/runtime/outline"
)

// signatures give the types of functions' arguments: s a string, n a number, o an object, a an array and x anything.
// S, N and O are arrays of those. An intrinsic function goes by the name of its twin in JSONata, where it has one.
var signatures = map[string]string{
	"length": "s", "substring": "snn", "substringBefore": "ss", "substringAfter": "ss", "uppercase": "s", "lowercase": "s", "trim": "s",
	"pad": "sns", "contains": "ss", "split": "ss", "join": "Ss", "match": "s", "replace": "sss", "hash": "ss", "parse": "s", "toMillis": "s",
	"base64encode": "s", "base64decode": "s", "encodeUrl": "s", "encodeUrlComponent": "s", "decodeUrl": "s", "decodeUrlComponent": "s",
	"abs": "n", "floor": "n", "ceil": "n", "round": "nn", "power": "nn", "sqrt": "n", "range": "nnn", "fromMillis": "nss",
	"formatNumber": "ns", "formatBase": "nn", "formatInteger": "ns", "parseInteger": "ss",
	"sum": "N", "max": "N", "min": "N", "average": "N", "merge": "O",
	"count": "a", "append": "aa", "sort": "a", "reverse": "a", "shuffle": "a", "distinct": "a", "zip": "aaaa", "partition": "an",
	"map": "a", "filter": "a", "single": "a", "reduce": "a", "keys": "o", "lookup": "xs", "each": "o", "sift": "o", "spread": "o",
	"States.ArrayContains": "a", "States.ArrayGetItem": "a", "States.JsonMerge": "oo", "States.MathAdd": "nn", "States.MathRandom": "nnn",
	"States.Format": "s",
}

var twins = map[string]string{
	"States.ArrayLength": "count", "States.ArrayPartition": "partition", "States.ArrayRange": "range", "States.ArrayUnique": "distinct",
	"States.Base64Decode": "base64decode", "States.Base64Encode": "base64encode", "States.JsonToString": "string",
	"States.Hash": "hash", "States.StringSplit": "split", "States.StringToJson": "parse",
}

var typeExamples = map[byte]payload.Value{'s': exampleText, 'n': payload.Int(1), 'o': payload.NewObject()}

func (v *Visit) call(callee *outline.Node, operands []*outline.Node, sc scope) *Shape {
	if callee.Kind != outline.Variable || sc.names[callee.Name] != nil {
		return v.invoke(v.node(callee, sc), v.nodes(operands, sc)...)
	}
	name := cmp.Or(twins[callee.Name], callee.Name)
	signature := signatures[name] + strings.Repeat("x", len(operands))
	var args []*Shape
	if len(operands) == 0 && !sc.context.missing && v.state.JSONata && signatures[name] != "" {
		operands, signature = []*outline.Node{{Kind: outline.Variable}}, signature+"x"
	}
	evaluate := func() {
		for i, operand := range operands {
			many := strings.IndexByte("aSNO", signature[i]) >= 0
			if operand.Kind == outline.Variable && signatures[operand.Name] != "" && i > 0 && sc.names[operand.Name] == nil && v.variable(operand.Name).missing {
				operand = &outline.Node{Kind: outline.Lambda, Parameters: []string{"v"}, Operands: []*outline.Node{
					{Kind: outline.Call, Operands: []*outline.Node{operand, {Kind: outline.Variable, Name: "v"}}},
				}}
			}
			args = append(args, v.argument(v.node(operand, sc.wanting(many)), signature[i]))
		}
	}
	if name == "exists" {
		v.guarded(evaluate)
	} else {
		evaluate()
	}
	padded := append(slices.Clip(args), Constant(nil), Constant(nil), Constant(nil))
	if s := cmp.Or(v.onArrays(name, padded), v.onText(name, padded), v.onOthers(name, args, padded)); s != nil {
		return s
	}
	if len(args) > 5 || strings.HasPrefix(name, "States.") {
		return unknown(args...)
	}
	return v.workable(v.apply("$"+name+"("+strings.Join(strings.Fields("$a $b $c $d $e")[:len(args)], ",")+")", args...))
}

// argument makes a value fit its type in a signature.
func (v *Visit) argument(s *Shape, kind byte) *Shape {
	switch kind {
	case 'x':
	case 's', 'n', 'o':
		v.need(s, typeExamples[kind])
		return v.single(s)
	default:
		if !v.state.JSONata {
			v.need(s, payload.NewArray())
		}
		s = v.asArray(s)
		for _, item := range append(slices.Clip(s.items), v.member(s)) {
			v.need(v.member(item), typeExamples[kind-'A'+'a'])
		}
	}
	return s
}

func (v *Visit) invoke(callee *Shape, args ...*Shape) *Shape {
	f := callee.function
	if f == nil || slices.Contains(v.calls, f.Node) {
		return unknown(args...)
	}
	v.calls = append(v.calls, f.Node)
	defer func() { v.calls = v.calls[:len(v.calls)-1] }()
	sc := f.scope.inner().wanting(false)
	for i, name := range f.Parameters {
		if sc.names[name] = Constant(nil); i < len(args) {
			sc.names[name] = args[i]
		}
	}
	return v.node(f.Operands[0], sc)
}

// onArrays is the value of a function of arrays, or nil for any other.
func (v *Visit) onArrays(name string, args []*Shape) *Shape {
	array := args[0]
	each := func(before ...*Shape) (s *Shape) {
		v.guarded(func() { s = v.invoke(args[1], append(before, v.member(array), Constant(payload.Int(0)), array)...) })
		return s
	}
	switch name {
	case "count":
		if array.isArray() || array.fork != nil || array.missing {
			return v.length(array)
		}
	case "map":
		return v.collect(array, each(), nil, true)
	case "filter":
		return v.collect(array, v.member(array), each(), true)
	case "single":
		return v.single(v.collect(array, v.member(array), each(), true))
	case "reduce":
		if args[2].missing {
			return each(v.member(array))
		}
		return each(args[2])
	case "sort":
		v.invoke(args[1], v.member(array), v.member(array))
		return array
	case "reverse", "shuffle", "distinct":
		return array
	case "append":
		return v.appended(array, args[1])
	case "zip":
		return ArrayOf(Array(v.member(array), v.member(args[1]), v.member(args[2])))
	case "partition":
		return ArrayOf(ArrayOf(v.member(array)))
	case "range":
		return v.counting(args[0], args[1])
	case "sum", "max", "min", "average":
		return v.aggregate(name, array)
	case "States.ArrayContains":
		return v.includes(array, args[1])
	case "States.ArrayGetItem":
		return cmp.Or(v.itemAt(array, args[1]), unknown(array))
	}
	return nil
}

func (v *Visit) appended(first, second *Shape) *Shape {
	itemsOf := func(s *Shape) (items []*Shape, known bool) {
		if array, ok := s.literal.(*payload.Array); ok {
			for _, item := range array.Items()[:min(array.Len(), mostCandidates)] {
				items = append(items, Constant(item))
			}
			return items, array.Len() <= mostCandidates
		}
		if s.missing || s.items != nil {
			return s.items, len(s.items) <= mostCandidates
		}
		return []*Shape{v.member(s)}, !s.isArray() && s.fork == nil
	}
	before, knownBefore := itemsOf(first)
	after, knownAfter := itemsOf(second)
	switch {
	case knownBefore && knownAfter:
		return Array(append(slices.Clip(before), after...)...)
	case len(before) == 0:
		return second
	}
	s := ArrayOf(anyOf(append(slices.Clip(before), after...)...))
	s.size = v.apply("$a + $b", v.length(first), v.length(second))
	return s
}

// aggregate is a sum, an extreme or an average, worked out as if all the items were alike.
func (v *Visit) aggregate(name string, array *Shape) *Shape {
	switch {
	case array.element == nil:
		return nil
	case name == "sum":
		return v.apply("$a * $b", array.element, v.length(array))
	}
	return array.element
}

// onText is the value of a function that takes text apart, or nil for any other.
func (v *Visit) onText(name string, args []*Shape) *Shape {
	text, mark := args[0], payload.PlainText(args[1].literal)
	switch {
	case name == "parse":
		return v.parse(text)
	case name == "string" && !text.missing:
		return v.stringify(text)
	case args[1].pattern != "" && (name == "contains" || name == "match"):
		matches := v.calculationOn("$contains($a, "+args[1].pattern+")", text, matching(args[1].pattern))
		if name == "contains" {
			return matches
		}
		return v.collect(Array(text), v.matchIn(text, args[1].pattern), matches, true)
	case args[1].pattern != "":
		return unknown(text)
	case text.literal != nil:
	case name == "split" && mark != "":
		if !v.state.JSONata {
			mark = string([]rune(mark)[:1]) // each character is a separator
		}
		return v.split(text, mark)
	case name == "base64decode":
		inner := v.decode(text, name, nil, func(v payload.Value) string { return base64.StdEncoding.EncodeToString([]byte(payload.PlainText(v))) })
		v.need(inner, exampleText)
		return inner
	case name == "toMillis" && text.isFree() && args[1].missing:
		inner := v.decode(text, name, payload.Int(int(v.now.UnixMilli())), func(v payload.Value) string {
			n, _ := v.(payload.Number)
			return time.UnixMilli(int64(n.Float64())).UTC().Format("2006-01-02T15:04:05.000Z")
		})
		v.need(inner, payload.Int(1))
		return inner
	case (name == "number" || name == "parseInteger") && payload.Kind(v.typeOf(text)) != "number":
		inner := v.decode(text, "number", nil, payload.PlainText)
		v.need(inner, payload.Int(1))
		return inner
	case name == "substringAfter" && text.isFree() && text.isBlank():
		return v.textWithin(text, name+mark, mark, "")
	case name == "substringBefore" && text.isFree() && text.isBlank():
		return v.textWithin(text, name+mark, "", mark)
	case name == "trim" || name == "replace" || strings.HasPrefix(name, "decodeUrl"):
		return text // made-up text has nothing that these would change
	}
	return nil
}

// matchIn is what $match finds in a text. Only the first group can be made to fit what reads it.
func (v *Visit) matchIn(text *Shape, pattern string) *Shape {
	match := unknown(text)
	if before, group, after := around(pattern); group != "" && text.isFree() && text.isBlank() {
		first := v.textWithin(text, pattern, before, after)
		first.usual = payload.String(group)
		match.put("groups", Array(append([]*Shape{first}, slices.Repeat([]*Shape{unknown(text)}, 8)...)...))
	}
	return match
}

func (v *Visit) textWithin(text *Shape, by, before, after string) *Shape {
	inner := v.decode(text, by, nil, func(v payload.Value) string { return before + payload.PlainText(v) + after })
	v.need(inner, exampleText)
	return inner
}

// calculationOn is whether JSONata holds of $a, for which example is a likely value.
func (v *Visit) calculationOn(source string, s *Shape, example payload.Value) *Shape {
	if !v.demands {
		return unknown(s)
	}
	return v.passing(s, test{func(value payload.Value) bool {
		result, _ := v.calculation(source)(value)
		return result == payload.Bool(true)
	}, []payload.Value{example, exampleText, payload.String("")}})
}

// onOthers is the value of a function of objects, truth or time, or nil for any other.
func (v *Visit) onOthers(name string, given, args []*Shape) *Shape {
	subject := args[0]
	switch name {
	case "exists":
		return v.exists(subject)
	case "not", "boolean":
		return v.truth(subject, name == "boolean")
	case "error":
		return Constant(nil)
	case "assert":
		v.steer(subject, true)
		return Constant(nil)
	case "now":
		return Constant(timestamp(v.clock()))
	case "millis":
		return Constant(payload.Int(int(v.clock().UnixMilli())))
	case "merge":
		if subject.items != nil {
			return v.merge(subject.items...)
		}
		return v.merge(v.member(subject))
	case "States.JsonMerge":
		return v.merge(subject, args[1])
	case "lookup":
		return v.lookup(v.member(subject), args[1])
	case "keys", "spread":
		v.anyField(subject)
	case "each":
		return ArrayOf(v.invoke(args[1], v.anyField(subject), Constant(exampleText)))
	case "sift":
		v.anyField(subject)
		return subject
	case "States.Array":
		return Array(given...)
	case "States.MathAdd":
		return v.operate("+", subject, args[1])
	case "States.MathRandom":
		v.steer(v.operate("<", subject, args[1]), true)
	case "States.Format":
		return v.format(subject, given[min(1, len(given)):])
	}
	return nil
}

func (v *Visit) lookup(object, key *Shape) *Shape {
	if key.literal != nil {
		return cmp.Or(v.field(object, payload.PlainText(key.literal)), Constant(nil))
	}
	if object.isFree() {
		name, _ := v.value(key)
		v.require(key, equalTo(name))
		return v.field(object, payload.PlainText(name))
	}
	found := v.apply("$lookup($b, $a)", key, object)
	v.later(func() { v.steer(v.exists(found), true) })
	return found
}

func (v *Visit) format(template *Shape, args []*Shape) *Shape {
	if template.literal == nil {
		v.require(template, equalTo(exampleText+payload.String(strings.Repeat(" {}", len(args)))))
		return unknown(append(args, template)...)
	}
	var pieces []*Shape
	for i, text := range strings.SplitN(payload.PlainText(template.literal), "{}", len(args)+1) {
		if pieces = append(pieces, Constant(payload.String(text))); i < len(args) {
			pieces = append(pieces, args[i])
		}
	}
	return v.join(pieces...)
}
