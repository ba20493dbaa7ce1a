// Package triage groups many runs by their root cause: a night's executions, or the children of a Map Run.
//
// Examine boils one run down to a Finding, on any goroutine. A Report takes findings one at a time, and keeps no run.
package triage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/analysis"
)

// Run is what a Report keeps of each run.
type Run struct {
	Place       string // the file or the ARN that it was read from
	Index       int    // among the runs of that file, or the children of a Map Run
	Several     bool   // the file has other runs too
	Name, ARN   string
	Status      history.Status
	Start, Stop time.Time
	Input       string            // its start
	Redrive     analysis.Prospect // see Detached; zero if it was not judged
}

// Finding is one run, ready for a Report.
type Finding struct {
	Run
	Cause   *analysis.RootCause // nil unless it failed, timed out or was aborted
	Partial bool                // the history is missing something

	key    key
	start  string // its first state, which tells machines apart even where a history does not name its own
	traits map[Trait]bool
}

// key is what the runs of a group have in common.
type key struct{ state, errorName, pattern string }

// Examine describes a run that has this root cause, which may be nil. The caller fills in Place, Index and Redrive.
func Examine(run *history.Run, cause *analysis.RootCause) Finding {
	first := &run.Events[0]
	f := Finding{
		Run:   Run{Name: strings.Clone(run.Name), ARN: strings.Clone(run.ARN), Status: run.Status(), Start: first.Time, Stop: run.Last().Time},
		Cause: cause, Partial: len(run.Missing) > 0,
	}
	if input := first.Payload.Value(); first.Type == history.ExecutionStarted && input != nil {
		const shown = 240
		f.traits, f.Input = traitsOf(input), strings.Clone(payload.Brief(input, shown))
	}
	if at := slices.IndexFunc(run.Events, func(e history.Event) bool { return e.Type.Entered() }); at >= 0 {
		f.start = strings.Clone(run.Events[at].Name)
	}
	if cause != nil {
		f.key = f.keyOf(run)
	}
	return f
}

func (f *Finding) keyOf(run *history.Run) key {
	c := f.Cause
	k := key{c.State, c.Error, Pattern(c.Message, func(text string) bool { return f.hasText(text) || wasGiven(run, c.Place, text) })}
	// A name such as Http.StatusCode.503, or an answer's "statusCode 404", is kept whole. But some errors have a message for a name.
	member, _, _ := strings.Cut(c.Error, " ")
	if isStatus := c.Kind == analysis.BadAnswer && strings.HasSuffix(c.Chain[len(c.Chain)-1].Path, member); !isStatus && strings.ContainsAny(c.Error, " :") {
		k.errorName = Pattern(c.Error, nil)
	}
	if n := len(c.Chain); n > 0 && c.Message == c.Chain[n-1].Reading() {
		// A single word that decided a Choice, such as a status, tells causes apart. Any other value is just data.
		if last := c.Chain[n-1]; strings.ContainsAny(last.Value, " {[") || n > 1 && c.Chain[n-2].Kind == analysis.StateError {
			k.pattern = Pattern(last.Path, nil)
		}
	}
	return k
}

// wasGiven reports whether the input of a state, in one of its last few visits before an event, has a text as a value.
func wasGiven(run *history.Run, p analysis.Place, text string) bool {
	const mostVisits = 20
	quoted, visits := payload.JSON(payload.String(text)), 0
	for i := min(p.Event, len(run.Events)) - 1; i >= 0 && visits < mostVisits; i-- {
		if e := &run.Events[i]; e.Type.Entered() && e.Name == p.State {
			_, rest, found := strings.Cut(e.Payload.String(), quoted)
			if visits++; found && !strings.HasPrefix(strings.TrimSpace(rest), ":") {
				return true
			}
		}
	}
	return false
}

// WithoutInput is the finding without what it knows of the input, for a caller that keeps many.
func (f Finding) WithoutInput() Finding {
	f.traits = nil
	return f
}

// hasText reports whether a text is one of the input's values.
func (f *Finding) hasText(text string) bool {
	quoted := payload.JSON(payload.String(text))
	for trait := range f.traits {
		if trait.Kind == Equals && trait.Value == quoted {
			return true
		}
	}
	return false
}

