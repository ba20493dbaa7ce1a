package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

// result is what is kept of a trial once its events are gone.
type result struct {
	*trial
	row      Trial
	findings []Finding
	err      error  // why it did not end
	bound    string // the same, as the report words it

	sites       []faultSite
	reached     []*asl.State // those that its parent did not reach
	stubs       []*asl.State
	needsStub   bool
	handlers    []string // where its catchers led
	broken      []string // the states whose fields could not be evaluated
	mostVisited *timeline.Node
	retried     bool
	seen        map[*asl.State]bool // the baseline's states
}

func (r *result) add(f Finding) {
	if !slices.ContainsFunc(r.findings, f.sameAs) {
		r.findings = append(r.findings, f)
	}
}

func (s *search) run(ctx context.Context, t *trial) *result {
	r, c := &result{trial: t}, s.Config
	c.Faults = slices.Concat(t.faults, c.Faults)
	// A failure may lead to calls that the mocks were not written for.
	c.Stub = c.Stub || t.parent != nil
	run, err := probe.Run(ctx, c, s.MaxEvents)
	if r.err = err; run == nil {
		r.bound = "could not start: " + wording.Error(err)
		return r
	}
	top := probe.Top(run)
	s.survey(r, top)
	madeUp, borrowed := run.StandIns()
	r.row.MadeUp, r.row.borrowed = append([]string{}, madeUp...), borrowed
	breaks := s.breakages(top)
	s.describe(r, top, breaks)
	s.examine(r, top, breaks)
	if r.bound == "" && run.Status() != history.Succeeded {
		s.redrive(ctx, r, top, len(breaks) == 0)
	}
	r.mostVisited = nil
	r.row.Command = s.Command(Replay{t.faults, r.needsStub})
	for i := range r.findings {
		r.findings[i].Command = r.row.Command
	}
	return r
}

// survey lists where a run has been.
func (s *search) survey(r *result, top probe.Scope) {
	seen := map[*asl.State]bool{}
	if r.parent == nil {
		r.seen = seen
	}
	top.Walk(func(scope probe.Scope, visit *timeline.Node) {
		state := s.machine.State(visit.Name)
		if state == nil {
			return
		}
		if !seen[state] && (r.parent == nil || !s.results[0].seen[state]) {
			r.reached = append(r.reached, state)
		}
		seen[state] = true
		if r.mostVisited == nil || visit.Index > r.mostVisited.Index {
			r.mostVisited = visit
		}
		if i := scope.Catcher(state, visit); i >= 0 {
			r.handlers = lists.Union(r.handlers, state.Catch[i].Next.Name)
		}
		r.retried = r.retried || len(visit.Children) > 1
		if visit.Index == 0 && len(visit.Children) > 0 && (state.Type == asl.Task || state.Type == asl.Map && state.Map.Distributed) {
			r.sites = append(r.sites, faultSite{state, scope.Items(visit), r})
		}
		s.noteStubs(r, scope, state, visit)
		for _, call := range visit.Children {
			if call.StatusAt(scope.End()) == timeline.Aborted && slices.ContainsFunc(scope.Notes(call), isAbandoned) {
				r.add(Finding{
					Kind: leftRunning, States: []string{state.Name}, about: state.Name,
					Message: fmt.Sprintf(`The worker of "%s" is left running when a failure beside it stops its branch.`, state.Name),
				})
			}
		}
	})
}

func isAbandoned(n history.Note) bool { return n.Kind == history.NoteAbandoned }

func (s *search) noteStubs(r *result, scope probe.Scope, state *asl.State, visit *timeline.Node) {
	for _, call := range visit.Children {
		source, _ := scope.Source(call, scope.End())
		if source == history.FromStub || state.Map != nil && state.Map.Reader != nil && s.Config.Files == nil {
			r.needsStub, r.stubs = true, lists.Union(r.stubs, state)
		}
	}
	// A nested machine's Tasks may need one too.
	r.needsStub = r.needsStub || r.parent != nil && len(scope.Run().Nested) > 0
}

// examine turns breakages and repeated calls into findings.
func (s *search) examine(r *result, top probe.Scope, breaks []breakage) {
	var madeUpFrom time.Time
	for _, b := range breaks {
		r.broken = lists.Union(r.broken, b.state.Name)
		// If it also breaks in the run with no injected failure, this failure is not the cause.
		if r.parent == nil || b.replaced || !slices.Contains(s.results[0].broken, b.state.Name) {
			r.add(b.finding())
		}
		if b.madeUp {
			madeUpFrom = b.at // what happens after this says nothing about real data
			break
		}
	}
	r.findings = append(r.findings, repeats(top, madeUpFrom, false)...)
}

