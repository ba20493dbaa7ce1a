package analysis

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/jsonpath"
	"stepback/runtime/outline"
)

// jsonPath gives the spots from which the part p of a path's value came.
func (f *flow) jsonPath(x *asl.Expr, path *jsonpath.Path, data source, p payload.Path) []spot {
	if name := path.Variable(); path.Context() {
		data = f.context(x)
	} else if name != "" {
		data = f.named(x, name)
	}
	lead, whole := path.Lead()
	if whole {
		return data(lead.Then(p))
	}
	return f.among(data(lead), p)
}

func (f *flow) context(x *asl.Expr) source {
	return func(p payload.Path) []spot {
		if rest, ok := p.CutPrefix(payload.Path{}.Key("Execution").Key("Input")); ok {
			return []spot{f.spot(f.Root(), InInput, rest)}
		}
		if rest, ok := p.CutPrefix(payload.Path{}.Key("Map").Key("Item").Key("Value")); ok && f.item != nil {
			return f.item(rest)
		}
		return f.written(x, InContext, p)
	}
}

// named is the source of a variable, or of $states.
func (f *flow) named(x *asl.Expr, name string) source {
	return func(p payload.Path) []spot {
		if s, ok := f.variable(f.visit.Visit(), name, p); ok {
			return []spot{s}
		}
		switch {
		case name != "states":
			return nil
		case len(p) == 0:
			return append(f.own(InInput)(nil), slices.DeleteFunc(f.own(InResult)(nil), func(s spot) bool { return s.whole() == nil })...)
		case p[0].Key == "input":
			return f.own(InInput)(p[1:])
		case p[0].Key == "result":
			return f.own(InResult)(p[1:])
		case p[0].Key == "errorOutput":
			return f.own(InError)(p[1:])
		}
		return f.context(x)(p[1:])
	}
}

// formula gives the spots from which the part p of an intrinsic call's or a JSONata expression's value came.
// It goes by the structure as far as that tells, and then looks for the value in what the rest reads.
func (f *flow) formula(x *asl.Expr, n *outline.Node, data source, p payload.Path) []spot {
	switch {
	case !isPlain(n):
	case n.Kind == outline.Literal:
		return f.written(&asl.Expr{Location: x.Location, Literal: n.Value}, InDefinition, p)
	case n.Kind == outline.Block && len(n.Operands) == 1:
		return f.formula(x, n.Operands[0], data, p)
	case len(p) > 0 && member(n, p[0]) != nil:
		return f.formula(x, member(n, p[0]), data, p[1:])
	case n.Kind == outline.Call && len(n.Operands) == 2 && len(p) > 0 && slices.Contains(recoders, n.Operands[0].Name):
		return f.formula(x, n.Operands[1], data, p)
	case n.Kind == outline.Call && len(p) > 0:
		for _, part := range slices.Backward(mergedBy(n)) {
			if from, whole := f.reading(x, part, data, p[:1]); whole && len(from) > 0 && from[0].value() != nil || member(part, p[0]) != nil {
				return f.formula(x, part, data, p)
			} else if !whole && part.Kind != outline.Object {
				break
			}
		}
	}
	if from, whole := f.reading(x, n, data, p); whole {
		return from
	}
	operands := f.operands(x, n, data)
	if len(operands) == 0 {
		return f.written(&asl.Expr{Location: x.Location, Source: x.Source}, InDefinition, p)
	}
	if f.expr = x; n.Kind == outline.Operator || n.Kind == outline.Call && !isSelector(n.Operands[0].Name) {
		f.how = Computed
		return operands
	}
	return f.among(operands, p)
}

// member is the expression that an object's constructor has for a key, or nil.
func member(n *outline.Node, key payload.Step) *outline.Node {
	for i := 0; n.Kind == outline.Object && i+1 < len(n.Operands); i += 2 {
		if n.Operands[i].Value == payload.String(key.Key) {
			return n.Operands[i+1]
		}
	}
	return nil
}

// mergedBy are the objects that a call merges, if it is a merge.
func mergedBy(call *outline.Node) []*outline.Node {
	switch name, arguments := call.Operands[0].Name, call.Operands[1:]; {
	case name == "States.JsonMerge" && len(arguments) >= 2:
		return arguments[:2]
	case name == "merge" && len(arguments) == 1 && arguments[0].Kind == outline.Array:
		return arguments[0].Operands
	}
	return nil
}

