package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/analysis"
)

// ItemQuery says which of a Map's items are wanted.
type ItemQuery struct {
	State    string // the Map; "" is the outermost that has such items
	Statuses []history.Status
	Error    string // that an item has at its end or as its root cause; "" is any
}

// ItemSelection is what an ItemQuery found.
type ItemSelection struct {
	Map     *analysis.MapItems
	Items   []payload.Value
	Form    analysis.ItemForm
	Unknown int // how many more are wanted, but have no input in the history
}

// Wants reports whether the items with a status are taken.
func (q ItemQuery) Wants(status history.Status) bool { return slices.Contains(q.Statuses, status) }

// ReadResults gives the Map that wrote a ResultWriter's file. The Spec may name its definition.
func (q ItemQuery) ReadResults(path string, spec Spec) (_ *analysis.MapItems, warnings []Warning, _ error) {
	results, err := load.ReadResults(path)
	if err != nil {
		return nil, nil, err
	}
	needed := lists.Map(q.Statuses, func(status history.Status) history.Status {
		if status == history.Succeeded || status == history.Pending {
			return status
		}
		return history.Failed
	})
	if err := results.Lacking(needed...); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	m := &analysis.MapItems{State: cmp.Or(q.State, results.State)} // the files know only the Map's label
	if spec.Definition != "" {
		var d *Definition
		if d, warnings, err = Define(spec); err != nil {
			return nil, warnings, err
		}
		if !m.Define(d.Machine) {
			return nil, warnings, fmt.Errorf("%s has no Map %q: name the one that wrote these results with --state", spec.Definition, m.State)
		}
	}
	m.AddChildren(results.MapRun)
	for range results.Outputs {
		m.Works = append(m.Works, analysis.Work{Status: history.Succeeded})
	}
	return m, warnings, nil
}

// Select chooses one of the Maps, and takes its wanted items.
func (q ItemQuery) Select(maps []*analysis.MapItems) (s ItemSelection, err error) {
	if s.Map, err = q.choose(maps); err != nil {
		return s, err
	}
	wanted := q.wanted(s.Map)
	known := slices.DeleteFunc(slices.Clone(wanted), func(w analysis.Work) bool { return w.Input.Value() == nil })
	s.Items, s.Form = s.Map.Items(known)
	s.Unknown = len(wanted) - len(known)
	return s, nil
}

func (q ItemQuery) wanted(m *analysis.MapItems) []analysis.Work {
	return slices.DeleteFunc(slices.Clone(m.Works), func(w analysis.Work) bool {
		unread := w.Failure == nil && w.Input.IsZero() // so its error may be the one
		return !q.Wants(w.Status) || q.Error != "" && !unread && !w.HasError(q.Error)
	})
}

// choose takes the Map that State names, or else the only one with wanted items that is in no other such Map.
func (q ItemQuery) choose(maps []*analysis.MapItems) (*analysis.MapItems, error) {
	if len(maps) == 0 {
		return nil, errors.New("no Map has started in this run")
	}
	names := func(maps []*analysis.MapItems) string {
		return strings.Join(lists.Map(maps, func(m *analysis.MapItems) string { return strconv.Quote(m.State) }), ", ")
	}
	if q.State != "" {
		if at := slices.IndexFunc(maps, func(m *analysis.MapItems) bool { return m.State == q.State }); at >= 0 {
			return maps[at], nil
		}
		return nil, fmt.Errorf("no Map %q has started in this run, only %s", q.State, names(maps))
	}
	var fitting []*analysis.MapItems
	for _, m := range maps {
		inside := slices.ContainsFunc(fitting, func(outer *analysis.MapItems) bool { return slices.Contains(m.Within, outer.State) })
		if !inside && (len(q.wanted(m)) > 0 || len(m.Works) == 0 && m.Unlisted > 0) {
			fitting = append(fitting, m)
		}
	}
	if len(fitting) > 1 {
		return nil, fmt.Errorf("several Maps have such items; choose one with --state: %s", names(fitting))
	}
	return append(fitting, maps...)[0], nil
}
