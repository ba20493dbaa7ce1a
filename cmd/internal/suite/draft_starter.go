package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		tried := tryCase(ctx, c, data, false)
		if tried.endless() {
			tried = tryCase(ctx, c, data, true) // the handler leads back to the Task, which has to recover
		}
		if first = cmp.Or(first, tried); tried.run != nil {
			covered := NewCoverage(c.Machine)
			if covered.Add(tried.run); covered.Edge(state, asl.CatchEdge, index) {
				reaching = tried
				break
			}
		}
	}
	tried := cmp.Or(reaching, first)
	if tried == nil {
		d.warn(`there is no case for Catch[%d] of "%s" (%s): no answer of a Task leads to it; --fail can raise its error`, index, state.Name, strings.Join(catcher.Errors, ", "))
		return
	}
	d.add(name, tried.input, tried.mocks)
	if name = d.Cases[len(d.Cases)-1].Name; reaching == nil {
		d.warn("%s does not reach its catcher yet: %s", name, tried.ending())
	} else if tried.endless() || probe.Breakage(tried.run, &c) != nil {
		d.warn("%s needs your hand: %s", name, tried.ending())
	}
}

// tryCase turns made-up data into a case, and runs it. If recovers, a Task throws only until its own retries are used up.
func tryCase(ctx context.Context, c runtime.Config, data *fake.Data, recovers bool) *caseRun {
	c.Fake = data.Saved() // for an ItemReader with no folder, and the Tasks of nested machines
	tried := &caseRun{input: cmp.Or(c.Input.Value(), data.Input)}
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
		tried.mocks = append(tried.mocks, m)
	}
	tried.run, tried.err = tried.start(ctx, c, fake.TrialEvents)
	return tried
}

func retriesFor(task *asl.State, name string) int {
	if at := retrierFor(task, name); at >= 0 {
		return task.Retry[at].MaxAttempts
	}
	return 0
}

func (tried *caseRun) start(ctx context.Context, c runtime.Config, maxEvents int) (*history.Run, error) {
	alone := newDraft("")
	alone.add("Case", tried.input, tried.mocks)
	var err error
	if c.Mocks, err = mock.Parse(alone.File(), "", ""); err != nil {
		return nil, err
	}
	c.Input = payload.Of(tried.input)
	return probe.Run(ctx, c, maxEvents)
}

func (tried *caseRun) endless() bool {
	return errors.Is(tried.err, probe.ErrCut) || tried.err == nil && probe.Endless(tried.run)
}

func (tried *caseRun) ending() string {
	switch {
	case tried.endless():
		return "it loops without end"
	case tried.err != nil:
		return wording.Error(tried.err)
	}
	text := fmt.Sprintf("it ends as %s", tried.run.Status())
	last, link := tried.run.Last().Failure, "with"
	if failure := cmp.Or(probe.Breakage(tried.run, nil), last); failure != nil {
		if last != nil && last.Error != failure.Error {
			link = "after"
		}
		text = strings.TrimRight(fmt.Sprintf("%s, %s %s: %s", text, link, cmp.Or(failure.Error, "an unnamed error"), failure.Cause), ": ")
	}
	return text
}