// Group is the runs that have one root cause.
type Group struct {
	Cause       analysis.RootCause // that of Runs[0], the example; it has Items only if all the runs have the same
	Runs        []Run              // in the order in which they were added
	First, Last time.Time          // when they ended
	Shared      []Trait            // what all their inputs have, and no success has
	Compared    int                // the successes behind Shared, which are those of the same machine

	start  string
	inputs inputs
}

// Report gathers findings. The zero Report is empty.
type Report struct {
	Others []Run // those that have no root cause: they succeeded, or have not ended

	groups    []*Group
	byKey     map[key]*Group
	successes map[string]*successes // by first state
}

// Add counts a run, and returns its group, or nil if it has no root cause.
func (r *Report) Add(f Finding) *Group {
	if f.Cause == nil {
		r.Others = append(r.Others, f.Run)
		r.Compare(f)
		return nil
	}
	g := r.byKey[f.key]
	if g == nil {
		if r.byKey == nil {
			r.byKey = map[key]*Group{}
		}
		g = &Group{Cause: *f.Cause, First: f.Stop, Last: f.Stop, start: f.start}
		r.byKey[f.key], r.groups = g, append(r.groups, g)
	}
	if !slices.Equal(g.Cause.Items, f.Cause.Items) {
		g.Cause.Items = nil
	}
	if f.Stop.Before(g.First) {
		g.First = f.Stop
	} else if f.Stop.After(g.Last) {
		g.Last = f.Stop
	}
	g.Runs = append(g.Runs, f.Run)
	g.inputs.add(f.traits)
	return g
}

// Detached is a prospect that does not keep its run's text in memory.
func Detached(p analysis.Prospect) analysis.Prospect {
	p.Plan, p.State, p.Error, p.Repeats = nil, strings.Clone(p.State), strings.Clone(p.Error), slices.Clone(p.Repeats)
	for i, name := range p.Repeats {
		p.Repeats[i] = strings.Clone(name)
	}
	return p
}

// Compare has the groups' inputs compared with that of a run, if it succeeded. It does not count the run.
func (r *Report) Compare(f Finding) {
	if f.Status != history.Succeeded {
		return
	}
	if r.successes == nil {
		r.successes = map[string]*successes{}
	}
	r.successes[f.start] = cmp.Or(r.successes[f.start], &successes{})
	r.successes[f.start].add(f.traits)
}

// Compared is the number of successes whose inputs have been taken.
func (r *Report) Compared() (count int) {
	for _, s := range r.successes {
		count += s.count
	}
	return count
}

// Groups lists the groups, the largest first.
func (r *Report) Groups() []*Group {
	for _, g := range r.groups {
		if s := r.successes[g.start]; s != nil {
			g.Shared, g.Compared = g.inputs.against(s), s.count
		}
	}
	slices.SortStableFunc(r.groups, func(a, b *Group) int { return len(b.Runs) - len(a.Runs) })
	return r.groups
}

// Verdict is a prospect that some of a group's runs have.
type Verdict struct {
	analysis.Prospect // of the first of them, with the Repeats of all
	Count             int
}

// Verdicts counts the group's runs by what a redrive is worth, the most common first.
func (g *Group) Verdicts() (verdicts []Verdict) {
	for _, run := range g.Runs {
		at := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Worth == run.Redrive.Worth })
		if at < 0 {
			at, verdicts = len(verdicts), append(verdicts, Verdict{Prospect: run.Redrive})
		}
		v := &verdicts[at]
		if v.Count++; !slices.Equal(v.Repeats, run.Redrive.Repeats) {
			v.Repeats = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Repeats, run.Redrive.Repeats))))
		}
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(b.Count, a.Count) })
	return verdicts
}

// Worth is the one verdict on the whole group. If its runs differ, and some are worth a redrive, it is Partly.
func (g *Group) Worth() analysis.Worth {
	verdicts := g.Verdicts()
	if len(verdicts) > 1 && slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Worth.IsWorthwhile() }) {
		return analysis.Partly
	}
	return verdicts[0].Worth
}

// Worthwhile lists the group's runs that are worth a redrive.
func (g *Group) Worthwhile() []Run {
	return slices.DeleteFunc(slices.Clone(g.Runs), func(run Run) bool { return !run.Redrive.Worth.IsWorthwhile() })
}

// Repeats names the Tasks that a redrive of any of the group's runs would call again.
func (g *Group) Repeats() (names []string) {
	for _, v := range g.Verdicts() {
		names = append(names, v.Repeats...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
