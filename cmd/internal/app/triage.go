package app

import (
	"context"
	"errors"
	"fmt"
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

// Unreadable is a file or an execution that was left out. Err names it.
type Unreadable struct {
	Place string
	Err   error
}

// examined is a run as a worker leaves it.
type examined struct {
	triage.Finding
	taken bool
	err   error
}

// Triage groups the runs that pass the source's filter. The Spec may name their definition. today is the real time.
// A run that the filter leaves out still serves for comparison, if it succeeded.
func Triage(ctx context.Context, source Many, spec Spec, today time.Time, progress func(done, total int)) (*Triaged, error) {
	t, machines, filter := &Triaged{}, &Machines{Spec: spec}, source.Filter
	for _, place := range source.Places {
		t.Sampled = t.Sampled || cloud.IsMachine(place) && len(filter.Statuses) == 0
	}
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
	err := Each(ctx, source, work, func(batch Batch[examined]) (err error) {
		if progress(batch.Done, batch.Total); batch.Err != nil {
			t.Unreadable, err = leaveOut(t.Unreadable, batch.Name, batch.Err)
			return err
		}
		for i, e := range batch.Results {
			t.Read++
			e.Place, e.Index, e.Several = batch.Name, i, len(batch.Results) > 1
			switch _, undecided := errors.AsType[*SeveralMachines](e.err); {
			case undecided:
				return fmt.Errorf("for %s: %w", batch.Name, e.err)
			case e.err != nil:
				return e.err
			case e.taken:
				if t.Add(e.Finding); e.Partial {
					t.Partial++
				}
			default:
				t.Compare(e.Finding)
			}
		}
		return nil
	})
	return t, err
}

// leaveOut lists what can't be read. It returns the error instead if all that follows would meet it too.
func leaveOut(list []Unreadable, place string, err error) ([]Unreadable, error) {
	if cloud.IsARN(place) {
		if cloud.IsLasting(err) {
			return list, err
		}
		err = fmt.Errorf("%s: %w", place, err)
	}
	return append(list, Unreadable{place, err}), nil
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
