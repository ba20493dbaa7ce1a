package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/analysis"
	"stepback/tui/wording"
)

func showCommand() *cobra.Command {
	var recording recordingFlags
	var spec app.Spec
	var saving saveFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show HISTORY|ARN",
		Short: "Print a run's summary, its failure and its tree of states",
		Long:  "Prints what became of a run. --json gives DescribeExecution's fields, with mapRuns (not those inside its children) and calls.\nWith --history it also saves the run in stepback's format, redacted if you wish.",
		Example: `  stepback show failed.json
  stepback show failed.json --json
  stepback show aws-history.json --redact '$.card' --history for-the-ticket.json`,
		Args: takes(1, "one history: a file or an execution's ARN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := saving.parse(); err != nil {
				return err
			}
			recording.withChildren, spec.Mask = saving.path != "", saving.mask
			if load.IsResults(args[0]) && recording.execution+saving.path == "" && saving.redact == nil {
				return showResults(args[0], asJSON)
			}
			run, _, err := recording.readDefined(cmd.Context(), args[0], spec)
			if err != nil {
				return err
			}
			if run, err = saving.copy(run, inFile(args[0], run)); err != nil {
				return err
			}
			warn(run.Missing.Texts()...)
			if asJSON {
				return printIndented(describe(run))
			}
			out := bufio.NewWriter(stdout)
			printRun(out, run)
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	recording.register(cmd, &spec)
	registerDefinition(cmd, &spec)
	saving.register(cmd)
	return cmd
}

func printRun(w io.Writer, run *history.Run) {
	first, last, summary := run.Events[0], run.Last(), analysis.Summarize(run, time.Now())
	field := func(name, text string) {
		if text != "" {
			say(w, "%-10s%s", name, text)
		}
	}
	cause := analysis.RootCauseOf(run, nil)
	if cause != nil {
		describeFailure(w, run, cause)
		say(w, "")
	}
	describeChildren(w, run)
	if run.Name+run.Machine != "" {
		field("Execution", cmp.Or(run.ARN, strings.Trim(run.Machine+":"+run.Name, ":")))
	}
	if summary.Partial {
		field("Status", string(run.Status())+" as far as the file goes")
	} else {
		field("Status", string(run.Status()))
	}
	field("Type", string(run.Workflow))
	field("Events", fmt.Sprint(len(run.Events)))
	for _, e := range summary.UnknownEvents {
		field("Unknown", fmt.Sprintf("event %d is the first %s: replay shows such events, and they count for nothing here", e.ID, e.Type))
	}
	if !first.Time.IsZero() {
		field("Time", timestamp(first.Time)+" for "+elapsed(first.Time, last.Time))
	}
	if !summary.Partial {
		field("Redrives", fmt.Sprintf("%d; %s", run.Redrives(), strings.TrimSuffix(summary.RedriveStatus+": "+summary.RedriveReason, ": ")))
	}
	if run.Setup != nil {
		field("Seed", fmt.Sprint(int64(run.Setup.Seed)))
	}
	field("Made up", probe.MadeUp(run))
	if states := run.Borrowed(); len(states) > 0 {
		field("Borrowed", "answers for "+probe.List(states))
	}
	if first.Type == history.ExecutionStarted {
		field("Input", brief(first.Payload))
	}
	if run.Status() == history.Succeeded {
		field("Output", brief(last.Payload))
	}
	for i, attempt := range run.Earlier {
		say(w, "")
		say(w, "Attempt %d, before Express started again:", i+1)
		printTree(w, attempt, nil, 1)
	}
	say(w, "")
	printTree(w, run, cause, 0)
	say(w, "")
	say(w, "%s (%s)", wording.CostHeading, wording.CostPrices)
	for _, price := range wording.Cost(summary.Cost) {
		say(w, "%s", price)
	}
}

func brief(text payload.Text) string {
	return shorten(cmp.Or(payload.JSON(text.Value()), text.String()))
}
