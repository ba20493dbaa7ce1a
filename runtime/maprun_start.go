package runtime

import "stepback/history"

// dispatch starts the first children of a start or a redrive, if the role may.
func (m *mapRun) dispatch() {
	if counts := m.record.Executions; counts.Pending+counts.PendingRedrive > 0 && counts.Running == 0 {
		if failure := m.visit.fault(stageStart); failure != nil {
			m.deny(problemOf(*failure))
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
