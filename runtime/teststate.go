package runtime

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/tracing"
)

// StateTest is what TestState is given beside a Config, whose StartAt names the state.
type StateTest struct {
	Answer     *Answer       // the result or the error of a Task, a Parallel or a Map; no inner state runs
	Context    payload.Value // takes the place of the context object; may be nil
	Retries    int           // that the retrier which matches has made
	Failures   int           // of a Map's iterations
	ReaderData *string       // the object that an ItemReader reads
}

// StateOutcome is how one try of a state ended.
type StateOutcome struct {
	Output  payload.Value // nil unless it succeeded or was caught
	Next    *asl.State
	Failure *history.Failure
	Waits   time.Duration

	Retrier, Catcher *int // those that matched
	Backoff          *int // in seconds; nil unless it would be retried

	// Data has the stages of the data flow that AWS shows for this kind of state, under AWS's names.
	Data                           map[string]payload.Value
	MaxConcurrency, ToleratedCount *int
	ToleratedPercentage            *float64
}

// ErrTooManyFailures refuses a test in which more iterations fail than there are.
var ErrTooManyFailures = errors.New("more iterations fail than the Map has")

// TestedName is what the context object calls a state under test, whatever its name.
const TestedName = "StateName"

type stateTester struct {
	StateTest
	*env
	out StateOutcome
}

// TestState evaluates one state once, as AWS's operation of that name does.
// For a Task with no answer the error is a *Call: put its answer in the test, and test again.
func TestState(c Config, test StateTest) (StateOutcome, error) {
	x, err := Start(c)
	if err == nil {
		err = x.Step()
	}
	if err != nil {
		return StateOutcome{}, err
	}
	v := x.root.main.visit
	t := &stateTester{StateTest: test, env: v.env(), out: StateOutcome{Data: map[string]payload.Value{"input": v.input}}}
	t.trace, x.root.given = &tracing.Trace{}, cmp.Or(test.Context, t.ownContext())
	way, trouble := t.try()
	if trouble != nil && trouble.Stuck == nil {
		way, trouble = t.handle(trouble)
	}
	if trouble != nil && trouble.Stuck != nil {
		return StateOutcome{}, trouble.Stuck
	}
	if trouble != nil {
		t.out.Failure = trouble.Recorded()
	}
	t.out.Output, t.out.Next = way.output, way.next
	t.showVariables(way.assigned)
	return t.out, nil
}

func (t *stateTester) ownContext() payload.Value {
	context := t.context().(*payload.Object)
	execution, state := context.Get("Execution").(*payload.Object), context.Get("State").(*payload.Object)
	if execution.Get("RoleArn") == payload.String("") {
		context = context.With("Execution", execution.With("RoleArn", payload.Null{}))
	}
	if hasHandlers(t.visit.state) {
		state = state.With("RetryCount", payload.Int(t.Retries))
	}
	return context.With("State", state.With("Name", payload.String(TestedName)))
}

// showPath records a stage that only JSONPath has. A stage that failed has no value.
func (t *stateTester) showPath(name string, value payload.Value) {
	if !t.visit.state.JSONata && value != nil {
		t.out.Data[name] = value
	}
}

func (t *stateTester) showVariables(assigned *assignment) {
	variables := &t.visit.thread.variables
	if assigned != nil {
		variables.Apply(assigned.changed)
	}
	var members []payload.Member
	for _, name := range slices.Sorted(maps.Keys(variables.Own)) {
		members = append(members, payload.Member{Key: name, Value: variables.Own[name]})
	}
	if len(members) > 0 {
		t.out.Data["variables"] = payload.NewObject(members...)
	}
}

// after is what a field gave when it was last applied, or nil if it failed. An absent field passes its data on.
func (t *stateTester) after(field *asl.Expr, data payload.Value) payload.Value {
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

func (t *stateTester) try() (way exit, trouble *Problem) {
	state := t.visit.state
	var result payload.Value
	switch state.Type {
	case asl.Task:
		result, trouble = t.call()
	case asl.Parallel:
		if _, _, trouble = t.arguments(); trouble == nil {
			result, trouble = t.answered(*t.Answer)
		}
	case asl.Map:
		result, trouble = t.iterate()
	case asl.Wait:
		var until clock.Millis
		if until, trouble = t.waitEnd(t.now); trouble == nil {
			t.out.Waits = until.Time().Sub(t.now.Time())
		}
	}
	if trouble == nil && result != nil {
		way, trouble = t.finish(result)
	} else if trouble == nil {
		way, trouble = t.decide()
	}
	t.showFlow(result)
	return way, trouble
}

func (t *stateTester) showFlow(result payload.Value) {
	state := t.visit.state
	input := t.after(state.InputPath, t.visit.input)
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

func (t *stateTester) call() (payload.Value, *Problem) {
	arguments, details, trouble := t.request()
	if trouble != nil {
		return nil, trouble
	}
	if t.Answer != nil {
		return t.answered(*t.Answer)
	}
	c := t.visit.newAttempt(arguments, details)
	found, trouble := t.visit.findAnswer()
	if found == nil {
		return nil, cmp.Or(trouble, &Problem{Stuck: &c.Call})
	}
	return t.answered(found.Answer)
}

func (t *stateTester) answered(answer Answer) (payload.Value, *Problem) {
	if answer.Failure != nil {
		return nil, ProblemOf(*answer.Failure)
	}
	result := cmp.Or[payload.Value](answer.Result, payload.Null{})
	return result, t.checkSize(result, "result")
}

// handle is visit.handle, but it only says that it would retry.
func (t *stateTester) handle(trouble *Problem) (exit, *Problem) {
	v := t.visit
	if i := trouble.Retrier(v.state); i >= 0 {
		if t.out.Retrier = &i; t.Retries < v.state.Retry[i].MaxAttempts {
			v.retries.Add(v.state, i, t.Retries)
			t.out.Backoff = new(int(v.retries.Backoff(v.state, i) / clock.Second))
			return exit{}, trouble
		}
	}
	i := trouble.Catcher(v.state)
	if i < 0 {
		return exit{}, trouble
	}
	t.out.Catcher = &i
	way, broken := v.env().catch(&v.state.Catch[i], trouble)
	return way, cmp.Or(broken, trouble)
}