// recoders turn JSON into its text or back, and so leave each part where it was.
var recoders = []string{"States.StringToJson", "States.JsonToString", "parse", "string"}

// isSelector reports whether a function gives parts of its arguments unchanged.
func isSelector(function string) bool {
	return strings.HasPrefix(function, "States.Array") && !slices.Contains([]string{"States.ArrayLength", "States.ArrayContains", "States.ArrayRange"}, function) ||
		slices.Contains([]string{"States.JsonMerge", "merge", "append", "filter", "map", "reduce", "sift", "single", "lookup", "sort",
			"reverse", "distinct", "partition", "shuffle", "spread", "zip", "each", "max", "min"}, function)
}

func isPlain(n *outline.Node) bool { return n.Filters == nil && n.Group == nil && n.Focus == "" }

// reading gives the spots that an expression reads, if it begins with a path or a variable. whole says that the
// expression does nothing else, so that the spots are those from which the part p of its value was copied.
func (f *flow) reading(x *asl.Expr, n *outline.Node, data source, p payload.Path) (from []spot, whole bool) {
	steps := []*outline.Node{n}
	switch n.Kind {
	case outline.JSONPath:
		return f.jsonPath(x, n.JSONPath, data, p), true
	case outline.Path:
		steps = n.Operands
	}
	if steps[0].Kind != outline.Variable {
		return nil, false
	}
	root := f.named(x, steps[0].Name)
	var lead payload.Path
	whole = isPlain(n)
	for i, step := range steps {
		if i > 0 && step.Kind != outline.Field || i > 0 && holdsArray(root(lead)) { // JSONata maps a field over an array
			return root(lead), false
		}
		if i > 0 {
			lead = lead.Key(step.Name)
		}
		if index, ok := fixedIndex(step); ok && holdsArray(root(lead)) {
			lead = lead.Index(index)
		} else if !isPlain(step) {
			return root(lead), false
		}
	}
	if !whole {
		p = nil
	}
	from = root(lead.Then(p))
	return from, whole && len(from) > 0
}

func holdsArray(spots []spot) bool {
	return len(spots) == 1 && payload.Kind(spots[0].value()) == "array"
}

func fixedIndex(step *outline.Node) (int, bool) {
	if len(step.Filters) != 1 || step.Group != nil || step.Focus != "" {
		return 0, false
	}
	number, _ := step.Filters[0].Value.(payload.Number)
	index, whole := number.Int()
	return index, whole && number != "" && index >= 0
}

// unsteady are the functions that draw on the clock or on chance.
var unsteady = []string{"States.UUID", "States.MathRandom", "now", "millis", "random", "uuid"}

// operands are all that a part of an expression reads.
func (f *flow) operands(x *asl.Expr, n *outline.Node, data source) (all []spot) {
	if n == nil {
		return nil
	}
	if n.Kind == outline.Variable && slices.Contains(unsteady, n.Name) {
		return f.written(x, InContext, nil)
	}
	all, _ = f.reading(x, n, data, nil)
	for i, inner := range slices.Concat(n.Operands, n.Filters, []*outline.Node{n.Group}) {
		if i == 0 && n.Kind == outline.Path && inner.Kind == outline.Variable { // it has been read, with its fields
			inner = &outline.Node{Filters: inner.Filters, Group: inner.Group}
		}
		for _, s := range f.operands(x, inner, data) {
			if !slices.ContainsFunc(all, func(known spot) bool { return known.holder == s.holder && slices.Equal(known.path, s.path) }) {
				all = append(all, s)
			}
		}
	}
	return all
}

// among finds the wanted value in an expression's operands. If it is not there, it was computed from them all.
// p is where the wanted value is within the expression's value.
func (f *flow) among(operands []spot, p payload.Path) []spot {
	if f.wanted.level != nil && f.how == Copied {
		if found, ok := match(f.wanted, max(len(f.wanted.path)-len(p), 0), operands); ok {
			return []spot{found}
		}
	}
	f.how = Computed
	return operands
}
