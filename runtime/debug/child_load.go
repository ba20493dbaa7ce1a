package debug

import (
	"context"
	"errors"
	"slices"

	"stepback/history"
)

// Loader gets the children of a recording's Map Runs from where they are kept. Either function may be nil.
type Loader struct {
	// Child gets one child by its ARN.
	Child func(ctx context.Context, arn string) (*history.Run, error)
	// All attaches every child to a run.
	All func(ctx context.Context, run *history.Run, progress func(string)) error
}

// LoadFrom says where the children are that the recording lacks.
func (ch *Children) LoadFrom(loader Loader) { ch.loader = loader }

// LoadChild is the job that gets a missing child, or nil if there is nowhere to get it from.
func (ch *Children) LoadChild(missing *NotLoaded) Job {
	load, arn := ch.loader.Child, missing.MapRun.ChildARN(missing.Hop.Index)
	if load == nil {
		return nil
	}
	return func(ctx context.Context) (func(), error) {
		run, err := load(ctx, arn)
		if err == nil && len(run.Events) == 0 {
			err = errors.New("it has no events")
		}
		return func() { missing.MapRun.Attach(missing.Hop.Index, run) }, err
	}
}

// LacksChildren reports whether LoadChildren has work to do. Saving a recording, or carrying on from it,
// needs its children's events and items. Once the session has carried on without them, it is too late.
func (ch *Children) LacksChildren() bool {
	return ch.loader.All != nil && len(ch.session.forks) == 1 && ch.session.fork.execution == nil && len(ch.session.Root().MapRuns) > 0
}

// LoadChildren is the job that gets all the recording's children. It calls progress on its own goroutine.
func (ch *Children) LoadChildren(progress func(string)) Job {
	run, load := ch.session.fork.copyRoot(), ch.loader.All
	return func(ctx context.Context) (func(), error) {
		return func() { ch.adoptChildren(run) }, load(ctx, run, progress)
	}
}

// copyRoot is a copy of Root, for another goroutine to attach children to while the session is in use.
func (f *fork) copyRoot() *history.Run {
	run := *f.top().run
	run.Missing, run.MapRuns = slices.Clone(run.Missing), slices.Clone(run.MapRuns)
	for i, m := range run.MapRuns {
		m = m.Clone()
		run.MapRuns[i] = m
		for child := range m.Len() {
			// A child's own Map Runs are not copied, so it is loaded again with them.
			if opened := m.Open(child); opened != nil && len(opened.MapRuns) > 0 {
				m.Attach(child, nil)
			}
		}
	}
	return &run
}

// adoptChildren gives Root the Map Runs of its copy. The same children stay in view, though their numbers may change.
func (ch *Children) adoptChildren(whole *history.Run) {
	ch.loader.All = nil
	f, root, old := ch.session.fork, ch.session.Root(), ch.session.fork.levels
	before := *root
	root.MapRuns, root.Missing = whole.MapRuns, whole.Missing
	f.steps++
	f.show(root, nil)
	f.top().copyPosition(old[0])
	parent := &before
	for _, l := range old[1:] {
		hop := l.hop()
		if hop.Kind == history.ToChild {
			hop.Index = childNamed(f.level().run, hop.MapRun, parent.MapRuns[hop.MapRun].ChildARN(hop.Index))
		}
		run, err := childOf(f.level().run, hop)
		if err != nil {
			return
		}
		f.enter(hop, run)
		f.level().copyPosition(l)
		parent = l.run
	}
}

// childNamed is the index of the child with an ARN in one of a run's Map Runs, or -1.
func childNamed(run *history.Run, mapRun int, arn string) int {
	for i := 0; mapRun < len(run.MapRuns) && i < run.MapRuns[mapRun].Len(); i++ {
		if run.MapRuns[mapRun].ChildARN(i) == arn {
			return i
		}
	}
	return -1
}

// copyPosition copies the cursor and the selection from another level that shows the same events.
func (l *level) copyPosition(other *level) {
	l.cursor, l.pinned = min(other.cursor, l.last()), other.pinned
	l.selection = Selection{State: other.selection.State}
	if visit := other.selection.Visit; visit != nil && visit.First() <= l.last() {
		l.selection = selectionOf(l.timeline.Owner(visit.First()))
	}
}
