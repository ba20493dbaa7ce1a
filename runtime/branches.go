package runtime

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/random"
	"stepback/runtime/internal/s3"
)

// fan is one attempt of a Parallel or an inline Map.
type fan struct {
	input   payload.Value   // for a Parallel, what each branch gets; for a Map, `$` in its ItemSelector
	items   []payload.Value // of a Map
	limit   int
	place   random.Place
	running []*thread // in no order
	started int
	spare   *thread         // one that has ended, to use again
	results []payload.Value // nil until the branch or iteration has succeeded
	next    int             // the first that may not have started
	resumed map[int]bool    // those that were running when it was rebuilt
}

// remove takes the same time however many branches run.
func (f *fan) remove(t *thread) {
	last := len(f.running) - 1
	f.running[t.slot], f.running[last].slot = f.running[last], t.slot
	f.running = f.running[:last]
}

func (f *fan) oldestFirst() []*thread {
	return slices.SortedFunc(slices.Values(f.running), func(a, b *thread) int { return a.order - b.order })
}

// newFan evaluates what a Parallel or an inline Map works on.
func (e *env) newFan() (*fan, *Problem) {
	state := e.visit.state
	if state.Type == asl.Parallel {
		_, arguments, trouble := e.arguments()
		return &fan{input: arguments, limit: len(state.Branches), results: make([]payload.Value, len(state.Branches))}, trouble
	}
	input, trouble := e.effectiveInput()
	if trouble != nil {
		return nil, trouble
	}
	items, trouble := e.stateItems(input)
	if trouble != nil {
		return nil, trouble
	}
	f := &fan{input: input, items: items.(*payload.Array).Items()}
	f.results = make([]payload.Value, len(f.items))
	f.limit, trouble = e.concurrency(input)
	return f, trouble
}

// fanOut starts an attempt of a Parallel or a Map.
func (v *visit) fanOut(e *env) *Problem {
	if v.state.Type == asl.Map && v.state.Map.Distributed {
		return v.startMapRun(e)
	}
	f, trouble := e.newFan()
	if trouble != nil {
		return trouble
	}
	f.place = v.place.Then(v.attempts)
	v.fan = f
	v.attempts++
	started := history.Event{Type: history.ParallelStateStarted}
	if v.state.Type == asl.Map {
		started = history.Event{Type: history.MapStateStarted, Number: len(f.items)}
		v.thread.process.x.faults.NoteSize(v.state, len(f.items))
	}
	v.thread.emit(&started)
	v.launch(v.thread.last)
	return nil
}

func (v *visit) newBranch(index int) *thread {
	scope := v.state.Branches[0]
	if v.state.Type == asl.Parallel {
		scope = v.state.Branches[index]
	}
	outer, f := v.thread, v.fan
	t := f.spare
	if f.spare = nil; t == nil {
		t = new(thread)
	}
	*t = thread{
		process: outer.process, scope: scope, parent: v, index: index, place: f.place.Then(index), variables: outer.variables.Inner(), next: scope.Start,
		ticket: t.ticket, spare: t.spare, // its old jobs stay stale
	}
	t.slot, t.order = len(f.running), f.started
	f.running, f.started = append(f.running, t), f.started+1
	return t
}

func (v *visit) branchInput(index int) (payload.Value, *Problem) {
	if v.state.Type == asl.Parallel {
		return v.fan.input, nil
	}
	return v.env().selectItem(v.fan.input, index, s3.StateItem(v.fan.items[index]))
}

// launch fills the free slots with branches whose first events link to link. With none left to run, the state has succeeded.
func (v *visit) launch(link int) {
	f, p := v.fan, v.thread.process
	for ; f.next < len(f.results) && len(f.running) < f.limit && !p.done; f.next++ {
		if f.results[f.next] != nil || f.resumed[f.next] {
			continue
		}
		input, trouble := v.branchInput(f.next)
		if trouble != nil {
			v.raise(trouble)
			return
		}
		t := v.newBranch(f.next)
		t.data, t.last = input, link
		if v.state.Type == asl.Map {
			t.last = t.emitIteration(history.MapIterationStarted)
		}
		t.schedule(p.x.now, (*thread).start)
	}
	if len(f.running) > 0 || p.done {
		return
	}
	v.fan = nil
	v.thread.ticket++
	succeeded := v.thread.emitAside(&history.Event{Type: eventsOf(v.state.Type).succeeded})
	way, trouble := v.env().finish(payload.NewArray(f.results...))
	if trouble != nil {
		v.thread.last = succeeded
	}
	v.conclude(way, trouble)
}

// emitIteration writes a MapIteration… that the thread's next event does not link to.
func (t *thread) emitIteration(kind history.Type) int {
	e := t.process.add(kind, t.last)
	e.Name, e.Number = t.parent.state.Name, t.index
	return e.ID
}

func (v *visit) branchEnded(t *thread) {
	last := t.last
	if v.state.Type == asl.Map {
		last = t.emitIteration(history.MapIterationSucceeded)
	}
	if t.process.done {
		return
	}
	v.fan.remove(t)
	v.fan.results[t.index] = t.data
	v.thread.last = last
	if !t.referred {
		v.fan.spare = t
	}
	v.launch(t.last)
}

// branchFailed fails the attempt. Every event that follows from it links to the branch's last.
func (v *visit) branchFailed(t *thread, trouble *Problem) {
	if v.state.Type == asl.Map {
		v.abortEarlierIterations(t)
		t.emitIteration(history.MapIterationFailed)
	}
	if t.visit.state.Type == asl.Task {
		t.emitAside(&history.Event{Type: eventsOf(asl.Task).aborted})
	}
	if t.process.done {
		return
	}
	v.fan.remove(t)
	v.thread.last = t.last
	v.handle(trouble)
}

func (v *visit) stopBranches(link int) {
	f := v.fan
	if f == nil {
		return
	}
	v.fan = nil
	v.thread.ticket++
	for _, t := range f.oldestFirst() {
		v.abortBranch(t, link)
	}
}

// abortEarlierIterations comes before an iteration's failure, since AWS writes the iterations' ends in item order.
func (v *visit) abortEarlierIterations(failed *thread) {
	for _, t := range v.fan.oldestFirst() {
		if t.index < failed.index && !t.process.done {
			v.fan.remove(t)
			v.abortBranch(t, failed.last)
		}
	}
}

func (v *visit) abortBranch(t *thread, link int) {
	if v.state.Type == asl.Map && t.visit != nil && link >= 0 {
		t.last = link
		t.emitIteration(history.MapIterationAborted)
	}
	t.stop(link)
}
