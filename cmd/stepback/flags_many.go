package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/runtime/clock"
)

// filterFlags pick among many runs.
type filterFlags struct {
	since, match string
	statuses     []string
}

var statusNames = []string{"FAILED", "TIMED_OUT", "ABORTED", "SUCCEEDED", "RUNNING"}

// sinceOnAWS keeps a command from reading 90 days of a machine's executions.
const sinceOnAWS = "24h"

func (f *filterFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "of many runs, take those that ended within a `TIME` such as 3d, or after a date (default: all files, and "+sinceOnAWS+" of a machine)")
	flags.StringSliceVar(&f.statuses, "status", nil, "of many runs, take those with this `STATUS`, such as FAILED or TIMED_OUT")
	flags.StringVar(&f.match, "match", "", "of many runs, take those with this `TEXT` in their input, name or error")
	completeWith(cmd, "status", statusNames...)
}

func (f *filterFlags) isGiven() bool { return f.since+f.match != "" || len(f.statuses) > 0 }

// source is the runs at these places. It asks for an MFA code if one of them is on AWS.
func (f *filterFlags) source(ctx context.Context, places []string) (app.Source, error) {
	many := app.Source{Places: places}
	many.Filter.Match = f.match
	for _, given := range f.statuses {
		name := statusName(given)
		if !slices.Contains(statusNames, name) {
			return many, &app.BadValue{Setting: "status", Value: given, Err: errors.New("the statuses are " + strings.Join(statusNames, ", "))}
		}
		many.Filter.Statuses = append(many.Filter.Statuses, history.Status(name))
	}
	if f.since == "" && slices.ContainsFunc(places, cloud.IsMachine) {
		f.since = sinceOnAWS
	}
	if span, err := clock.ParseDuration(f.since); f.since != "" && err == nil {
		many.Filter.Since = time.Now().Add(-span)
	} else if f.since != "" {
		if many.Filter.Since, err = app.ParseTime(f.since); err != nil {
			return many, &app.BadValue{Setting: "since", Value: f.since, Err: errors.New("it must be a length of time such as 24h or 3d, or a time such as 2026-01-01T00:00:00Z")}
		}
	}
	if at := slices.IndexFunc(places, cloud.IsARN); at >= 0 {
		return many, signIn(ctx, cloud.AnExecutionOf(places[at]))
	}
	return many, nil
}

func statusName(given string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(given), "-", "_"))
}
