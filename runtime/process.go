package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/ceiling"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/internal/random"
	"stepback/runtime/internal/room"
	"stepback/runtime/internal/scope"
	"stepback/runtime/recording"
	"stepback/runtime/service"
)

// process is one execution: the run that was started, a Map Run's child or a nested one.
type process struct {
	x         *Execution
	run       *history.Run
	machine   *asl.Machine
	scope     *asl.Scope
	recording *recording.Recording
	written   prefix.Written

	order    int
	place    random.Place
	parsed   payload.Value   // its input, once someone has looked
	given    *payload.Object // takes the place of its context object, in TestState
	began    clock.Millis
	redrives int
	redriven clock.Millis // or began, if it never was
	deadline clock.Millis
	main     *thread
	done     bool
	late     bool // it was still running when its parent ended, and resumes with the parent's redrive

	// For a child or a nested execution: the visit that started it.
	caller *visit
	hop    history.Hop
	mapRun *mapRun
	items  fault.ItemRange
}

func (x *Execution) newProcess(run *history.Run, machine *asl.Machine, at random.Place) *process {
	if x.started++; x.started-1 > ceiling.Children {
		x.halt(fmt.Errorf("stopped at stepback's own limit of %d child executions: the run may never end", ceiling.Children))
	}
	p := &process{x: x, run: run, machine: machine, scope: machine.Root, order: x.started, place: at, deadline: clock.Never}
	if run.Setup != nil && run.Setup.StartAt != "" {
		p.scope = machine.State(run.Setup.StartAt).Scope
	}
	return p
}

func (p *process) hops() []history.Hop {
	var hops []history.Hop
	for ; p.caller != nil; p = p.caller.thread.process {
		hops = append(hops, p.hop)
	}
	slices.Reverse(hops)
	return hops
}

func (p *process) start(input payload.Text) {
	p.began, p.redriven = p.x.now, p.x.now
	details := cmp.Or(p.x.config.Started, startDetails)
	if p.recording != nil && p.recording.Run().Events[0].Type == history.ExecutionStarted {
		details = cmp.Or(p.recording.Run().Events[0].Details, details)
	}
	p.emit(&history.Event{Type: history.ExecutionStarted, Payload: input, Details: details})
	p.main = p.newMain()
	p.setDeadline(p.began)
	p.main.schedule(p.x.now, (*thread).start)
}

func (p *process) input() payload.Value {
	if p.parsed == nil {
		p.parsed = cmp.Or[payload.Value](p.run.Events[0].Payload.Value(), payload.Null{})
	}
	return p.parsed
}

func (p *process) newMain() *thread {
	t := &thread{process: p, scope: p.scope, place: p.place, data: p.input(), next: p.scope.Start}
	if setup := p.run.Setup; setup != nil {
		t.variables = scope.Of(setup.Variables)
		if setup.StartAt != "" {
			t.next = p.machine.State(setup.StartAt)
		}
	}
	return t
}

// setDeadline counts the machine's TimeoutSeconds from the start or the latest redrive.
func (p *process) setDeadline(from clock.Millis) {
	p.deadline = clock.Never
	if p.x.setup.NoLimits {
		return
	}
	p.deadline = p.began + service.StandardLifetime
	if p.run.Workflow.IsExpress() {
		p.deadline = p.began + service.ExpressLifetime
	}
	if p.late {
		p.deadline += p.x.now - clock.At(p.run.Last().Time)
	}
	if timeout := p.machine.Timeout; timeout != nil && p.mapRun == nil {
		if n, ok := timeout.Literal.(payload.Number); ok && n.Float64() > 0 {
			p.deadline = min(p.deadline, from+clock.Seconds(int(n.Float64())))
		}
	}
}

// emit appends an event and returns its id. Once the execution has ended, it writes nothing.
func (p *process) emit(e *history.Event) int {
	slot := p.add(e.Type, e.Previous)
	e.ID, e.Time = slot.ID, slot.Time
	*slot = *e
	return e.ID
}

