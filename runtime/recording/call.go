package recording

import (
	"cmp"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// Call is one attempt of a Task, beside its recording.
type Call struct {
	line  *timeline.Timeline
	try   *timeline.Node
	visit *Visit
	state *asl.State
}

// Call is the recording of an attempt of a Task, or nil.
func (v *Visit) Call(state *asl.State, attempt int) *Call {
	if try := v.attempt(attempt); try != nil {
		return &Call{v.of.line, try, v, state}
	}
	return nil
}

// Request is what the new run asks of a call.
type Request struct {
	Input    payload.Value
	Details  *history.Details // as on …Scheduled
	Filler   Filler
	Mocked   bool // a mock would answer it, if the recording did not
	InFlight bool // it had started before the fork
}

// Answer is a recorded outcome.
type Answer struct {
	Result   payload.Value
	Failure  *history.Failure
	Source   history.Source
	Takes    clock.Millis
	Receipt  payload.Text // the output of TaskSubmitted
	FailedAs history.Type // TaskSubmitFailed, if that is how it failed
	Pending  bool         // there is no outcome: all that is known is that none came within Takes
}

func (c *Call) end() int { return c.line.Len() - 1 }

func (c *Call) input() payload.Value {
	if v := c.visit; v.sentBy != c.try {
		v.sentBy, v.sent = c.try, c.line.Input(c.try).Value()
	}
	return c.visit.sent
}

func (c *Call) failure() *history.Failure { return c.line.Failure(c.try, c.end()) }

func (c *Call) scheduled() *history.Details {
	return cmp.Or(c.line.Run().Events[c.try.First()].Details, &history.Details{})
}

// Note is the call's first note of a kind, for a fork to repeat. It is zero if there is none, and in a rerun.
func (c *Call) Note(kind history.NoteKind) history.Note {
	if c != nil && !c.visit.of.IsRerun() {
		for _, note := range c.line.Notes(c.try) {
			if note.Kind == kind {
				return note
			}
		}
	}
	return history.Note{}
}

// Token is what the recorded call had where these arguments have a task token, or "".
func (c *Call) Token(arguments payload.Value, token string) string {
	if arguments == nil {
		return ""
	}
	for _, field := range timeline.Fields(c.input(), arguments) {
		if payload.StringOf(field.B) == token {
			return payload.StringOf(field.A)
		}
	}
	return ""
}

// Fill gives the request's unfilled placeholders the values that they had on AWS. It returns the input, and changes the details.
func (c *Call) Fill(r Request) payload.Value {
	input := r.Filler.from(c.input(), r.Input)
	if was := c.scheduled(); was.ResourceType == r.Details.ResourceType && was.Resource != "" && r.Filler.Accepts(was.Resource, r.Details.Resource, true) {
		r.Details.Resource = was.Resource
	}
	return input
}

func simulated(source history.Source) bool {
	return source == history.FromMock || source == history.FromStub || source == history.FromFault || source == history.FromNested
}

// Answer is the recorded outcome, or nil if that is no answer to the request.
func (c *Call) Answer(r Request) *Answer {
	events, rerun, longer := c.line.Run().Events, c.visit.of.IsRerun(), c.isGivenLonger(r)
	source, _ := c.line.Source(c.try, c.end())
	answer := &Answer{Source: history.FromRecording}
	switch {
	case rerun && r.Mocked && !longer && c.failure() != nil && c.change(r) != "":
		return nil // that error answered another call
	case rerun && (source == history.FromStub || source == history.FromLender):
		answer.Source = source // it is still made up, or borrowed
	case rerun:
	case r.InFlight: // its answer was settled before the fork
		answer.Source = source
	case simulated(source) || longer || c.change(r) != "":
		return nil
	case source != history.FromAWS: // so that the fork's events are its parent's
		answer.Source = source
	}
	began := events[c.try.First()].Time
	for _, at := range c.try.Events {
		e := &events[at]
		answer.Takes = max(clock.Span(e.Time.Sub(began)), clock.TransitionTime)
		switch e.Type.CallStep() {
		case "Started":
			began = e.Time
		case "Submitted":
			answer.Receipt = cmp.Or(e.Payload, payload.Of(payload.NewObject()))
		case "Succeeded":
			if answer.Result = e.Payload.Value(); answer.Result == nil {
				return nil
			}
			return answer
		case "Failed", "TimedOut", "StartFailed", "SubmitFailed", "ScheduleFailed":
			if answer.Pending = longer; longer {
				return answer
			}
			answer.Failure = new(*cmp.Or(c.line.Failure(c.try, at), &history.Failure{}))
			if MissedHeartbeat(c.line, c.try, at, c.state) {
				answer.Failure.Error = errname.HeartbeatTimeout
			} else if answer.Failure.Error == errname.HeartbeatTimeout {
				answer.Failure.Error = errname.Timeout
			}
			if e.Type == "TaskSubmitFailed" && c.state.Resource.Kind == asl.Integration {
				answer.FailedAs = e.Type
			}
			return answer
		}
	}
	// It was cut short before it answered. This run may well cut it short too, so wait a little longer than that.
	if stopped := c.try.EndAt(c.end()); stopped >= 0 && (rerun || !r.InFlight && source != history.FromAWS) {
		answer.Pending, answer.Takes = true, clock.Span(events[stopped].Time.Sub(began))+clock.Second
		return answer
	}
	if latest := c.visit.of.latest; c.line.Run() != latest && !rerun && !r.InFlight { // a crash cut it short, which writes no event
		answer.Pending, answer.Takes = true, clock.Span(latest.Events[0].Time.Sub(began))+clock.Second
		return answer
	}
	return nil
}

// change says how a request differs from the recorded one, or is "".
func (c *Call) change(r Request) string {
	return r.Filler.ChangeOfCall(c.scheduled(), r.Details, c.input(), r.Input)
}

// isGivenLonger reports whether the recorded call ran into a limit that the request has raised.
func (c *Call) isGivenLonger(r Request) bool {
	last := c.try.Events[len(c.try.Events)-1]
	if c.try.StatusAt(last) != timeline.TimedOut {
		return false
	}
	was, is, limit := c.scheduled().Timeout, r.Details.Timeout, c.state.Timeout
	if MissedHeartbeat(c.line, c.try, last, c.state) {
		was, is, limit = c.scheduled().Heartbeat, r.Details.Heartbeat, c.state.Heartbeat
	}
	return was > 0 && (is == 0 || is > was) && cmp.Or(limit, &asl.Expr{}).Unfilled == ""
}

// Limits is the details of a call's …Scheduled. LambdaFunctionScheduled has no member for the heartbeat, so the state gives it, if it is known.
func Limits(scheduled *history.Event, state *asl.State) *history.Details {
	details := *cmp.Or(scheduled.Details, &history.Details{})
	if details.Heartbeat == 0 && state != nil && state.Heartbeat != nil {
		if n, ok := state.Heartbeat.Literal.(payload.Number); ok {
			details.Heartbeat = int(n.Float64())
		}
	}
	return &details
}

// MissedHeartbeat reports whether an attempt had failed for want of a heartbeat by the cursor.
// AWS records that as a plain timeout, so only the time that it took tells the two apart.
func MissedHeartbeat(line *timeline.Timeline, try *timeline.Node, cursor int, state *asl.State) bool {
	events := line.Run().Events
	var started *history.Event
	for _, at := range try.Events {
		switch e := &events[at]; {
		case at > cursor:
		case e.Type.CallStep() == "Started":
			started = e
		case e.Type.CallStep() == "TimedOut" && started != nil:
			limits, took := Limits(&events[try.First()], state), clock.Span(e.Time.Sub(started.Time))
			return limits.Heartbeat > 0 && took >= clock.Seconds(limits.Heartbeat) && (limits.Timeout == 0 || took < clock.Seconds(limits.Timeout))
		}
	}
	failure := line.Failure(try, cursor)
	return failure != nil && failure.Error == errname.HeartbeatTimeout
}
