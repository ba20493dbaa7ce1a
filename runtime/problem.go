package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// The errors that Step Functions itself raises or matches.
const (
	errAll          = "States.ALL"
	errTaskFailed   = "States.TaskFailed"
	errTimeout      = "States.Timeout"
	errHeartbeat    = "States.HeartbeatTimeout"
	errRuntime      = "States.Runtime"
	errDataLimit    = "States.DataLimitExceeded"
	errQuery        = "States.QueryEvaluationError"
	errPathConflict = "States.ReferencePathConflict"
	errThreshold    = "States.ExceedToleratedFailureThreshold"
	errReader       = "States.ItemReaderFailed"
	errSocket       = "States.Http.Socket"
	errWriter       = "States.ResultWriterFailed"
)

// problem is an error on its way through Retry and Catch.
type problem struct {
	history.Failure
	since     millis // when it arose, if that was before a fork
	fatal     bool   // ends the execution, whatever handlers there are
	byName    bool   // no wildcard matches it
	heartbeat bool

	evaluation bool   // a JSONata field failed, so EvaluationFailed is written
	location   string // that field
	nearest    string // for a path that failed, the longest part of it that exists
	stuck      error  // not AWS's error: stepback can't go on
}

// problemOf is the problem that a Task's or an injected failure makes.
func problemOf(f history.Failure) *problem {
	if f.Error == errHeartbeat {
		return &problem{Failure: history.Failure{Error: errTimeout, Cause: f.Cause}, heartbeat: true}
	}
	return &problem{Failure: f, fatal: f.Error == errRuntime}
}

// ownProblem is an error that a state raises itself, rather than a Task's worker or an inner state.
func ownProblem(state *asl.State, f history.Failure) *problem {
	trouble := problemOf(f)
	if f.Error == errDataLimit && state.Type != asl.Fail {
		trouble.byName, trouble.fatal = true, !hasHandlers(state)
	}
	return trouble
}

// hasHandlers reports whether the state is of a type that takes Retry and Catch.
func hasHandlers(state *asl.State) bool {
	return state.Type == asl.Task || state.Type == asl.Parallel || state.Type == asl.Map
}

// ErrorMatches reports whether an ErrorEquals list matches an error that a Task raised.
func ErrorMatches(names []string, errorName string) bool {
	return problemOf(history.Failure{Error: errorName}).matches(names)
}

func (p *problem) matches(names []string) bool {
	return !p.fatal && slices.ContainsFunc(names, func(name string) bool {
		switch name {
		case errAll:
			return !p.byName
		case errTaskFailed:
			return !p.byName && p.Error != errTimeout
		case errHeartbeat:
			return p.heartbeat
		}
		return name == p.Error
	})
}

func (p *problem) retrier(state *asl.State) int {
	return slices.IndexFunc(state.Retry, func(r asl.Retrier) bool { return p.matches(r.Errors) })
}

func (p *problem) catcher(state *asl.State) int {
	return slices.IndexFunc(state.Catch, func(c asl.Catcher) bool { return p.matches(c.Errors) })
}

// output is what a catcher receives.
func (p *problem) output() payload.Value {
	orNull := func(text string) payload.Value {
		if text == "" && p.Error != errTimeout {
			return payload.Null{}
		}
		return payload.String(text)
	}
	return object("Error", orNull(p.Error)).With("Cause", orNull(p.Cause))
}

// record is the failure within AWS's limits of length, for an event.
func (p *problem) record() *history.Failure {
	clip := func(text string, limit int) string {
		if len(text) <= limit {
			return text
		}
		runes := []rune(text)
		return string(runes[:min(limit, len(runes))])
	}
	return &history.Failure{Error: clip(p.Error, maxErrorLength), Cause: clip(p.Cause, maxCauseLength)}
}

// problemf is an error of the visit itself, with the opening that AWS gives its cause.
func (v *visit) problemf(name, format string, args ...any) *problem {
	cause := fmt.Sprintf("An error occurred while executing the state '%s' (entered at the event id #%d). ", v.state.Name, v.entered)
	return &problem{
		Failure:    history.Failure{Error: name, Cause: cause + fmt.Sprintf(format, args...)},
		fatal:      name == errRuntime,
		evaluation: name == errQuery,
	}
}

func (v *visit) unfilled(placeholder, what string) *problem {
	key := "KEY"
	if name, rest, _ := strings.Cut(placeholder, "}"); rest == "" && strings.HasPrefix(name, "${") {
		key = name[len("${"):]
	}
	return &problem{stuck: fmt.Errorf("in %q, %s needs the value of %s: give it with --set %s=VALUE", v.state.Name, what, placeholder, key)}
}

// raise puts on record an error that no event carries yet, and handles it.
func (v *visit) raise(trouble *problem) {
	if v.report(trouble) {
		v.handle(trouble)
	}
}

func (v *visit) report(trouble *problem) (canGoOn bool) {
	t := v.thread
	switch {
	case trouble.stuck != nil:
		t.process.x.halt(trouble.stuck)
		return false
	case trouble.evaluation:
		t.emit(&history.Event{Type: history.EvaluationFailed, Name: v.state.Name, Failure: trouble.record(), Details: &history.Details{Location: trouble.location}})
	case v.state.Type != asl.Fail || t.parent != nil:
		t.process.note(history.Note{Kind: history.NoteError, Event: v.entered, Failure: trouble.record()})
	}
	return true
}

// handle retries the state, leaves it through a catcher, or fails its thread.
func (v *visit) handle(trouble *problem) {
	t := v.thread
	if trouble.fatal {
		t.fail(trouble)
		return
	}
	v.stopBranches(t.last)
	if i := trouble.retrier(v.state); i >= 0 {
		retrier := v.state.Retry[i]
		if retrier.Unfilled != "" {
			v.raise(v.unfilled(retrier.Unfilled, "Retry"))
			return
		}
		if v.retriesOf(i) < retrier.MaxAttempts {
			t.schedule(cmp.Or(trouble.since, t.process.x.now)+v.delay(i), (*thread).begin)
			v.countRetry(i)
			return
		}
	}
	v.emitFailed()
	if i := trouble.catcher(v.state); i >= 0 {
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
func (v *visit) draw() place {
	p := v.thread.process
	return v.place.then(v.retryCount()).then(p.redrives).then(len(p.run.Earlier))
}

// fail takes an error that the thread's state did not handle to whatever encloses it.
func (t *thread) fail(trouble *problem) {
	if t.parent == nil || trouble.fatal {
		t.process.end(history.Event{Type: history.ExecutionFailed, Previous: t.last, Failure: trouble.record()})
		return
	}
	t.parent.branchFailed(t, trouble)
}
