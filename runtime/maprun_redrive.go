package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/remedy"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/internal/random"
	"stepback/runtime/service"
)

// resumeMapRun rebuilds a Distributed Map from its Map Run's record.
func (b *eventReader) resumeMapRun(v *visit, try *timeline.Node) {
	t, run := v.thread, b.process.run
	at := b.find(try, timeline.Is(history.MapRunStarted))
	if at < 0 {
		t.schedule(b.now(), (*thread).begin)
		return
	}
	started := &b.events[at]
	var m *mapRun
	var trouble *Problem
	b.asBegun(try, func() {
		if m, trouble = v.env().newMapRun(); trouble == nil {
			m.place, trouble = random.Place(0).Named(v.arnAt(0)), m.configure(v.env())
		}
	})
	if trouble != nil {
		b.lack("the definition does not fit the history: %s", trouble.Cause)
		m = &mapRun{visit: v, running: map[int]*process{}}
	}
	if index := slices.IndexFunc(run.MapRuns, func(r *history.MapRun) bool { return r.Event == started.ID }); index >= 0 {
		m.adopt(run.MapRuns[index].Clone(), index)
	} else {
		m.adopt(m.newRecord(cmp.Or(started.Details, &history.Details{}).MapRunARN, started.ID, clock.At(started.Time)), len(run.MapRuns))
		m.unknown = true
	}
	m.attempted = m.record.Len() > 0 && slices.ContainsFunc(try.Events, func(at int) bool { return isDenial(&b.events[at]) })
	if m.unlisted() > 0 {
		b.lacks = cmp.Or[error](b.lacks, remedy.RedriveOnAWS.Errorf("the history has %d of the %d children of %q, and the items of the others can't be told: only AWS can redrive it",
			m.record.Len(), m.record.Executions.Total, v.state.Name))
	}
	latest := max(at, b.find(try, timeline.Is(history.MapRunRedriven)))
	m.opened, t.last = b.events[latest].ID, b.events[latest].ID
	if latest > at {
		m.redrives = b.events[latest].Number
	}
	m.redrives = max(m.redrives, m.record.RedriveCount)
	// The record has what UpdateMapRun set, unless it gives no limits. An edited definition comes first. So does that of a run
	// which the first release redrove, since that left the old definition's limits in the record.
	byFirstRelease := latest > at && b.events[latest].Previous == started.ID
	if b.process.x.redefined || byFirstRelease {
		m.limits.Describe(m.record)
	} else if m.record.MaxConcurrency > 0 {
		m.limits.Follow(m.record)
	}
	b.resumeChildren(m, latest < b.since)
	switch {
	case latest < b.since:
		t.last, m.draining = started.Previous, func() {}
		t.schedule(b.now()+clock.TransitionTime, (*thread).redriveMapRun)
	case m.record.Len() == 0:
		t.schedule(b.now(), (*thread).loadMapRun)
	case m.exceeded():
		m.draining = func() {}
		t.schedule(b.now(), (*thread).cancelMapRun)
	case latest > at && clock.At(b.events[latest].Time) == b.now(): // MapRunRedriven and its launch are one step
		if len(m.running)+m.record.Executions.PendingRedrive == 0 { // the writer's check had failed
			t.finishStep(func(*thread) { m.reopen() })
		} else {
			t.finishStep(func(*thread) { m.dispatch() })
		}
	default:
		t.schedule(b.now(), func(*thread) { m.launch() })
	}
}

// lackedPermission reports whether the States.Runtime that ended a Map Run came from the machine's role, and not from the
// state's own fields: it could not start or redrive children, or a redrive could not write the test manifest.
func (b *eventReader) lackedPermission(try *timeline.Node) bool {
	at := -1
	for _, own := range try.Events {
		if own < b.since && strings.HasPrefix(string(b.events[own].Type), "MapRun") {
			at = own
		}
	}
	if at < 0 {
		return false
	}
	options := cmp.Or(b.process.machine.State(try.Name).Map, &asl.MapOptions{})
	return isDenial(&b.events[at]) || b.events[at].Type == history.MapRunRedriven && options.WritesToS3()
}

func isDenial(e *history.Event) bool {
	return e.Type == history.MapRunFailed && e.Failure != nil && e.Failure.Error == errname.Runtime
}

