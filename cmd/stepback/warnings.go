package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/suite"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
)

// warnOfIdleFlags names the faults and commands that played no part, lest the outcome be put down to them.
func (f *runFlags) warnOfIdleFlags(x *runtime.Execution, calledBefore map[string]int) {
	for _, fault := range x.Faults() {
		if fault.Struck() || fault.Chance > 0 {
			continue
		}
		flag, what := "--fail", "that state"
		if fault.Slow > 0 {
			flag = "--slow"
		}
		if len(fault.Items) > 0 {
			what += " with that item (the first is 0)"
		}
		warn(fmt.Sprintf("%s %s never struck: the run did not reach %s, or another fault came first", flag, phrase.ShellWord(fault.String()), what))
	}
	if x.CrashAhead() != "" {
		warn("--crash-at " + phrase.ShellWord(f.crashAt) + " never struck: the run did not get past that state")
	}
	if run := x.Run(); len(run.Nested)+len(run.MapRuns) == 0 {
		for _, given := range f.machines {
			if given != f.picked() {
				warn("--machine " + phrase.ShellWord(given) + " never ran: no Task started a machine of that name")
			}
		}
	}
	if len(f.exec) == 0 {
		return
	}
	unused := slices.Clone(f.exec)
	for state, calls := range x.Run().Tally().Calls {
		unused = slices.DeleteFunc(unused, func(spec string) bool {
			return calls > calledBefore[state] && strings.HasPrefix(spec, state+"=")
		})
	}
	for _, spec := range unused {
		warn("--exec " + phrase.ShellWord(spec) + " never ran: its Task was not called")
	}
}

// inputLeftAside warns when test would give the mock file's case an input, and this run has none.
func (f *runFlags) inputLeftAside(d *definition) []string {
	if f.inputGiven() || f.mocks == "" || f.mocks == "-" {
		return nil
	}
	_, file, _ := f.mockFile(d) // config has reported its errors
	expected, err := suite.ReadExpectations(suite.ExpectationsPath(f.mocks), suite.MachineIn(file, cmp.Or(f.picked(), d.name), f.testCase))
	if err != nil {
		return nil // test reports it
	}
	if input := expected.Of(f.testCase).Input; input != nil && !payload.Equal(input, payload.NewObject()) {
		return []string{fmt.Sprintf("the input is {}; for the one that %s gives this case, pass --input %s", expected.Path, phrase.ShellWord(payload.JSON(input)))}
	}
	return nil
}

// sayMadeUp names the states whose made-up answers a result may rest on.
func sayMadeUp(run *history.Run) {
	if states := run.MadeUp(); len(states) > 0 {
		say(os.Stderr, "note: this run used made-up answers for %s", probe.List(states))
	}
}

// sayAssumptions lists what a rerun took from its recording, and so could not compare with it.
func sayAssumptions(assumed []runtime.Assumption) {
	const most = 20
	for _, a := range assumed[:min(len(assumed), most)] {
		say(os.Stderr, "assumed: %s is %s, as recorded", a.Written, shorten(a.Recorded))
	}
	if len(assumed) > most {
		say(os.Stderr, "assumed: %d more", len(assumed)-most)
	}
}
