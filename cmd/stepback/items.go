package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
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
	recording                recordingFlags
	spec                     app.Spec
	output                   outputFlags
	state, errorName, format string
	statuses                 []string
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
	flags.StringVar(&f.state, "state", "", "the `MAP` whose items are written (default: the outermost that has such items)")
	flags.StringSliceVar(&f.statuses, "status", nil, "take the items with this `STATUS`, such as ABORTED or PENDING (default: FAILED and TIMED_OUT)")
	flags.StringVar(&f.errorName, "error", "", "take only the items that have the error `NAME`, at their end or as their root cause")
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
	maps, err := f.read(ctx, source)
	if err != nil {
		return err
	}
	m, err := f.choose(maps)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	wanted := f.wanted(m)
	known := slices.DeleteFunc(slices.Clone(wanted), func(w analysis.Work) bool { return w.Input.Value() == nil })
	if len(m.Works) == 0 && m.Unlisted > 0 {
		return fmt.Errorf("%s lacks the children of %q: give the execution's ARN, or its ResultWriter's manifest.json", source, m.State)
	}
	items, form := m.Items(known)
	if err := f.output.write(func(w io.Writer) error { return writeItems(w, items, f.format) }); err != nil {
		return err
	}
	f.account(m, len(items), form)
	if unknown := len(wanted) - len(known); unknown > 0 {
		warn(fmt.Sprintf("the input of %d more is not in the history, so the list is incomplete; a ResultWriter's manifest.json has them all", unknown))
		return errFound
	} else if m.Unlisted > 0 && f.wants(history.Pending) {
		warn("the list is incomplete: the history does not have the items that never started")
		return errFound
	}
	return nil
}

func (f *itemsFlags) read(ctx context.Context, source string) ([]*analysis.MapItems, error) {
	if load.IsResults(source) {
		return f.readResults(source)
	}
	run, machine, err := f.recording.readDefined(ctx, source, f.spec)
	if err != nil {
		return nil, err
	}
	warn(run.Missing.Texts()...)
	return analysis.ItemsOf(run, machine), nil
}

func (f *itemsFlags) readResults(source string) ([]*analysis.MapItems, error) {
	results, err := load.ReadResults(source)
	if err != nil {
		return nil, err
	}
	needed := lists.Map(f.statuses, func(name string) history.Status {
		if status := history.Status(name); status == history.Succeeded || status == history.Pending {
			return status
		}
		return history.Failed
	})
	if err := results.Lacking(needed...); err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	m := &analysis.MapItems{State: results.State}
	if f.state != "" {
		m.State = f.state // the files know only the Map's label
	}
	if f.spec.Definition != "" {
		d, err := define(f.spec)
		if err != nil {
			return nil, err
		}
		if !m.Define(d.Machine) {
			return nil, fmt.Errorf("%s has no Map %q: name the one that wrote these results with --state", f.spec.Definition, m.State)
		}
	}
	m.AddChildren(results.MapRun)
	for range results.Outputs {
		m.Works = append(m.Works, analysis.Work{Status: history.Succeeded})
	}
	return []*analysis.MapItems{m}, nil
}

func (f *itemsFlags) wants(status history.Status) bool {
	return slices.Contains(f.statuses, string(status))
}

func (f *itemsFlags) wanted(m *analysis.MapItems) []analysis.Work {
	return slices.DeleteFunc(slices.Clone(m.Works), func(w analysis.Work) bool {
		unread := w.Failure == nil && w.Input.IsZero() // so its error may be the one
		return !f.wants(w.Status) || f.errorName != "" && !unread && !w.HasError(f.errorName)
	})
}

// choose takes the Map that --state names, or else the only one with wanted items that is in no other such Map.
func (f *itemsFlags) choose(maps []*analysis.MapItems) (*analysis.MapItems, error) {
	if len(maps) == 0 {
		return nil, errors.New("no Map has started in this run")
	}
	names := func(maps []*analysis.MapItems) string {
		return strings.Join(lists.Map(maps, func(m *analysis.MapItems) string { return strconv.Quote(m.State) }), ", ")
	}
	if f.state != "" {
		if at := slices.IndexFunc(maps, func(m *analysis.MapItems) bool { return m.State == f.state }); at >= 0 {
			return maps[at], nil
		}
		return nil, fmt.Errorf("no Map %q has started in this run, only %s", f.state, names(maps))
	}
	var fitting []*analysis.MapItems
	for _, m := range maps {
		inside := slices.ContainsFunc(fitting, func(outer *analysis.MapItems) bool { return slices.Contains(m.Within, outer.State) })
		if !inside && (len(f.wanted(m)) > 0 || len(m.Works) == 0 && m.Unlisted > 0) {
			fitting = append(fitting, m)
		}
	}
	if len(fitting) > 1 {
		return nil, fmt.Errorf("several Maps have such items; choose one with --state: %s", names(fitting))
	}
	return append(fitting, maps...)[0], nil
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
	say(os.Stderr, "%s of %q (%s)", phrase.Count(written, "item"), m.State, strings.TrimSuffix(strings.Join(f.statuses, " or ")+", with "+f.errorName, ", with "))
	if itemForms[form] != "" && written > 0 {
		note("%s", itemForms[form])
	}
	counts := map[string]int{}
	for _, w := range m.Works {
		counts[string(w.Status)]++
	}
	var left []string
	for _, name := range itemStatuses {
		if status := history.Status(name); counts[name] > 0 && status != history.Succeeded && !f.wants(status) {
			left = append(left, fmt.Sprintf("%d %s", counts[name], name))
		}
	}
	if left != nil && !f.wants(history.Succeeded) {
		note("these did not succeed either, and --status takes them: %s", strings.Join(left, ", "))
	}
	if m.Unlisted > 0 {
		note("%d more never started or were not listed, and the history does not have their items", m.Unlisted)
	}
}
