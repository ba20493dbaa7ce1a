package runtime

import (
	"cmp"
	"math"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/integration"
	"stepback/runtime/internal/ceiling"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/recording"
	"stepback/runtime/service"
)

// rebuild makes the frames and jobs that carry on from the process's last event.
// It serves redrives and forks alike: after ExecutionRedriven, a state that has
// written nothing since simply begins again.
func (p *process) rebuild() *eventReader {
	line := timeline.New(p.run)
	b := newEventReader(p, line, len(p.run.Events)-1)
	p.parsed = b.value(&b.events[0])
	p.setDeadline(max(p.began, p.redriven))
	p.recording.Skip(line)
	p.written = prefix.WrittenIn(b.events[b.since+1:])
	p.main = p.newMain()
	b.resumeThread(p.main, line.Root())
	b.resumeOutliving()
	return b
}

func (b *eventReader) now() clock.Millis { return b.process.x.now }

// finishStep schedules the rest of a step of which the events have only a part. A very low link puts it before the other jobs that are due now.
func (t *thread) finishStep(do func(*thread)) {
	last := t.last
	t.last -= math.MaxInt32
	t.schedule(t.process.x.now, do)
	t.last = last
}

func (b *eventReader) resumeThread(t *thread, node *timeline.Node) {
	if t.visits = len(node.Children); t.visits == 0 {
		t.schedule(b.now(), (*thread).start)
		return
	}
	n := node.Children[t.visits-1]
	v := b.visit(t, n)
	if v == nil {
		return
	}
	if v.state.Scope != t.scope {
		b.lack("the definition does not fit the history: %q is in another Map or Parallel (event %d)", n.Name, v.entered)
		return
	}
	t.variables = b.variables(n, n.First())
	if at := b.find(n, history.Type.Exited); at >= 0 {
		t.next = b.successor(v, n)
		t.last, t.data, t.variables = b.events[at].ID, b.value(&b.events[at]), b.variables(node, b.cursor)
		t.finishStep((*thread).start)
		return
	}
	t.visit, t.last = v, v.entered
	v.recorded = b.process.recording.Latest(v.state.Name, v.iterations())
	b.resumeVisit(v, n)
}

// successor is the state that follows a visit that has exited.
func (b *eventReader) successor(v *visit, n *timeline.Node) *asl.State {
	if n.StatusAt(b.cursor) == timeline.Caught {
		if i := ProblemOf(*cmp.Or(b.line.Failure(n, b.cursor), &history.Failure{})).Catcher(v.state); i >= 0 {
			return v.state.Catch[i].Next
		}
	}
	if v.state.Type != asl.Choice {
		return v.state.Next
	}
	way, trouble := v.env().decide()
	if trouble != nil {
		b.lack("the definition does not fit the history: %s", trouble.Cause)
	}
	return way.next
}

func (b *eventReader) resumeVisit(v *visit, n *timeline.Node) {
	t := v.thread
	try := n.ChildAt(b.cursor)
	met := b.errorsOf(n)
	if last := len(met) - 1; last >= 0 && (try == nil || met[last].position >= try.First()) {
		for i, s := range met {
			if i < last {
				v.countRetry(s.Problem)
			}
			if !s.noted {
				t.last = linkAfter(&b.events[s.position])
			}
		}
		trouble, link := met[last].Problem, t.last
		trouble.since = met[last].at
		t.last -= math.MaxInt32 // so that it runs before its siblings, which its failure may stop
		t.finishStep(func(*thread) { v.handle(trouble) })
		t.last = link
		return
	}
	for _, s := range met {
		v.countRetry(s.Problem)
	}
	switch {
	case try == nil || b.startsOver(n, try):
		if v.state.Type == asl.Fail && t.parent == nil && b.since > n.First() {
			t.last = b.events[b.since].ID
		}
		t.schedule(max(v.enteredAt, t.process.redriven)+clock.TransitionTime, (*thread).begin)
	case v.state.Type == asl.Task:
		b.resumeCall(v, try)
	case v.state.Type == asl.Map && v.state.Map.Distributed:
		b.resumeMapRun(v, try)
	default:
		b.resumeFan(v, try)
	}
}

// linkAfter is the id that a retry links to, after the event that ended an attempt.
func linkAfter(e *history.Event) int {
	if prefix.IsConsequence(e.Type) && e.Type != history.MapRunFailed && e.Type != history.EvaluationFailed {
		return e.Previous
	}
	return e.ID
}

// startsOver reports whether the latest redrive gives a visit a new attempt, rather than going on with its last.
func (b *eventReader) startsOver(n, try *timeline.Node) bool {
	if try.First() > b.since {
		return false
	}
	distributed := b.find(try, timeline.Is(history.MapRunStarted)) >= 0
	if state := b.process.machine.State(n.Name); n.Type == string(asl.Task) || state.Type == asl.Map && state.Map.Distributed && !distributed {
		return true
	}
	ended := b.since - 1
	failure := cmp.Or(b.events[ended].Failure, &history.Failure{})
	for culprit := b.line.FailedVisit(ended); culprit != nil; culprit = culprit.Parent {
		if culprit == n {
			return failure.Error == errname.DataLimitExceeded || failure.Error == errname.Runtime && distributed && !b.lackedPermission(try)
		}
	}
	return false
}

