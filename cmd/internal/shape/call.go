package shape

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"stepback/history/payload"
	"stepback/runtime/outline"
)

// signatures give the types of functions' arguments: s a string, n a number, o an object, a an array and x anything.
// S, N and O are arrays of those. An intrinsic function goes by the name of its twin in JSONata, where it has one.
var signatures = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"length": "s", "substring": "snn", "substringBefore": "ss", "substringAfter": "ss", "uppercase": "s", "lowercase": "s", "trim": "s",
		"pad": "sns", "contains": "ss", "split": "ss", "join": "Ss", "match": "s", "replace": "sss", "hash": "ss", "parse": "s", "toMillis": "ss",
		"base64encode": "s", "base64decode": "s", "encodeUrl": "s", "encodeUrlComponent": "s", "decodeUrl": "s", "decodeUrlComponent": "s",
		"abs": "n", "floor": "n", "ceil": "n", "round": "nn", "power": "nn", "sqrt": "n", "range": "nnn", "fromMillis": "nss",
		"formatNumber": "ns", "formatBase": "nn", "formatInteger": "ns", "parseInteger": "ss", "number": "x", "string": "x",
		"sum": "N", "max": "N", "min": "N", "average": "N", "merge": "O",
		"count": "a", "append": "aa", "sort": "a", "reverse": "a", "shuffle": "a", "distinct": "a", "zip": "aaaa", "partition": "an",
		"map": "a", "filter": "a", "single": "a", "reduce": "a", "keys": "o", "lookup": "xs", "each": "o", "sift": "o", "spread": "o",
		"States.ArrayContains": "a", "States.ArrayGetItem": "a", "States.JsonMerge": "oo", "States.MathAdd": "nn", "States.MathRandom": "nnn",
		"States.Format": "s",
	}
})

var twins = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"States.ArrayLength": "count", "States.ArrayPartition": "partition", "States.ArrayRange": "range", "States.ArrayUnique": "distinct",
		"States.Base64Decode": "base64decode", "States.Base64Encode": "base64encode", "States.JsonToString": "string",
		"States.Hash": "hash", "States.StringSplit": "split", "States.StringToJson": "parse",
	}
})

func (v *Visit) call(callee *outline.Node, operands []*outline.Node, sc scope) *Shape {
	if callee.Kind != outline.Variable || sc.names[callee.Name] != nil {
		return v.invoke(v.node(callee, sc), v.nodes(operands, sc)...)
	}
	name := cmp.Or(twins()[callee.Name], callee.Name)
	signature := signatures()[name] + strings.Repeat("x", len(operands))
	var args []*Shape
	if len(operands) == 0 && !sc.context.missing && v.state.JSONata && signatures()[name] != "" {
		operands, signature = []*outline.Node{{Kind: outline.Variable}}, signature+"x"
	}
	evaluate := func() {
		for i, operand := range operands {
			many := strings.IndexByte("aSNO", signature[i]) >= 0
			if operand.Kind == outline.Variable && signatures()[operand.Name] != "" && i > 0 && sc.names[operand.Name] == nil && v.variable(operand.Name).missing {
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
	examples := map[byte]payload.Value{'s': exampleText, 'n': payload.Int(1), 'o': payload.NewObject()}
	switch kind {
	case 'x':
	case 's', 'n', 'o':
		v.need(s, examples[kind])
		return v.single(s)
	default:
		if !v.state.JSONata {
			v.need(s, payload.NewArray())
		}
		s = v.asArray(s)
		for _, item := range append(slices.Clip(s.items), v.member(s)) {
			v.need(v.member(item), examples[kind-'A'+'a'])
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

// onOthers is the value of a function of objects, truth or time, or nil for any other.
func (v *Visit) onOthers(name string, given, args []*Shape) *Shape {
	subject := args[0]
	switch name {
	case "exists":
		return v.exists(subject)
	case "boolean":
		return v.truth(subject, true)
	case "not": // of no value it gives none, which is not true
		return v.junction(true, v.exists(subject), v.truth(subject, false))
	case "error":
		return Constant(nil)
	case "assert":
		v.steer(subject, true)
		return Constant(nil)
	case "now":
		if len(given) > 0 {
			return v.apply("$fromMillis($a, $b, $c)", Constant(payload.Int(int(v.clock().UnixMilli()))), subject, args[1])
		}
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
		return ArrayOf(v.keyed(
			func() *Shape { return v.invoke(args[1], v.anyField(subject), v.anyKey()) },
			func(key string) *Shape {
				return v.invoke(args[1], cmp.Or(v.field(subject, key), Constant(nil)), Constant(payload.String(key)))
			}))
	case "sift":
		v.guarded(func() { v.prefer(v.invoke(args[1], v.anyField(subject), v.anyKey())) })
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

// anyKey is the key of anyField, which no demand can change.
func (v *Visit) anyKey() *Shape {
	return computed(formula{func() (payload.Value, bool) { return exampleText, true }, func(test) Odds { return Maybe }})
}

func (v *Visit) lookup(object, key *Shape) *Shape {
	if key.literal != nil {
		return cmp.Or(v.field(object, payload.PlainText(key.literal)), Constant(nil))
	}
	if object.isFree() {
		name, known := v.value(key)
		if !known {
			return v.anyField(object)
		}
		v.require(key, equalTo(name))
		return cmp.Or(v.field(object, payload.PlainText(name)), unknown(object))
	}
	found := v.apply("$lookup($b, $a)", key, object)
	v.prefer(v.exists(found))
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
