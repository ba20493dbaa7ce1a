package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

// pile is some reruns that are listed on one line.
type pile struct {
	key, text string
	runs      []app.Rerun
}

// section is one outcome of reruns, such as "now pass".
type section struct {
	name      string // in JSON
	one, many string // the verb, for one run and for several
	why       string // what leads to its piles
	passes    bool
	runs      []app.Rerun
	causes    triage.Report
	piles     []*pile
}

func (s *section) pile(key, text string, r app.Rerun) *pile {
	at := slices.IndexFunc(s.piles, func(p *pile) bool { return p.key == key })
	if at < 0 {
		at, s.piles = len(s.piles), append(s.piles, &pile{key: key, text: text})
	}
	s.piles[at].runs = append(s.piles[at].runs, r)
	return s.piles[at]
}

func (s *section) count() string {
	return fmt.Sprintf("%d %s", len(s.runs), phrase.Agree(len(s.runs), s.one, s.many))
}

// heading is the count, with what its passes rest on.
func (s *section) heading() string {
	var doubts []string
	if n := lists.Count(s.runs, isUnproven); n > 0 {
		doubts = append(doubts, fmt.Sprintf("%d UNPROVEN: the call that failed got a %s answer", n, standIns(s.runs, isUnproven)))
	}
	if n := lists.Count(s.runs, hadStandIns); n > 0 && s.passes {
		doubts = append(doubts, fmt.Sprintf("%d on %s answers", n, standIns(s.runs, hadStandIns)))
	}
	if doubts == nil {
		return s.count()
	}
	return s.count() + " (" + strings.Join(doubts, "; ") + ")"
}

func isUnproven(r app.Rerun) bool { return len(r.Unproven) > 0 }

// hadStandIns reports whether a rerun got borrowed or made-up answers, but none for the call that had failed.
func hadStandIns(r app.Rerun) bool { return !isUnproven(r) && len(r.Borrowed)+len(r.MadeUp) > 0 }

// standIns says of which kinds the answers were that some of the reruns got. Of an unproven one, only the call that had failed counts.
func standIns(runs []app.Rerun, counts func(app.Rerun) bool) string {
	var borrowed, madeUp bool
	for _, r := range runs {
		matters := func(state string) bool { return counts(r) && (!isUnproven(r) || slices.Contains(r.Unproven, state)) }
		borrowed, madeUp = borrowed || slices.ContainsFunc(r.Borrowed, matters), madeUp || slices.ContainsFunc(r.MadeUp, matters)
	}
	switch {
	case !madeUp:
		return "borrowed"
	case !borrowed:
		return "made-up"
	}
	return "borrowed or made-up"
}

// doubtsOf say what the passes of some reruns rest on, besides their recordings.
func doubtsOf(runs ...app.Rerun) (lines []string) {
	var unproven, others []string
	for _, r := range runs {
		if unproven = lists.Union(unproven, r.Unproven...); hadStandIns(r) {
			others = lists.Union(others, slices.Concat(r.Borrowed, r.MadeUp)...)
		}
	}
	if len(unproven) > 0 {
		lines = append(lines, fmt.Sprintf("UNPROVEN: %s got a %s answer in place of its failure. The real call may fail again: try it with --handlers or --exec",
			probe.List(unproven), standIns(runs, isUnproven)))
	}
	if len(others) > 0 {
		lines = append(lines, fmt.Sprintf("on %s answers for %s", standIns(runs, hadStandIns), probe.List(others)))
	}
	return lines
}

// outcomes are reruns, sorted by what became of them. Those in changed are in another section too.
type outcomes struct{ mended, still, broken, fine, stuck, changed section }

func sortReruns(runs []app.Rerun) *outcomes {
	o := &outcomes{
		mended:  section{name: "nowPass", one: "now passes", many: "now pass", why: ", which had failed because", passes: true},
		still:   section{name: "stillFail", one: "still fails", many: "still fail", why: ", because"},
		broken:  section{name: "newlyFail", one: "newly fails", many: "newly fail", why: ", because"},
		fine:    section{name: "stillPass", one: "still passes", many: "still pass", passes: true},
		stuck:   section{name: "unfinished", one: "could not finish", many: "could not finish"},
		changed: section{name: "differentCalls", one: "sends different calls", many: "send different calls"},
	}
	for _, r := range runs {
		s, finding := &o.fine, r.Now
		switch passes := r.Now.Status == history.Succeeded; {
		case r.Err != nil:
			s = &o.stuck
			s.pile(triage.Pattern(r.Err.Error(), nil), whyStuck(r.Err), r)
		case passes && r.Was.Cause != nil:
			s, finding = &o.mended, r.Was
		case !passes && r.Was.Cause != nil:
			s = &o.still
		case !passes:
			s = &o.broken
		}
		if s.runs = append(s.runs, r); finding.Cause != nil {
			g := s.causes.Add(finding) // its cause loses its item when a run has another
			s.pile(fmt.Sprint(g.Runs[0].Index, " ", g.Runs[0].Place, isUnproven(r)), "", r).text = shorten(wording.RootCause(&g.Cause))
		}
		if len(r.OtherCalls) > 0 {
			o.changed.runs = append(o.changed.runs, r)
		}
		for _, call := range r.OtherCalls {
			o.changed.pile(fmt.Sprint(call.State, call.Change == ""), otherCall(call), r)
		}
	}
	return o
}

func (o *outcomes) counts() (counts *payload.Object) {
	for _, s := range []*section{&o.mended, &o.still, &o.broken, &o.fine, &o.stuck, &o.changed} {
		counts = counts.With(s.name, payload.Int(len(s.runs)))
	}
	return counts.With("unproven", payload.Int(lists.Count(o.mended.runs, isUnproven))).
		With("passOnStandIns", payload.Int(lists.Count(slices.Concat(o.mended.runs, o.fine.runs), hadStandIns)))
}

func printReruns(w io.Writer, all *app.Reruns) {
	o := sortReruns(all.Runs)
	headline := []string{o.mended.heading(), o.still.heading(), o.broken.heading()}
	for _, s := range []*section{&o.fine, &o.stuck} {
		if len(s.runs) > 0 {
			headline = append(headline, s.heading())
		}
	}
	say(w, "%s: %s; %s", phrase.Count(len(all.Runs), "run"), strings.Join(headline, ", "), o.changed.count())
	if all.Skipped > 0 {
		say(w, "Left out: %s worth a redrive.", phrase.Count(all.Skipped, "run"))
	}
	for _, s := range []*section{&o.mended, &o.still, &o.broken, &o.changed, &o.stuck} {
		if len(s.runs) > 0 {
			s.print(w)
		}
	}
	printUnreadable(w, all.Unreadable)
}

func (s *section) print(w io.Writer) {
	say(w, "")
	say(w, "%s%s:", s.count(), s.why)
	slices.SortStableFunc(s.piles, func(a, b *pile) int { return cmp.Compare(len(b.runs), len(a.runs)) })
	for _, p := range s.piles[:min(len(s.piles), listedAtMost)] {
		say(w, "%6d  %s", len(p.runs), p.text)
		if s.passes {
			for _, doubt := range doubtsOf(p.runs...) {
				say(w, "        %s", doubt)
			}
		}
		say(w, "        example: %s", openedBy(p.runs[0].Was.Run))
	}
	if more := len(s.piles) - listedAtMost; more > 0 {
		say(w, "        and %d more, which --json lists", more)
	}
}