func (s *search) describe(r *result, top probe.Scope, breaks []breakage) {
	run, row := top.Run(), &r.row
	if len(r.faults) > 0 {
		own := r.faults[0]
		row.State, row.Item, row.Injected, row.Once = own.State, own.Items.String(), own.Failure.Error, own.Times == 1
		var before []string
		for _, fault := range slices.Backward(r.faults[1:]) {
			before = append(before, fault.Failure.Error+" in "+fault.State)
		}
		row.After = strings.Join(before, ", then ")
	}
	row.Status, row.Outcome = run.Status(), string(run.Status())
	if failure := run.Last().Failure; failure != nil {
		row.Error = failure.Error
	}
	isNew := func(handler string) bool { return r.parent == nil || !slices.Contains(r.parent.handlers, handler) }
	caughtBy := slices.IndexFunc(r.handlers, isNew)
	loop := ""
	if r.mostVisited != nil && r.mostVisited.Index >= 100 {
		loop = fmt.Sprintf(` in a loop through "%s"`, r.mostVisited.Name)
	}
	switch failed := top.FailedVisit(top.End()); {
	case errors.Is(r.err, probe.ErrCut):
		row.Outcome, r.bound = "cut short", fmt.Sprintf("stopped at %d events%s; --max-events raises the bound.", s.MaxEvents, loop)
	case r.err != nil:
		row.Outcome, r.bound = "can't go on", "could not go on: "+wording.Error(r.err)
	case probe.Endless(run):
		row.Outcome, r.bound = "never ends", fmt.Sprintf("used up AWS's 25,000 events%s.", loop)
	case row.Status == history.Failed && failed != nil:
		if row.Outcome += " at " + failed.Name; row.Error != row.Injected && row.Error != "" {
			row.Outcome += ": " + row.Error
		}
	case row.Status == history.Succeeded && r.retried && r.parent != nil && caughtBy < 0:
		row.Outcome += " on a retry"
	}
	row.unended = r.bound != ""
	if caughtBy >= 0 {
		row.Outcome = "caught → " + r.handlers[caughtBy] + "; " + row.Outcome
	}
	if slices.ContainsFunc(breaks, func(b breakage) bool { return b.madeUp }) {
		row.Outcome += " (made-up data)"
	}
}

// redrive plans a redrive. If the run is intact (no field of the definition broke), it also makes it.
func (s *search) redrive(ctx context.Context, r *result, top probe.Scope, intact bool) {
	c := s.Config
	c.Faults, c.CrashAt, c.Stub = nil, "", true
	out := &Redrive{}
	r.row.Redrive = out
	plan, err := analysis.PlanRedrive(top.Run(), c)
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		out.Summary = "refused: " + refusal.Reason
		return
	} else if err != nil {
		out.Summary = wording.Error(err)
		return
	}
	out.Plan, out.Futile, out.Summary = strings.Split(strings.TrimSpace(wording.Plan(plan)), "\n"), plan.Futile, shortPlan(plan)
	if failed := top.FailedVisit(top.End()); plan.Futile {
		if out.Summary = "futile"; failed != nil && failed.Type == string(asl.Fail) && intact {
			r.add(Finding{
				Kind: futileRedrive, States: []string{failed.Name}, about: failed.Name,
				Message: fmt.Sprintf(`A run that ends in the Fail state "%s" can't be mended by a redrive, which only enters it again.`, failed.Name),
			})
		}
		return
	}
	if !intact {
		return
	}
	x, err := runtime.Redrive(top.Run(), c)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = probe.Finish(ctx, x, s.MaxEvents)
	}
	if err != nil || probe.Endless(x.Run()) {
		out.Summary += " → no end"
		return
	}
	again := probe.Top(x.Run())
	out.Status, out.MadeUp = x.Run().Status(), x.Run().MadeUp()
	out.Summary += " → " + string(out.Status)
	var madeUpFrom time.Time
	breaks := s.breakages(again)
	if at := slices.IndexFunc(breaks, func(b breakage) bool { return b.madeUp }); at >= 0 {
		madeUpFrom, out.Summary = breaks[at].at, out.Summary+" (made-up data)"
	}
	r.findings = append(r.findings, repeats(again, madeUpFrom, true)...)
	again.Walk(func(scope probe.Scope, visit *timeline.Node) {
		if state := s.machine.State(visit.Name); state != nil {
			s.noteStubs(r, scope, state, visit)
		}
	})
}

// shortPlan lists the first of the innermost steps that run something again.
func shortPlan(plan *analysis.Plan) string {
	const most = 2
	var parts []string
	for i, step := range plan.Steps {
		if step.Action != runtime.Keep && (i+1 == len(plan.Steps) || plan.Steps[i+1].Depth <= step.Depth) {
			parts = append(parts, string(step.Action)+" "+wording.StepSubject(step))
		}
	}
	if len(parts) > most {
		parts = append(parts[:most], "…")
	}
	return strings.Join(parts, ", ")
}
