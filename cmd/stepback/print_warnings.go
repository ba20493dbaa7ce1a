package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/recording"
	"stepback/tui/wording"
)

// inWords words the warnings of package app.
func inWords(warnings ...app.Warning) (texts []string) {
	for _, w := range warnings {
		text := w.Detail
		switch w.Kind {
		case app.IdlePlaceholder:
			if text = "--set " + w.Subject + " fills no placeholder"; w.Detail != "" {
				text += "; did you mean " + w.Detail + "?"
			}
		case app.UndecidedCondition:
			text = "every undecided condition of " + w.Subject + " is taken to hold here; " + w.Detail
		case app.UnreadCaseInput:
			text = "the case's input is left aside: " + w.Detail
		case app.FunctionNotRun:
			text = payload.Printable("--handlers does not run " + w.Subject + ": " + w.Detail)
		case app.TerraformFunction:
			text = payload.Printable(fmt.Sprintf("--handlers does not run %s: it does not read Terraform's functions. Call the code with --exec %s, or serve it with `sam local start-lambda --hook-name terraform` and pass --lambda-endpoint",
				w.Subject, phrase.ShellWord(w.Detail+"=COMMAND")))
		case app.AwaitsDebugger:
			text = payload.Printable(w.Subject + " will wait for you to attach " + w.Detail)
		case app.NoCallbackPort:
			text = fmt.Sprintf("--%s does not take %q, which waits for a task token: add --callback-port, and have your code send the token there", w.Detail, w.Subject)
		case app.WithheldSetting:
			text = w.Subject + " in stepback.yaml takes effect only with --handlers"
		case app.BrokenCase:
			text = fmt.Sprintf("%s gets no expectations, since the machine itself breaks in it, with %s. Once that is mended, stepback test --update records them.", w.Subject, w.Detail)
		case app.InvalidDefinition:
			text = "The definition in the history can't be used: " + w.Detail
		}
		texts = append(texts, text)
	}
	return texts
}

func warnOf(warnings ...app.Warning) { warn(inWords(warnings...)...) }

// nestedAdvice is a further line for a call with no answer, if it starts a machine that --machine could supply.
func nestedAdvice(call *runtime.Call) string {
	name := probe.StartedMachine(call)
	if name == "" {
		return ""
	}
	return fmt.Sprintf("\nTo run the machine that it starts, add a second --machine %s if that is in the same template, or else --machine %s", phrase.ShellWord(name), phrase.ShellWord(name+"=FILE"))
}

// warnOfIdleFlags names the faults and commands that played no part, so that nobody takes them for the cause of the outcome.
func warnOfIdleFlags(spec app.Spec, x *runtime.Execution, calledBefore map[string]int) {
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
		why := "the run did not reach " + what + ", or another fault came first"
		if size := x.ShortMap(fault); size != nil {
			why = size.String()
		}
		warn(fmt.Sprintf("%s %s never struck: %s", flag, phrase.ShellWord(fault.String()), why))
	}
	for _, state := range x.Unanswered() {
		warn(wording.NoCallback(state))
	}
	if x.Config().CrashAt != "" {
		warn("--crash-at " + phrase.ShellWord(spec.CrashAt) + " never struck: the run did not get past that state")
	}
	if run := x.Run(); len(run.Nested)+len(run.MapRuns) == 0 {
		for _, given := range spec.Machines {
			if given != spec.Picked() {
				warn("--machine " + phrase.ShellWord(given) + " never ran: no Task started a machine of that name")
			}
		}
	}
	if len(spec.Exec) == 0 {
		return
	}
	unused := slices.Clone(spec.Exec)
	for state, calls := range x.Run().Tally().Calls {
		unused = slices.DeleteFunc(unused, func(exec string) bool { return calls > calledBefore[state] && strings.HasPrefix(exec, state+"=") })
	}
	for _, exec := range unused {
		warn("--exec " + phrase.ShellWord(exec) + " never ran: its Task was not called")
	}
}

// sayCaseInput says that the input is not the default one, though none was given.
func sayCaseInput(setup *app.Setup) {
	if setup.InputFrom != "" {
		note("the input is the case's, from %s", setup.InputFrom)
	}
}

// sayMadeUp names the made-up data that a result may rest on.
func sayMadeUp(run *history.Run) {
	sayFaked(run.Faked())
	madeUp, borrowed := run.StandIns()
	if len(madeUp) > 0 {
		note("this run used made-up answers for %s", probe.List(madeUp))
	}
	if len(borrowed) > 0 {
		note("this run borrowed the answers of other calls for %s", probe.List(borrowed))
	}
}

func sayFaked(made history.Fake) {
	if made.Input != nil {
		note("the input is made up: %s", shorten(payload.JSON(made.Input)))
	}
	if names := made.PlaceholderNames(); names != nil {
		note("these placeholders are made up, and --set gives real ones: %s", strings.Join(names, ", "))
	}
}

// sayLack names the cure for a run that failed on the default input or on stubs.
func sayLack(lack app.Lack) {
	if lack.Input {
		note("no input was given, so the run had {}; give one with --input, or pass --fake to make up one that fits")
	}
	if lack.Answers {
		note("--stub answers a Task with its own input, which is not what this machine expects; pass --fake for answers that fit")
	}
}

// sayAssumptions lists what a rerun took from its recording, and so could not compare with it.
func sayAssumptions(assumed []recording.Assumption) {
	printFirst(os.Stderr, assumed, "assumed: %d more", func(a recording.Assumption) string {
		return fmt.Sprintf("assumed: %s is %s, as recorded", a.Written, shorten(a.Recorded))
	})
}
