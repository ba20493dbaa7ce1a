// Package explore runs a machine once for each failure that could happen to it, and says what each leads to.
package explore

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"stepback/cmd/internal/probe"
	"stepback/history/lists"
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
	results, done := make([]*result, len(trials)), len(s.results)-1
	planned := done + len(trials)
	var lock sync.Mutex
	var workers errgroup.Group
	workers.SetLimit(goruntime.GOMAXPROCS(0))
	for i := 0; i < len(trials) && ctx.Err() == nil; i++ {
		workers.Go(func() error {
			r := s.run(ctx, trials[i])
			r.sites = slices.Clone(slices.DeleteFunc(r.sites, func(p faultSite) bool { return tried[p.state] })) // the copy frees the rest
			lock.Lock()
			defer lock.Unlock()
			results[i] = r
			if done++; s.Progress != nil {
				s.Progress(done, planned)
			}
			return nil
		})
	}
	_ = workers.Wait() // a trial's error is in its result
	return results
}

func (s *search) report() *Report {
	var all []Finding
	var borrowed []string
	for _, r := range s.results {
		borrowed = lists.Union(borrowed, r.row.borrowed...)
		for _, f := range r.findings {
			if at := slices.IndexFunc(all, f.sameAs); at < 0 {
				all = append(all, f)
			} else if len(f.States) > len(all[at].States) {
				all[at] = f
			}
		}
	}
	all = slices.Concat(all, s.deadHandlers(), s.overallNotes())
	var placeholders map[string]string
	if made := s.Config.Fake; made != nil {
		placeholders = made.PlaceholderTexts()
	}
	return &Report{
		Baseline: s.results[0].row,
		Trials:   lists.Map(s.results[1:], func(r *result) Trial { return r.row }),
		Findings: ofKinds(all, BrokenHandler, RepeatedCall, DeadHandler),
		Notes:    ofKinds(all, failsAsItIs, madeUpData, stubbed, futileRedrive, leftRunning, noRetry, neverReached),
		Bounds:   s.bounds(),
		MadeUp:   s.madeUp(),
		Borrowed: borrowed,

		MadeUpPlaceholders: placeholders,
	}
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

// ofKinds picks the findings of some kinds, in the order of those kinds.
func ofKinds(all []Finding, kinds ...Kind) []Finding {
	picked := slices.DeleteFunc(append([]Finding{}, all...), func(f Finding) bool { return !slices.Contains(kinds, f.Kind) })
	slices.SortStableFunc(picked, func(a, b Finding) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	return picked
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
			reasons = lists.Union(reasons, r.bound)
			counts[r.bound]++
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
			unanswered[state] = !s.Config.Stub && s.Config.Fake == nil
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
