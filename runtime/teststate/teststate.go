// Package teststate evaluates one state once, as AWS's TestState does.
package teststate

import (
	"cmp"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/retry"
	"stepback/runtime/service"
	"stepback/runtime/tracing"
)

// Test is what TestState is given beside a Config, whose StartAt names the state.
type Test struct {
	Answer     *runtime.Answer // the result or the error of a Task. A Parallel or a Map must have one, since no inner state runs
	Context    *payload.Object // takes the place of the context object; may be nil
	Retries    int             // that the retrier which matches has made
	Failures   int             // of a Map's iterations
	ReaderData *string         // the object that an ItemReader reads
}

// Outcome is how one try of a state ended.
type Outcome struct {
	Output  payload.Value // nil unless it succeeded or was caught
	Next    *asl.State
	Failure *history.Failure
	Waits   time.Duration

	Retrier, Catcher *int // those that matched
	Backoff          *int // in seconds; nil unless it would be retried

	// Data has the stages of the data flow that AWS shows for this kind of state, under AWS's names.
	Data map[string]payload.Value
	service.MapSettings
}

// Name is what the context object calls a state under test, whatever its name.
const Name = "StateName"

type tester struct {
	Test
	state            *asl.State
	traced, untraced *runtime.Frame
	trace            tracing.Trace
	out              Outcome
}

// Run tests the state. For a Task with no answer the error is a *runtime.Call: put its answer in the test, and run again.
func Run(c runtime.Config, test Test) (Outcome, error) {
	x, err := runtime.Start(c)
	if err == nil {
		err = x.Step()
	}
	if err != nil {
		return Outcome{}, err
	}
	f := x.Entered()
	t := &tester{Test: test, state: f.State, untraced: f, out: Outcome{Data: map[string]payload.Value{"input": f.Input}}}
	t.traced = f.Traced(&t.trace)
	f.SetContext(cmp.Or(test.Context, t.ownContext()))
	end := t.try()
	if end.Problem != nil && end.Problem.Stuck == nil {
		end = t.handle(end.Problem)
	}
	if end.Problem != nil {
		if end.Problem.Stuck != nil {
			return Outcome{}, end.Problem.Stuck
		}
		t.out.Failure = end.Problem.Recorded()
	}
	t.out.Output, t.out.Next = end.Output, end.Next
	t.showVariables(c.Variables, end.Assigned)
	return t.out, nil
}

func (t *tester) ownContext() *payload.Object {
	context := t.untraced.Context()
	execution, state := context.Get("Execution").(*payload.Object), context.Get("State").(*payload.Object)
	if execution.Get("RoleArn") == payload.String("") {
		context = context.With("Execution", execution.With("RoleArn", payload.Null{}))
	}
	if state.Get("RetryCount") != nil {
		state = state.With("RetryCount", payload.Int(t.Retries))
	}
	return context.With("State", state.With("Name", payload.String(Name)))
}

func (t *tester) try() (end runtime.Outcome) {
	var result payload.Value
	switch t.state.Type {
	case asl.Task:
		result, end.Problem = t.call()
	case asl.Parallel:
		if _, end.Problem = t.traced.Branches(); end.Problem == nil {
			result, end.Problem = t.answered(*t.Answer)
		}
	case asl.Map:
		result, end.Problem = t.iterate()
	case asl.Wait:
		end = t.traced.Decide()
		if span, trouble := t.traced.Wait(); trouble != nil {
			end.Problem = trouble
		} else {
			t.out.Waits = span.Duration()
		}
	default:
		end = t.traced.Decide()
	}
	if result != nil && end.Problem == nil {
		end = t.traced.Finish(result)
	}
	t.showFlow(result)
	return end
}

func (t *tester) call() (payload.Value, *runtime.Problem) {
	arguments, details, trouble := t.traced.Request()
	if trouble == nil && t.Answer == nil {
		t.Answer = new(runtime.Answer)
		*t.Answer, trouble = t.traced.Answer(arguments, details)
	}
	if trouble != nil {
		return nil, trouble
	}
	return t.answered(*t.Answer)
}

func (t *tester) answered(answer runtime.Answer) (payload.Value, *runtime.Problem) {
	if answer.Failure != nil {
		return nil, runtime.ProblemOf(*answer.Failure)
	}
	result := cmp.Or[payload.Value](answer.Result, payload.Null{})
	return result, t.traced.CheckResult(result)
}

// handle applies Retry and Catch. It does not retry, and only says that it would.
func (t *tester) handle(trouble *runtime.Problem) runtime.Outcome {
	if i := trouble.Retrier(t.state); i >= 0 {
		if t.out.Retrier = &i; t.Retries < t.state.Retry[i].MaxAttempts {
			var made retry.Counts
			made.Add(t.state, i, t.Retries)
			t.out.Backoff = new(int(made.Backoff(t.state, i) / clock.Second))
			return runtime.Outcome{Problem: trouble}
		}
	}
	i := trouble.Catcher(t.state)
	if i < 0 {
		return runtime.Outcome{Problem: trouble}
	}
	t.out.Catcher = &i
	end := t.untraced.Catch(i, trouble)
	end.Problem = cmp.Or(end.Problem, trouble)
	return end
}

func (t *tester) showFlow(result payload.Value) {
	state := t.state
	input := t.after(state.InputPath, t.traced.Input)
	parameters := t.after(state.Parameters, input)
	if state.Type == asl.Pass {
		result = t.after(state.Result, parameters)
	}
	if result != nil && (state.Type == asl.Task || state.Result != nil) {
		t.out.Data["result"] = result
	}
	if state.Type != asl.Parallel && state.Result == nil {
		t.showPath("afterInputPath", input)
	}
	if state.Type == asl.Task || state.Type == asl.Pass && state.Result == nil {
		t.showPath("afterParameters", parameters)
		if state.JSONata && state.Parameters != nil && parameters != nil {
			t.out.Data["afterArguments"] = parameters
		}
	}
	selected := t.after(state.ResultSelector, result)
	t.showPath("afterResultSelector", selected)
	t.showPath("afterResultPath", t.after(state.ResultPath, selected))
}

// after is what a field gave when it was last applied, or nil if it failed. An absent field passes its data on.
func (t *tester) after(field *asl.Expr, data payload.Value) payload.Value {
	if field == nil || data == nil {
		return data
	}
	for _, stage := range slices.Backward(t.trace.Stages) {
		if stage.Name == field.Location {
			return stage.After
		}
	}
	return nil
}

// showPath records a stage that only JSONPath has. A stage that failed has no value.
func (t *tester) showPath(name string, value payload.Value) {
	if !t.state.JSONata && value != nil {
		t.out.Data[name] = value
	}
}

func (t *tester) showVariables(variables *payload.Object, assigned []history.Variable) {
	for _, variable := range assigned {
		variables = variables.With(variable.Name, variable.Value.Value())
	}
	if variables.Len() > 0 {
		byName := func(a, b payload.Member) int { return cmp.Compare(a.Key, b.Key) }
		t.out.Data["variables"] = payload.NewObject(slices.SortedFunc(slices.Values(variables.Members()), byName)...)
	}
}
