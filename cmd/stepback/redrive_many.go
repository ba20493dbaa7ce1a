package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
	"stepback/runtime/clock"
	"stepback/tui/wording"
)

// redriveMany shows one plan for several executions on AWS, asks once, and redrives those that are worth it.
func (f *redriveFlags) redriveMany(ctx context.Context, arns []string) error {
	if !f.onAWS {
		return errors.New("several runs can be redriven only with --on-aws; stepback triage gives the verdict on each of many")
	}
	if at := slices.IndexFunc(arns, func(arn string) bool { return !cloud.IsARN(arn) || cloud.IsMachine(arn) }); at >= 0 {
		return fmt.Errorf("--on-aws needs the ARNs of executions, and %s is none; `stepback triage %s --redrivable` lists them", arns[at], phrase.ShellWord(arns[at]))
	}
	pace, err := clock.ParseDuration(f.pace)
	if err != nil {
		return fmt.Errorf("--pace: %w", err)
	}
	if err := cmp.Or(f.refuseOnAWS(), signIn(ctx, arns[0])); err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	line := newProgress()
	candidates, err := app.PlanRedrives(ctx, arns, f.maxRedrives, line.read)
	if line.clear(); err != nil {
		return fmt.Errorf("nothing was redriven: %w", err)
	}
	chosen := slices.DeleteFunc(slices.Clone(candidates), func(c *app.Candidate) bool { return !c.IsChosen() })
	if !f.saving.asJSON {
		f.printCandidates(candidates, len(chosen))
	}
	if !f.dryRun && len(chosen) > 0 {
		if !f.yes {
			err = confirm(ctx, fmt.Sprintf("Redrive %s on AWS, one every %s?", phrase.Count(len(chosen), "execution"), pace))
		}
		if err == nil {
			err = f.redriveChosen(ctx, chosen, pace)
		}
	}
	if f.saving.asJSON {
		err = cmp.Or(err, printIndented(payload.ObjectOf("runs", arrayOf(candidates, candidateJSON))))
	}
	if troubled := lists.Count(candidates, func(c *app.Candidate) bool { return c.Err != nil }); err == nil && troubled > 0 {
		err = fmt.Errorf("%s could not be read or redriven; the same command tries again, and leaves out those that are done", phrase.Count(troubled, "execution"))
	}
	return err
}

func (f *redriveFlags) redriveChosen(ctx context.Context, chosen []*app.Candidate, pace time.Duration) error {
	done := 0
	err := app.RedriveAll(ctx, chosen, pace, func(c *app.Candidate) {
		if c.Err != nil {
			warn(c.ARN + ": " + wording.Error(c.Err))
		} else if done++; !f.saving.asJSON {
			say(stdout, "AWS redrove %s at %s.", c.ARN, toSecond(c.Redriven))
		}
	})
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		return fmt.Errorf("%w\n%d of %d were redriven. The same command goes on with the rest, and redrives none twice", err, done, len(chosen))
	}
	say(os.Stderr, "%d of %d were redriven.", done, len(chosen))
	return nil
}

// whyChosen is why an execution is redriven, or left out.
func whyChosen(c *app.Candidate) string {
	switch {
	case c.Err != nil:
		return "not read: " + wording.Error(c.Err)
	case c.Spent:
		return fmt.Sprintf("redriven already, %s; --max-redrives %d takes it again", phrase.Count(c.Redrives, "time"), c.Redrives+1)
	}
	return fmt.Sprintf("%s: %s", c.Prospect.Worth, wording.Prospect(c.Prospect))
}

// printCandidates prints one plan, in which the executions with the same prospect stand together.
func (f *redriveFlags) printCandidates(candidates []*app.Candidate, chosen int) {
	for _, isChosen := range []bool{true, false} {
		var reasons []string
		alike := map[string][]*app.Candidate{}
		for _, c := range candidates {
			if reason := whyChosen(c); c.IsChosen() == isChosen {
				if alike[reason] = append(alike[reason], c); len(alike[reason]) == 1 {
					reasons = append(reasons, reason)
				}
			}
		}
		if isChosen {
			say(stdout, "Redrive %d of %s%s", chosen, phrase.Count(len(candidates), "execution"), phrase.Agree(min(chosen, 1), ":", "."))
		} else if len(reasons) > 0 {
			say(stdout, "Leave out %d:", len(candidates)-chosen)
		}
		for _, reason := range reasons {
			printAlike(reason, alike[reason])
		}
	}
	if chosen > 0 {
		note("%s", keepsOldDefinition)
	}
}

func printAlike(reason string, alike []*app.Candidate) {
	const named = 5
	var warnings []string
	for _, c := range alike {
		for _, w := range c.Warnings {
			if c.IsChosen() && w.Kind != analysis.IsFutile {
				warnings = lists.Union(warnings, wording.Warning(w))
			}
		}
	}
	say(stdout, "%6d  %s", len(alike), reason)
	say(stdout, "        %s", phrase.FirstFew(lists.Map(alike, (*app.Candidate).Name), named))
	for _, text := range warnings[:min(len(warnings), listedAtMost)] {
		say(stdout, "        warning: %s", text)
	}
}

func candidateJSON(c *app.Candidate) payload.Value {
	object := payload.ObjectOf("executionArn", payload.String(c.ARN)).With("chosen", payload.Bool(c.IsChosen())).With("redriveDate", timeJSON(c.Redriven))
	if c.Prospect.Worth != "" {
		object = object.With("redriveCount", payload.Int(c.Redrives)).With("redrive", prospectJSON(c.Prospect))
	}
	return object.With("error", payload.OptionalString(wording.Error(c.Err)))
}
