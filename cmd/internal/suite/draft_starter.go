package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stepback/cmd/internal/fake"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/mock"
	"stepback/tui/wording"
)

// caseRun is a case, and what came of running it.
type caseRun struct {
	input payload.Value
	mocks []stateMock
	run   *history.Run
	err   error
}

// Starter drafts a happy case and a case for each catcher, and runs each to see that it does what it is for.
// Without an input in c, it makes one up for each case.
func Starter(ctx context.Context, c runtime.Config) (*Draft, error) {
	c = probe.ReadOnly(c)
	d := newDraft(c.MachineName)
	happy := tryCase(ctx, c, fake.Happy(ctx, c), false)
	d.add("HappyPath", happy.input, happy.mocks)
	if happy.err != nil || happy.run.Status() != history.Succeeded {
		d.warn("HappyPath needs your hand: %s", happy.ending())
	}
	for _, state := range c.Machine.States {
		if state.Map != nil && state.Map.Reader != nil && c.Files == nil {
			d.warn(`a mock file can't answer the ItemReader of "%s": run the cases with --s3 DIR, or with --fake for made-up items`, state.Name)
		}
		for i := range state.Catch {
			d.addCatcher(ctx, c, state, i)
		}
	}
	return d, ctx.Err()
}

func (d *Draft) addCatcher(ctx context.Context, c runtime.Config, state *asl.State, index int) {
	catcher := state.Catch[index]
	name := identifier(state.Name, "Catches", strings.TrimPrefix(catcher.Errors[0], "States."))
	var first, reaching *caseRun
	for data := range fake.Catching(c, state, index) {
		a := tryCase(ctx, c, data, false)
		if a.endless() {
			a = tryCase(ctx, c, data, true) // the handler leads back to the Task, which has to recover
		}
		if first = cmp.Or(first, a); a.run != nil {
			covered := NewCoverage(c.Machine)
			if covered.Add(a.run); covered.Edge(state, asl.CatchEdge, index) {
				reaching = a
				break
			}
		}
	}
	a := cmp.Or(reaching, first)
	if a == nil {
		d.warn(`there is no case for Catch[%d] of "%s" (%s): no answer of a Task leads to it; --fail can raise its error`, index, state.Name, strings.Join(catcher.Errors, ", "))
		return
	}
	d.add(name, a.input, a.mocks)
	if name = d.Cases[len(d.Cases)-1].Name; reaching == nil {
		d.warn("%s does not reach its catcher yet: %s", name, a.ending())
	} else if a.endless() || probe.Breakage(a.run, &c) != nil {
		d.warn("%s needs your hand: %s", name, a.ending())
	}
}

// tryCase turns made-up data into a case, and runs it. If recovers, a Task throws only until its own retries are used up.
func tryCase(ctx context.Context, c runtime.Config, data *fake.Data, recovers bool) *caseRun {
	c.Fake = data.Saved() // for an ItemReader with no folder, and the Tasks of nested machines
	a := &caseRun{input: cmp.Or(c.Input.Value(), data.Input)}
	for _, task := range c.Machine.States {
		if task.Type != asl.Task {
			continue
		}
		m := stateMock{task.Name, identifier(task.Name, "Returns"), payload.NewObject(entry(0, lastInvocation, returns(data.Results[task])))}
		if failure, fails := data.Failures[task]; fails {
			m.name = identifier(task.Name, "Throws", strings.TrimPrefix(failure.Error, "States."))
			m.entries = payload.NewObject(entry(0, lastInvocation, throws(failure)))
			if last := min(retriesFor(task, failure.Error), lastInvocation-1); recovers {
				m.entries = payload.NewObject(entry(0, last, throws(failure)), entry(last+1, lastInvocation, returns(data.Results[task])))
			}
		}
		a.mocks = append(a.mocks, m)
	}
	a.run, a.err = a.start(ctx, c, fake.TrialEvents)
	return a
}

func retriesFor(task *asl.State, name string) int {
	if at := slices.IndexFunc(task.Retry, func(r asl.Retrier) bool { return runtime.ErrorMatches(r.Errors, name) }); at >= 0 {
		return task.Retry[at].MaxAttempts
	}
	return 0
}

func (a *caseRun) start(ctx context.Context, c runtime.Config, maxEvents int) (*history.Run, error) {
	alone := newDraft("")
	alone.add("Case", a.input, a.mocks)
	var err error
	if c.Mocks, err = mock.Parse(alone.File(), "", ""); err != nil {
		return nil, err
	}
	c.Input = payload.Of(a.input)
	return probe.Run(ctx, c, maxEvents)
}

func (a *caseRun) endless() bool {
	return errors.Is(a.err, probe.ErrCut) || a.err == nil && probe.Endless(a.run)
}

func (a *caseRun) ending() string {
	switch {
	case a.endless():
		return "it loops without end"
	case a.err != nil:
		return wording.Error(a.err)
	}
	text := fmt.Sprintf("it ends as %s", a.run.Status())
	last, link := a.run.Last().Failure, "with"
	if failure := cmp.Or(probe.Breakage(a.run, nil), last); failure != nil {
		if last != nil && last.Error != failure.Error {
			link = "after"
		}
		text = strings.TrimRight(fmt.Sprintf("%s, %s %s: %s", text, link, cmp.Or(failure.Error, "an unnamed error"), failure.Cause), ": ")
	}
	return text
}
