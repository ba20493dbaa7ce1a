package app

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/triage"
)

// Triaged is many runs, grouped by root cause.
type Triaged struct {
	triage.Report
	Unreadable []Unreadable
	Read       int  // runs, whether or not the filter took them
	Partial    int  // of those that it took, the ones whose history lacks something
	Sampled    bool // only some of a machine's successes were read
}

// Triage groups the runs that pass the source's filter. The Spec may name their definition. today is the real time.
// A run that the filter leaves out still serves for comparison, if it succeeded.
func Triage(ctx context.Context, source Source, spec Spec, today time.Time, progress func(done, total int)) (_ *Triaged, err error) {
	t, machines, filter := &Triaged{}, &Machines{Spec: spec}, source.Filter
	t.Sampled = len(filter.Statuses) == 0 && slices.ContainsFunc(source.Places, cloud.IsMachine)
	work := func(run *history.Run) examined {
		status := run.Status()
		if admitted := filter.Admits(status, run.Last().Time); status == history.Succeeded || status == history.Running {
			return examined{Finding: triage.Examine(run, nil), taken: admitted && filter.Matches(run, nil)}
		} else if !admitted {
			return examined{}
		}
		machine, err := machines.Of(run)
		cause := analysis.RootCauseOf(run, machine)
		if err != nil || !filter.Matches(run, cause) {
			return examined{err: err}
		}
		f := triage.Examine(run, cause)
		if spec.Definition == "" {
			f.Redrive = triage.Detached(analysis.JudgeOwnRedrive(run, machine, today))
		} else {
			f.Redrive = triage.Detached(analysis.JudgeRedrive(run, runtime.Config{Machine: machine}, today))
		}
		return examined{Finding: f, taken: true}
	}
	t.Unreadable, err = examineEach(ctx, source, progress, work, func(e examined) error {
		if t.Read++; !e.taken {
			t.Compare(e.Finding)
		} else if t.Add(e.Finding); e.Partial {
			t.Partial++
		}
		return e.err
	})
	return t, err
}

// Machines gives many runs their compiled definitions: the Spec's, or else each one's own. Several goroutines may use it.
type Machines struct {
	Spec Spec

	mu    sync.Mutex
	known map[string]*asl.Machine
}

// maxKnown bounds a cache of definitions, each of which may keep a whole history's text in memory.
const maxKnown = 64

// Of is nil for a run that has no definition, or an invalid one of its own.
func (m *Machines) Of(run *history.Run) (*asl.Machine, error) {
	if m.Spec.Definition == "" && run.Definition == nil {
		return nil, nil
	}
	key := m.Spec.definitionKey(run)
	m.mu.Lock()
	defer m.mu.Unlock()
	if machine := m.known[key]; machine != nil {
		return machine, nil
	}
	if m.known == nil || len(m.known) == maxKnown {
		m.known = map[string]*asl.Machine{}
	}
	if m.Spec.texts == nil {
		m.Spec.texts = map[string]string{}
	}
	spec := m.Spec
	spec.Recording, spec.DefinitionOptional = run, true
	d, _, err := Define(spec)
	if d == nil || err != nil {
		return nil, err
	}
	m.known[key] = d.Machine
	return d.Machine, nil
}

// A Reopener reads the runs of a triage again. It keeps the latest file, which may have several of them.
type Reopener struct {
	Machines Machines

	place string
	runs  []*history.Run // of place
}

// Open gives the run, with the definition that Machines has for it.
func (r *Reopener) Open(ctx context.Context, listed triage.Run) (_ *history.Run, err error) {
	if listed.Place != r.place {
		r.place = listed.Place
		if r.runs, err = (Source{}).Open(ctx, r.place, nil); err != nil {
			return nil, err
		}
	}
	if listed.Index >= len(r.runs) {
		return nil, fmt.Errorf("%s changed while it was read", r.place)
	}
	run := r.runs[listed.Index]
	machine, err := r.Machines.Of(run)
	if machine != nil {
		run.Definition = machine.Source
	}
	return run, err
}
