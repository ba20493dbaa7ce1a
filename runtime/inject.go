package runtime

import (
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
)

// Faults are those that can still strike, each with the Times that it has left.
func (x *Execution) Faults() []fault.Fault { return slices.Clone(x.faults.Live) }

// ShortMap is the size of a Map that has too few items for a fault to strike, or nil.
func (x *Execution) ShortMap(f fault.Fault) *fault.Size { return x.faults.ShortMap(f) }

// fault is the failure to inject at this stage of the visit, or nil.
// That of a Map Run's stage is noted, since no event tells it from a real one.
func (v *visit) fault(stage string) *history.Failure {
	p, failure := v.thread.process, v.liveFault(stage)
	if stage == "" {
		return failure
	}
	if failure == nil && v.recorded != nil && p.x.repeatsFaults {
		failure = v.recorded.InjectedAt(p.x.now, stage)
	}
	if failure != nil {
		p.note(history.Note{Kind: history.NoteInjectedAt(stage), Event: v.entered, Failure: failure, Text: "The failure of the stage " + stage + " was injected."})
	}
	return failure
}

func (v *visit) liveFault(stage string) *history.Failure {
	f, ok := v.strike(stage, false)
	if !ok {
		return nil
	}
	switch stage {
	case fault.StageStart:
		return f.FailureOr(fault.MayNotStart(v.mapRun.permission()))
	case fault.StageWriterCheck:
		return f.FailureOr(v.problemf(errname.Runtime, fault.ManifestUnwritten).Failure)
	}
	return f.FailureOr(f.Usual(stage))
}

// slowness is how long a fault makes the Task's call take, or 0.
func (v *visit) slowness() clock.Millis {
	f, ok := v.strike("", true)
	if !ok {
		return 0
	}
	for _, limit := range []*asl.Expr{v.state.Timeout, v.state.Heartbeat} {
		if limit != nil && limit.Unfilled != "" {
			v.report(v.unfilled(limit.Unfilled, "the field "+limit.Location))
		}
	}
	v.call.beatsEvery = clock.Span(f.Heartbeat)
	return max(clock.Span(f.Slow), 1)
}

// strike uses up the first failure, or delay, that applies to the visit now.
func (v *visit) strike(stage string, slow bool) (fault.Fault, bool) {
	x := v.thread.process.x
	if len(x.faults.Live) == 0 {
		return fault.Fault{}, false
	}
	f, ok := x.faults.Strike(fault.Site{State: v.state, Stage: stage, Slow: slow, Items: v.thread.itemRanges, Draw: v.draw()})
	x.diverged = x.diverged || f.Watched()
	return f, ok
}
