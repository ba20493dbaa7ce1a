// Package explore runs a machine once for each failure that could happen to it, and says what each leads to.
package explore

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"slices"
	"sync"

	"stepback/cmd/internal/probe"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Options say what to explore, and how far.
type Options struct {
	Config runtime.Config
	// MadeUpInput says that the user gave no input, so a field that it lacks is no defect.
	MadeUpInput        bool
	MaxRuns, MaxEvents int
	// Command spells the command that opens a run in the debugger.
	Command func(Replay) string
	// Progress, if set, is called after each run, by one goroutine at a time.
	Progress func(done, planned int)
}

type search struct {
	Options
	machine *asl.Machine
	results []*result // the baseline first
	skipped int       // runs beyond MaxRuns
}

// Explore does the search. The error means that the machine can't be run as it is.
func Explore(ctx context.Context, o Options) (*Report, error) {
	o.Config = probe.ReadOnly(o.Config)
	s := &search{Options: o, machine: o.Config.Machine}
	baseline := s.run(ctx, &trial{})
	if baseline.err != nil && !errors.Is(baseline.err, probe.ErrCut) {
		return nil, baseline.err
	}
	s.results = []*result{baseline}
	tried := map[*asl.State]bool{}
	// Each wave injects failures into the states that the previous wave newly reached, such as a Catch's Tasks.
	for wave := s.results; len(wave) > 0; {
		trials := nextTrials(wave, tried)
		room := min(len(trials), max(s.MaxRuns-(len(s.results)-1), 0))
		s.skipped += len(trials) - room
		for _, r := range wave {
			r.sites = nil
		}
		wave = s.runAll(ctx, trials[:room], tried)
		if ctx.Err() != nil {
			return nil, errors.New("the search was interrupted")
		}
		s.results = append(s.results, wave...)
	}
	return s.report(), nil
}

func (s *search) runAll(ctx context.Context, trials []*trial, tried map[*asl.State]bool) []*result {
	results := make([]*result, len(trials))
	var workers sync.WaitGroup
	var lock sync.Mutex
	next, done := 0, 0
	take := func(finished int) (int, bool) {
		lock.Lock()
		defer lock.Unlock()
		if done += finished; finished > 0 && s.Progress != nil {
			s.Progress(len(s.results)-1+done, len(s.results)-1+len(trials))
		}
		next++
		return next - 1, next <= len(trials) && ctx.Err() == nil
	}
	for range goruntime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i, ok := take(0); ok; i, ok = take(1) {
				r := s.run(ctx, trials[i])
				r.sites = slices.Clone(slices.DeleteFunc(r.sites, func(p faultSite) bool { return tried[p.state] }))
				results[i] = r
			}
		})
	}
	workers.Wait()
	return results
}

func (s *search) report() *Report {
	report := &Report{Baseline: s.results[0].row, Trials: []Trial{}, Findings: []Finding{}, Notes: []Finding{}, Bounds: s.bounds(), MadeUp: s.madeUp()}
	type key struct {
		kind  Kind
		about string
	}
	var all []Finding
	seen := map[key]int{}
	for i, r := range s.results {
		if i > 0 {
			report.Trials = append(report.Trials, r.row)
		}
		for _, f := range r.findings {
			if at, ok := seen[key{f.Kind, f.about}]; !ok {
				seen[key{f.Kind, f.about}], all = len(all), append(all, f)
			} else if len(f.States) > len(all[at].States) {
				all[at] = f
			}
		}
	}
	all = slices.Concat(all, s.deadHandlers(), s.overallNotes())
	for _, kind := range []Kind{BrokenHandler, RepeatedCall, DeadHandler} {
		report.Findings = append(report.Findings, ofKind(all, kind)...)
	}
	for _, kind := range []Kind{failsAsItIs, madeUpData, stubbed, futileRedrive, leftRunning, noRetry, neverReached} {
		report.Notes = append(report.Notes, ofKind(all, kind)...)
	}
	return report
}

func (s *search) madeUp() []string {
	names := []string{}
	for _, r := range s.results {
		if names = append(names, r.row.MadeUp...); r.row.Redrive != nil {
			names = append(names, r.row.Redrive.MadeUp...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func ofKind(all []Finding, kind Kind) []Finding {
	return slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Kind != kind })
}

func (s *search) bounds() []string {
	bounds := []string{}
	if s.skipped > 0 {
		bounds = append(bounds, fmt.Sprintf("The search stopped at %s, and left at least %d untried; --max-runs raises the bound.", phrase.Count(s.MaxRuns, "failure"), s.skipped))
	}
	var reasons []string
	counts := map[string]int{}
	for _, r := range s.results {
		if r.bound != "" {
			if counts[r.bound]++; counts[r.bound] == 1 {
				reasons = append(reasons, r.bound)
			}
		}
	}
	for _, reason := range reasons {
		bounds = append(bounds, phrase.Count(counts[reason], "run")+" "+reason)
	}
	return bounds
}

func (s *search) overallNotes() []Finding {
	reached, unanswered := map[*asl.State]bool{}, map[*asl.State]bool{}
	for _, r := range s.results {
		for _, state := range r.reached {
			reached[state] = true
		}
		for _, state := range r.stubs {
			unanswered[state] = !s.Config.Stub
		}
	}
	var notes []Finding
	add := func(kind Kind, message string, applies func(*asl.State) bool) {
		var names []string
		for _, state := range s.machine.States {
			if applies(state) {
				names = append(names, state.Name)
			}
		}
		if len(names) > 0 {
			notes = append(notes, Finding{Kind: kind, States: names, Message: message + ": " + probe.List(names) + "."})
		}
	}
	add(stubbed, "Stubbed where a failure led to a call that has no answer", func(state *asl.State) bool { return unanswered[state] })
	add(noRetry, "Tasks with no Retry", func(state *asl.State) bool { return state.Type == asl.Task && len(state.Retry) == 0 })
	add(neverReached, "Never reached, so not explored", func(state *asl.State) bool { return !reached[state] })
	return notes
}

// Helps reports whether the machine fails on the input that it has, and gets further on another.
func Helps(ctx context.Context, o Options, input payload.Value) bool {
	o.Config, o.Command = probe.ReadOnly(o.Config), func(Replay) string { return "" }
	s := &search{Options: o, machine: o.Config.Machine}
	before := s.run(ctx, &trial{})
	if len(before.broken) == 0 {
		return false
	}
	s.Config.Input = payload.Of(input)
	after := s.run(ctx, &trial{})
	return len(after.broken) == 0 || len(after.reached)+len(after.sites) > len(before.reached)+len(before.sites)
}
