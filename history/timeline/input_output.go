package timeline

import (
	"stepback/history"
	"stepback/history/payload"
)

// Input is a visit's input, a call's parameters, or what an execution, branch or iteration began with.
func (t *Timeline) Input(n *Node) payload.Text {
	if n.Kind == Attempt && n.container() {
		n = n.Parent
	}
	if len(n.Events) > 0 {
		e := t.event(n.Events[0])
		if e.Type == history.ExecutionStarted || e.Type.Entered() || e.Type.CallStep() == "Scheduled" {
			return e.Payload
		}
	}
	if n.Kind != Execution && n.scope() && len(n.Children) > 0 {
		return t.Input(n.Children[0])
	}
	return payload.Text{}
}

// Output is what a node gave as of the cursor: for a call, its raw result. A container's attempt has none.
func (t *Timeline) Output(n *Node, cursor int) payload.Text {
	m := n.markAt(cursor)
	if m.status != Succeeded && m.status != Caught {
		return payload.Text{}
	}
	if n.Kind == Branch || n.Kind == Iteration {
		if visit := n.ChildAt(cursor); visit != nil {
			return t.Output(visit, cursor)
		}
	} else if e := t.event(int(m.at)); t.owners[m.at] == n &&
		(e.Type.Exited() || e.Type.CallStep() == "Succeeded" || e.Type == history.ExecutionSucceeded) {
		return e.Payload
	}
	return payload.Text{}
}
