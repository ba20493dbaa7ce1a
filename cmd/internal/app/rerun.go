package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/recording"
	"stepback/runtime/triage"
)

// Rerun is what became of one recording under a definition.
type Rerun struct {
	Was, Now   triage.Finding // Now is zero if Err is set
	Err        error          // why it could not run to its end
	Departures []history.Note
	OtherCalls []recording.OtherCall
	Borrowed   []string // the Tasks that got another run's answers
	MadeUp     []string
	Unproven   []string // of those two, the ones whose calls had gone wrong, if it now passes
	Assumed    []recording.Assumption
}

// Reruns is a definition tried on many recordings.
type Reruns struct {
	Runs       []Rerun
	Unreadable []Unreadable
	Skipped    int // as worth a redrive
	Warnings   []Warning
}

// RerunAll runs the Spec on each recording that passes the source's filter. The recordings are read on all cores, and run one at a time.
func RerunAll(ctx context.Context, source Source, spec Spec, skipRedrivable bool, progress func(done, total int)) (_ *Reruns, err error) {
	spec.Sequel, spec.texts = runtime.ForRerun, map[string]string{}
	if _, err := spec.lender(); err != nil {
		return nil, err
	}
	r, filter := &rerunner{spec: spec, setups: map[string]*Setup{}}, source.Filter
	var own Machines
	work := func(run *history.Run) examined {
		if !filter.Admits(run.Status(), run.Last().Time) {
			return examined{}
		}
		machine, _ := own.Of(run) // the cause is inferred without it
		cause := analysis.RootCauseOf(run, machine)
		if !filter.Matches(run, cause) {
			return examined{}
		}
		// Whether AWS would still take the redrive has no bearing, or a guard in CI would start to fail after 14 days.
		if skipRedrivable && cause != nil && analysis.JudgeOwnRedrive(run, machine, time.Time{}).Worth == analysis.Useful {
			return examined{skipped: true}
		}
		return examined{run: run, Finding: triage.Examine(run, cause).WithoutInput()}
	}
	r.Unreadable, err = examineEach(ctx, source, progress, work, func(e examined) error {
		if e.run != nil {
			return r.rerun(ctx, e.run, e.Finding)
		} else if e.skipped {
			r.Skipped++
		}
		return nil
	})
	return &r.Reruns, err
}

type rerunner struct {
	Reruns
	spec   Spec
	setups map[string]*Setup // by definitionKey
}

// rerun adds one outcome. It returns an error only if the trouble is with the Spec, and not with the recording.
func (r *rerunner) rerun(ctx context.Context, run *history.Run, was triage.Finding) error {
	outcome := Rerun{Was: was}
	c, err := r.config(run)
	if _, invalid := errors.AsType[asl.Problems](err); err != nil && !errors.Is(err, ErrNoDefinition) && !errors.Is(err, runtime.ErrNoInput) && (!invalid || r.spec.Definition != "") {
		return err
	}
	var x *runtime.Execution
	if err == nil {
		x, err = runtime.Start(c)
	}
	if err == nil {
		err = drive.Finish(ctx, x, func() error { return nil })
		outcome.describe(x, run)
	}
	if outcome.Err = err; err == nil {
		outcome.Now = triage.Examine(x.Run(), analysis.RootCauseOf(x.Run(), c.Machine)).WithoutInput()
		status := outcome.Now.Status
		outcome.Now.Run = was.Run
		outcome.Now.Status = status
	} else if call, ok := errors.AsType[*runtime.Call](err); ok {
		bare := *call
		bare.Input, outcome.Err = nil, &bare // the input would keep the recording in memory
	}
	r.Runs = append(r.Runs, outcome)
	return ctx.Err()
}

// Compared is what became of a recording in a rerun that has ended. It lacks Now.
func Compared(x *runtime.Execution, recorded *history.Run) Rerun {
	o := Rerun{Was: triage.Examine(recorded, analysis.RootCauseOf(recorded, nil))}
	o.describe(x, recorded)
	return o
}

func (o *Rerun) describe(x *runtime.Execution, recorded *history.Run) {
	run := x.Run()
	tally := run.Tally()
	o.Departures = slices.DeleteFunc(slices.Clone(run.Notes), func(n history.Note) bool { return n.Kind != history.NoteDeparture })
	o.Borrowed, o.MadeUp, o.OtherCalls = tally.AnsweredBy(history.FromLender), tally.AnsweredBy(history.FromStub), x.OtherCalls()
	if len(o.Borrowed)+len(o.MadeUp) > 0 {
		o.Unproven = analysis.Unproven(o.Was.Cause, run)
	}
	for _, a := range x.Assumptions() {
		o.Assumed = append(o.Assumed, recording.Assumption{Written: strings.Clone(a.Written), Recorded: strings.Clone(a.Recorded)})
	}
	// A run that had failed is meant to make further calls, and one that was redriven had made further ones.
	if recorded.Status() != history.Succeeded || run.Status() != history.Succeeded || recorded.Redrives() > 0 {
		return
	}
	before := recorded.Tally().Calls
	states := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(tally.Calls))
	slices.Sort(states)
	for _, state := range slices.Compact(states) {
		if was, is := before[state], tally.Calls[state]; was != is {
			o.OtherCalls = append(o.OtherCalls, recording.OtherCall{State: strings.Clone(state), Was: was, Is: is})
		}
	}
}

// config resolves the Spec once for each definition, so that its files are read once and its handlers stay warm.
func (r *rerunner) config(run *history.Run) (runtime.Config, error) {
	key := r.spec.definitionKey(run)
	setup := r.setups[key]
	if setup == nil {
		spec := r.spec
		spec.Recording = run
		fresh, warnings, err := Resolve(spec)
		r.Warnings = lists.Union(r.Warnings, warnings...)
		if err != nil {
			return runtime.Config{}, err
		}
		if setup = cmp.Or(r.alike(fresh), fresh); len(r.setups) == maxKnown {
			clear(r.setups)
		}
		r.setups[key] = setup
	}
	next := *setup
	next.Spec.Recording, next.Config = run, setup.base
	if !next.Config.SeedGiven {
		next.Config.Seed = 1 // so that a guard in CI gives the same result every time
	}
	err := next.followRecording()
	return next.Config, err
}

// alike is an earlier setup of the same machine, or nil.
func (r *rerunner) alike(fresh *Setup) *Setup {
	for _, old := range r.setups {
		if a, b := old.Definition, fresh.Definition; a.Name == b.Name && a.Type == b.Type && payload.Equal(a.Source, b.Source) {
			return old
		}
	}
	return nil
}
