package main

import (
	"errors"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

// dryRunOf prints the verdict and the plan. In JSON, a refusal is a verdict like any other.
func (f *redriveFlags) dryRunOf(source string, run *history.Run, c runtime.Config) error {
	if f.saving.asJSON {
		p := analysis.JudgeRedrive(run, c, time.Now())
		f.maskNames(run, p.Plan)
		return printIndented(planJSON(p))
	}
	err := f.printPlan(source, run, c)
	if err == nil {
		note("%s", keepsOldDefinition)
	}
	return err
}

// printPlan prints what a redrive is worth, and what it would do. Without a definition, the events may still give the verdict.
func (f *redriveFlags) printPlan(source string, run *history.Run, c runtime.Config) error {
	plan, err := analysis.PlanRedrive(run, c)
	p := analysis.JudgeRedrive(run, c, time.Now())
	if _, refused := errors.AsType[*service.Refusal](err); refused || err != nil && p.Grounds == analysis.NotPlanned {
		return notRedriven(source, err)
	}
	say(stdout, "Verdict: %s: %s", p.Worth, wording.Prospect(p))
	if len(p.Repeats) > 0 && p.Worth.IsWorthwhile() {
		say(stdout, "Repeats: %s", wording.RepeatedCalls(p.Repeats))
	}
	if err != nil {
		note("there is no plan of each step: %s", wording.Error(err))
		return nil
	}
	say(stdout, "Redrive %d of this %s run would:", run.Redrives()+1, run.Status())
	f.maskNames(run, plan)
	sayLines(stdout, wording.Plan(plan))
	return nil
}

// maskNames applies --redact to a plan's only data: the names of what its Tasks start. The plan may be nil.
func (f *redriveFlags) maskNames(run *history.Run, plan *analysis.Plan) {
	for i := 0; plan != nil && i < len(plan.Warnings); i++ {
		if w := &plan.Warnings[i]; w.Name != "" {
			w.Name = f.saving.mask.Scrub(run, w.Name)[0]
		}
	}
}

// planJSON has a null plan where none could be made.
func planJSON(p analysis.Prospect) *payload.Object {
	object := payload.ObjectOf("redrive", prospectJSON(p))
	if p.Plan == nil {
		return object.With("plan", payload.Null{})
	}
	step := func(s analysis.Step) payload.Value {
		return payload.ObjectOf("action", payload.String(s.Action)).With("depth", payload.Int(s.Depth)).
			With("state", payload.OptionalString(s.State)).With("text", payload.String(wording.Step(s)))
	}
	warning := func(w analysis.Warning) payload.Value { return payload.String(wording.Warning(w)) }
	return object.With("plan", payload.ObjectOf("steps", arrayOf(p.Plan.Steps, step)).With("warnings", arrayOf(p.Plan.Warnings, warning)))
}
