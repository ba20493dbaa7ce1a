package timeline

import (
	"slices"

	"stepback/history"
)

// Shared makes timelines for the children of a Map Run. Those that took the same path share one tree,
// which saves most of the work. Such a timeline must not be updated.
type Shared struct{ models []*Timeline }

// maxModels bounds the search for a tree that fits.
const maxModels = 16

// New is the package's New.
func (s *Shared) New(run *history.Run) *Timeline {
	// Which visit failed an execution depends on more than the path.
	if len(run.Notes) > 0 || run.Definition != nil || run.Status() != history.Succeeded {
		return New(run)
	}
	i := slices.IndexFunc(s.models, func(model *Timeline) bool { return samePath(model.run.Events, run.Events) })
	if i < 0 {
		if len(s.models) == maxModels {
			s.models = s.models[1:]
		}
		i, s.models = len(s.models), append(s.models, New(run))
	}
	t := *s.models[i]
	t.run = run
	return &t
}

func samePath(a, b []history.Event) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if x, y := &a[i], &b[i]; x.ID != y.ID || x.Previous != y.Previous || x.Type != y.Type || x.Name != y.Name || x.Number != y.Number {
			return false
		}
	}
	return true
}
