package runtime

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/callback"
	"stepback/runtime/clock"
	"stepback/runtime/integration"
	"stepback/runtime/internal/reuse"
)

// Call is one attempt of a Task. As an error, it is a call that needs an answer.
type Call struct {
	State   *asl.State
	Input   payload.Value    // after InputPath and Parameters, or Arguments
	Items   history.ItemPath // the enclosing Maps' items, outermost first
	Attempt int              // from 0
	Token   string           // as in $$.Task.Token; every call has one, to be parked under
	Timeout time.Duration    // 0 if the Task sets none
	Real    bool             // the Worker takes it
	WasReal bool             // real code answered the Task in the saved run, so that run's stubs and mocks may not
	// HasWorker, HasMocks and HasLender say that the run has such sources of answers, though they may not take this call.
	HasWorker, HasMocks, HasLender bool
	// Callers are the tokens of the Tasks that wait for the call's execution, which its real code may answer.
	Callers []string
	// Completion is the answer that came for the call while it was parked, or nil.
	Completion *Answer

	given *reply
}

func (c *Call) Error() string {
	why := ""
	if c.WasReal {
		why = " (real code answered it in the saved run, so that run's stubs and mocks do not stand in)"
	}
	return fmt.Sprintf("the Task %q%s has no answer%s", c.State.Name, c.Items.Label(), why)
}

// Answer is what a Task returns or throws.
type Answer struct {
	Result  payload.Value // the raw result, in its integration's envelope
	Failure *history.Failure
	Log     string // what a real handler wrote to stderr
}

// reply is an answer, with where it came from and how long it takes.
type reply struct {
	Answer
	source   history.Source
	takes    clock.Millis
	recorded bool // it comes from a recording, even if source names the stub or the mock that first gave it

	receipt  payload.Text // the output of TaskSubmitted
	failedAs history.Type // TaskSubmitFailed, if that is how it was recorded
	pending  bool         // there is no outcome yet: a nested execution runs, or the recording ends first
	machine  string       // the nested machine to start

	parked bool         // the answer comes by Complete; until then, takes is Never
	queued clock.Millis // from a parked call's …Scheduled to its …Started
	beat   clock.Millis // from its start to its latest heartbeat

	beatsEvery clock.Millis       // between a simulated worker's further heartbeats; 0 if it sends none
	sent       []callback.Message // by the code, for the Tasks that wait for its execution
	firstLog   string             // of the code that was given the token
	worker     string             // the name of the activity worker that picked it up
}

// newReply is an answer that takes a Task's usual time.
func newReply(source history.Source, answer Answer) *reply {
	return &reply{Answer: answer, source: source, takes: clock.TaskTime}
}

// refused reports whether the service turned the request down, so that there is no job or callback to wait for.
func (r *reply) refused(resource asl.Resource) bool {
	if r.Failure == nil || r.parked {
		return false
	}
	if r.recorded {
		return r.receipt.IsZero()
	}
	// A service's own errors are named after it, as in SQS.AmazonSQSException.
	service, _, dotted := strings.Cut(r.Failure.Error, ".")
	if service == "StepFunctions" {
		return resource.Service == "states"
	}
	return dotted && service != "States" && strings.EqualFold(service, strings.TrimPrefix(resource.Service, "aws-sdk:"))
}

