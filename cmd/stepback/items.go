package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
)

type itemsFlags struct {
	recording recordingFlags
	spec      app.Spec
	output    outputFlags
	query     app.ItemQuery
	format    string
	statuses  []string
}

var itemStatuses = []string{"FAILED", "TIMED_OUT", "ABORTED", "PENDING", "PENDING_REDRIVE", "RUNNING", "SUCCEEDED"}

func itemsCommand() *cobra.Command {
	f := itemsFlags{recording: recordingFlags{withChildren: true}}
	cmd := &cobra.Command{
		Use:   "items HISTORY|ARN|MANIFEST",
		Short: "Write a Map's failed items, ready for an ItemReader",
		Long: `Writes the items of a Map that failed or timed out, so that a new execution can take just those. It takes
batches apart, and undoes an ItemSelector that copies the item. It also reads a ResultWriter's manifest.json
or FAILED_0.json. It exits 1 if some of the items that you asked for are not known.`,
		Example: `  stepback items nightly.json --output retry.jsonl
  stepback items nightly.json --state Resize --error Throttled --format json
  stepback items results/manifest.json --status FAILED,PENDING`,
		Args: takes(1, "one history, an execution's ARN, or a ResultWriter's file"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.items(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.query.State, "state", "", "the `MAP` whose items are written (default: the outermost that has such items)")
	flags.StringSliceVar(&f.statuses, "status", nil, "take the items with this `STATUS`, such as ABORTED or PENDING (default: FAILED and TIMED_OUT)")
	flags.StringVar(&f.query.Error, "error", "", "take only the items that have the error `NAME`, at their end or as their root cause")
	flags.StringVar(&f.format, "format", "", "`FORMAT` of the items: jsonl, or json for one array (default: json if --output ends in .json, else jsonl)")
	completeWith(cmd, "status", itemStatuses...)
	completeWith(cmd, "format", "jsonl", "json")
	f.output.register(cmd)
	f.recording.register(cmd, &f.spec)
	registerDefinition(cmd, &f.spec)
	return cmd
}

func (f *itemsFlags) items(ctx context.Context, source string) (err error) {
	if f.format, err = f.output.format(f.format, "jsonl", "json"); err != nil {
		return err
	}
	if len(f.statuses) == 0 {
		f.statuses = itemStatuses[:2]
	}
	if f.statuses = lists.Map(f.statuses, statusName); len(lists.Union(itemStatuses, f.statuses...)) > len(itemStatuses) {
		return fmt.Errorf("--status %s: the statuses are %s", strings.Join(f.statuses, ","), strings.Join(itemStatuses, ", "))
	}
	f.query.Statuses = lists.Map(f.statuses, func(name string) history.Status { return history.Status(name) })
	maps, err := f.read(ctx, source)
	if err != nil {
		return err
	}
	s, err := f.query.Select(maps)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	m := s.Map
	if len(m.Works) == 0 && m.Unlisted > 0 {
		return fmt.Errorf("%s lacks the children of %q: give the execution's ARN, or its ResultWriter's manifest.json", source, m.State)
	}
	if err := f.output.write(func(w io.Writer) error { return writeItems(w, s.Items, f.format) }); err != nil {
		return err
	}
	f.account(m, len(s.Items), s.Form)
	if s.Unknown > 0 {
		warn(fmt.Sprintf("the input of %d more is not in the history, so the list is incomplete; a ResultWriter's manifest.json has them all", s.Unknown))
		return errFound
	} else if m.Unlisted > 0 && f.query.Wants(history.Pending) {
		warn("the list is incomplete: the history does not have the items that never started")
		return errFound
	}
	return nil
}

func (f *itemsFlags) read(ctx context.Context, source string) ([]*analysis.MapItems, error) {
	if load.IsResults(source) {
		m, warnings, err := f.query.ReadResults(source, f.spec)
		warnOf(warnings...)
		return []*analysis.MapItems{m}, err
	}
	run, machine, err := f.recording.readDefined(ctx, source, f.spec)
	if err != nil {
		return nil, err
	}
	warn(run.Missing.Texts()...)
	sayMadeUp(run)
	return analysis.ItemsOf(run, machine), nil
}

func writeItems(w io.Writer, items []payload.Value, format string) error {
	out, lines := bufio.NewWriter(w), lists.Map(items, payload.JSON)
	if format == "json" {
		lines = []string{"[" + strings.Join(lines, ",\n ") + "]"}
	}
	for _, line := range lines {
		_ = printJSON(out, line) // Flush has the error
	}
	return out.Flush()
}

var itemForms = map[analysis.ItemForm]string{
	analysis.ItemsInPart:   "each item has only the fields that the Map's ItemSelector passed on",
	analysis.SelectedItems: "these are what the Map's ItemSelector made of the items, which can't be undone: leave it out of the Map that reads them",
	analysis.MaybeSelected: "these are the inputs as they were sent; if the Map has an ItemSelector, --definition lets stepback undo it",
	analysis.MaybeBatches:  "the inputs look like batches, and were taken apart; with --definition stepback is sure, and undoes an ItemSelector too",
}

// account says what was written, and what did not succeed and yet was left out.
func (f *itemsFlags) account(m *analysis.MapItems, written int, form analysis.ItemForm) {
	say(os.Stderr, "%s of %q (%s)", phrase.Count(written, "item"), m.State, strings.TrimSuffix(strings.Join(f.statuses, " or ")+", with "+f.query.Error, ", with "))
	if itemForms[form] != "" && written > 0 {
		note("%s", itemForms[form])
	}
	counts := map[string]int{}
	for _, w := range m.Works {
		counts[string(w.Status)]++
	}
	var left []string
	for _, name := range itemStatuses {
		if status := history.Status(name); counts[name] > 0 && status != history.Succeeded && !f.query.Wants(status) {
			left = append(left, fmt.Sprintf("%d %s", counts[name], name))
		}
	}
	if left != nil && !f.query.Wants(history.Succeeded) {
		note("these did not succeed either, and --status takes them: %s", strings.Join(left, ", "))
	}
	if m.Unlisted > 0 {
		note("%d more never started or were not listed, and the history does not have their items", m.Unlisted)
	}
}
