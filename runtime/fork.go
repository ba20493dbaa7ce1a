package runtime

import (
	"errors"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
)

// Position is an event of a run, or of an execution that the run started.
type Position struct {
	Hops   []history.Hop
	Cursor int // an index into that execution's events
}

// Edit is what a fork changes at its position. The zero Edit changes nothing.
type Edit struct {
	Input  payload.Value // of the state whose …StateEntered is at the position
	Answer *Answer       // of the call that has an event at the position
}

// Fork carries on from a run's events up to a position, and leaves run as it is.
// It takes from the run what Redrive does. Where a call comes again with the same
// input, a real, typed-in or recorded answer is reused.
func Fork(run *history.Run, at Position, edit Edit, c Config) (*Execution, error) {
	target := run.At(at.Hops...)
	if target == nil || at.Cursor < 0 || at.Cursor >= len(target.Events) {
		return nil, errors.New("there is no event at that position")
	}
	if edit.Input != nil && !target.Events[at.Cursor].Type.Entered() {
		return nil, errors.New("an input can only be edited where its state is entered")
	}
	if edit.Answer != nil {
		call := timeline.New(target).Owner(at.Cursor)
		if target.Events[call.First()].Type.CallStep() != "Scheduled" {
			return nil, errors.New("an answer can only be edited at a Task's call")
		}
		at.Cursor = call.First()
	}
	k := &cut{at: target.Events[at.Cursor].Time, cursor: at.Cursor, edit: edit, refunds: map[string]int{}, mocked: run.Setup != nil && len(run.Setup.Used) > 0}
	kept := k.toward(run, at.Hops)
	for state, calls := range k.refunds {
		kept.Setup.Used[state] = max(kept.Setup.Used[state]-calls, 0)
	}
	x, err := reopen(kept, c)
	if err != nil {
		return nil, err
	}
	x.now = instant(k.at)
	x.root.recording = newRecording(run, false)
	if err := x.root.rebuild().lacks; err != nil {
		return nil, err
	}
	x.root.main.eachVisit(func(v *visit) {
		p := v.thread.process
		if edit.Answer != nil && v.call != nil && v.thread.last == p.run.Last().ID && slices.Equal(p.hops(), at.Hops) {
			x.Answer(&v.call.Call, *edit.Answer)
		}
	})
	return x, nil
}

func (t *thread) eachVisit(f func(*visit)) {
	v := t.visit
	if v == nil {
		return
	}
	f(v)
	switch {
	case v.fan != nil:
		for branch := range v.fan.running.all() {
			branch.eachVisit(f)
		}
	case v.mapRun != nil:
		for _, child := range v.mapRun.running {
			child.main.eachVisit(f)
		}
	case v.call != nil && v.call.nested != nil:
		v.call.nested.main.eachVisit(f)
	}
}
