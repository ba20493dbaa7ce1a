package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/cmd/internal/report"
	"stepback/history/lists"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

type reportFlags struct {
	recording recordingFlags
	filter    filterFlags
	spec      app.Spec
	output    outputFlags
	redactFlag
	format string
}

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report HISTORY|ARN|FOLDER",
		Short: "Write up an incident as Markdown or as one HTML page",
		Long: `Writes a report for someone who has no stepback. Of one run it has the root cause, the redrive plan,
the graph, the timeline and the calls. Of many, it has their triage. The page has no script, and loads nothing.
A report holds the run's data: mask what the reader should not see with --redact.`,
		Example: `  stepback report failed.json --redact '$.customer' --output incident.html
  stepback report last-night/ > ticket.md`,
		Args: takesSome("a history, an ARN, or a folder"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.report(cmd, args) },
	}
	cmd.Flags().StringVar(&f.format, "format", "", "`FORMAT` of the report: md or html (default: html if --output ends in .html, else md)")
	completeWith(cmd, "format", "md", "html")
	f.output.register(cmd)
	f.register(cmd)
	f.filter.register(cmd)
	f.recording.register(cmd, &f.spec)
	registerDefinition(cmd, &f.spec)
	return cmd
}

func (f *reportFlags) report(cmd *cobra.Command, places []string) error {
	format, err := f.output.format(f.format, "md", "html")
	if err = cmp.Or(err, f.parse()); err != nil {
		return err
	}
	f.spec.Mask = f.mask
	var document *report.Document
	if many := app.IsMany(places...) || f.filter.isGiven(); many && f.recording.execution == "" {
		document, err = f.ofMany(cmd.Context(), places)
	} else if len(places) > 1 {
		err = fmt.Errorf("--execution picks a run of one file, and there are %d arguments", len(places))
	} else {
		document, err = f.ofOne(cmd.Context(), places[0])
	}
	if err != nil {
		return err
	}
	if err := f.output.write(map[string]func(io.Writer) error{"md": document.Markdown, "html": document.HTML}[format]); err != nil || f.output.isStdout() {
		return err
	}
	if len(f.redact) == 0 {
		say(os.Stderr, "Wrote %s. It holds the data of the runs: --redact masks it.", f.output.path)
	} else {
		say(os.Stderr, "Wrote %s, redacted.", f.output.path)
	}
	return nil
}

// ofOne reports on a file's one run, or on all of them if it has several.
func (f *reportFlags) ofOne(ctx context.Context, source string) (*report.Document, error) {
	run, _, err := f.recording.readDefined(ctx, source, f.spec)
	if _, several := errors.AsType[severalRuns](err); (several || load.IsResults(source)) && f.recording.execution == "" && source != "-" {
		return f.ofMany(ctx, []string{source})
	} else if err != nil {
		return nil, err
	}
	shown, err := f.redactedStrictly(run)
	if err != nil {
		return nil, err
	}
	return report.Incident(report.Subject{Whole: run, Shown: shown, Today: time.Now()}), nil
}

func (f *reportFlags) ofMany(ctx context.Context, places []string) (*report.Document, error) {
	t, err := f.filter.triage(ctx, places, f.spec)
	if err != nil {
		return nil, err
	}
	opener := app.Reopener{Machines: app.Machines{Spec: f.spec}}
	open := func(listed triage.Run) (report.Subject, error) {
		run, err := opener.Open(ctx, listed)
		if err != nil {
			return report.Subject{}, err
		}
		shown, _ := f.mask.Redact(run)
		return report.Subject{Whole: run, Shown: shown, Today: time.Now()}, nil
	}
	document, err := report.Triage(report.Many{
		Report: &t.Report, Headline: triageHeadline(t, f.filter), Redacted: len(f.redact) > 0,
		Unreadable: lists.Map(t.Unreadable, func(u app.Unreadable) string { return wording.Error(u.Err) }),
		Open:       open,
	})
	if path := f.mask.Unmatched(); err == nil && path != "" {
		return nil, fmt.Errorf("--redact %s matches nothing in the runs that the report shows\nNothing was written", path)
	}
	return document, err
}
