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
	"stepback/runtime/mock"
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

// testRun is a mock file's cases on their way through a machine.
type testRun struct {
	*testFlags
	setup    *app.Setup
	machine  string // as the mock file names it
	expected *suite.Expectations
	coverage *suite.Coverage
	warned   map[app.Warning]bool
	// afresh is set when --force replaces a file that holds no expectations.
	afresh bool
}

func (f *testFlags) test(ctx context.Context, only string) error {
	t, err := f.prepare(only)
	if err != nil {
		return err
	}
	names, err := mock.Cases(t.setup.MockFile.Value, t.machine)
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(f.spec.Mocks, "the mock file"), err)
	}
	for _, stray := range t.expected.Strays(names) {
		if f.update && only == "" {
			t.expected.Set(stray, nil)
		} else {
			warn(fmt.Sprintf(`%s has the case "%s", which the mock file lacks`, t.expected.Path, stray))
		}
	}
	if only != "" {
		names = []string{only}
	}
	mocks := make([]*mock.Case, len(names))
	for i, name := range names {
		if mocks[i], err = mock.Parse(t.setup.MockFile.Value, t.machine, name); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(f.spec.Mocks, "the mock file"), err)
		}
	}
	var results []suite.Result
	for i, name := range names {
		if results = append(results, t.runCase(ctx, name, mocks[i])); ctx.Err() != nil {
			return errors.New("the tests were interrupted")
		}
	}
	return t.conclude(results)
}

func (f *testFlags) prepare(only string) (*testRun, error) {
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
	t := &testRun{testFlags: f, setup: setup, machine: setup.MockMachine(only), coverage: suite.NewCoverage(setup.Config.Machine), warned: map[app.Warning]bool{}}
	if err := t.prepareFiles(cmp.Or(f.expect, suite.ExpectationsPath(setup.MockFile.Path))); err != nil {
		return nil, err
	}
	if f.expect != "" && !t.expected.Exists && !f.update {
		return nil, fmt.Errorf("--expect %s: there is no such file; --update writes it", f.expect)
	}
	return t, nil
}

// prepareFiles reads the expectations, and finds out whether they and the report can be written.
func (t *testRun) prepareFiles(expectations string) (err error) {
	if t.update {
		if t.afresh, err = t.force.check("--update:", outfile.Target{Path: expectations, Extends: load.ExpectationsFile}); err != nil {
			return err
		}
	}
	if t.afresh {
		t.expected = suite.NewExpectations(expectations, t.machine)
	} else if t.expected, err = suite.ReadExpectations(expectations, t.machine); err != nil {
		return err
	}
	switch {
	case t.junit == "":
	case t.update && outfile.Same(t.junit, expectations):
		err = fmt.Errorf("--junit %s: --update writes the expectations there", t.junit)
	default:
		_, err = t.force.check("--junit", outfile.Target{Path: t.junit})
	}
	return err
}

// saveExpectations keeps the cases that another stepback has saved meanwhile.
func (t *testRun) saveExpectations() error {
	unlock, err := outfile.Lock(t.expected.Path)
	if err != nil {
		return err
	}
	defer unlock()
	if !t.afresh {
		if err := t.expected.Refresh(); err != nil {
			return err
		}
	}
	return t.expected.Save(outfile.Like(t.setup.MockFile.Path))
}

func (t *testRun) conclude(results []suite.Result) error {
	if fmt.Fprintln(stdout); !t.noGraph {
		fmt.Fprintln(stdout, tui.DrawGraph(t.setup.Config.Machine, terminalWidth(), &tui.Marks{State: t.coverage.State, Edge: t.coverage.Edge}))
	}
	fmt.Fprintln(stdout, "Coverage")
	for _, line := range t.coverage.Lines() {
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
			"Its status, output, error, path and calls are not checked; --update records them in %s.", t.expected.Path)
	}
	if slices.ContainsFunc(results, func(r suite.Result) bool { return r.SentUnchecked }) {
		note(`what the Tasks were sent is not checked in a case with no "sent"; --update records it in %s.`, t.expected.Path)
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
func (t *testRun) checkCoverage() []suite.Result {
	if t.minCoverage == 0 {
		return nil
	}
	covered, all := t.coverage.Count()
	r := suite.Result{Name: "coverage", Ending: fmt.Sprintf("Coverage is %d/%d (%d%%), and --min-coverage asks for %g%%", covered, all, 100*covered/all, t.minCoverage)}
	if 100*float64(covered) < t.minCoverage*float64(all) {
		r.Differences = append([]string{r.Ending}, t.coverage.Lines()...)
		say(stdout, "FAIL   %s.", r.Ending)
	} else {
		say(stdout, "ok     %s.", r.Ending)
	}
	return []suite.Result{r}
}

func (t *testRun) write(results, threshold []suite.Result) error {
	if t.update && slices.ContainsFunc(results, func(r suite.Result) bool { return r.Err == nil }) {
		if err := t.saveExpectations(); err != nil {
			return err
		}
		say(os.Stderr, "The expectations are in %s.", t.expected.Path)
		t.noteUnsavedFlags()
	}
	if t.junit == "" {
		return nil
	}
	t.suites = append(t.suites, suite.Suite{Machine: t.machine, Results: slices.Concat(results, threshold)})
	report, err := suite.JUnit(t.suites...)
	if err == nil {
		err = outfile.WriteText(t.junit, outfile.Like(t.setup.MockFile.Path), string(report))
	}
	return err
}

// noteUnsavedFlags names the flags that shaped the cases and that the expectations can't keep.
func (t *testRun) noteUnsavedFlags() {
	names := slices.DeleteFunc(slices.Concat(app.RealCode, []string{"s3", "set", "machine", "type"}), func(name string) bool { return !t.cmd.Flags().Changed(name) })
	if len(names) > 0 {
		note("the expectations do not keep --%s; stepback test needs the same again.", strings.Join(names, ", --"))
	}
}
