package jsonata

import (
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/outline"
)

var outlineKinds = [nodeTransform + 1]outline.Kind{
	nodeLiteral: outline.Literal, nodeRegex: outline.Regex, nodeVariable: outline.Variable, nodeField: outline.Field,
	nodeWildcard: outline.Wildcard, nodeDescendants: outline.Descendants, nodeParent: outline.Parent,
	nodePath: outline.Path, nodeSort: outline.Sort, nodeNegate: outline.Operator, nodeBinary: outline.Operator,
	nodeArray: outline.Array, nodeObject: outline.Object, nodeBlock: outline.Block, nodeBind: outline.Bind,
	nodeCondition: outline.Condition, nodeLambda: outline.Lambda, nodeCall: outline.Call, nodeChain: outline.Chain,
	nodeRange: outline.Operator, nodeTransform: outline.Transform,
}

// Outline is the expression's structure.
func (e *Expr) Outline() *outline.Node { return outlineOf(e.root) }

func outlineOf(n *node) *outline.Node {
	if n == nil {
		return nil
	}
	o := &outline.Node{Kind: outlineKinds[n.kind], Name: n.name, Group: outlineOf(n.group), Focus: n.focus, Index: n.index, KeepArray: n.keepArray}
	switch n.kind {
	case nodeLiteral:
		o.Value, _ = (&Expr{root: &node{kind: nodeLiteral, literal: n.literal}}).Eval(Env{}) // as a true payload
	case nodeRegex:
		o.Name = n.regex.source
	case nodeLambda:
		o.Parameters = n.lambda.parameters
	case nodeRange:
		o.Name = ".."
	case nodeNegate:
		o.Name, o.Operands = "-", []*outline.Node{{Kind: outline.Literal, Value: payload.Int(0)}}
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
