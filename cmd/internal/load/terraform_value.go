package load

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"stepback/history/lists"
)

// maxExponent is in bits, and leaves room for any number that can be written.
const maxExponent = 5000

func isString(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.Type() == cty.String }

func isCollection(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.CanIterateElements() }

func isMapping(v cty.Value) bool {
	return isCollection(v) && (v.Type().IsObjectType() || v.Type().IsMapType())
}

// asText is a string, a number or a boolean as HCL spells it, and otherwise "".
func asText(v cty.Value) string {
	if text, err := convert.Convert(v, cty.String); err == nil && isString(text) {
		return text.AsString()
	}
	return ""
}

// placeholder is the value of something unknown, which rests on the names that it needs.
func (m *module) placeholder(name string, at position, needs ...string) result {
	if needs == nil {
		needs = []string{name}
	}
	value := cty.StringVal("${" + name + "}")
	name, _ = placeholderName(value.AsString()) // cty normalizes text
	m.unknowns[name] = needs
	m.unknowns[strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`).Replace(name)] = needs // as jsonencode writes it
	return result{value: value, layout: newPlaceholder(name, at)}
}

// unknown names an expression that can't be worked out by its source, unless the command line gives its value.
func (v *evaluation) unknown() result {
	name := v.written(v.expr)
	given := v.given(v.at, name)
	switch {
	case given == nil:
		return v.placeholder(name, v.at, v.needs...)
	case isJSON(given.text):
		given = v.parseJSON(asDocument(given))
	}
	return v.result(given)
}

// written is an expression's source on one line, to name it by.
func (m *module) written(e hclsyntax.Expression) string {
	r := e.Range()
	text := m.position(r).in.text
	end := min(r.End.Byte, r.Start.Byte+120, len(text))
	return flatten(strings.Join(strings.Fields(strings.ToValidUTF8(text[min(r.Start.Byte, end):end], "")), " "))
}

// standsFor is the name in a value that is one placeholder and nothing else, and so may be of any type.
func (m *module) standsFor(v cty.Value) (string, bool) {
	if !isString(v) {
		return "", false
	}
	name, only := placeholderName(v.AsString())
	return name, only && m.unknowns[name] != nil
}

// needsOf lists the unknown names that a value's placeholders depend on. It also charges the
// value's size to our limits, since HCL has none.
func (m *module) needsOf(v cty.Value) (needs []string) {
	defer m.enter()()
	switch {
	case isCollection(v):
		for _, item := range v.Elements() {
			needs = lists.Union(needs, m.needsOf(item)...)
		}
	case isString(v):
		text := v.AsString()
		m.spend(len(text))
		for start, end := nextPlaceholder(text, 0); start >= 0; start, end = nextPlaceholder(text, end) {
			needs = lists.Union(needs, m.unknowns[text[start+2:end-1]]...)
		}
	case v.IsKnown() && !v.IsNull() && v.Type() == cty.Number:
		if exponent := v.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent {
			m.failLimit("a number has more than %d bits", maxExponent)
		}
	}
	return needs
}

func (m *module) measured(v cty.Value) cty.Value {
	m.needsOf(v)
	return v
}

// hidden replaces each placeholder with HCL's own unknown, so that no operator or function computes with its text.
func (v *evaluation) hidden(value cty.Value) cty.Value {
	needs := v.needsOf(value)
	if needs == nil {
		return value
	}
	v.needs = lists.Union(v.needs, needs...)
	if v.isPlaceholder(value) {
		return cty.DynamicVal
	}
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if isString(part) && v.needsOf(part) != nil {
			return cty.UnknownVal(cty.String), nil
		}
		return part, nil
	})
	return value
}

// collection hides a placeholder that stands for a whole collection, and leaves those that are its elements.
func (v *evaluation) collection(value cty.Value) cty.Value {
	if v.isPlaceholder(value) {
		return v.hidden(value)
	}
	return value
}

func layouts(results []result) []*node {
	return lists.Map(results, func(r result) *node { return r.layout })
}

func (m *module) nodes(results []result) []*node {
	return lists.Map(results, m.node)
}

func (m *module) node(r result) *node { return m.toNode(r.value, r.layout, "", inStates) }

// toNode is a value in the places that its layout gives. It stands under key, in an object of that place.
// The author's data has its keys sorted, as Terraform sends it. States and their fields keep the order of the source.
func (m *module) toNode(v cty.Value, layout *node, key string, where place) *node {
	defer m.enter()()
	at := layout.at
	switch {
	case v.IsNull() || !v.IsKnown():
		return &node{at: at}
	case v.Type() == cty.Bool:
		return newBool(v.True(), at)
	case v.Type() == cty.Number:
		return &node{kind: numberKind, text: asText(m.measured(v)), at: at}
	case v.Type() == cty.String:
		if m.spend(len(v.AsString())); layout.is(stringKind) && layout.text == v.AsString() {
			return layout
		}
		return computed(v.AsString(), at)
	case !isMapping(v):
		list := newArray(nil, at)
		for i, item := range v.AsValueSlice() {
			list.items = append(list.items, m.toNode(item, cmp.Or(layout.get(strconv.Itoa(i)), &node{at: at}), key, where))
		}
		return list
	}
	object, inner, places := newObject(nil, at), where.below(key), map[string]int{}
	for i, written := range layout.members {
		places[written.key] = i
	}
	for name, item := range v.Elements() {
		entry := member{name.AsString(), at, &node{at: at}}
		if i, written := places[entry.key]; written {
			entry = layout.members[i]
		}
		entry.value = m.toNode(item, entry.value, entry.key, inner)
		object.members = append(object.members, entry)
	}
	if inner != inData {
		slices.SortStableFunc(object.members, func(a, b member) int { return places[a.key] - places[b.key] })
	}
	return object
}

func (m *module) result(n *node) result { return result{value: m.toCty(n), layout: n} }

func (m *module) toCty(n *node) cty.Value {
	defer m.enter()()
	switch n.kind {
	case boolKind:
		return cty.BoolVal(n.text == "true")
	case numberKind:
		number, err := cty.ParseNumberVal(n.text)
		if err != nil {
			m.failLimit("a number has more than %d bits", maxExponent)
		}
		return m.measured(number)
	case stringKind:
		return cty.StringVal(n.text)
	case arrayKind:
		return cty.TupleVal(lists.Map(n.items, m.toCty))
	case objectKind:
		members := map[string]cty.Value{}
		for _, entry := range n.members {
			members[entry.key] = m.toCty(entry.value)
		}
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (m *module) isPlaceholder(v cty.Value) bool {
	_, whole := m.standsFor(v)
	return whole
}

// hasUnknownKey reports whether a map has a placeholder for a key, which may be any key that it seems to lack.
func (m *module) hasUnknownKey(v cty.Value) bool {
	if isMapping(v) {
		for key := range v.Elements() {
			if m.needsOf(key) != nil {
				return true
			}
		}
	}
	return false
}
