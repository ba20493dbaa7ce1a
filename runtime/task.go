package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// attempt is a Task's call from …Scheduled to its outcome.
type attempt struct {
	Call
	details   *history.Details // as on …Scheduled
	started   int              // the id of …Started, or 0
	startedAt clock.Millis
	submitted bool
	overdue   bool // the recording never answered it

	reply  *reply
	ends   clock.Millis // when the worker answers
	nested *process     // the execution that it waits for

	beatsEvery clock.Millis // between the heartbeats of a worker that a fault made slow

	// For a parked call.
	parkedAt clock.Millis
	parkStep int
	slow     clock.Millis // the least time that a fault makes it take
}

type callEvents struct{ scheduled, started, succeeded, failed, timedOut history.Type }

var callEventsOf = [...]callEvents{
	asl.Integration: {"TaskScheduled", "TaskStarted", "TaskSucceeded", "TaskFailed", "TaskTimedOut"},
	asl.Function:    {"LambdaFunctionScheduled", "LambdaFunctionStarted", "LambdaFunctionSucceeded", "LambdaFunctionFailed", "LambdaFunctionTimedOut"},
	asl.Activity:    {"ActivityScheduled", "ActivityStarted", "ActivitySucceeded", "ActivityFailed", "ActivityTimedOut"},
}

// httpTimeout is where AWS cuts off an HTTP Task.
const httpTimeout = 60 * clock.Second

func (c *attempt) events() *callEvents { return &callEventsOf[c.State.Resource.Kind] }

// resource is the details of the events after …Scheduled.
func (c *attempt) resource() *history.Details {
	if c.State.Resource.Kind != asl.Integration {
		return nil
	}
	return &history.Details{Resource: c.details.Resource, ResourceType: c.details.ResourceType}
}

// request evaluates what a Task's …Scheduled event says.
func (e *env) request() (payload.Value, *history.Details, *Problem) {
	state := e.visit.state
	input, arguments, trouble := e.arguments()
	if trouble != nil {
		return nil, nil, trouble
	}
	details := &history.Details{Resource: state.Resource.ARN}
	if state.Resource.Kind == asl.Integration {
		details.Resource, details.ResourceType, details.Region = state.Resource.Action, state.Resource.Service, e.visit.thread.process.region()
	}
	if details.Timeout, trouble = e.callLimit(state.Timeout, input); trouble != nil {
		return nil, nil, trouble
	}
	if details.Heartbeat, trouble = e.callLimit(state.Heartbeat, input); trouble != nil {
		return nil, nil, trouble
	}
	if state.Credentials != nil {
		var credentials payload.Value
		credentials, trouble = e.eval(state.Credentials, input)
		details.RoleARN = payload.StringOf(payload.Field(credentials, "RoleArn"))
	}
	return arguments, details, trouble
}

// callLimit evaluates a timeout or a heartbeat. An unfilled one matters only to a call that is made slow.
func (e *env) callLimit(x *asl.Expr, input payload.Value) (int, *Problem) {
	if x != nil && x.Unfilled != "" {
		return 0, nil
	}
	return e.seconds(x, input, 1)
}

func (v *visit) scheduleCall(e *env) *Problem {
	arguments, details, trouble := e.request()
	if recorded := v.recorded.Call(v.state, v.attempts); recorded != nil && hasToken(v.state.Resource) {
		if e.token = recorded.Token(arguments, v.token()); e.token != "" {
			arguments, details, trouble = e.request()
		}
	}
	if trouble != nil {
		return trouble
	}
	t := v.thread
	c := v.newAttempt(arguments, details)
	c.Token = e.token
	// Real code and nested machines are found by a placeholder's own name, so their calls keep it.
	if recorded := v.recordedCall(); recorded != nil && !v.isReal() && t.process.x.nestedMachine(&c.Call) == "" {
		c.Input = recorded.Fill(v.request())
	}
	t.emit(&history.Event{Type: c.events().scheduled, Payload: payload.Of(c.Input), Details: details})
	if t.process.recording.IsRerun() && v.call != nil {
		t.noteDeparture(t.last, v.recorded.CompareCall(v.state, c.Attempt, v.request(), v.isReal))
	}
	t.schedule(e.now, (*thread).startCall)
	return nil
}

