package jsonata

import (
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/outline"
)

// Outline is the expression's structure.
func (e *Expr) Outline() *outline.Node { return outlineOf(e.root) }

func outlineOf(n *node) *outline.Node {
	if n == nil {
		return nil
	}
	o := &outline.Node{Kind: n.kind, Name: n.name, Group: outlineOf(n.group), Focus: n.focus, Index: n.index, KeepArray: n.keepArray}
	switch n.kind {
	case outline.Literal:
		o.Value = n.literal
		if f, ok := asNumber(n.literal); ok {
			o.Value = payload.Float(f)
		}
	case outline.Regex:
		o.Name = n.regex.source
	case outline.Lambda:
		o.Parameters = n.lambda.parameters
	case outline.Operator:
		if len(n.operands) == 1 { // -x is 0 - x
			o.Operands = []*outline.Node{{Kind: outline.Literal, Value: payload.Int(0)}}
		}
	}
	o.Operands = append(o.Operands, lists.Map(n.operands, outlineOf)...)
	o.Filters = append(o.Filters, lists.Map(n.filters, outlineOf)...)
	for _, stage := range n.stages {
		if stage.filter == nil {
			o.Index = stage.index
		} else {
			o.Filters = append(o.Filters, outlineOf(stage.filter))
		}
	}
	return o
}
