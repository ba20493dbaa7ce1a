package cloudtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
)

type execution struct {
	arn    string
	run    *history.Run
	events []object // as the API sends them
	mapRun string   // of a child
	// definition is a child's processor alone, as AWS gives it.
	definition payload.Value
	redrives   int // that took effect here; each is taken to have failed again at once
}

type mapRun struct {
	*history.MapRun
	parent string
}

// Add serves a run under an ARN, with its nested executions, its Map Runs and their children.
func (s *Server) Add(arn string, run *history.Run) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(&execution{arn: arn, run: run, definition: run.Definition})
}

func (s *Server) add(e *execution) error {
	var text bytes.Buffer
	if err := (&history.Run{Events: e.run.Events}).Write(&text); err != nil {
		return err
	}
	var file struct{ Events []object }
	if err := json.Unmarshal(text.Bytes(), &file); err != nil {
		return err
	}
	for i, event := range file.Events {
		event["timestamp"] = epoch(e.run.Events[i].Time)
	}
	e.events, s.executions[e.arn] = file.Events, e
	for _, nested := range e.run.Nested {
		if err := s.add(&execution{arn: nested.Run.ARN, run: nested.Run, definition: nested.Run.Definition}); err != nil {
			return err
		}
	}
	for _, m := range e.run.MapRuns {
		s.mapRuns[m.ARN] = mapRun{m, e.arn}
		state := payload.Field(payload.Field(e.definition, "States"), m.State)
		written := payload.Field(state, "ItemProcessor")
		processor := payload.NewObject().With("StartAt", payload.Field(written, "StartAt")).With("States", payload.Field(written, "States"))
		for i := range m.Len() {
			if child := m.Open(i); child != nil {
				if err := s.add(&execution{arn: childARN(m, i), run: child, mapRun: m.ARN, definition: processor}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func childARN(m *history.MapRun, i int) string {
	if arn := m.ChildARN(i); m.Workflow.IsExpress() && strings.Contains(arn, ":execution:") {
		return strings.Replace(arn, ":execution:", ":express:", 1) + ":" + m.ChildName(i)
	}
	return m.ChildARN(i)
}

// epoch is a time as the protocol spells it, or nil for none.
func epoch(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return float64(t.UnixMilli()) / 1000
}

func (s *Server) aboutExecution(r Request) (object, *Error) {
	e := s.executions[r.ExecutionArn]
	if e == nil {
		return nil, invalid("ExecutionDoesNotExist", "Execution Does Not Exist: '"+r.ExecutionArn+"'")
	}
	switch r.Action {
	case "GetExecutionHistory":
		if strings.Contains(e.arn, ":express:") {
			return nil, invalid("InvalidArn", "Invalid Arn: 'Resource type not valid in this context: express'")
		}
		return page(s, r, "events", e.events)
	case "DescribeStateMachineForExecution":
		return object{"name": e.run.Machine, "definition": payload.JSON(e.definition), "mapRunArn": e.mapRun}, nil
	case "DescribeExecution":
		return e.describe(), nil
	case "RedriveExecution":
		if status, reason := e.redrivable(); status != "REDRIVABLE" {
			return nil, invalid("ExecutionNotRedrivable", reason)
		}
		if token := cmp.Or(r.ClientToken, time.Now().String()); !s.redrives[token] {
			s.redrives[token] = true
			e.redrives++
		}
		return object{"redriveDate": epoch(e.run.Last().Time.Add(time.Hour))}, nil
	}
	return nil, invalid("UnknownOperationException", r.Action)
}

// listExecutions lists a machine's own executions, the latest first.
func (s *Server) listExecutions(r Request) (object, *Error) {
	machine, _ := history.ParseARN(r.StateMachineArn)
	var all []*execution
	for _, e := range s.executions {
		if arn, _ := history.ParseARN(e.arn); arn.Name() == machine.Name() {
			all = append(all, e)
		}
	}
	if all == nil {
		return nil, invalid("StateMachineDoesNotExist", "State Machine Does Not Exist: '"+r.StateMachineArn+"'")
	}
	if all[0].isLogged() {
		return nil, invalid("StateMachineTypeNotSupported", "This operation is not supported by this type of state machine")
	}
	slices.SortFunc(all, func(a, b *execution) int {
		return cmp.Or(b.run.Last().Time.Compare(a.run.Last().Time), cmp.Compare(a.arn, b.arn))
	})
	listed := []object{}
	for _, e := range all {
		if r.StatusFilter == "" || r.StatusFilter == string(e.run.Status()) {
			d := e.describe()
			listed = append(listed, object{"executionArn": e.arn, "status": d["status"], "startDate": d["startDate"], "stopDate": d["stopDate"]})
		}
	}
	return page(s, r, "executions", listed)
}

func (e *execution) redrivable() (status, reason string) {
	switch outcome := e.run.Status(); {
	case outcome == history.Running || outcome == history.Succeeded:
		return "NOT_REDRIVABLE", "Execution is " + string(outcome) + " and cannot be redriven"
	case e.mapRun != "":
		return "REDRIVABLE_BY_MAP_RUN", ""
	}
	return "REDRIVABLE", ""
}

func (e *execution) describe() object {
	first, last := e.run.Events[0], e.run.Last()
	status, reason := e.redrivable()
	answer := object{
		"executionArn": e.arn, "status": e.run.Status(), "startDate": epoch(first.Time), "input": first.Payload.String(),
		"redriveCount": e.run.Redrives() + e.redrives, "redriveStatus": status, "redriveStatusReason": reason,
	}
	if e.run.Status() != history.Running {
		answer["stopDate"] = epoch(last.Time)
	}
	if e.run.Status() == history.Succeeded {
		answer["output"] = last.Payload.String()
	} else if last.Failure != nil {
		answer["error"], answer["cause"] = last.Failure.Error, last.Failure.Cause
	}
	return answer
}

func (s *Server) aboutMapRun(r Request) (object, *Error) {
	m := s.mapRuns[r.MapRunArn]
	switch {
	case m.MapRun == nil:
		return nil, invalid("ResourceNotFound", "Map Run does not exist")
	case r.Action == "DescribeMapRun":
		return object{
			"mapRunArn": m.ARN, "executionArn": m.parent, "status": m.Status, "startDate": epoch(m.Start), "stopDate": epoch(m.Stop), "redriveDate": epoch(m.Redriven),
			"maxConcurrency": m.MaxConcurrency, "toleratedFailureCount": m.ToleratedCount, "toleratedFailurePercentage": m.ToleratedPercentage,
			"redriveCount": m.RedriveCount, "itemCounts": counts(m.Items), "executionCounts": counts(m.Executions),
		}, nil
	case r.Action != "ListExecutions":
		return nil, invalid("UnknownOperationException", r.Action)
	}
	children := []object{}
	for i := range m.Len() {
		if status := m.StatusOf(i); status != history.Pending && (r.StatusFilter == "" || r.StatusFilter == string(status)) {
			child := m.Child(i)
			children = append(children, object{
				"executionArn": childARN(m.MapRun, i), "name": m.ChildName(i), "mapRunArn": m.ARN, "status": status, "itemCount": child.Items,
				"startDate": epoch(child.Start), "stopDate": epoch(child.Stop), "redriveCount": child.Redrives,
			})
		}
	}
	slices.Reverse(children)
	return page(s, r, "executions", children)
}

func counts(c history.Counts) object {
	return object{
		"pending": c.Pending, "running": c.Running, "succeeded": c.Succeeded, "failed": c.Failed, "timedOut": c.TimedOut, "aborted": c.Aborted,
		"total": c.Total, "resultsWritten": c.ResultsWritten, "failuresNotRedrivable": c.FailuresNotRedrivable, "pendingRedrive": c.PendingRedrive,
	}
}
