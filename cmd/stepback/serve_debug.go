package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/server"
	"stepback/history"
	"stepback/runtime/analysis"
	"stepback/runtime/debug"
	"stepback/runtime/triage"
	"stepback/tui"
)

// servedTraps are the breakpoints and faults that serve --debug begins with: those of the flags and of the project.
func servedTraps(spec app.Spec, served *app.Served) (*debug.Traps, error) {
	traps, specs := &debug.Traps{}, slices.Clone(spec.Break)
	for _, setup := range served.Loaded {
		specs = append(specs, setup.Spec.Break...)
	}
	for _, spec := range specs {
		if err := traps.Break(spec); err != nil {
			return nil, fmt.Errorf("--break %q: %w", spec, err)
		}
	}
	for _, f := range served.Faults {
		traps.Inject(f)
	}
	return traps, nil
}

// debugServed shows a server's executions until the user quits.
func debugServed(ctx context.Context, s *server.Server, traps *debug.Traps, url string, warnings []string) error {
	executions := &servedList{Server: s}
	list := tui.NewLiveList("stepback serve at "+url, executions, traps)
	list.Message = strings.Join(warnings, "; ")
	return tui.Browse(ctx, list, func(id string) error {
		e := executions.find(id)
		if e == nil {
			return errors.New("the server no longer keeps that execution")
		}
		options := tui.Options{Title: e.Config.MachineName + " " + e.Name, Files: newScreenFiles(&redactFlag{}, nil)}
		err := tui.DebugListed(ctx, debug.Attach(e.Target), options)
		if err == nil && list.WarnOfQuitting() {
			return tui.ErrLeft
		}
		return err
	})
}

// servedList puts a server's executions in groups: the held ones by place, then those that run, then the rest as triage does.
type servedList struct {
	*server.Server

	mu    sync.Mutex
	known map[string]*listedExecution // by ID in the list
}

// listedExecution is examined again only when its summary changes.
type listedExecution struct {
	summary server.Summary
	finding triage.Finding
}

func examineServed(summary server.Summary) *listedExecution {
	e := summary.Execution
	// Only a failure needs the history. A busy execution could keep the list waiting for its lock.
	run := &history.Run{Name: e.Name, Events: []history.Event{{Type: history.ExecutionStarted, Time: summary.Start, Payload: e.Config.Input}}}
	var cause *analysis.RootCause
	if summary.Status != history.Running && summary.Status != history.Succeeded {
		run = e.Snapshot()
		cause = analysis.RootCauseOf(run, e.Config.Machine)
	}
	f := triage.Examine(run, cause).WithoutInput()
	if f.Place, f.Status = e.ARN, summary.Status; cause != nil {
		f.Redrive = triage.Detached(analysis.JudgeOwnRedrive(run, e.Config.Machine, time.Time{}))
	}
	return &listedExecution{summary, f}
}

// Groups implements tui.RunServer.
func (l *servedList) Groups() []tui.RunGroup {
	l.mu.Lock()
	defer l.mu.Unlock()
	var ended app.Triaged
	known, open := map[string]*listedExecution{}, map[string]tui.RunGroup{}
	for _, summary := range l.Executions() {
		e := summary.Execution
		id := listedID(triage.Run{Place: e.ARN})
		entry := l.known[id]
		if entry == nil || entry.summary != summary {
			entry = examineServed(summary)
		}
		if known[id] = entry; summary.Status != history.Running {
			ended.Add(entry.finding)
			continue
		}
		title, run := "running: "+e.Config.MachineName, listedRun(entry.finding.Run)
		var notes []string
		if halt := e.Target.Halt(); halt != nil {
			title, run.Held = fmt.Sprintf("held at %s: %s", cmp.Or(halt.State, "the start"), e.Config.MachineName), true
			notes = []string{"Its clock stands still, and clients see it RUNNING."}
		}
		open[title] = tui.RunGroup{Title: title, Notes: notes, Runs: append(open[title].Runs, run)}
	}
	l.known = known
	rest, _ := listed(&ended)
	return append(slices.SortedFunc(maps.Values(open), func(a, b tui.RunGroup) int { return strings.Compare(a.Title, b.Title) }), rest...)
}

func (l *servedList) find(id string) *server.Execution {
	l.mu.Lock()
	defer l.mu.Unlock()
	if entry := l.known[id]; entry != nil {
		return entry.summary.Execution
	}
	return nil
}

// Release implements tui.RunServer.
func (l *servedList) Release(id string) {
	if e := l.find(id); e != nil {
		e.Target.Release()
	}
}
