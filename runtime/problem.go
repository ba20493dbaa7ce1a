package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
	"stepback/runtime/service"
	"stepback/runtime/tracing"
)

// Problem is an error on its way through Retry and Catch.
type Problem struct {
	history.Failure
	since     clock.Millis // when it arose, if that was before a fork
	Fatal     bool         // ends the execution, whatever handlers there are
	ByName    bool         // no wildcard matches it
	Heartbeat bool         // a timeout for want of a heartbeat

	evaluation bool   // a JSONata field failed, so EvaluationFailed is written
	Location   string // that field
	nearest    string // for a path that failed, the longest part of it that exists
	Stuck      error  // not AWS's error: stepback can't go on

	reason string // the cause without AWS's opening
	err    error  // that of the expression which failed
}

// ProblemOf is the problem that a Task's or an injected failure makes.
func ProblemOf(f history.Failure) *Problem {
	if f.Error == errname.HeartbeatTimeout {
		return &Problem{Failure: history.Failure{Error: errname.Timeout, Cause: f.Cause}, Heartbeat: true}
	}
	return &Problem{Failure: f, Fatal: f.Error == errname.Runtime}
}

// ownProblem is an error that a state raises itself, rather than a Task's worker or an inner state.
func ownProblem(state *asl.State, f history.Failure) *Problem {
	trouble := ProblemOf(f)
	if f.Error == errname.DataLimitExceeded && state.Type != asl.Fail {
		trouble.ByName, trouble.Fatal = true, !hasHandlers(state)
	}
	return trouble
}

// hasHandlers reports whether the state is of a type that takes Retry and Catch.
func hasHandlers(state *asl.State) bool {
	return state.Type == asl.Task || state.Type == asl.Parallel || state.Type == asl.Map
}

// ErrorMatches reports whether an ErrorEquals list matches an error that a Task raised.
func ErrorMatches(names []string, errorName string) bool {
	return ProblemOf(history.Failure{Error: errorName}).Matches(names)
}

// Matches reports whether an ErrorEquals list matches.
func (p *Problem) Matches(names []string) bool {
	return !p.Fatal && slices.ContainsFunc(names, func(name string) bool {
		switch name {
		case errname.All:
			return !p.ByName
		case errname.TaskFailed:
			return !p.ByName && p.Error != errname.Timeout
		case errname.HeartbeatTimeout:
			return p.Heartbeat
		}
		return name == p.Error
	})
}

// Retrier is the index of the first retrier of the state that matches, or -1.
func (p *Problem) Retrier(state *asl.State) int {
	return slices.IndexFunc(state.Retry, func(r asl.Retrier) bool { return p.Matches(r.Errors) })
}

// Catcher is the index of the first catcher of the state that matches, or -1.
func (p *Problem) Catcher(state *asl.State) int {
	return slices.IndexFunc(state.Catch, func(c asl.Catcher) bool { return p.Matches(c.Errors) })
}

// Reason says what went wrong, without the opening that AWS gives a cause.
func (p *Problem) Reason() string {
	if p.Stuck != nil {
		return p.Stuck.Error()
	}
	return cmp.Or(p.reason, p.Cause)
}

// traced is what a trace keeps of a problem, which may be nil.
func (p *Problem) traced() *tracing.Problem {
	if p == nil {
		return nil
	}
	return &tracing.Problem{Reason: p.Reason(), Nearest: p.nearest, Stuck: p.Stuck}
}

// Output is what a catcher receives.
func (p *Problem) Output() payload.Value {
	orNull := func(text string) payload.Value {
		if text == "" && p.Error != errname.Timeout {
			return payload.Null{}
		}
		return payload.String(text)
	}
	return payload.ObjectOf("Error", orNull(p.Error)).With("Cause", orNull(p.Cause))
}

