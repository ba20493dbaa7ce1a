package load

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"stepback/history/payload"
)

// call works out one of Terraform's functions, or gives nil. Those that carry
// structure or the text of a definition are done here, to keep order and positions.
func (m *module) call(e *hclsyntax.FunctionCallExpr, in *scope, at position) *node {
	args := m.evalAll(e.Args, in)
	if last := len(args) - 1; e.ExpandFinal {
		args = append(args[:last], args[last].items...)
		m.spend(nodeCost * len(args))
	}
	if len(args) == 0 {
		return nil
	}
	list := newArray(args, at)
	first, second := args[0], list.get("1")
	switch e.Name {
	case "jsonencode", "yamlencode":
		return m.encoded(first)
	case "jsondecode", "yamldecode":
		if _, unknown := placeholderName(first.str()); !unknown {
			return m.unwrap(first)
		}
	case "file":
		if first.isKnown() {
			doc := m.open(m.beside(first.text), at)
			return newString(doc.text, position{in: doc})
		}
	case "templatefile":
		if first.isKnown() {
			return m.render(m.open(m.beside(first.text), at), second)
		}
	case "fileexists":
		return newBool(fileExists(m.beside(first.text)), at)
	case "basename":
		return computed(filepath.Base(first.text), at)
	case "merge":
		for _, arg := range args {
			m.spend(nodeCost * len(arg.members))
		}
		return merged(at, args...)
	case "concat":
		return m.concat(args, at)
	case "lookup":
		if first.is(objectKind) && second.isKnown() {
			return cmp.Or(first.get(second.text), list.get("2"))
		}
	case "try", "coalesce":
		i := slices.IndexFunc(args, func(arg *node) bool { return !isMissing(arg, e.Name) })
		return list.get(strconv.Itoa(i))
	case "join":
		if second.is(arrayKind) {
			return m.join(second.items, first, at)
		}
	case "replace":
		return m.replaceText(first, second, list.get("2"), at)
	case "tonumber":
		if isNumber(first.text) {
			return &node{kind: numberKind, text: first.text, at: at}
		}
		return first
	case "tostring":
		return m.join(args, nil, at)
	case "length":
		if first.kind >= arrayKind {
			return newInt(len(first.items)+len(first.members), at)
		}
		return m.apply(stdlib.StrlenFunc, args, at)
	case "toset", "tolist", "tomap", "sensitive", "nonsensitive", "abspath":
		return first
	default:
		if f, ok := standardFunction(e.Name); ok {
			return m.apply(f, args, at)
		}
	}
	return nil
}

// isMissing reports whether try or coalesce passes over a value. A resource's attribute will exist, though it is unknown.
func isMissing(value *node, function string) bool {
	if function == "coalesce" {
		return value.kind == nullKind || value.is(stringKind) && value.text == ""
	}
	name, unknown := placeholderName(value.str())
	return unknown && !strings.HasPrefix(name, "aws_") && !strings.HasPrefix(name, "module.") && !strings.HasPrefix(name, "data.")
}

func (m *module) render(template *document, variables *node) *node {
	return m.eval(m.parseTemplate(template), &scope{file: true, value: variables})
}

func (m *module) concat(lists []*node, at position) *node {
	all := newArray(nil, at)
	for _, list := range lists {
		if !list.is(arrayKind) {
			return nil
		}
		m.spend(nodeCost * len(list.items))
		all.items = append(all.items, list.items...)
	}
	return all
}

func (m *module) replaceText(text, old, with *node, at position) *node {
	pattern := old.str()
	if !text.isScalar() || pattern == "" || with == nil {
		return nil
	}
	if len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		m.spend(len(text.text) * len(with.text))
		return m.apply(stdlib.RegexReplaceFunc, []*node{text, newString(pattern[1:len(pattern)-1], at), with}, at)
	}
	out, done := rope{loader: m.loader}, 0
	for part := range strings.SplitSeq(text.text, pattern) {
		out.addSlice(text, done, done+len(part))
		if done += len(part) + len(pattern); done <= len(text.text) {
			out.add(with)
		}
	}
	return out.node(at)
}

