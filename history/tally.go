package history

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Tally is the work of a run, with its earlier attempts, nested runs and children at any depth.
type Tally struct {
	// Calls is how often each Task state was scheduled.
	Calls map[string]int
	// Transitions is what AWS bills a Standard run for: each state entered, retry, redrive and child
	// started, and the start and the end of each execution. The run's own count whatever its type.
	// Those inside the Express executions that it started do not.
	Transitions int
	// Executions counts every attempt, and Duration adds their lengths, each rounded up to 100 ms.
	Executions int
	Duration   time.Duration
	// ExpressExecutions and ExpressDuration are the part of those that is in the Express
	// executions that the run started, which AWS bills by request and duration.
	ExpressExecutions int
	ExpressDuration   time.Duration
	// Restarts is how often an Express execution began again from its first state.
	Restarts int

	answers map[answered]int
}

// Tally adds up the run's work. Packed children are not unpacked for it.
func (r *Run) Tally() Tally {
	t := Tally{Calls: map[string]int{}, answers: map[answered]int{}}
	t.addRun(r, billing{}, 1)
	maps.DeleteFunc(t.Calls, func(_ string, n int) bool { return n == 0 })
	maps.DeleteFunc(t.answers, func(_ answered, n int) bool { return n == 0 })
	return t
}

// billing is how an execution is billed to the run being tallied.
type billing struct{ child, express bool }

func childOf(w Workflow) billing { return billing{child: true, express: w.IsExpress()} }

// work is what one execution's own events amount to.
type work struct {
	calls       []string   // the state of each
	answers     []answered // one for each
	transitions int
}

// duration is in milliseconds.
func (r *Run) duration() int64 { return offset(r.Events, len(r.Events)-1) }

// addRun adds a run's work or, with a sign of -1, takes it away.
func (t *Tally) addRun(r *Run, as billing, sign int) {
	if len(r.Events) > 0 {
		own := countWork(r.Events)
		t.addOwn(&own, r.duration(), as, sign)
	}
	for _, earlier := range r.Earlier {
		t.Restarts += sign
		t.addRun(earlier, as, sign)
	}
	for _, nested := range r.Nested {
		t.addRun(nested.Run, billing{express: nested.Run.Workflow.IsExpress()}, sign)
	}
	for _, m := range r.MapRuns {
		t.add(&m.packed, sign)
		if at, ok := r.Index(m.Event); ok && r.Events[at].Source != FromAWS {
			t.addAnswers(answered{m.State, r.Events[at].Source}, sign)
		}
		for _, child := range m.attached {
			t.addRun(child, childOf(m.Workflow), sign)
		}
		for i, remote := range m.remote {
			if m.attached[i] == nil && m.children.At(i).Row == "" && !remote.Start.IsZero() {
				t.addOwn(&work{}, remote.Stop.UnixMilli()-remote.Start.UnixMilli(), childOf(m.Workflow), sign)
			}
		}
	}
}

func (t *Tally) addOwn(w *work, milliseconds int64, as billing, sign int) {
	const step = 100
	billed := time.Duration(sign) * time.Duration(max((milliseconds+step-1)/step, 1)) * step * time.Millisecond
	t.Executions += sign
	t.Duration += billed
	if as.child {
		t.Transitions += sign
	}
	if as.express {
		t.ExpressExecutions += sign
		t.ExpressDuration += billed
	} else {
		t.Transitions += sign * w.transitions
	}
	for _, state := range w.calls {
		t.addCalls(state, sign)
	}
	for _, a := range w.answers {
		t.addAnswers(a, sign)
	}
}

func (t *Tally) add(other *Tally, sign int) {
	t.Transitions += sign * other.Transitions
	t.Executions += sign * other.Executions
	t.Restarts += sign * other.Restarts
	t.Duration += time.Duration(sign) * other.Duration
	t.ExpressExecutions += sign * other.ExpressExecutions
	t.ExpressDuration += time.Duration(sign) * other.ExpressDuration
	for state, n := range other.Calls {
		t.addCalls(state, sign*n)
	}
	for a, n := range other.answers {
		t.addAnswers(a, sign*n)
	}
}

func (t *Tally) addCalls(state string, n int) { put(&t.Calls, state, t.Calls[state]+n) }

func countWork(events []Event) work {
	const unknown = -1
	w, run := work{transitions: 1}, Run{Events: events}
	entry := make([]int32, len(events)) // the …StateEntered that each event's links lead back to
	lastTask, ended := int32(unknown), false
	for i := range events {
		ev := &events[i]
		var previous Type
		entry[i] = unknown
		if at, ok := run.Index(ev.Previous); ok && at < i {
			previous, entry[i] = events[at].Type, entry[at]
		}
		switch t := ev.Type; {
		case t.Entered():
			w.transitions++
			if entry[i] = int32(i); t == "TaskStateEntered" {
				lastTask = entry[i]
			}
		case t == ExecutionRedriven:
			w.transitions++
			entry[i] = lastTask
		case t.Outcome() != Running:
			ended = true
		case isRetry(t, previous):
			w.transitions++
		}
		if entry[i] == unknown {
			continue
		}
		state := events[entry[i]].Name
		if isScheduled(ev.Type) {
			w.calls = append(w.calls, state)
		}
		if ev.Source != FromAWS && ev.Type != MapRunStarted || isFirstReply(ev.Type, previous) {
			w.answers = append(w.answers, answered{state, ev.Source})
		}
		if ev.Type.CallStep() == "TimedOut" && cmp.Or(run.startOfCall(ev), &Event{}).Source == FromStub {
			// An injected delay timed the call out, so the stub never answered.
			if at := slices.Index(w.answers, answered{state, FromStub}); at >= 0 {
				w.answers[at].source = FromFault
			}
		}
	}
	if ended {
		w.transitions++
	}
	return w
}

func isScheduled(t Type) bool {
	return t == "TaskScheduled" || t == "LambdaFunctionScheduled" || t == "ActivityScheduled"
}

// isFirstReply reports whether an event is the start of a call, or its failure to start. A call that is only scheduled has had no answer.
func isFirstReply(t, previous Type) bool {
	return isScheduled(previous) && (t.CallStep() == "Started" || t.CallStep() == "StartFailed")
}

// isRetry reports whether an event begins another attempt, given the type of the one that it links to.
func isRetry(t, previous Type) bool {
	switch {
	case previous == "" || previous == ExecutionRedriven:
		return false
	case isScheduled(t):
		return previous != "TaskStateEntered"
	case t == MapStateStarted:
		return previous != "MapStateEntered"
	case t == ParallelStateStarted:
		return previous != "ParallelStateEntered"
	}
	return t == EvaluationFailed && previous == EvaluationFailed
}