// add appends an event for the caller to fill in, which saves a copy. If none may be written, it returns a dummy with the id 0.
func (p *process) add(kind history.Type, previous int) *history.Event {
	if p.done {
		return new(history.Event)
	}
	if p.written != nil {
		if id := p.written.Take(kind, previous); id != 0 {
			return &history.Event{ID: id}
		}
	}
	at, id := len(p.run.Events), 1
	if at > 0 {
		id = p.run.Events[at-1].ID + 1
	}
	if id >= service.MaxEvents && p.hasEventQuota() && kind.Outcome() == history.Running {
		p.end(history.Event{Type: history.ExecutionFailed, Previous: previous, Failure: service.EventLimit()})
		return new(history.Event)
	}
	if p.x.events++; p.x.events > ceiling.Events {
		p.x.halt(fmt.Errorf("stopped at stepback's own limit of %d events: the run may never end", ceiling.Events))
	}
	switch {
	case at < cap(p.run.Events):
	case p.caller == nil && p.x.config.MaxMemory == 0:
		p.run.Events = room.Grow(p.run.Events, ceiling.Events)
	default: // there may be thousands of children, or of a server's executions, at once
		p.run.Events = append(make([]history.Event, 0, max(2*at, 12)), p.run.Events...)
	}
	p.run.Events = p.run.Events[:at+1]
	e := &p.run.Events[at]
	*e = history.Event{}
	e.ID, e.Previous, e.Type, e.Time = id, previous, kind, p.x.now.Time()
	return e
}

func (p *process) hasEventQuota() bool { return !p.x.setup.NoLimits && !p.run.Workflow.IsExpress() }

func (p *process) note(n history.Note) {
	n.After = p.run.Last().ID
	if n.Time.IsZero() {
		n.Time = p.x.now.Time()
	}
	p.run.Notes = append(p.run.Notes, n)
}

// noteInRoot repeats a child's or a nested execution's note in the top run, where people look first.
func (p *process) noteInRoot(note history.Note) {
	if p.caller == nil {
		return
	}
	for p.caller.thread.process.caller != nil {
		p = p.caller.thread.process
	}
	top, about := p.caller.thread.process, p.caller.entered
	if p.mapRun != nil {
		about = p.mapRun.opened
	}
	note.Event = about
	top.note(note)
}

// end writes the execution's last event, and stops all that it was doing with no further events.
func (p *process) end(last history.Event) {
	if p.done {
		return
	}
	p.emit(&last)
	p.done = true
	p.main.stop(silently)
	if p.recording.IsRerun() {
		p.compareEnd()
	}
	switch {
	case p.mapRun != nil:
		p.mapRun.childEnded(p)
	case p.caller != nil:
		p.caller.nestedEnded(p)
	}
}

func (p *process) abort(why *history.Failure) {
	p.end(history.Event{Type: history.ExecutionAborted, Failure: why})
}

func (t *thread) timeOut() {
	t.process.end(history.Event{Type: history.ExecutionTimedOut, Failure: &history.Failure{Error: errname.Timeout}})
}

// title names a child or a nested execution.
func (p *process) title() string {
	if p.mapRun != nil {
		return fmt.Sprintf("child #%d of %q", p.hop.Index, p.caller.state.Name)
	}
	return "the execution of " + p.run.Machine
}

func (p *process) crash() {
	if p.done {
		return
	}
	crashed := func(text string) {
		p.note(history.Note{Kind: history.NoteCrash, Event: p.run.Last().ID, Text: "The service was interrupted here. " + text})
		p.noteInRoot(history.Note{Kind: history.NoteCrash, Text: "The service was interrupted in " + p.title() + ". " + text})
	}
	switch p.run.Workflow {
	case history.Express:
		crashed("Express keeps no checkpoint, so it runs again from the start (at least once).")
		p.main.stop(silently)
		p.x.now += clock.TransitionTime
		p.startAgain()
	case history.ExpressSync:
		crashed("Synchronous Express is not started again (at most once), so the execution is lost.")
		p.abort(&history.Failure{Error: "Stepback.ExecutionLost", Cause: "The service was interrupted, and a synchronous Express execution is not started again."})
	default:
		crashed("Standard has every transition on record, so it carries on and calls nothing twice (exactly once).")
	}
}

// startAgain runs an Express execution from its first state, under the same ARN.
func (p *process) startAgain() {
	p.recording.Restart()
	old := p.run
	attempt := &history.Run{Events: old.Events, Name: old.Name, ARN: old.ARN, Machine: old.Machine, Workflow: old.Workflow, Nested: old.Nested, Notes: old.Notes}
	p.run = &history.Run{
		Name: old.Name, ARN: old.ARN, Machine: old.Machine, Definition: old.Definition, Workflow: old.Workflow, Setup: old.Setup,
		Earlier: append(slices.Clip(old.Earlier), attempt),
	}
	if p.mapRun != nil {
		p.mapRun.record.Attach(p.hop.Index, p.run)
	} else if p.caller != nil {
		p.caller.thread.process.run.Nested[p.hop.Index].Run = p.run
	}
	p.start(old.Events[0].Payload)
}
