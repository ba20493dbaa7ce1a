package load

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"stepback/history/lists"
)

// loop keeps an element whose filter can't be decided, and notes that it did.
func (v *evaluation) loop(e *hclsyntax.ForExpr) result {
	c := *e
	c.CollExpr, c.KeyExpr, c.ValExpr = v.wrap(e.CollExpr, v.collection), v.wrap(e.KeyExpr, v.measured), v.wrap(e.ValExpr, same)
	if e.CondExpr != nil {
		c.CondExpr = filter{e.CondExpr, v, new(bool)}
	}
	r := v.byHCL(&c)
	if r.layout = newArray(layouts(v.operands[e.ValExpr]), v.at); e.KeyExpr != nil {
		r.layout = merged(v.at, newObject(v.members(e.KeyExpr, e.ValExpr), v.at))
	}
	return r
}

// A filter is the condition of a for expression.
type filter struct {
	hclsyntax.Expression
	of      *evaluation
	checked *bool
}

func (f filter) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if !*f.checked { // HCL first asks with no element, to check the type
		*f.checked = true
		return cty.UnknownVal(cty.Bool), nil
	}
	r := f.of.operand(f.Expression, ctx)
	if needs := f.of.needsOf(r.value); needs != nil {
		f.of.assumed = lists.Union(f.of.assumed, needs...)
		return cty.True, r.diags
	}
	return r.value, r.diags
}

// repeated is the text of a template's for directive. Over an unknown collection it is left out, so that the rest draws.
func (v *evaluation) repeated(e *hclsyntax.TemplateJoinExpr) result {
	parts := v.operand(e.Tuple, v.ctx)
	if parts.diags.HasErrors() {
		return parts
	}
	if v.isPlaceholder(parts.value) {
		return result{value: cty.StringVal(""), assumed: v.needsOf(parts.value)}
	}
	r := v.byHCL(&hclsyntax.TemplateJoinExpr{Tuple: literal(v.measured(parts.value), e)})
	r.layout = v.join(v.node(parts).items, nil, v.at)
	return r
}

// conditional leaves a choice between plain values that can't be decided as a placeholder.
// Between structures or stretches of a template it takes the first, and notes that it did.
func (v *evaluation) conditional(e *hclsyntax.ConditionalExpr) result {
	condition := v.operand(e.Condition, v.ctx)
	taken, other := v.eval(e.TrueResult, v.ctx), v.eval(e.FalseResult, v.ctx)
	holds := condition.value
	switch needs := v.needsOf(holds); {
	case condition.diags.HasErrors():
		return condition
	case needs == nil:
	case v.isPlain(taken) && v.isPlain(other) && !strings.HasPrefix(v.written(e), "%"):
		v.needs = needs
		return result{value: cty.DynamicVal}
	default:
		v.assumed, holds = lists.Union(v.assumed, needs...), cty.BoolVal(!taken.diags.HasErrors())
	}
	c := *e
	c.Condition, c.TrueResult, c.FalseResult = literal(holds, e.Condition), literal(taken.value, e.TrueResult), literal(other.value, e.FalseResult)
	// HCL converts both results to one type, which a placeholder does not have.
	untyped := lists.Union(v.needsOf(taken.value), v.needsOf(other.value)...) != nil
	if untyped {
		c.TrueResult, c.FalseResult = literal(cty.DynamicVal, e), literal(cty.DynamicVal, e)
	}
	r := v.byHCL(&c)
	if r.diags.HasErrors() {
		return r
	}
	if holds, _ = convert.Convert(holds, cty.Bool); holds.False() { // HCL has accepted it
		taken = other
	}
	if !untyped {
		taken.value = r.value
	}
	return taken
}

func (v *evaluation) isPlain(r result) bool {
	return !r.diags.HasErrors() && !r.value.IsNull() && r.value.Type().IsPrimitiveType() && !strings.ContainsAny(asText(v.measured(r.value)), "\"\n,")
}
