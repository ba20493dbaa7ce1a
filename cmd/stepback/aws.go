package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/service"
)

func fetchCommand() *cobra.Command {
	var saving saveFlags
	cmd := &cobra.Command{
		Use:   "fetch ARN --history OUT",
		Short: "Save a run from AWS as a file",
		Long:  "Gets an execution's whole history, the definition that it ran, and its Map Runs.\nIt uses the usual AWS profiles and variables, and only reads.",
		Example: `  stepback fetch arn:aws:states:us-east-1:123456789012:execution:orders:A-1042 --history failed.json
  AWS_PROFILE=prod stepback fetch "$ARN" --history ticket.json --redact '$.card'`,
		Args: takes(1, "one execution's ARN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cloud.IsARN(args[0]) {
				return fmt.Errorf("%s is not an ARN such as arn:aws:states:REGION:ACCOUNT:execution:MACHINE:NAME", args[0])
			}
			if saving.path == "" {
				return usageError(cmd, errors.New("fetch needs --history OUT"))
			}
			// Whether a recording would be lost is known only once the run is here.
			err := saving.prepare(outfile.Target{})
			if refusal, ok := errors.AsType[*outfile.Refusal](err); err != nil && (!ok || refusal.Reason != outfile.IsRecording) {
				return err
			}
			run, err := (&recordingFlags{withChildren: true}).read(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			warn(run.Missing...)
			if _, err := saving.copy(run, nil); err != nil {
				return err
			}
			say(os.Stderr, "Saved %s: %s", saving.path, runDetail(run))
			return nil
		},
	}
	saving.register(cmd)
	return cmd
}

// redriveOnAWS shows the plan, asks, and makes the one call that changes anything there.
func (f *redriveFlags) redriveOnAWS(ctx context.Context, arn string, run *history.Run, c runtime.Config) error {
	if err := f.refuse("AWS redrives with the execution's own definition and real Tasks", "definition", "mocks", "stub", "fail", "slow", "exec", "lambda-endpoint", "after", "history"); err != nil {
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
		warn("there is no plan: " + err.Error())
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

// signIn asks for an MFA code if the source is on AWS and the profile needs one.
func signIn(ctx context.Context, source string) error {
	if !cloud.IsARN(source) {
		return nil
	}
	return cloud.SignIn(ctx, source, func(serial string) (string, error) {
		say(os.Stderr, "Enter the MFA code for %s:", serial)
		if code := strings.ReplaceAll(readLine(ctx), " ", ""); code != "" { // apps show it as 123 456
			return code, nil
		}
		return "", errors.New("the profile has an mfa_serial, and no code was entered")
	})
}

// readLine gives the next line of stdin, or "" at its end or on an interrupt.
func readLine(ctx context.Context) string {
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		return ""
	}
}
