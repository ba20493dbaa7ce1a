package load

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"stepback/history/lists"
	"stepback/runtime/asl"
)

// A result is what an expression gave. HCL works out the value, in which what only a
// deployment knows is the text of a placeholder. The rest is what HCL's values can't carry.
type result struct {
	value cty.Value
	// layout says where the value's parts were written, as far as that is known. It never decides a value.
	layout *node
	// assumed are the names that would decide the conditions which were taken to hold.
	assumed []string
	diags   hcl.Diagnostics
}

// An evaluation is HCL's work on one expression, with the results of the operands that it asked for.
type evaluation struct {
	*module
	expr     hclsyntax.Expression
	ctx      *hcl.EvalContext
	at       position
	operands map[hclsyntax.Expression][]result
	assumed  []string
	// needs are the names on which the operands' placeholders rest.
	needs []string
}

// An operand stands in HCL's syntax tree for a part of an expression, so that its evaluation passes through here.
type operand struct {
	hclsyntax.Expression
	of *evaluation
	// shown gives the value that HCL is to see.
	shown func(cty.Value) cty.Value
}

func (o operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	r := o.of.operand(o.Expression, ctx)
	return o.shown(r.value), r.diags
}

func (v *evaluation) operand(e hclsyntax.Expression, ctx *hcl.EvalContext) result {
	r := v.eval(e, ctx)
	v.operands[e], v.assumed = append(v.operands[e], r), lists.Union(v.assumed, r.assumed...)
	return r
}

func (v *evaluation) wrap(e hclsyntax.Expression, shown func(cty.Value) cty.Value) hclsyntax.Expression {
	if e == nil {
		return nil
	}
	return operand{e, v, shown}
}

func (v *evaluation) wrapAll(all []hclsyntax.Expression, shown func(cty.Value) cty.Value) []hclsyntax.Expression {
	return lists.Map(all, func(e hclsyntax.Expression) hclsyntax.Expression { return v.wrap(e, shown) })
}

func same(value cty.Value) cty.Value { return value }

// expressionCost is what evaluating one expression counts as, since HCL is slow at it.
const expressionCost = 6 * nodeCost

// eval never panics with a failure, since HCL's try and can would swallow it. A limit stays in m.exceeded.
func (m *module) eval(e hclsyntax.Expression, ctx *hcl.EvalContext) (r result) {
	v := &evaluation{module: m, expr: e, ctx: ctx, at: m.position(e.Range()), operands: map[hclsyntax.Expression][]result{}}
	err := m.exceeded
	if err == nil {
		err = m.try(func() {
			defer m.enter()()
			m.spend(expressionCost)
			if r = v.run(); !r.diags.HasErrors() && !r.value.IsKnown() {
				r = v.unknown()
			}
		})
	}
	if errors.Is(err, asl.ErrLimit) {
		m.exceeded = err
	}
	if err != nil {
		r = result{value: cty.DynamicVal, diags: hcl.Diagnostics{{Severity: hcl.DiagError, Summary: err.Error(), Extra: failure{err}}}}
	}
	if r.layout == nil {
		r.layout = &node{at: v.at}
	}
	r.assumed = lists.Union(r.assumed, v.assumed...)
	return r
}

func (v *evaluation) byHCL(e hclsyntax.Expression) (r result) {
	r.value, r.diags = e.Value(v.ctx)
	return r
}

// run hands HCL a copy of the expression whose operands are wrapped.
func (v *evaluation) run() (r result) {
	switch e := v.expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if r.value = e.Val; isString(e.Val) {
			r.layout = newString(e.Val.AsString(), v.at)
		}
		return r
	case *hclsyntax.ParenthesesExpr:
		return v.operand(e.Expression, v.ctx)
	case *hclsyntax.TemplateWrapExpr:
		return v.operand(e.Wrapped, v.ctx)
	case *hclsyntax.ObjectConsKeyExpr:
		if e.ForceNonLiteral || hcl.ExprAsKeyword(e.Wrapped) == "" {
			return v.operand(e.Wrapped, v.ctx)
		}
	case *hclsyntax.TemplateExpr:
		r = v.byHCL(&hclsyntax.TemplateExpr{Parts: v.wrapAll(e.Parts, v.measured), SrcRange: e.SrcRange})
		if !r.diags.HasErrors() {
			r.layout = v.join(v.nodes(v.first(e.Parts)), nil, v.at)
		}
		return r
	case *hclsyntax.TemplateJoinExpr:
		return v.repeated(e)
	case *hclsyntax.TupleConsExpr:
		c := *e
		c.Exprs = v.wrapAll(e.Exprs, same)
		r = v.byHCL(&c)
		r.layout = newArray(layouts(v.first(e.Exprs)), v.at)
		return r
	case *hclsyntax.ObjectConsExpr:
		return v.object(*e)
	case *hclsyntax.ForExpr:
		return v.loop(e)
	case *hclsyntax.ConditionalExpr:
		return v.conditional(e)
	case *hclsyntax.ScopeTraversalExpr:
		return v.lookUp(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return v.descend(v.operand(e.Source, v.ctx), e.Traversal)
	case *hclsyntax.IndexExpr:
		collection, key := v.operand(e.Collection, v.ctx), v.operand(e.Key, v.ctx)
		collection.diags = slices.Concat(collection.diags, key.diags)
		return v.descend(collection, hcl.Traversal{hcl.TraverseIndex{Key: v.hidden(key.value), SrcRange: e.BracketRange}})
	case *hclsyntax.SplatExpr:
		c := *e
		c.Source, c.Each = v.wrap(e.Source, v.collection), v.wrap(e.Each, same)
		return v.byHCL(&c)
	case *hclsyntax.BinaryOpExpr:
		c := *e
		c.LHS, c.RHS = v.wrap(e.LHS, v.hidden), v.wrap(e.RHS, v.hidden)
		return v.byHCL(&c)
	case *hclsyntax.UnaryOpExpr:
		c := *e
		c.Val = v.wrap(e.Val, v.hidden)
		return v.byHCL(&c)
	case *hclsyntax.FunctionCallExpr:
		return v.call(e)
	}
	return v.byHCL(v.expr)
}

// first has the results of operands that HCL evaluates once.
func (v *evaluation) first(operands []hclsyntax.Expression) []result {
	return lists.Map(operands, func(e hclsyntax.Expression) result { return v.operands[e][0] })
}

func (v *evaluation) object(e hclsyntax.ObjectConsExpr) result {
	items := e.Items
	e.Items = nil
	for _, item := range items {
		e.Items = append(e.Items, hclsyntax.ObjectConsItem{KeyExpr: v.wrap(item.KeyExpr, v.measured), ValueExpr: v.wrap(item.ValueExpr, same)})
	}
	r, layout := v.byHCL(&e), newObject(nil, v.at)
	for _, item := range items {
		layout.members = append(layout.members, v.members(item.KeyExpr, item.ValueExpr)...)
	}
	r.layout = merged(v.at, layout)
	return r
}

// members pairs the keys and the values that two operands gave.
func (v *evaluation) members(key, value hclsyntax.Expression) (members []member) {
	keys, values := v.operands[key], v.operands[value]
	for i := range min(len(keys), len(values)) {
		members = append(members, member{asText(keys[i].value), v.position(key.Range()), values[i].layout})
	}
	return members
}

func literal(value cty.Value, in hclsyntax.Expression) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: in.Range()}
}
