package runtime

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// recording is an earlier run whose answers are used again. A nil one has none.
type recording struct {
	line          *timeline.Timeline
	latestAttempt *history.Run
	// A rerun takes every answer and notes departures. A fork takes only answers
	// that can't be had again, and only for the same input.
	rerun bool

	visits map[visitKey][]*recordedVisit // in order of entry
	seen   map[visitKey]int              // how many of them this run has made
	// strayed is set once the run has taken another path, after which it is bound to leave things out.
	strayed bool
}

type visitKey struct{ state, items string }

type recordedVisit struct {
	*recording
	node      *timeline.Node
	successor *timeline.Node // the next visit of its scope, or nil
	calls     int            // how many of its attempts this run has made
}

func newRecording(run *history.Run, rerun bool) *recording {
	if run == nil || len(run.Events) == 0 {
		return nil
	}
	r := &recording{line: timeline.New(run), latestAttempt: run, rerun: rerun, visits: map[visitKey][]*recordedVisit{}, seen: map[visitKey]int{}}
	eachVisit(r.line.Root(), func(key visitKey, n, successor *timeline.Node) {
		r.visits[key] = append(r.visits[key], &recordedVisit{recording: r, node: n, successor: successor})
	})
	return r
}

func eachVisit(parent *timeline.Node, f func(key visitKey, n, successor *timeline.Node)) {
	for i, n := range parent.Children {
		if n.Kind == timeline.Visit {
			var successor *timeline.Node
			if i+1 < len(parent.Children) {
				successor = parent.Children[i+1]
			}
			f(visitKey{n.Name, n.Items().String()}, n, successor)
		}
		eachVisit(n, f)
	}
}

// key is the visit's state and its iterations within its own execution.
func (v *visit) key() visitKey {
	var items history.ItemPath
	for t := v.thread; t.parent != nil; t = t.parent.thread {
		if t.parent.state.Type == asl.Map {
			items = append(items, t.index)
		}
	}
	slices.Reverse(items)
	return visitKey{v.state.Name, items.String()}
}

// skip counts the visits that a rebuilt run has made already.
func (r *recording) skip(line *timeline.Timeline) {
	if r != nil {
		eachVisit(line.Root(), func(key visitKey, _, _ *timeline.Node) { r.seen[key]++ })
	}
}

// rewind is for an Express execution that starts again.
func (r *recording) rewind() {
	if r != nil {
		clear(r.seen)
	}
}

// latest is the recording of a visit that has been counted, or nil.
func (r *recording) latest(v *visit) *recordedVisit {
	if r == nil {
		return nil
	}
	key := v.key()
	if n := r.seen[key]; n > 0 && n <= len(r.visits[key]) {
		return r.visits[key][n-1]
	}
	return nil
}

// follow matches a new visit with its recording, and notes where the paths part.
func (r *recording) follow(v *visit) {
	if r == nil {
		return
	}
	r.turnTo(len(v.thread.process.run.Earlier))
	r.seen[v.key()]++
	v.recorded = r.latest(v)
	t := v.thread
	before := t.followed
	t.followed = v.recorded
	switch {
	case t.departed || t.parent != nil && t.parent.recorded == nil:
	case before != nil && (before.successor == nil || before.successor.Name != v.state.Name):
		t.departed, r.strayed = true, true
		r.depart(v, v.entered, "takes another path: after %q it enters %q, where the recording %s", before.node.Name, v.state.Name, before.sequel())
	case v.recorded == nil:
		t.departed, r.strayed = true, true
		r.depart(v, v.entered, "takes another path: it enters %q, which the recording did not", v.state.Name)
	}
}

func (rv *recordedVisit) attempt(index int) *timeline.Node {
	if rv == nil || index < 0 || index >= len(rv.node.Children) {
		return nil
	}
	return rv.node.Children[index]
}

// recordedToken is what the recorded call had where these arguments have the task token, or "".
func (v *visit) recordedToken(arguments payload.Value) string {
	if try := v.recorded.attempt(v.attempts); try != nil && arguments != nil {
		for _, field := range timeline.Fields(v.recorded.line.Input(try).Value(), arguments) {
			if payload.StringOf(field.B) == v.token() {
				return payload.StringOf(field.A)
			}
		}
	}
	return ""
}

// answer is the recorded reply to the visit's call, or nil.
func (r *recording) answer(v *visit) *reply {
	c := v.call
	try := v.recorded.attempt(c.Attempt)
	if try == nil || c.overdue || r.rerun && v.thread.process.x.nestedMachine(&c.Call) != "" {
		return nil
	}
	events, end := r.line.Run().Events, r.line.Len()-1
	source, _ := r.line.Source(try, end)
	answer := &reply{source: history.FromRecording, recorded: true}
	simulated := source == history.FromMock || source == history.FromStub || source == history.FromFault || source == history.FromNested
	_, mocked := v.thread.process.x.config.Mocks.Of(v.state.Name)
	longer := r.hasLonger(v, try)
	switch {
	case r.rerun && mocked && !longer && r.line.Failure(try, end) != nil && r.changeOfCall(v, try) != "":
		return nil // that error answered another call
	case r.rerun && source == history.FromStub:
		answer.source = source // it is no less made up for having been saved
	case r.rerun:
	case c.started != 0: // it was in flight at the fork, so its answer was settled
		answer.source = source
	case simulated || longer || r.changeOfCall(v, try) != "":
		return nil
	}
	began := events[try.First()].Time
	for _, at := range try.Events {
		e := &events[at]
		answer.takes = max(clock.Span(e.Time.Sub(began)), clock.TransitionTime)
		switch e.Type.CallStep() {
		case "Started":
			began = e.Time
		case "Submitted":
			answer.receipt = cmp.Or(e.Payload, payload.Of(payload.NewObject()))
		case "Succeeded":
			if answer.Result = e.Payload.Value(); answer.Result == nil {
				return nil
			}
			return answer
		case "Failed", "TimedOut", "StartFailed", "SubmitFailed", "ScheduleFailed":
			if longer { // all that is known is that it had not answered by then
				answer.pending = true
				return answer
			}
			trouble := r.problemOf(v, try, at)
			if answer.Failure = &trouble.Failure; trouble.Heartbeat {
				answer.Failure.Error = errname.HeartbeatTimeout
			}
			if e.Type == "TaskSubmitFailed" && c.State.Resource.Kind == asl.Integration {
				answer.failedAs = e.Type
			}
			return answer
		}
	}
	// It was cut short before it answered. This run may well cut it short too, so wait a little longer than that.
	if stopped := try.EndAt(end); stopped >= 0 && r.rerun {
		answer.pending, answer.takes = true, clock.Span(events[stopped].Time.Sub(began))+clock.Second
		return answer
	}
	return nil
}

func (r *recording) problemOf(v *visit, try *timeline.Node, at int) *Problem {
	return (&past{process: v.thread.process, line: r.line, events: r.line.Run().Events, cursor: at}).problemOfAttempt(try)
}

// scheduled is the details of a call's …Scheduled.
func (r *recording) scheduled(try *timeline.Node) *history.Details {
	return cmp.Or(r.line.Run().Events[try.First()].Details, &history.Details{})
}

// mapRun is the Map Run of one of the visit's attempts, or nil.
func (rv *recordedVisit) mapRun(attempt int) *history.MapRun {
	try := rv.attempt(attempt)
	if try == nil {
		return nil
	}
	run := rv.line.Run()
	for _, record := range run.MapRuns {
		if at, ok := run.Index(record.Event); ok && rv.line.Owner(at) == try {
			return record
		}
	}
	return nil
}