// findAnswer asks each source of answers in turn. With none, it returns nil and has changed nothing.
func (v *visit) findAnswer() (*reply, *Problem) {
	c, p := v.call, v.thread.process
	x := p.x
	if c.given != nil {
		c.given.Answer = c.received(c.given.Answer)
	}
	if given := cmp.Or(x.replies[x.steps], c.given); given != nil {
		return v.take(given), nil
	}
	if !c.inFlight() {
		if failure := cmp.Or(v.fault(""), v.recordedFault()); failure != nil {
			return newReply(history.FromFault, Answer{Failure: failure}), nil
		}
	}
	if given := v.earlierAnswer(); given != nil {
		return v.take(given), nil
	}
	recorded := v.recordedReply()
	if c.Real = (recorded == nil || p.recording.IsRerun()) && v.isReal(); c.Real {
		return nil, nil
	}
	if recorded != nil {
		return recorded, nil
	}
	if responses, ok := x.config.Mocks.Of(v.state.Name); ok && v.mayStandIn(x.config.inherited.mocks) {
		n := x.setup.Used[v.state.Name]
		if answer, ok := responses.At(n); ok {
			x.setup.Used[v.state.Name]++
			return newReply(history.FromMock, c.received(Answer{Result: answer.Result, Failure: answer.Failure})), nil
		}
		if !x.setup.Stub && !x.madeUp().Has(v.state) && v.borrowedReply() == nil {
			return nil, v.problemf(errname.Runtime, "The mocked response '%s' has no entry for invocation %d (the first is 0), and its last entry does not repeat. Add a range such as \"%[2]d-99\".", responses.Name, n)
		}
	}
	if name := x.nestedMachine(&c.Call); name != "" && v.mayStandIn(x.config.inherited.machines) {
		return &reply{source: history.FromNested, takes: clock.TaskTime, machine: name}, nil
	}
	if typed := v.typedAnswer(); typed != nil {
		return v.take(typed), nil
	}
	if borrowed := v.borrowedReply(); borrowed != nil {
		return borrowed, nil
	}
	if faked := v.fakeReply(); faked != nil {
		return faked, nil
	}
	if x.setup.Stub && v.mayStandIn(x.config.inherited.stub && !x.config.Stub, history.FromRecording) {
		return newReply(history.FromStub, c.Stub()), nil
	}
	return nil, nil
}

// take keeps an answer from outside, for this step and for forks.
func (v *visit) take(answer *reply) *reply {
	x := v.thread.process.x
	x.replies[x.steps] = answer
	x.answers.Take(v.callKey(), answer)
	if answer.source != history.FromWorker {
		request := v.callKey().Request()
		x.typed[request] = append(x.typed[request], x.steps)
	}
	return answer
}

// earlierAnswer is the one that the visit's call got in another fork, or nil.
func (v *visit) earlierAnswer() *reply {
	if answers := &v.thread.process.x.answers; !answers.Empty() {
		return answers.Earlier(v.callKey())
	}
	return nil
}

func (v *visit) callKey() reuse.Call {
	c, t := v.call, v.thread
	return reuse.Call{Visit: v.place, State: v.state.Name, Items: t.items(), Input: c.Input, Attempt: c.Attempt, Restarts: len(t.process.run.Earlier), InFlight: c.inFlight()}
}

// inFlight reports whether a call that looks for its answer had started before its frame was rebuilt.
func (c *attempt) inFlight() bool { return c.started != 0 && !c.overdue }

// describeCall fills in what only a call that leaves the interpreter needs.
func (v *visit) describeCall() {
	v.call.Items, v.call.Token = v.thread.items(), cmp.Or(v.call.Token, v.token())
	c := &v.thread.process.x.config
	v.call.HasWorker, v.call.HasMocks, v.call.HasLender = c.Worker != nil, c.Mocks != nil && !c.inherited.mocks, c.Lender != nil
}

// answerer is the source of an answer that is given from outside.
func (c *Call) answerer() history.Source {
	if c.Real {
		return history.FromWorker
	}
	return history.FromUser
}

// isReal reports whether real code takes the visit's call.
func (v *visit) isReal() bool {
	worker := v.thread.process.x.config.Worker
	if worker == nil {
		return false
	}
	v.call.Items = v.thread.items()
	return worker.Takes(&v.call.Call)
}

// Stub is a made-up answer: the Task's own input, in the integration's envelope.
func (c *Call) Stub() Answer {
	input := c.Input
	if sent := payload.Field(input, "Payload"); sent != nil && integration.InvokesLambda(c.State.Resource) {
		input = sent
	}
	return c.received(Answer{Result: integration.Envelope(c.State, input)})
}

// received is the answer as the Task sees it. When Lambda does not wait for the function, its status code replaces the result.
// A result that has Lambda's status already, as one copied from AWS does, stays whole.
func (c *Call) received(answer Answer) Answer {
	accepted := integration.Accepted(c.State.Resource, c.Input)
	if accepted != nil && answer.Failure == nil && !payload.Equal(payload.Field(answer.Result, "StatusCode"), payload.Field(accepted, "StatusCode")) {
		answer.Result = accepted
	}
	return answer
}