func (b *eventReader) resumeCall(v *visit, try *timeline.Node) {
	t := v.thread
	scheduled, last := &b.events[try.First()], &b.events[try.Events[len(try.Events)-1]]
	t.last = last.ID
	if last.Type.CallStep() == "Succeeded" {
		result := b.value(last)
		t.finishStep(func(*thread) { v.conclude(v.env().finish(result)) })
		return
	}
	v.attempts--
	c := v.newAttempt(b.value(scheduled), recording.Limits(scheduled, v.state))
	if at := b.find(try, timeline.IsStep("Started")); at >= 0 {
		c.started, c.startedAt, c.submitted = b.events[at].ID, clock.At(b.events[at].Time), last.Type == history.TaskSubmitted
	}
	index := slices.IndexFunc(b.process.run.Nested, func(n history.Nested) bool { return n.Event == c.started })
	switch {
	case c.started == 0:
		t.schedule(b.now(), (*thread).startCall)
		return
	case index < 0:
		t.finishStep((*thread).startCall)
		return
	}
	run := b.process.run.Nested[index].Run
	c.reply, c.ends = &reply{source: history.FromNested, Answer: Answer{Result: integration.Started(run, v.state.Resource)}}, c.startedAt+clock.TaskTime
	if integration.WaitsForNested(v.state.Resource) {
		if c.ends, c.nested = clock.Never, b.resumeNested(v, index); c.nested == nil {
			c.reply.Result, c.reply.Failure = integration.Ended(run, v.state.Resource)
			c.ends = b.now()
		}
	}
	v.awaitReply()
}

// resumeNested carries on a nested execution. It is nil if that has ended.
func (b *eventReader) resumeNested(caller *visit, index int) *process {
	nested := &b.process.run.Nested[index]
	if nested.Run.Status() != history.Running || b.resumed[index] {
		return nil
	}
	machine, err := asl.FromValue(nested.Run.Definition, nested.Run.Workflow)
	if err == nil && !prefix.IsWhole(nested.Run) {
		err = errGaps
	}
	if err != nil {
		b.lack("the nested machine %q: %w", nested.Run.Machine, err)
		return nil
	}
	b.resumed[index] = true
	nested.Run = prefix.Copy(nested.Run)
	p := caller.newNested(index, machine)
	b.lacks = cmp.Or(b.lacks, p.rebuild().lacks)
	return p
}

// resumeOutliving carries on the nested executions that no Task waits for, and notes the names of all.
func (b *eventReader) resumeOutliving() {
	for i := range b.process.run.Nested {
		b.resumeNested(&visit{thread: b.process.main}, i)
		run := b.process.run.Nested[i].Run
		b.process.x.namesOf(run.Machine).Add(run)
	}
}

// asBegun runs f with the redrive count that an attempt began with, so that its random draws come out the same.
func (b *eventReader) asBegun(try *timeline.Node, f func()) {
	p := b.process
	defer func(redrives int) { p.redrives = redrives }(p.redrives)
	p.redrives = try.Redrive
	f()
}

func (b *eventReader) resumeFan(v *visit, try *timeline.Node) {
	t, started := v.thread, &b.events[try.First()]
	count := len(v.state.Branches)
	if v.state.Type == asl.Map {
		count = min(max(started.Number, 0), ceiling.Events)
	}
	var trouble *Problem
	b.asBegun(try, func() { v.fan, trouble = v.env().newFan() })
	if trouble != nil || len(v.fan.results) != count {
		b.lack("the definition does not fit the history: %q does not give the %d items or branches of event %d", v.state.Name, count, started.ID)
		v.fan = &fan{input: v.input, items: slices.Repeat([]payload.Value{v.input}, count), results: make([]payload.Value, count), limit: service.MaxIterations}
	}
	f := v.fan
	f.place, f.resumed, t.last = b.placeOf(try), map[int]bool{}, started.ID
	for _, node := range try.Children {
		index := b.indexOf(node)
		if index < 0 || index >= count {
			b.lack("the definition does not fit the history: %q has no item or branch %d", v.state.Name, index)
			continue
		}
		if v.state.Type == asl.Map {
			f.next = max(f.next, index+1)
		}
		b.resumeBranch(v, node, index, started.ID)
	}
	t.finishStep(func(*thread) { v.launch(started.ID) })
}

func (b *eventReader) resumeBranch(v *visit, node *timeline.Node, index, link int) {
	final := node.ChildAt(b.cursor)
	if done := b.find(node, timeline.Is(history.MapIterationSucceeded)); done >= 0 && final != nil {
		v.fan.results[index] = payload.NewObject()
		if at := b.find(final, history.Type.Exited); at >= 0 {
			v.fan.results[index] = b.value(&b.events[at])
		}
		v.thread.last = max(v.thread.last, b.events[done].ID)
		return
	}
	t := v.newBranch(index)
	v.fan.resumed[index] = true
	if final == nil {
		var trouble *Problem
		if t.data, trouble = v.branchInput(index); trouble != nil {
			b.lack("the definition does not fit the history: %s", trouble.Cause)
		}
		if t.last = link; len(node.Events) > 0 {
			t.last = b.events[node.First()].ID
		}
	}
	b.resumeThread(t, node)
}
