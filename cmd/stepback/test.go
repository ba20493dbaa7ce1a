package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/cmd/internal/outfile"
	"stepback/cmd/internal/suite"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui"
)

type testFlags struct {
	runFlags
	expect, junit   string
	update, noGraph bool
	minCoverage     float64
	force           force
	suites          []suite.Suite // of the machines tested so far
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [DEF] [--mocks FILE]",
		Short: "Run every test case of a mock file, and report the coverage",
		Long: `Runs each case of a Step Functions Local mock file, and holds it against the expectations in
the file beside it: mocks.json has mocks.expect.json. That file also holds each case's input.
The exit code is 1 if a case fails or the coverage is too low, and 2 if one can't be run.`,
		Example: `  stepback test machine.asl.json --mocks mocks.json --input-file input.json --update
  stepback test machine.asl.json --mocks mocks.json --junit report.xml
  stepback test machine.asl.json --mocks mocks.json --case Declined
  stepback test    # every machine that has mocks in stepback.yaml`,
		Args:              takesDefinition,
		ValidArgsFunction: completeDefinition,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.testEach(cmd.Context(), definitionIn(args)) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.update, "update", false, "record how each case ends as its expectation")
	flags.StringVar(&f.expect, "expect", "", "the `FILE` of expectations (default: the mock file's name, ending in .expect.json)")
	flags.StringVar(&f.junit, "junit", "", "also write the results to `FILE`, as JUnit XML")
	flags.BoolVar(&f.noGraph, "no-graph", false, "leave out the graph that shows the coverage")
	flags.Float64Var(&f.minCoverage, "min-coverage", 0, "fail if the cases cover less than this `PERCENT` of the states, Choice rules, retriers and catchers")
	f.force.register(cmd)
	f.registerRepeatable(cmd)
	flags.Lookup("case").Usage = "run only the test case of this `NAME`"
	return cmd
}

// testRun is the test of one machine.
type testRun struct {
	*testFlags
	*app.Test
}

func (f *testFlags) test(ctx context.Context, only string) error {
	t, err := f.prepare(only)
	if err != nil {
		return err
	}
	var results []suite.Result
	for c := range t.Run(ctx) {
		own, _ := c.Flags.Over(app.Spec{}) // if they are wrong, c.Err says so
		words := slices.Concat([]string{"--case", phrase.ShellWord(c.Name)}, debugWords(t.Setup.Spec, c.Input, append(c.Flags.Names(), "case")...), debugWords(own, nil))
		c.Command = debugLine(t.Setup.Spec.Definition, words...)
		printCase(c)
		results = append(results, c.Result)
	}
	if ctx.Err() != nil {
		return errors.New("the tests were interrupted")
	}
	return testRun{f, t}.conclude(results)
}

// prepare checks the flags, and finds out whether the expectations and the report can be written.
func (f *testFlags) prepare(only string) (*app.Test, error) {
	setup, warnings, err := f.resolve()
	switch warn(warnings...); {
	case !(f.minCoverage >= 0 && f.minCoverage <= 100):
		return nil, errors.New("--min-coverage must be from 0 to 100")
	case err != nil:
		return nil, err
	case setup.MockFile.Value == nil:
		return nil, errors.New("test needs a mock file: give one with --mocks or in stepback.yaml; `stepback mocks` writes one to start from")
	case f.update && f.expect == "" && !setup.MockFile.OnDisk:
		return nil, errors.New("these mocks are in no file, so --update needs --expect FILE")
	}
	o := app.TestOptions{Only: only, Expectations: cmp.Or(f.expect, suite.ExpectationsPath(setup.MockFile.Path)), Update: f.update}
	if f.update {
		if o.Afresh, err = f.force.check("--update:", outfile.Target{Path: o.Expectations, Extends: load.ExpectationsFile}); err != nil {
			return nil, err
		}
	}
	t, strays, err := setup.NewTest(o)
	for _, stray := range strays {
		warn(fmt.Sprintf(`%s has the case "%s", which the mock file lacks`, o.Expectations, stray))
	}
	switch {
	case err != nil:
	case f.expect != "" && !t.HasExpectations() && !f.update:
		err = fmt.Errorf("--expect %s: there is no such file; --update writes it", f.expect)
	case f.junit == "":
	case f.update && outfile.Same(f.junit, o.Expectations):
		err = fmt.Errorf("--junit %s: --update writes the expectations there", f.junit)
	default:
		_, err = f.force.check("--junit", outfile.Target{Path: f.junit})
	}
	return t, err
}