func (v *visit) newAttempt(arguments payload.Value, details *history.Details) *attempt {
	v.call = &attempt{
		Call:    Call{State: v.state, Input: arguments, Attempt: v.attempts, Timeout: time.Duration(details.Timeout) * time.Second},
		details: details,
	}
	v.attempts++
	return v.call
}

// startCall finds the call's answer, which decides when and how it ends.
func (t *thread) startCall() {
	v := t.visit
	switch answer, trouble := v.findAnswer(); {
	case trouble != nil:
		v.call = nil
		v.raise(trouble)
	case answer == nil:
		v.describeCall()
		t.process.x.needs = &v.call.Call
	case answer.parked:
		v.park(answer)
	default:
		v.startWith(answer)
	}
}

// startWith writes the events that begin the call, and schedules its end.
func (v *visit) startWith(answer *reply) {
	c, t, p := v.call, v.thread, v.thread.process
	if c.started == 0 {
		c.startedAt = p.x.now
		details := c.resource()
		if answer.worker != "" {
			details = &history.Details{Unknown: history.Unknown{Inner: payload.ObjectOf("workerName", payload.String(answer.worker))}}
		}
		c.started = t.emit(&history.Event{Type: c.events().started, Details: details, Source: answer.source})
	} else if at, ok := p.run.Index(c.started); ok {
		p.run.Events[at].Source = answer.source
	}
	if p.done {
		return
	}
	log := answer.Log
	if answer.parked {
		log = answer.firstLog
	}
	if log != "" && c.startedAt == p.x.now {
		p.note(history.Note{Kind: history.NoteLog, Event: c.started, Text: log})
	}
	if answer.machine != "" {
		v.startNested(answer)
	}
	if resource := v.state.Resource; (resource.Sync || resource.Callback) && !c.submitted && !answer.refused(resource) {
		c.submitted = true
		t.emit(&history.Event{Type: history.TaskSubmitted, Details: c.resource(), Payload: cmp.Or(answer.receipt, payload.Of(payload.NewObject()))})
	}
	if answer.parked {
		c.slow = v.slowness()
		v.awaitParked()
		return
	}
	if answer.pending && answer.machine == "" {
		c.overdue = true
		t.schedule(c.startedAt+answer.takes, func(t *thread) {
			t.noteDeparture(t.last, v.recordedCall().CompareWait(v.request()))
			t.schedule(p.x.now, (*thread).startCall)
		})
		return
	}
	c.reply, c.ends = answer, c.startedAt+cmp.Or(v.slowness(), v.recordedSlowness(), answer.takes)
	switch {
	case answer.pending:
		c.ends = clock.Never
	case answer.Failure != nil && answer.Failure.Error == errname.HeartbeatTimeout: // its event is that of a plain timeout, so it must come when the heartbeat is due
		c.ends = max(c.ends, c.startedAt+clock.Seconds(c.details.Heartbeat))
	}
	v.awaitReply()
}

// callEnd is when the call ends: with its reply, or with the error of the first limit that runs out before that.
func (v *visit) callEnd() (at clock.Millis, limit history.Failure) {
	c := v.call
	at = c.ends
	expire := func(after clock.Millis, failure history.Failure) {
		if after > 0 && c.startedAt+after < at {
			at, limit = c.startedAt+after, failure
		}
	}
	expire(clock.Seconds(c.details.Timeout), history.Failure{Error: errname.Timeout})
	if !c.reply.recorded { // a recorded worker did send its heartbeats
		allowed, every := clock.Seconds(c.details.Heartbeat), cmp.Or(c.reply.beatsEvery, c.beatsEvery, clock.Never)
		if allowed > 0 && every > allowed {
			expire(c.reply.beat+allowed, history.Failure{Error: errname.HeartbeatTimeout})
		}
		if c.details.ResourceType == "http" {
			expire(httpTimeout, history.Failure{Error: errname.HTTPSocket, Cause: fmt.Sprintf("The HTTP Task '%s' had no response within 60 seconds.", v.state.Name)})
		}
	}
	return at, limit
}

