package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

// redriveOnAWS shows the plan, asks, and makes the one call that changes anything there.
func (f *redriveFlags) redriveOnAWS(ctx context.Context, arn string, run *history.Run, c runtime.Config) error {
	if err := f.refuseOnAWS(); err != nil {
		return err
	}
	state, err := cloud.Redrivable(ctx, arn)
	switch refusal := state.Refusal(); {
	case err != nil:
		return err
	case f.saving.asJSON && refusal != nil:
		return printIndented(planJSON(analysis.RefusedFor(refusal.Reason)))
	case f.saving.asJSON:
		return f.dryRunOf(arn, run, c)
	case refusal != nil:
		return refusal
	}
	if err := f.printPlan(arn, run, c); err != nil {
		if _, refused := errors.AsType[*service.Refusal](err); refused {
			return err
		}
		warn("there is no plan: " + wording.Error(err))
	}
	note("%s", keepsOldDefinition)
	if f.dryRun {
		return nil
	}
	if !f.yes {
		if err := confirm(ctx, "Redrive "+arn+" on AWS?"); err != nil {
			return err
		}
	}
	at, err := cloud.Redrive(ctx, arn, state.Count)
	if err == nil {
		say(stdout, "AWS redrove %s at %s.", arn, toSecond(at))
	}
	return err
}

func (f *redriveFlags) refuseOnAWS() error {
	local := []string{"definition", "mocks", "answers-from", "fake", "stub", "fail", "slow", "after", "history", "stop-at"}
	return f.refuse("AWS redrives with the execution's own definition and real Tasks", append(local, app.RealCode...)...)
}

func confirm(ctx context.Context, question string) error {
	if !term.IsTerminal(os.Stdin.Fd()) {
		return errors.New("nothing was redriven: there is no terminal to ask on, so pass --yes")
	}
	say(os.Stderr, "%s Type yes to go on.", question)
	if word := strings.ToLower(readLine(ctx)); word == "y" || word == "yes" {
		return nil
	}
	return errors.New("nothing was redriven")
}
