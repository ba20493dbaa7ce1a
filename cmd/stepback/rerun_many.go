package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/recording"
	"stepback/tui/wording"
)

// rerunManyFlags pick the recordings to rerun.
type rerunManyFlags struct {
	filterFlags
	skipRedrivable bool
}

func (f *rerunManyFlags) register(cmd *cobra.Command) {
	f.filterFlags.register(cmd)
	cmd.Flags().BoolVar(&f.skipRedrivable, "skip-redrivable", false, "of many runs, leave out those that are worth a redrive, such as the victims of an outage")
}

// rerun tries one definition on all the recordings at some places.
func (f *rerunManyFlags) rerun(ctx context.Context, flags *runFlags, places []string, asJSON bool) error {
	if err := flags.refuse("it is for the rerun of one history", "history", "redact", "stop-at", "execution", "input", "input-file", "name"); err != nil {
		return err
	}
	source, err := f.source(ctx, places)
	if err != nil {
		return err
	}
	source.WithChildren = true
	ctx, stop := interruptible(ctx)
	defer stop()
	line := newProgress()
	all, err := app.RerunAll(ctx, source, flags.spec, f.skipRedrivable, line.read)
	if line.clear(); all != nil {
		warnOf(all.Warnings...)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted after " + phrase.Count(len(all.Runs), "run"))
	case err != nil:
		return err
	case len(all.Runs) == 0 && (f.isGiven() || all.Skipped > 0):
		return errors.New("the flags leave no run to try")
	case len(all.Runs) == 0:
		return noRuns(places, all.Unreadable)
	case asJSON:
		err = printIndented(payload.ObjectOf("summary", sortReruns(all.Runs).counts()).With("runs", arrayOf(all.Runs, rerunJSON)).
			With("skipped", payload.Int(all.Skipped)).With("unreadable", arrayOf(all.Unreadable, unreadableJSON)))
	default:
		out := bufio.NewWriter(stdout)
		printReruns(out, all)
		err = out.Flush()
	}
	sayGrounds(all.Runs)
	return cmp.Or(err, verdictOnReruns(all))
}

// verdictOnReruns lets the command succeed only if every recording was tried, and passed.
func verdictOnReruns(all *app.Reruns) error {
	if slices.ContainsFunc(all.Runs, func(r app.Rerun) bool { return r.Err == nil && r.Now.Status != history.Succeeded }) {
		return errFound
	}
	untried := lists.Count(all.Runs, func(r app.Rerun) bool { return r.Err != nil }) + lists.Count(all.Unreadable, app.Unreadable.IsDamaged)
	if untried > 0 {
		return fmt.Errorf("there is no verdict on %s", phrase.Count(untried, "run"))
	}
	return nil
}

func whyStuck(err error) string {
	switch call, unanswered := errors.AsType[*runtime.Call](err); {
	case unanswered && !call.HasLender:
		return call.Error() + ": borrow one from a run that succeeded with --answers-from, or " + wording.WaysToAnswer(call)
	case errors.Is(err, app.ErrNoDefinition):
		return "the history has no definition: give one with --definition"
	}
	return onOneLine(err)
}

func otherCall(c recording.OtherCall) string {
	if c.Change != "" {
		return fmt.Sprintf("%q is called %s", c.State, c.Change)
	}
	return fmt.Sprintf("%q is called %s, where the recording has %s", c.State, phrase.Count(c.Is, "time"), phrase.Count(c.Was, "call"))
}

// sayGrounds says what the verdicts rest on, besides each run's own recording.
func sayGrounds(runs []app.Rerun) {
	rests := func(on string, statesOf func(app.Rerun) []string) {
		each := slices.DeleteFunc(lists.Map(runs, statesOf), func(states []string) bool { return len(states) == 0 })
		if states := slices.Sorted(slices.Values(slices.Concat(each...))); len(states) > 0 {
			note("%s %s, for %s", phrase.Count(len(each), "run"), on, probe.List(slices.Compact(states)))
		}
	}
	rests("borrowed answers from other calls", func(r app.Rerun) []string { return r.Borrowed })
	rests("used made-up answers", func(r app.Rerun) []string { return r.MadeUp })
	if partial := lists.Count(runs, func(r app.Rerun) bool { return r.Was.Partial }); partial > 0 {
		note("something is missing from %s; stepback show says what", phrase.Count(partial, "recording"))
	}
	var assumed []recording.Assumption
	seen := map[recording.Assumption]bool{}
	for _, r := range runs {
		for _, a := range r.Assumed {
			if !seen[a] {
				seen[a], assumed = true, append(assumed, a)
			}
		}
	}
	sayAssumptions(assumed)
}

func rerunJSON(r app.Rerun) payload.Value {
	now := payload.Value(payload.Null{})
	if r.Err == nil {
		now = payload.String(r.Now.Status)
	}
	object := identityJSON(r.Was.Run).With("was", payload.String(r.Was.Status)).With("now", now).
		With("departures", arrayOf(r.Departures, func(n history.Note) payload.Value { return payload.String(wording.Note(n)) })).
		With("differentCalls", arrayOf(r.OtherCalls, func(c recording.OtherCall) payload.Value {
			return payload.ObjectOf("state", payload.String(c.State)).With("change", payload.String(otherCall(c)))
		})).
		With("borrowed", arrayOf(r.Borrowed, textJSON)).With("madeUp", arrayOf(r.MadeUp, textJSON)).With("unproven", arrayOf(r.Unproven, textJSON)).
		With("rootCause", wording.RootCauseJSON(r.Now.Cause))
	if r.Err != nil {
		return object.With("error", payload.String(whyStuck(r.Err)))
	}
	return object
}
