package debug

import (
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
)

// Inspection is what there is to show of the selected visit at the cursor.
type Inspection struct {
	Visit *timeline.Node
	// Attempt is the one that was chosen in Visit, or else its latest. It is nil if there is none.
	Attempt *timeline.Node
	// Shown is the node whose status and duration to show: Visit, or Attempt if a later attempt has begun.
	Shown   *timeline.Node
	Output  payload.Text
	Failure *history.Failure
	// Source is who answered Attempt, if Answered.
	Source   history.Source
	Answered bool
}

// Inspect chooses the attempt, the output and the failure to show for the selection. It is zero if no visit is selected.
func (sel *Selector) Inspect() Inspection {
	t, cursor, selection := sel.session.Timeline(), sel.session.Cursor(), sel.session.Selection()
	visit := selection.Visit
	if visit == nil {
		return Inspection{}
	}
	latest := visit.ChildAt(cursor)
	in := Inspection{Visit: visit, Attempt: latest, Shown: visit, Output: t.Output(visit, cursor), Failure: t.Failure(visit, cursor)}
	for n := selection.Within; n != nil; n = n.Parent {
		if n.Parent == visit && n.First() <= cursor && n != latest {
			in.Attempt, in.Shown, in.Output = n, n, payload.Text{} // the visit's output belongs to a later attempt
		}
	}
	if in.Attempt != nil {
		in.Source, in.Answered = t.Source(in.Attempt, cursor)
		if own := t.Failure(in.Attempt, cursor); own != nil && (in.Failure == nil || in.Shown == in.Attempt) {
			in.Failure = own
		}
	}
	return in
}

// InChildren reports whether the selected state is in a Distributed Map that has started, so that its visits are in the children.
func (sel *Selector) InChildren() bool {
	machine, scope := sel.session.Machine()
	state := machine.State(sel.session.Selection().State)
	if state == nil {
		return false
	}
	for in := state.Scope; in != scope && in.Parent != nil; in = in.Parent.Scope {
		if in.Parent.Map != nil && in.Parent.Map.Distributed {
			return len(sel.session.Timeline().MapRuns()) > 0
		}
	}
	return false
}