func printCase(c app.TestedCase) {
	warnOf(c.Warnings...)
	word, name, details := "ok", c.Name, c.Changes
	switch {
	case c.Err != nil:
		word, details = "ERROR", c.Lines()
	case c.Saved:
		word = "saved"
	case len(c.Differences) > 0:
		word, details = "FAIL", c.Lines()
	case !c.Checked:
		word = "ran"
	}
	if c.Ending != "" {
		name += ": " + c.Ending
	}
	say(stdout, "%-5s  %s", word, name)
	for _, line := range append(c.Caveats(), details...) {
		say(stdout, "         %s", line)
	}
	if c.Breakage != nil && c.Saved {
		warn(fmt.Sprintf("%s now expects a run in which the machine itself breaks, with %s", c.Name, c.Breakage.Error))
	}
}

func (t testRun) conclude(results []suite.Result) error {
	if fmt.Fprintln(stdout); !t.noGraph {
		fmt.Fprintln(stdout, tui.DrawGraph(t.Setup.Config.Machine, terminalWidth(), &tui.Marks{State: t.Coverage.State, Edge: t.Coverage.Edge}))
	}
	fmt.Fprintln(stdout, "Coverage")
	for _, line := range t.Coverage.Lines() {
		say(stdout, "  %s", line)
	}
	var passed, failed, unchecked, broken int
	for _, r := range results {
		switch {
		case r.Err != nil:
			broken++
		case len(r.Differences) > 0:
			failed++
		case r.Checked:
			passed++
		default:
			unchecked++
		}
	}
	summary := fmt.Sprintf("%s: %d passed, %d failed", phrase.Count(len(results), "case"), passed, failed)
	if broken > 0 {
		summary += fmt.Sprintf(", %d could not be run", broken)
	}
	if unchecked > 0 {
		summary += fmt.Sprintf(", %d ran with no expectations", unchecked)
		note("a case with no expectations is only checked to run to an end, with a mock for each Task that it calls. "+
			"Its status, output, error, path and calls are not checked; --update records them in %s.", t.Expectations)
	}
	if slices.ContainsFunc(results, func(r suite.Result) bool { return r.SentUnchecked }) {
		note(`what the Tasks were sent is not checked in a case with no "sent"; --update records it in %s.`, t.Expectations)
	}
	fmt.Fprintf(stdout, "\n%s.\n", summary)
	threshold := t.checkCoverage()
	switch err := t.write(results, threshold); {
	case err != nil:
		return err
	case broken > 0:
		first := results[slices.IndexFunc(results, func(r suite.Result) bool { return r.Err != nil })]
		return fmt.Errorf(`the case "%s" could not be run: %w`, payload.Printable(first.Name), first.Err)
	case failed > 0 || len(threshold) > 0 && threshold[0].Differences != nil:
		return errFound
	}
	return nil
}

// checkCoverage says whether --min-coverage is met, and gives that as a case for the JUnit report. With no such flag there is none.
func (t testRun) checkCoverage() []suite.Result {
	if t.minCoverage == 0 {
		return nil
	}
	covered, all := t.Coverage.Count()
	r := suite.Result{Name: "coverage", Ending: fmt.Sprintf("Coverage is %d/%d (%d%%), and --min-coverage asks for %g%%", covered, all, 100*covered/all, t.minCoverage)}
	if 100*float64(covered) < t.minCoverage*float64(all) {
		r.Differences = append([]string{r.Ending}, t.Coverage.Lines()...)
		say(stdout, "FAIL   %s.", r.Ending)
	} else {
		say(stdout, "ok     %s.", r.Ending)
	}
	return []suite.Result{r}
}

func (t testRun) write(results, threshold []suite.Result) error {
	if t.update && slices.ContainsFunc(results, func(r suite.Result) bool { return r.Err == nil }) {
		if err := t.SaveExpectations(); err != nil {
			return err
		}
		say(os.Stderr, "The expectations are in %s.", t.Expectations)
		t.noteUnsavedFlags()
	}
	if t.junit == "" {
		return nil
	}
	t.suites = append(t.suites, suite.Suite{Machine: t.Machine, Results: slices.Concat(results, threshold)})
	report, err := suite.JUnit(t.suites...)
	if err == nil {
		err = outfile.WriteText(t.junit, t.Mode(), string(report))
	}
	return err
}

// noteUnsavedFlags names the flags that shaped the cases and that the expectations can't keep.
func (t testRun) noteUnsavedFlags() {
	names := slices.DeleteFunc(slices.Concat(app.RealCode, []string{"answers-from", "s3", "set", "machine", "type"}), func(name string) bool { return !t.cmd.Flags().Changed(name) })
	if len(names) > 0 {
		note("the expectations do not keep --%s; stepback test needs the same again.", strings.Join(names, ", --"))
	}
}
