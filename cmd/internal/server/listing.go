package server

import (
	"sync"
	"time"

	"stepback/history"
	"stepback/runtime/analysis"
	"stepback/runtime/debug"
	"stepback/runtime/triage"
)

// Listing describes a Server's executions for the debugger's live list. It is safe for concurrent use.
type Listing struct {
	*Server

	knownMu sync.Mutex
	known   map[string]*examined // by ARN, as of the latest Findings
}

// examined is an execution's finding, which holds for as long as its summary does.
type examined struct {
	summary Summary
	finding triage.Finding
}

// Findings has one for each of Executions, whose Place is its ARN.
func (l *Listing) Findings() (findings []triage.Finding) {
	l.knownMu.Lock()
	defer l.knownMu.Unlock()
	known := map[string]*examined{}
	for _, summary := range l.Executions() {
		entry := l.known[summary.Execution.ARN]
		if entry == nil || entry.summary != summary {
			entry = &examined{summary, examine(summary)}
		}
		known[summary.Execution.ARN], findings = entry, append(findings, entry.finding)
	}
	l.known = known
	return findings
}

func examine(summary Summary) triage.Finding {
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
	return f
}

// Target is that of an execution in the latest Findings, or nil.
func (l *Listing) Target(arn string) *debug.Target {
	l.knownMu.Lock()
	defer l.knownMu.Unlock()
	if entry := l.known[arn]; entry != nil {
		return entry.summary.Execution.Target
	}
	return nil
}
