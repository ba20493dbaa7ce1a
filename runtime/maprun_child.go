package runtime

import (
	"fmt"
	"maps"
	"slices"

	"stepback/history"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/ceiling"
	"stepback/runtime/internal/prefix"
)

func (m *mapRun) newChild(i int, items fault.ItemRange, run *history.Run) *process {
	v, parent := m.visit, m.visit.thread.process
	p := parent.x.newProcess(run, parent.machine, m.place.Then(i))
	p.scope, p.caller, p.mapRun, p.items = v.state.Branches[0], v, m, items
	p.hop = history.ChildHop(m.index, i)
	p.recording = parent.recording.Child(v.recorded.MapRun(v.attempts-1), i)
	m.running[i] = p
	m.record.SetStatus(i, history.Running)
	m.record.Attach(i, run)
	return p
}

// startChild starts a child for the first time, or redrives it.
func (m *mapRun) startChild(i int, items fault.ItemRange) {
	earlier, input := m.record.Open(i), m.record.Child(i).Input
	switch {
	case earlier == nil && input.IsZero():
		m.visit.thread.process.x.halt(fmt.Errorf("child %d of %q has neither events nor an input in this history", i, m.record.State))
	case earlier == nil || len(earlier.Events) == 0:
		m.newChild(i, items, &history.Run{Workflow: m.record.Workflow}).start(input)
	case m.record.Workflow.IsExpress():
		m.newChild(i, items, earlier).startAgain()
	case !prefix.IsWhole(earlier):
		m.visit.thread.process.x.halt(fmt.Errorf("child %d of %q: %w", i, m.record.State, errGaps))
	default:
		p := m.newChild(i, items, prefix.Copy(earlier))
		if err := p.redrive().lacks; err != nil {
			p.x.halt(fmt.Errorf("child %d of %q: %w", i, m.record.State, err))
		}
	}
}

// A Map Run keeps each sequence of events that it has packed, so packing a child
// after every one of a thousand redrives would make its file grow quadratically.
const maxPackedRedrives = 20

func (m *mapRun) childEnded(p *process) {
	i, status := p.hop.Index, p.run.Status()
	delete(m.running, i)
	m.record.SetStatus(i, status)
	if p.redrives <= maxPackedRedrives && !slices.ContainsFunc(p.run.Nested, func(n history.Nested) bool { return n.Run.Status() == history.Running }) {
		m.record.Pack(i)
		if len(p.run.Events) <= ceiling.ShortChild {
			p.x.events -= len(p.run.Events)
		}
	}
	switch {
	case m.draining != nil:
		if len(m.running) == 0 {
			m.draining()
		}
	case status == history.Succeeded:
		m.launch()
	default:
		m.failed += p.items.Count
		m.goOn()
	}
}

// goOn starts more children, or cancels the Map Run if too many items have failed.
func (m *mapRun) goOn() {
	if !m.exceeded() {
		m.launch()
		return
	}
	m.draining = func() {}
	t := m.visit.thread
	t.schedule(t.process.x.now+clock.TransitionTime, (*thread).cancelMapRun) // the children that end in this same instant still count
}

func (m *mapRun) exceeded() bool { return m.limits.Exceeded(m.failed, m.record.Items.Total) }

func (t *thread) cancelMapRun() {
	m := t.visit.mapRun
	t.sleep()
	m.drain(func() { t.schedule(t.process.x.now+m.closingTime(), (*thread).closeMapRun) })
}

// drain cancels the running children, or waits for them if they are Express, and then calls then.
func (m *mapRun) drain(then func()) {
	m.draining = then
	if len(m.running) == 0 {
		then()
	} else if !m.record.Workflow.IsExpress() {
		why := &history.Failure{Cause: "The map run execution [" + m.record.ARN + "] which was managing this resource was aborted"}
		for _, i := range slices.Sorted(maps.Keys(m.running)) {
			m.running[i].abort(why)
		}
	}
}

// dispatch starts the first children of a start or a redrive, if the role may.
func (m *mapRun) dispatch() {
	if counts := m.record.Executions; counts.Pending+counts.PendingRedrive > 0 && counts.Running == 0 {
		if failure := m.visit.fault(fault.StageStart); failure != nil {
			m.deny(ProblemOf(*failure))
			return
		}
	}
	m.launch()
}

// permission is what the machine's role needs for the children that wait.
func (m *mapRun) permission() string {
	if m.record.Executions.PendingRedrive > 0 && !m.record.Workflow.IsExpress() {
		return "states:RedriveExecution"
	}
	return "states:StartExecution"
}

// deny fails the Map Run for a missing permission: the one States.Runtime that has failure events of its own.
func (m *mapRun) deny(trouble *Problem) {
	t := m.visit.thread
	if !trouble.Fatal {
		m.fail(trouble)
		return
	}
	m.end(history.Failed)
	t.emit(&history.Event{Type: history.MapRunFailed, Failure: trouble.Recorded()})
	t.emit(&history.Event{Type: eventsOf(m.visit.state.Type).failed})
	t.fail(trouble)
}
