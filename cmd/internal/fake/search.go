package fake

import (
	"context"
	"errors"
	"slices"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/shape"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Bounds of the search for a route to success.
const (
	TrialEvents = 30_000 // of one run that tries data
	mostEvents  = 10 * TrialEvents
	mostRoutes  = 100
)

// trial is the data for a route, and what came of running it.
type trial struct {
	route
	*Data
	planned []decision
	learnt  shape.Lessons
	taken   []decision // the last way out of each Choice that the run came to
	entered []*asl.State
	endless bool
	handled int // the failures that it got past
}

// isBetter prefers success, then an end, then no failures on the way, then having got further.
func (t *trial) isBetter(other *trial) bool {
	switch {
	case t.Succeeds != other.Succeeds:
		return t.Succeeds
	case t.endless != other.endless:
		return other.endless
	case t.Succeeds && t.handled != other.handled:
		return t.handled < other.handled
	}
	return len(t.entered) > len(other.entered)
}

type search struct {
	ctx                  context.Context
	config               runtime.Config
	ways                 ways
	tried                map[string]*trial // by their data
	routes, events, work int
}

// Happy is data with which a run succeeds, or else that with which it gets furthest on its way there.
// Real code is not run to find out, and injected faults are left aside, but the data leads to where they strike.
func Happy(ctx context.Context, c runtime.Config) *Data {
	c, faults := probe.ReadOnly(c), c.Faults
	c.Worker, c.Faults, c.CrashAt, c.From = nil, nil, "", nil
	s := &search{ctx: ctx, config: c, ways: ways{}, tried: map[string]*trial{}}
	return s.reaching(s.throughLoops(s.from(newRoute())), faults).Data
}

// from is the best trial among a route and its detours.
func (s *search) from(first route) *trial {
	best := s.try(first)
	for open := []*trial{best}; len(open) > 0 && !isClean(best) && s.mayGoOn(); {
		from := open[0]
		open = open[1:]
		for _, r := range s.detours(from) {
			if isClean(best) || !s.mayGoOn() {
				break
			}
			known := len(s.tried)
			t := s.try(r)
			if t.isBetter(best) && (t.Succeeds || len(t.Failures) == 0) {
				best, open = t, slices.Insert(open, 0, t)
			} else if len(s.tried) > known {
				open = append(open, t)
			}
		}
	}
	return best
}

func isClean(t *trial) bool { return t.Succeeds && t.handled <= len(t.Failures) }

func (s *search) mayGoOn() bool {
	return s.routes < mostRoutes && s.events < mostEvents && s.work < shape.MostWork && s.ctx.Err() == nil
}

// detours are the routes to try after one that did not succeed, the likeliest first.
func (s *search) detours(t *trial) (routes []route) {
	change := func(do func(r *route)) {
		r := t.clone()
		do(&r)
		routes = append(routes, r)
	}
	if !t.learnt.IsEmpty() {
		change(func(r *route) { r.lessons = r.lessons.With(t.learnt) })
	}
	if slices.ContainsFunc(t.taken, func(d decision) bool { return !slices.Contains(t.planned, d) }) {
		change(func(r *route) { // as the run went, rather than as it was meant to
			for _, d := range t.taken {
				r.via[d.choice] = d.edge
			}
		})
	}
	if !t.arrays {
		change(func(r *route) { r.arrays = true })
	}
	seen := map[*asl.State]bool{}
	for _, d := range slices.Backward(slices.Concat(t.planned, t.taken)) {
		for _, w := range s.ways.of(d.choice) {
			if !seen[d.choice] && !w.isHopeless() && !slices.Contains(t.planned, decision{d.choice, w.Edge}) {
				change(func(r *route) { r.via[d.choice] = w.Edge })
			}
		}
		seen[d.choice] = true
	}
	// Some machines succeed only through a catcher, as one does that polls until a resource is gone.
	for _, task := range slices.Backward(t.entered) {
		for _, edge := range task.Edges() {
			if t.Succeeds || task.Type != asl.Task || edge.Kind != asl.CatchEdge || !lookAhead(task, edge).succeeds {
				continue
			}
			if causes := causesOf(task, edge.Index); len(causes) > 0 && !canSucceedAfter(task) {
				change(func(r *route) { r.via[task], r.throws[task] = edge, causes[0].error })
			}
		}
	}
	return routes
}

// canSucceedAfter reports whether a Task's success can lead to a good end.
// If so, its catcher is no way to success: that would hide whatever is wrong after it.
func canSucceedAfter(task *asl.State) bool {
	return task.Next == nil || lookAhead(task, asl.Edge{To: task.Next}).succeeds
}

// throughLoops goes once round each loop that a successful run passes by, where it then still succeeds and calls more Tasks.
func (s *search) throughLoops(best *trial) *trial {
	tasks := func(t *trial) int {
		return len(slices.DeleteFunc(slices.Clone(t.entered), func(state *asl.State) bool { return state.Type != asl.Task }))
	}
	for _, d := range best.taken {
		for _, w := range s.ways.of(d.choice) {
			if !best.Succeeds || !w.comesBack || w.unhappy || w.work == 0 || slices.Contains(best.entered, w.To) || !s.mayGoOn() {
				continue
			}
			r := best.clone()
			r.via[d.choice] = w.Edge
			if t := s.tryWithin(r, TrialEvents/30); t.isBetter(best) && tasks(t) > tasks(best) {
				best = t
			}
		}
	}
	return best
}

func (s *search) try(r route) *trial { return s.tryWithin(r, TrialEvents) }

func (s *search) tryWithin(r route, maxEvents int) *trial {
	sketch := newSketch(s.config, r, s.ways, nil)
	s.routes, s.work = s.routes+1, s.work+sketch.Work+100*sketch.steps
	t := &trial{route: r, Data: sketch.data(), planned: sketch.choices, learnt: sketch.Learnt}
	c := s.config
	c.Fake = t.Saved()
	key := payload.JSON(c.Fake.Input) + payload.JSON(c.Fake.Answers)
	if known := s.tried[key]; known != nil {
		return known
	}
	s.tried[key] = t
	run, err := probe.Run(s.ctx, c, maxEvents)
	if run == nil {
		return t
	}
	if s.events += len(run.Events); errors.Is(err, probe.ErrCut) {
		s.events += maxEvents
	}
	t.endless = errors.Is(err, probe.ErrCut) || probe.Endless(run)
	t.Succeeds = err == nil && run.Status() == history.Succeeded
	s.observe(t, run, c.Machine)
	return t
}

// observe notes where a run went, and where those that it started did.
func (s *search) observe(t *trial, run *history.Run, machine *asl.Machine) {
	probe.Top(run).Walk(func(scope probe.Scope, visit *timeline.Node) {
		state := machine.State(visit.Name)
		if !slices.Contains(t.entered, state) {
			t.entered = append(t.entered, state)
			if status := visit.StatusAt(scope.End()); status == timeline.Caught || status == timeline.Failed {
				t.handled++
			}
		}
		if scope.IsFirst(visit) {
			for _, nested := range scope.Run().Nested {
				s.observe(t, nested.Run, s.config.Machines[nested.Run.Machine])
			}
		}
		next := visit.Next()
		if state.Type != asl.Choice || next == nil {
			return
		}
		t.taken = slices.DeleteFunc(t.taken, func(d decision) bool { return d.choice == state })
		var taken decision
		for _, w := range s.ways.of(state) {
			if d := (decision{state, w.Edge}); w.To.Name == next.Name && (taken.choice == nil || slices.Contains(t.planned, d)) {
				taken = d
			}
		}
		if taken.choice != nil {
			t.taken = append(t.taken, taken)
		}
	})
}
