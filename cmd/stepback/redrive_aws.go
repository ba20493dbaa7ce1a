package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

// redriveOnAWS shows the plan, asks, and makes the one call that changes anything there.
func (f *redriveFlags) redriveOnAWS(ctx context.Context, arn string, run *history.Run, c runtime.Config) error {
	if err := f.refuse("AWS redrives with the execution's own definition and real Tasks", append([]string{"definition", "mocks", "fake", "stub", "fail", "slow", "after", "history"}, app.RealCode...)...); err != nil {
		return err
	}
	status, reason, err := cloud.Redrivable(ctx, arn)
	if err != nil {
		return err
	}
	switch status {
	case "REDRIVABLE_BY_MAP_RUN":
		return &service.Refusal{Reason: cmp.Or(reason, "it is a child of a Map Run: redrive its parent")}
	case "NOT_REDRIVABLE":
		return &service.Refusal{Reason: cmp.Or(reason, "AWS gives no reason")}
	}
	if err := printPlan(arn, run, c); err != nil {
		if _, refused := errors.AsType[*service.Refusal](err); refused {
			return err
		}
		warn("there is no plan: " + wording.Error(err))
	}
	say(os.Stderr, "note: %s", keepsOldDefinition)
	if f.dryRun {
		return nil
	}
	if !f.yes {
		if err := confirm(ctx, "Redrive "+arn+" on AWS?"); err != nil {
			return err
		}
	}
	at, err := cloud.Redrive(ctx, arn)
	if err == nil {
		say(stdout, "AWS redrove %s at %s.", arn, at.UTC().Format(time.RFC3339))
	}
	return err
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
