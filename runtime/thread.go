package runtime

import (
	"errors"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/queue"
	"stepback/runtime/internal/random"
	"stepback/runtime/internal/retry"
	"stepback/runtime/internal/scope"
	"stepback/runtime/recording"
)

// thread walks one scope: an execution's top level, a branch or an iteration.
type thread struct {
	process *process
	scope   *asl.Scope
	parent  *visit // the Parallel or Map; nil at the top level
	index   int    // of the branch or item
	place   random.Place
	ticket  int  // changes whenever its job is replaced or cancelled
	expires bool // its job is a deadline, or the timeout of a call that has no answer yet

	since clock.Millis  // when its job was scheduled,
	stamp time.Duration // and the execution's Stamp then

	last      int // the id that its next event links to
	visits    int
	variables scope.Variables
	visit     *visit        // the state that it is in, or nil between states
	next      *asl.State    // between states: where it goes, or nil at the end,
	data      payload.Value // and with what

	slot  int // its index in fan.running
	order int // how many branches its fan started before it

	spare    *visit         // an ended visit to use again, which saves an allocation
	referred bool           // something that it started may still refer to it, so it can't be used again
	path     recording.Path // how far it has followed the recording
}

// visit is the frame of one entry into a state.
type visit struct {
	thread    *thread
	state     *asl.State
	input     payload.Value
	entered   int // the id of its …StateEntered
	enteredAt clock.Millis
	place     random.Place
	recorded  *recording.Visit
	// guessed is nil unless a recording is being checked. It is set once recording.AnyValue has stood in for something.
	guessed *bool

	attempts int          // calls or starts, over all redrives
	retries  retry.Counts // by retrier, since the last redrive

	call   *attempt
	fan    *fan
	mapRun *mapRun
}

type stateEvents struct{ entered, exited, aborted, succeeded, failed history.Type }

var stateTypes = [...]asl.Type{asl.Pass, asl.Task, asl.Choice, asl.Wait, asl.Succeed, asl.Fail, asl.Parallel, asl.Map}

var eventsByStateType = func() (all [len(stateTypes)]stateEvents) {
	for i, kind := range stateTypes {
		prefix := history.Type(kind) + "State"
		all[i] = stateEvents{prefix + "Entered", prefix + "Exited", prefix + "Aborted", prefix + "Succeeded", prefix + "Failed"}
	}
	return all
}()

func eventsOf(kind asl.Type) *stateEvents {
	return &eventsByStateType[slices.Index(stateTypes[:], kind)]
}

// emit writes an event that links to the thread's last, and becomes it.
func (t *thread) emit(e *history.Event) int {
	t.last = t.emitAside(e)
	return t.last
}

// emitAside writes an event that the thread's next one does not link to.
func (t *thread) emitAside(e *history.Event) int {
	e.Previous = t.last
	return t.process.emit(e)
}

// schedule replaces the thread's job. One that is due after the execution's deadline becomes its timeout.
func (t *thread) schedule(at clock.Millis, do func(*thread)) {
	p := t.process
	t.ticket++
	t.since, t.stamp = p.x.now, p.x.stamp
	if t.expires = at > p.deadline; t.expires {
		at, do = p.deadline, (*thread).timeOut
	}
	if p.done || at == clock.Never {
		return
	}
	if at > clock.EndOfTime {
		p.x.halt(errors.New("stopped at stepback's own limit: the simulated clock would pass the year 9999"))
	}
	p.x.queue.Push(queue.Job[thread]{At: max(at, p.x.now), Process: p.order, Link: t.last, Index: t.index, Thread: t, Do: do, Ticket: t.ticket, Current: &t.ticket})
}

// sleep leaves the thread to be woken by another execution, or by its deadline.
func (t *thread) sleep() { t.schedule(clock.Never, nil) }

// start enters the next state, or ends the thread if there is none.
func (t *thread) start() {
	p := t.process
	if t.next == nil {
		t.finish()
		return
	}
	v := t.spare
	if t.spare = nil; v == nil {
		v = new(visit)
	}
	*v = visit{thread: t, state: t.next, input: t.data, enteredAt: p.x.now, place: t.place.Then(t.visits)}
	t.visits++
	t.visit = v
	entered := p.add(eventsOf(v.state.Type).entered, t.last)
	entered.Name, entered.Payload = v.state.Name, payload.Of(v.input)
	v.entered, t.last = entered.ID, entered.ID
	if p.recording != nil {
		t.follow()
	}
	t.schedule(p.x.now+clock.TransitionTime, (*thread).begin)
}

func (t *thread) finish() {
	if t.parent != nil {
		t.parent.branchEnded(t)
		return
	}
	t.process.end(history.Event{Type: history.ExecutionSucceeded, Previous: t.last, Payload: payload.Of(t.data)})
}

// leave writes …StateExited and goes on to the next state.
func (v *visit) leave(way exit) {
	t, x := v.thread, v.thread.process.x
	if p := v.thread.process; !p.hasEventQuota() {
		p.x.halt(p.x.growth.Add(v.state.Name, v.input, way.output))
	}
	exited := t.process.add(eventsOf(v.state.Type).exited, t.last)
	exited.Name, exited.Payload, t.last = v.state.Name, payload.Of(way.output), exited.ID
	if way.assigned != nil {
		exited.Details = &history.Details{Assigned: way.assigned.changed}
		t.variables.Apply(way.assigned.changed)
	}
	t.visit, t.next, t.data = nil, way.next, way.output
	if v.attempts == 0 { // it started nothing that could still refer to it
		t.spare = v
	} else {
		t.referred = true
	}
	if (x.config.StopAt != "" || x.stoppedAfter != "") && t.stopsAfter(v.state.Name) {
		return
	}
	if x.config.CrashAt != "" && x.config.CrashAt == v.state.Name { // "" can name a state
		x.config.CrashAt = ""
		t.schedule(x.now, (*thread).start) // only a Standard execution survives the crash to do this
		t.process.saveInterruption(history.ByCrash, v.state.Name)
		t.process.crash()
		return
	}
	t.start()
}

// silently is the link to give stop when it must write no abort events.
const silently = -1

// stop ends the thread where it stands, with all that runs inside it.
func (t *thread) stop(link int) {
	t.ticket++
	v := t.visit
	if v == nil {
		return
	}
	v.abandonCall()
	v.stopBranches(link)
	v.stopMapRun(link)
	switch v.state.Type {
	case asl.Task, asl.Wait, asl.Parallel, asl.Map:
		if link >= 0 {
			t.process.emit(&history.Event{Type: eventsOf(v.state.Type).aborted, Previous: link})
		}
	}
}

// itemRanges lists the enclosing Maps' items, outermost first.
func (t *thread) itemRanges() []fault.ItemRange {
	var ranges []fault.ItemRange
	for t != nil {
		switch p := t.process; {
		case t.parent != nil:
			if t.parent.state.Type == asl.Map {
				ranges = append(ranges, fault.ItemRange{First: t.index, Count: 1})
			}
			t = t.parent.thread
		case p.mapRun != nil:
			ranges = append(ranges, p.items)
			t = p.caller.thread
		default:
			t = nil
		}
	}
	slices.Reverse(ranges)
	return ranges
}

func (t *thread) items() history.ItemPath {
	var items history.ItemPath
	for _, r := range t.itemRanges() {
		items = append(items, r.First)
	}
	return items
}