func standardFunction(name string) (function.Function, bool) {
	f, ok := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc, "compact": stdlib.CompactFunc,
		"contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
		"floor": stdlib.FloorFunc, "format": stdlib.FormatFunc, "keys": stdlib.KeysFunc, "lower": stdlib.LowerFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc,
		"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc,
		"title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	}[name]
	return f, ok
}

// apply calls one of HCL's functions or operators, or gives nil. It can't compute with a value
// that is unknown; format and trimspace carry its placeholder along.
func (m *module) apply(f function.Function, args []*node, at position) *node {
	values, unknown := make([]cty.Value, len(args)), false
	for i, arg := range args {
		unknown = unknown || arg.unknown
		values[i] = m.toCty(arg)
		parameter := f.VarParam()
		if i < len(f.Params()) {
			parameter = &f.Params()[i]
		}
		if parameter == nil {
			return nil
		}
		var err error
		if values[i], err = convert.Convert(values[i], parameter.Type); err != nil {
			return nil
		}
	}
	if unknown && f != stdlib.FormatFunc && f != stdlib.TrimSpaceFunc && f != stdlib.ChompFunc {
		return nil
	}
	if f == stdlib.FormatFunc {
		m.spend(paddingOf(args[0].text))
	}
	result, err := f.Call(values)
	if err != nil {
		return nil
	}
	value := m.fromCty(result, at)
	if value != nil {
		value.unknown = unknown
	}
	return value
}

// paddingOf bounds the characters that the widths in a format string ask for.
func paddingOf(format string) int {
	total := 0
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "0123456789#+-. "))]
		for _, digits := range strings.FieldsFunc(flags, func(r rune) bool { return r < '0' }) {
			width, _ := strconv.Atoi(digits) // too large a number gives the largest
			total += min(width, maxWork)
		}
	}
	return total
}

// ctyCost is what one of HCL's values counts as, since they are slow to compute with.
const ctyCost = 8 * nodeCost

func (m *module) toCty(n *node) cty.Value {
	defer m.enter()()
	m.spend(ctyCost + len(n.text))
	switch n.kind {
	case boolKind:
		return cty.BoolVal(n.text == "true")
	case numberKind:
		return cty.NumberFloatVal(payload.Number(n.text).Float64())
	case stringKind:
		return cty.StringVal(n.text)
	case arrayKind:
		items := make([]cty.Value, len(n.items))
		for i, item := range n.items {
			items[i] = m.toCty(item)
		}
		return cty.TupleVal(items)
	case objectKind:
		members := map[string]cty.Value{}
		for _, entry := range n.members {
			members[entry.key] = m.toCty(entry.value)
		}
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// fromCty is nil for a value that JSON can't hold.
func (m *module) fromCty(v cty.Value, at position) *node {
	defer m.enter()()
	m.spend(ctyCost)
	switch {
	case !v.IsKnown():
		return nil
	case v.IsNull():
		return &node{at: at}
	case v.Type() == cty.Bool:
		return newBool(v.True(), at)
	case v.Type() == cty.String:
		m.spend(len(v.AsString()))
		return computed(v.AsString(), at)
	case v.Type() == cty.Number:
		if f, _ := v.AsBigFloat().Float64(); !math.IsInf(f, 0) {
			return &node{kind: numberKind, text: string(payload.Float(f)), at: at}
		}
		return nil
	}
	list, object := newArray(nil, at), newObject(nil, at)
	isMap := v.Type().IsObjectType() || v.Type().IsMapType()
	for key, item := range v.Elements() {
		value := cmp.Or(m.fromCty(item, at), &node{at: at})
		if isMap {
			object.members = append(object.members, member{key.AsString(), at, value})
		} else {
			list.items = append(list.items, value)
		}
	}
	if isMap {
		return object
	}
	return list
}