// Recorded is the failure within AWS's limits of length, for an event.
func (p *Problem) Recorded() *history.Failure {
	clip := func(text string, limit int) string {
		if len(text) <= limit {
			return text
		}
		runes := []rune(text)
		return string(runes[:min(limit, len(runes))])
	}
	return &history.Failure{Error: clip(p.Error, service.MaxErrorLength), Cause: clip(p.Cause, service.MaxCauseLength)}
}

// problemf is an error of the visit itself, with the opening that AWS gives its cause.
func (v *visit) problemf(name, format string, args ...any) *Problem {
	reason := fmt.Sprintf(format, args...)
	return &Problem{
		Failure:    history.Failure{Error: name, Cause: service.CauseInState(v.state.Name, v.entered, reason)},
		reason:     reason,
		Fatal:      name == errname.Runtime,
		evaluation: name == errname.QueryEvaluation,
	}
}

func (v *visit) unfilled(placeholder, what string) *Problem {
	key := "KEY"
	if name, rest, _ := strings.Cut(placeholder, "}"); rest == "" && strings.HasPrefix(name, "${") {
		key = name[len("${"):]
	}
	return &Problem{Stuck: remedy.SetPlaceholder.Errorf("in %q, %s needs the value of %s", v.state.Name, what, placeholder).About(key)}
}

// raise puts on record an error that no event carries yet, and handles it.
func (v *visit) raise(trouble *Problem) {
	if v.report(trouble) {
		v.handle(trouble)
	}
}

func (v *visit) report(trouble *Problem) (canGoOn bool) {
	t := v.thread
	switch {
	case trouble.Stuck != nil:
		t.process.x.halt(trouble.Stuck)
		return false
	case trouble.evaluation:
		t.emit(&history.Event{Type: history.EvaluationFailed, Name: v.state.Name, Failure: trouble.Recorded(), Details: &history.Details{Location: trouble.Location}})
	case v.state.Type != asl.Fail || t.parent != nil:
		t.process.note(history.Note{Kind: history.NoteError, Event: v.entered, Failure: trouble.Recorded()})
	}
	return true
}

// handle retries the state, leaves it through a catcher, or fails its thread.
func (v *visit) handle(trouble *Problem) {
	t := v.thread
	if trouble.Fatal {
		t.fail(trouble)
		return
	}
	v.stopBranches(t.last)
	if i := trouble.Retrier(v.state); i >= 0 {
		retrier := v.state.Retry[i]
		if retrier.Unfilled != "" {
			v.raise(v.unfilled(retrier.Unfilled, "Retry"))
			return
		}
		if v.retries.Of(i) < retrier.MaxAttempts {
			t.schedule(cmp.Or(trouble.since, t.process.x.now)+v.retries.Delay(v.state, i, v.draw()), (*thread).begin)
			v.retries.Add(v.state, i, 1)
			return
		}
	}
	v.emitFailed()
	if i := trouble.Catcher(v.state); i >= 0 {
		way, broken := v.env().catch(&v.state.Catch[i], trouble)
		if broken == nil {
			v.leave(way)
			return
		}
		if trouble = broken; !v.report(broken) {
			return
		}
		if broken.evaluation {
			v.emitFailed()
		}
	}
	t.fail(trouble)
}

// emitFailed writes the …StateFailed that only a Parallel and a Map have.
func (v *visit) emitFailed() {
	if v.state.Type == asl.Parallel || v.state.Type == asl.Map {
		v.thread.emit(&history.Event{Type: eventsOf(v.state.Type).failed})
	}
}

// draw is the place for randomness in this try of the visit. A retry, a redrive and a restart each move it.
func (v *visit) draw() random.Place {
	p := v.thread.process
	return v.place.Then(v.retries.Total()).Then(p.redrives).Then(len(p.run.Earlier))
}

// fail takes an error that the thread's state did not handle to whatever encloses it.
func (t *thread) fail(trouble *Problem) {
	if t.parent == nil || trouble.Fatal {
		t.process.end(history.Event{Type: history.ExecutionFailed, Previous: t.last, Failure: trouble.Recorded()})
		return
	}
	t.parent.branchFailed(t, trouble)
}
