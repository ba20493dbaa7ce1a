package intrinsic

import "stepback/runtime/outline"

// Outline is the call's structure.
func (c *Call) Outline() *outline.Node {
	call := &outline.Node{Kind: outline.Call, Operands: []*outline.Node{{Kind: outline.Variable, Name: c.function.name}}}
	for _, a := range c.arguments {
		operand := &outline.Node{Kind: outline.Literal, Value: a.literal}
		switch {
		case a.call != nil:
			operand = a.call.Outline()
		case a.path != nil:
			operand = &outline.Node{Kind: outline.JSONPath, JSONPath: a.path}
		}
		call.Operands = append(call.Operands, operand)
	}
	return call
}
