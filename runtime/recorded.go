package runtime

import (
	"slices"

	"stepback/history"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/recording"
)

// This file ties the frames to the recording that a rerun or a fork follows.

// Assumptions are the values that a rerun has taken from its recording, because the definition does not give them.
func (x *Execution) Assumptions() []recording.Assumption { return x.rerun.Assumed }

func (p *process) filler() recording.Filler { return recording.NewFiller(p.machine, &p.x.rerun) }

// iterations are the visit's items within its own execution.
func (v *visit) iterations() (items history.ItemPath) {
	for t := v.thread; t.parent != nil; t = t.parent.thread {
		if t.parent.state.Type == asl.Map {
			items = append(items, t.index)
		}
	}
	slices.Reverse(items)
	return items
}

// follow matches the thread's new visit with its recording.
func (t *thread) follow() {
	v, p := t.visit, t.process
	v.recorded = p.recording.Enter(v.state.Name, v.iterations(), len(p.run.Earlier))
	t.noteDeparture(v.entered, p.recording.Follow(&t.path, v.state.Name, v.recorded, t.parent == nil || t.parent.recorded != nil))
}

// noteDeparture lists a rerun's departure at the thread's state, if there is one.
func (t *thread) noteDeparture(event int, d *recording.Departure) {
	if p := t.process; d != nil && p.recording.IsRerun() && !p.done && p.x.rerun.Admit(t.visit.state.Name, d) {
		t.writeDeparture(event, d)
	}
}

func (t *thread) writeDeparture(event int, d *recording.Departure) {
	text := "The run" + t.items().Label() + " " + d.String() + "."
	note := history.Note{Kind: history.NoteDeparture, Event: event, Text: text, Remedy: d.Remedy}
	t.process.note(note)
	t.process.noteInRoot(note)
}

// compareEnd notes that an execution of a rerun did less than its recording, or ended otherwise.
func (p *process) compareEnd() {
	if p.x.stopped != nil && p.run.Status() == history.Aborted {
		return
	}
	if d := p.recording.Omission(p.run); d != nil && p.x.rerun.Admit("", d) {
		p.main.writeDeparture(p.run.Last().ID, d)
	}
	if p.caller != nil {
		return
	}
	if d := p.recording.CompareEnd(p.run, p.filler()); d != nil {
		p.main.writeDeparture(p.run.Last().ID, d)
	}
}

// recordedCall is the recording of the visit's call, or nil.
func (v *visit) recordedCall() *recording.Call { return v.recorded.Call(v.state, v.call.Attempt) }

func (v *visit) request() recording.Request {
	p, c := v.thread.process, v.call
	_, mocked := p.x.config.Mocks.Of(v.state.Name)
	return recording.Request{Input: c.Input, Details: c.details, Filler: p.filler(), Mocked: mocked, InFlight: c.started != 0}
}

// recordedReply is the recorded answer to the visit's call, or nil.
func (v *visit) recordedReply() *reply {
	p, call := v.thread.process, v.recordedCall()
	if call == nil || v.call.overdue || p.recording.IsRerun() && p.x.nestedMachine(&v.call.Call) != "" {
		return nil
	}
	a := call.Answer(v.request())
	if a == nil {
		return nil
	}
	return &reply{
		Answer: Answer{Result: a.Result, Failure: a.Failure, Log: call.Note(history.NoteLog).Text}, source: a.Source, takes: a.Takes,
		recorded: true, receipt: a.Receipt, failedAs: a.FailedAs, pending: a.Pending,
	}
}

// repeatAbandonment gives a fork its parent's note that the worker of the visit's call ran on.
func (v *visit) repeatAbandonment() {
	if note := v.recordedCall().Note(history.NoteAbandoned); note.Kind != "" {
		note.Event = v.call.started
		v.thread.process.note(note)
	}
}

// recordedFault is the failure that was injected into this try of the visit in the saved run, or nil.
func (v *visit) recordedFault() *history.Failure {
	switch x := v.thread.process.x; {
	case v.recorded == nil || !x.repeatsFaults:
		return nil
	case v.call == nil:
		return v.recorded.InjectedAt(x.now, "")
	}
	return v.recordedCall().Injected()
}

// recordedSlowness is how long the visit's simulated call took in the saved run, or 0.
func (v *visit) recordedSlowness() clock.Millis {
	if !v.thread.process.x.repeatsFaults {
		return 0
	}
	return v.recordedCall().Slowness()
}

// OtherCalls are the Tasks that a rerun has called otherwise than its recording did.
func (x *Execution) OtherCalls() []recording.OtherCall { return x.rerun.OtherCalls }
