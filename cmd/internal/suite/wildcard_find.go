package suite

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// A case is run again this often to find its generated values: less often if it makes many calls.
const (
	mostVariants, fewestVariants = 24, 4
	variantCalls                 = 20_000
	// clockStep moves every field of a time, from the year to the millisecond.
	clockStep = 400*24*time.Hour + time.Hour + time.Minute + time.Second + 7*time.Millisecond
)

// withWildcards replaces the values that a run generated, such as UUIDs and times, with wildcards. It finds them by running the case again with
// other seeds and clocks, so it also finds what was computed from such a value. Real code is not called again.
func withWildcards(ctx context.Context, c runtime.Config, e Expectation, real *tape) Expectation {
	calls := 1
	for _, n := range e.Calls {
		calls += n
	}
	for _, call := range real.callbacks {
		if call.Completion != nil {
			real.noteGenerated(*call.Completion)
		}
	}
	forms := []Expectation{e}
	for i := range min(max(variantCalls/calls, fewestVariants), mostVariants) {
		variant := c
		// Half the reruns move the clock only a little, since a machine may take another path on another day.
		shifts := [...]time.Duration{clockStep, clockStep % time.Minute, -clockStep, -clockStep % time.Minute}
		variant.Seed, variant.StartTime = c.Seed+uint64(i+1), c.StartTime.Add(shifts[i%len(shifts)]*time.Duration(1+i/len(shifts)))
		variant.Worker, variant.Callbacks = real.rewound(), runtime.Callbacks{}
		x, err := runtime.Start(variant)
		if err == nil {
			err = drive.Finish(ctx, x, nil)
		}
		if err != nil {
			continue // it took a way that has no answers
		}
		if form := Observe(x.Run(), c.Machine); slices.Equal(form.Path, e.Path) && *form.Status == *e.Status {
			forms = append(forms, form)
		}
	}
	if e.Output != nil {
		e.Output = generalise(lists.Map(forms, func(form Expectation) payload.Value { return form.Output }))
	}
	e.Sent = maps.Clone(e.Sent)
	for task, sent := range e.Sent {
		alike := slices.DeleteFunc(slices.Clone(forms), func(form Expectation) bool { return len(form.Sent[task]) != len(sent) })
		e.Sent[task] = make([]payload.Value, len(sent))
		for i := range sent {
			e.Sent[task][i] = generalise(lists.Map(alike, func(form Expectation) payload.Value { return form.Sent[task][i] }))
		}
	}
	// A local execution's ARN has the name of the definition's file in it, which is no behaviour of the machine.
	arn := func(machine string) string { return ":execution:" + machine + ":" + anyUUID.text }
	e = e.rewritten(strings.NewReplacer(arn(c.MachineName), arn(anyValue.text)).Replace)
	return e.rewritten(wildcardReplacer(func(identifier string) bool { return real.generated[identifier] }))
}

// ExpectationOf is the expectation for a recording that has no definition. The case can't be run, so every token,
// UUID and time counts as generated unless the input or an answer has it.
func ExpectationOf(run *history.Run) Expectation {
	given := identifierSet{}
	given.add(run.Events[0].Payload.Value())
	eachCall(run, func(s probe.Scope, call *timeline.Node) {
		given.add(s.Output(call, s.End()).Value())
		given.add(payload.String(s.FailureOf(call).Cause))
	})
	e := Observe(run, nil)
	e.Resources = nil // the deployed ARNs are not those of the definition that will be tested
	return e.rewritten(wildcardReplacer(func(identifier string) bool { return !given[identifier] || anyToken.whole().MatchString(identifier) }))
}

func (e Expectation) rewritten(change func(string) string) Expectation {
	sent := map[string][]payload.Value{}
	for task, calls := range e.Sent {
		sent[task] = lists.Map(calls, func(v payload.Value) payload.Value { return rewrite(v, change) })
	}
	e.Output, e.Sent = rewrite(e.Output, change), sent
	return e
}

// tape keeps the answers of real code, and gives them again once it is rewound.
type tape struct {
	worker  runtime.Worker     // nil if there is no real code
	answers map[string][]taped // by state and items
	playing bool
	// callbacks are the calls that may be completed after their code has returned.
	callbacks []*runtime.Call
	// seen are the identifiers that the code was sent, and generated those that it answered with unprompted.
	seen, generated identifierSet
}

func newTape(worker runtime.Worker) *tape {
	return &tape{worker: worker, answers: map[string][]taped{}, seen: identifierSet{}, generated: identifierSet{}}
}

func (t *tape) rewound() *tape {
	return &tape{worker: t.worker, answers: maps.Clone(t.answers), playing: true}
}

func (t *tape) Takes(call *runtime.Call) bool { return t.worker != nil && t.worker.Takes(call) }

func (t *tape) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	place := placeOf(call.State.Name, call.Items)
	if t.playing {
		left := t.answers[place]
		if len(left) == 0 {
			return runtime.Answer{}, errUnrecorded
		}
		t.answers[place] = left[1:]
		return left[0].outcome(), nil
	}
	answer, err := t.worker.Do(ctx, call)
	t.answers[place] = append(t.answers[place], taped{call, answer})
	t.seen.add(call.Input)
	if call.State.Resource.Callback {
		t.callbacks = append(t.callbacks, call)
	}
	t.noteGenerated(answer)
	return answer, err
}

func (t *tape) noteGenerated(answer runtime.Answer) {
	answered := identifierSet{}
	answered.add(answer.Result)
	for identifier := range answered {
		t.generated[identifier] = t.generated[identifier] || !t.seen[identifier]
	}
}

// taped is a call, and what its code returned.
type taped struct {
	call     *runtime.Call
	returned runtime.Answer
}

// outcome is how the call ended. A callback Task ends with what came for its token.
func (t taped) outcome() runtime.Answer {
	switch {
	case t.call.Completion != nil:
		return *t.call.Completion
	case t.call.State.Resource.Callback && t.returned.Failure == nil:
		return runtime.Answer{Failure: &history.Failure{Error: errname.Timeout}}
	}
	return t.returned
}