// awaitReply schedules the call's end.
func (v *visit) awaitReply() {
	c := v.call
	at, limit := v.callEnd()
	if limit.Error == "" {
		v.thread.schedule(at, (*thread).endCall)
		return
	}
	v.thread.schedule(at, func(t *thread) {
		if x := t.process.x; c.awaitsRealCode() && !slices.Contains(x.unanswered, v.state.Name) {
			x.unanswered = append(x.unanswered, v.state.Name)
		}
		v.abandonCall()
		v.callFailed(c, ProblemOf(limit))
	})
	v.thread.expires = v.thread.expires || c.ends == clock.Never
}

func (t *thread) endCall() {
	v := t.visit
	c := v.call
	if c.reply.recorded {
		v.repeatAbandonment()
	}
	v.call = nil
	for _, m := range c.reply.sent {
		if caller := t.process.callersByToken()[m.Token]; caller != nil && caller.Completion == nil && !m.IsHeartbeat() {
			caller.Completion = &Answer{Result: m.Output, Failure: m.Failure}
		}
	}
	if c.reply.parked && c.reply.Log != "" {
		t.process.note(history.Note{Kind: history.NoteLog, Event: c.started, Text: c.reply.Log})
	}
	if c.reply.Failure != nil {
		v.callFailed(c, ProblemOf(*c.reply.Failure))
		return
	}
	e, result := v.env(), cmp.Or[payload.Value](c.reply.Result, payload.Null{})
	if trouble := e.checkSize(result, "result"); trouble != nil && trouble.Stuck == nil {
		v.callFailed(c, ProblemOf(trouble.Failure)) // here AWS lets the wildcards match it
		return
	}
	t.emit(&history.Event{Type: c.events().succeeded, Details: c.resource(), Payload: payload.Of(result)})
	v.conclude(e.finish(result))
}

func (v *visit) callFailed(c *attempt, trouble *Problem) {
	kind := c.events().failed
	if trouble.Error == errname.Timeout {
		kind = c.events().timedOut
	} else if c.reply.failedAs != "" {
		kind = c.reply.failedAs
	}
	v.thread.emit(&history.Event{Type: kind, Details: c.resource(), Failure: trouble.Recorded()})
	v.handle(trouble)
}

// abandonCall stops waiting for a call. Step Functions cancels a .sync job, but can't stop any other worker.
func (v *visit) abandonCall() {
	c, p := v.call, v.thread.process
	if c != nil && c.overdue && c.reply == nil {
		v.repeatAbandonment()
	}
	v.call = nil
	switch {
	case c == nil || c.reply == nil:
	case c.reply.parked && (c.started == 0 || c.ends == clock.Never):
		delete(p.x.parked, c.Token)
		if mailbox := p.x.config.Callbacks.Mailbox; mailbox != nil {
			mailbox.Close(c.Token)
		}
		if c.started != 0 && !v.state.Resource.Sync {
			p.note(history.Note{Kind: history.NoteAbandoned, Event: c.started, Text: "it had not answered, and an answer is now refused (TaskTimedOut)"})
		}
	case c.nested != nil:
		if v.state.Resource.Sync {
			c.nested.abort(nil)
		}
	case !v.state.Resource.Sync && c.reply.source != history.FromFault:
		p.note(history.Note{Kind: history.NoteAbandoned, Event: c.started, Time: max(c.ends, p.x.now).Time(), Text: c.fate()})
	}
}

// fate says what becomes of the answer of a worker that nobody waits for.
func (c *attempt) fate() string {
	outcome, send := "result", "SendTaskSuccess"
	if c.reply.Failure != nil {
		outcome, send = "error", "SendTaskFailure"
	}
	if resource := c.State.Resource; resource.Kind != asl.Activity && !resource.Callback {
		return fmt.Sprintf("its %s was discarded", outcome)
	}
	if c.details.Heartbeat > 0 {
		return fmt.Sprintf("its heartbeats and %s were refused (TaskTimedOut)", send)
	}
	return fmt.Sprintf("its %s was refused (TaskTimedOut)", send)
}
