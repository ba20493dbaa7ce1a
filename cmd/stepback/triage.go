package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/phrase"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

func triageCommand() *cobra.Command {
	var filter filterFlags
	var spec app.Spec
	var asJSON, redrivable bool
	cmd := &cobra.Command{
		Use:   "triage PATH...|MACHINE_ARN",
		Short: "Group many runs by root cause, and say which are worth a redrive",
		Long: `Reads history files, folders of them, log exports, or a state machine's executions on AWS, and groups
the runs that did not succeed by their root cause. Ids and numbers in a message do not split a group.
Each group says what its inputs share that no successful run's input has, and what a redrive would do.`,
		Example: `  stepback triage last-night/
  stepback triage arn:aws:states:us-east-1:123456789012:stateMachine:orders --since 12h
  stepback triage log-export.json --match A-1042
  stepback redrive --on-aws $(stepback triage last-night/ --redrivable)`,
		Args: takesSome("files, folders or ARNs"),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := filter.triage(cmd.Context(), args, spec)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printIndented(triageJSON(t))
			case redrivable:
				printRedrivable(t)
				return nil
			}
			out := bufio.NewWriter(stdout)
			printTriage(out, t, filter)
			return out.Flush()
		},
	}
	filter.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&redrivable, "redrivable", false, "print only the ARNs of the runs that are worth a redrive")
	cmd.MarkFlagsMutuallyExclusive("json", "redrivable")
	cmd.Flags().StringVar(&spec.Definition, "definition", "", "the `FILE` with the definition that the runs had (default: the one in each history)")
	registerDefinition(cmd, &spec)
	return cmd
}

// triage reads and groups the runs at some places, with a line of progress.
func (f *filterFlags) triage(ctx context.Context, places []string, spec app.Spec) (*app.Triaged, error) {
	source, err := f.source(ctx, places)
	if err != nil {
		return nil, err
	}
	line := newProgress()
	defer line.clear()
	t, err := app.Triage(ctx, source, spec, time.Now(), line.read)
	if err == nil && t.Read == 0 && !t.Sampled {
		err = noRuns(places, t.Unreadable)
	}
	return t, err
}

func noRuns(places []string, unreadable []app.Unreadable) error {
	text := "there is no history in " + strings.Join(places, ", ")
	for _, u := range unreadable[:min(len(unreadable), listedAtMost)] {
		text += "\n  " + wording.Error(u.Err)
	}
	return errors.New(text)
}

func printTriage(w io.Writer, t *app.Triaged, filter filterFlags) {
	groups := t.Groups()
	say(w, "%s", triageHeadline(t, filter))
	for _, g := range groups[:min(len(groups), listedAtMost)] {
		field := func(name, text string) { say(w, "      %-9s%s", name, text) }
		say(w, "")
		say(w, "%4d  %s", len(g.Runs), shorten(wording.RootCause(&g.Cause)))
		for _, note := range wording.GroupNotes(g) {
			field(note.Label, note.Text)
		}
		field("example", openedBy(g.Runs[0]))
		if filter.match != "" {
			for _, run := range g.Runs[1:min(len(g.Runs), listedAtMost)] {
				field("", openedBy(run))
			}
		}
	}
	if more := len(groups) - listedAtMost; more > 0 {
		say(w, "")
		say(w, "And %s, which --json lists.", phrase.Count(more, "smaller group"))
	}
	if len(t.Others) > 0 && (filter.match != "" || len(filter.statuses) > 0) {
		say(w, "")
		printFirst(w, t.Others, "and %d more", func(run triage.Run) string { return fmt.Sprintf("%-10s%s", run.Status, openedBy(run)) })
	}
	printUnreadable(w, t.Unreadable)
	if len(groups) > 0 {
		say(w, "")
	}
	if t.Partial > 0 {
		say(w, "Something is missing from %s; stepback show says what.", phrase.Count(t.Partial, "history"))
	}
	if worthwhile := len(worthARedrive(groups)); worthwhile > 0 {
		say(w, "%s worth a redrive; --redrivable lists %s.", phrase.Count(worthwhile, "run")+phrase.Agree(worthwhile, " is", " are"), phrase.Agree(worthwhile, "it", "them"))
	} else if len(groups) > 0 {
		say(w, "No run is known to be worth a redrive.")
	}
}

// triageHeadline counts the runs: "320 runs: 300 failed, with 3 causes; 20 succeeded".
func triageHeadline(t *app.Triaged, filter filterFlags) string {
	counts, total, groups := map[history.Status]int{}, len(t.Others), t.Groups()
	for _, run := range t.Others {
		counts[run.Status]++
	}
	for _, g := range groups {
		for _, run := range g.Runs {
			counts[run.Status]++
		}
		total += len(g.Runs)
	}
	var parts []string
	for _, name := range statusNames {
		if n := counts[history.Status(name)]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.ToLower(strings.ReplaceAll(name, "_", " "))))
		}
	}
	text := phrase.Count(total, "run")
	if total < t.Read {
		text = fmt.Sprintf("%d of %s", total, phrase.Count(t.Read, "run"))
	}
	if filter.since != "" {
		text += " (--since " + filter.since + ")"
	}
	text = strings.TrimSuffix(text+": "+strings.Join(parts, ", "), ": ")
	if t.Sampled && counts[history.Succeeded] == app.SampledSuccesses {
		text += " (only the latest successes are read)"
	}
	if len(groups) > 0 {
		text += "; " + phrase.Count(len(groups), "root cause")
	}
	return text
}

func printUnreadable(w io.Writer, unreadable []app.Unreadable) {
	if len(unreadable) > 0 {
		say(w, "")
		say(w, "%d could not be read:", len(unreadable))
	}
	printFirst(w, unreadable, "  and %d more, which --json lists", func(u app.Unreadable) string { return "  " + onOneLine(u.Err) })
}

func onOneLine(err error) string { return strings.Join(strings.Fields(wording.Error(err)), " ") }

func worthARedrive(groups []*triage.Group) []triage.Run {
	return slices.Concat(lists.Map(groups, (*triage.Group).Worthwhile)...)
}

// printRedrivable prints ARNs alone, for a shell to pass on.
func printRedrivable(t *app.Triaged) {
	nameless := 0
	for _, run := range worthARedrive(t.Groups()) {
		if say(stdout, "%s", cmp.Or(run.ARN, run.Place)); run.ARN == "" {
			nameless++
		}
	}
	if nameless > 0 {
		warn(fmt.Sprintf("the ARN is missing from %s, so the file's name stands in its place", phrase.Count(nameless, "history")))
	}
	printUnreadable(os.Stderr, t.Unreadable)
}

// openedBy is the arguments with which show and replay open a run.
func openedBy(run triage.Run) string {
	if name := cmp.Or(run.Name, run.ARN); run.Several && name != "" {
		return phrase.ShellWord(run.Place) + " --execution " + phrase.ShellWord(name)
	}
	return phrase.ShellWord(run.Place)
}