// resumeChildren gives frames to the children that were running, and counts those that have failed.
func (b *eventReader) resumeChildren(m *mapRun, redriven bool) {
	record, first := m.record, 0
	for i := range record.Len() {
		items := fault.ItemRange{First: first, Count: 1}
		if m.visit.state.Map.Batcher != nil {
			items.Count = record.Child(i).Items
		}
		first += items.Count
		switch record.StatusOf(i) {
		case history.Failed, history.TimedOut:
			if child := record.Child(i); !child.Stop.Before(record.Redriven) || child.Events >= service.MaxEvents-1 {
				m.failed += items.Count
			}
		case history.Running:
			run := record.Open(i)
			if run == nil || len(run.Events) == 0 {
				record.SetStatus(i, history.Aborted)
				continue
			}
			if !prefix.IsWhole(run) {
				b.lack("child %d of %q: %w", i, record.State, errGaps)
				continue
			}
			p := m.newChild(i, items, prefix.Copy(run))
			p.late = redriven
			b.lacks = cmp.Or(b.lacks, p.rebuild().lacks)
		}
	}
}

// Action is what a redrive does with a child, or with a state.
type Action string

// The actions.
const (
	Keep      Action = "keep"
	Resume    Action = "resume"
	Restart   Action = "restart"
	Begin     Action = "start"
	Refuse    Action = "refuse"
	FailAgain Action = "fail again"
)

// childFate is what a redrive does with child i, and AWS's reason for a refusal.
func (m *mapRun) childFate(i int) (action Action, reason string) {
	x := m.visit.thread.process.x
	switch status := m.record.StatusOf(i); {
	case status == history.Succeeded:
		return Keep, ""
	case status == history.Pending:
		return Begin, ""
	case m.record.Workflow.IsExpress():
		return Restart, ""
	}
	if child := m.record.Child(i); child.Events > 0 && !x.setup.NoLimits {
		if reason := service.LimitReached(child.Events, clock.At(child.Start), clock.At(child.Stop), x.now); reason != "" {
			return Refuse, reason
		}
	}
	return Resume, ""
}

func (m *mapRun) neverStarted() bool {
	return m.record.Executions.Pending == m.record.Executions.Total && !m.attempted
}

// unlisted is how many children a Map Run from AWS counts and does not list. If none started, their items are read afresh.
func (m *mapRun) unlisted() int {
	if m.neverStarted() {
		return 0
	}
	return m.record.Executions.Total - m.record.Len()
}

func (m *mapRun) redrivenTooOften() bool {
	return m.redrives >= service.MaxMapRedrives && !m.visit.thread.process.x.setup.NoLimits
}

// TooManyRedrives is the cause with which a Map Run fails when it has used up its redrives.
var TooManyRedrives = fmt.Sprintf("The Map Run has reached the maximum number of redrives (%d).", service.MaxMapRedrives)

func (t *thread) redriveMapRun() {
	v, x := t.visit, t.process.x
	m := v.mapRun
	if len(m.running) > 0 { // it was still cancelling, and finishes that first
		t.sleep()
		m.draining = func() { t.schedule(x.now+clock.TransitionTime, (*thread).redriveMapRun) }
		return
	}
	if m.redrivenTooOften() {
		m.fail(v.problemf(errname.Runtime, "%s", TooManyRedrives))
		return
	}
	record := m.record
	m.redrives++
	m.opened = t.emit(&history.Event{Type: history.MapRunRedriven, Number: m.redrives, Details: &history.Details{MapRunARN: record.ARN}})
	if !t.process.done {
		m.reopen()
	}
}

// reopen is what follows MapRunRedriven. If the test manifest can't be written, the Map Run stays as it was.
func (m *mapRun) reopen() {
	v, record := m.visit, m.record
	t, x := v.thread, v.thread.process.x
	if failure := v.fault(fault.StageWriterCheck); failure != nil {
		v.mapRun = nil
		v.raise(ProblemOf(*failure))
		return
	}
	record.Status, record.RedriveCount, record.Redriven, record.Stop = history.Running, m.redrives, x.now.Time(), time.Time{}
	m.draining, m.failed = nil, 0
	if m.neverStarted() {
		m.forgetChildren()
		t.schedule(x.now, (*thread).loadMapRun)
		return
	}
	record.Items.FailuresNotRedrivable, record.Executions.FailuresNotRedrivable = 0, 0
	for i := range record.Len() {
		switch action, reason := m.childFate(i); action {
		case Resume, Restart:
			record.SetStatus(i, history.PendingRedrive)
		case Refuse:
			items := record.Child(i).Items
			record.Items.FailuresNotRedrivable += items
			record.Executions.FailuresNotRedrivable++
			if reason == service.ReasonEvents {
				m.failed += items
			}
		}
	}
	m.dispatch()
}
