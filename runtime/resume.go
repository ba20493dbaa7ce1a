package runtime

import (
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/runtime/internal/prefix"
)

// ResumePoint is where a redrive picks up an execution, a branch or an iteration. It is read
// off the very frames that the redrive starts from, so a plan made of it can't disagree with the redrive.
type ResumePoint struct {
	Machine *asl.Machine
	Scope   *timeline.Node // the execution, the branch or the iteration
	Outer   *ResumePoint   // of the enclosing Parallel or Map, or nil
	Frame   *Frame         // the state that it is in; nil between states
	Next    *asl.State     // between states, where it goes; nil at its end
	Missing error          // why the redrive can't be done here, or nil

	// A Parallel or an inline Map that goes on with its last attempt has both of these, by index.
	Branches []*ResumePoint  // nil for one that never started
	Results  []payload.Value // nil for one that has not succeeded

	MapRun *ResumedMapRun // of a Distributed Map that goes on with its last Map Run
}

// ResumePoints finds where Redrive would pick a run up, or refuses as it would. It needs no answers.
func ResumePoints(run *history.Run, c Config) (*ResumePoint, error) {
	c.Faults = nil
	x, b, err := redrive(run, c)
	if err != nil {
		return nil, err
	}
	return b.resumePoint(x.root.main, b.line.Root(), nil), nil
}

func (b *eventReader) resumePoint(t *thread, scope *timeline.Node, outer *ResumePoint) *ResumePoint {
	r, v := &ResumePoint{Machine: b.process.machine, Scope: scope, Outer: outer, Missing: b.lacks}, t.visit
	if v == nil {
		r.Next = t.next
		return r
	}
	r.Frame = b.frameOf(v, scope.Children[len(scope.Children)-1])
	if m := v.mapRun; m != nil {
		r.MapRun = &ResumedMapRun{m.record, m.unknown, m.neverStarted(), m.redrivenTooOften(), len(m.running), m.unlisted(), m.limits.AtOnce(), m}
	}
	if v.fan == nil {
		return r
	}
	r.Branches, r.Results = make([]*ResumePoint, len(v.fan.results)), v.fan.results
	for _, branch := range r.Frame.Attempt.Children {
		if i := b.indexOf(branch); i >= 0 && i < len(r.Branches) {
			r.Branches[i] = &ResumePoint{Scope: branch}
		}
	}
	for _, branch := range v.fan.oldestFirst() {
		r.Branches[branch.index] = b.resumePoint(branch, r.Branches[branch.index].Scope, r)
		if branch.visit == nil && branch.next == nil {
			r.Results[branch.index] = branch.data
		}
	}
	return r
}

// ResumedMapRun is a Map Run as a redrive finds it.
type ResumedMapRun struct {
	*history.MapRun
	Unknown          bool // AWS ran it, and the history does not have its children
	NeverStarted     bool // no child has started, so the items are read again
	RedrivenTooOften bool
	Running          int // children that the stop could not cancel
	Unlisted         int // children that AWS counts and does not list
	Limit            int // how many children run at once

	m *mapRun
}

// Fate is what the redrive does with child i, and AWS's reason for a refusal. It is "" for a child that is still running.
func (r *ResumedMapRun) Fate(i int) (action Action, reason string) {
	if r.m.running[i] != nil {
		return "", ""
	}
	return r.m.childFate(i)
}

// Tolerates reports whether the Map Run succeeds with so many failed items.
func (r *ResumedMapRun) Tolerates(failed int) bool {
	return !r.m.limits.Exceeded(failed, r.Items.Total)
}

// ResumeChild finds where the redrive would pick up child i, whose events are run.
func (r *ResumedMapRun) ResumeChild(i int, run *history.Run) *ResumePoint {
	child := r.m.newChild(i, fault.ItemRange{First: i, Count: 1}, prefix.Copy(run))
	b := child.redrive()
	delete(r.m.running, i)
	r.Attach(i, nil) // so that a million children's events are not all held at once
	return b.resumePoint(child.main, b.line.Root(), nil)
}
