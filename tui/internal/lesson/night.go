package lesson

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v4"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/debug"
	"stepback/runtime/drive"
	"stepback/runtime/triage"
	"stepback/samples"
	"stepback/tui/wording"
)

// Night is runs of one machine that have ended, as the engineer on call finds them.
type Night struct {
	Runs   []*Ended
	Report triage.Report // a run's Index is into Runs
}

// Ended is a run that has gone to its end.
type Ended struct {
	Run    *history.Run
	config runtime.Config
}

// Open shows the run at its end.
func (e *Ended) Open() *debug.Session {
	c := e.config
	c.Faults, c.CrashAt, c.Recording = nil, "", nil // they have done their work, and would strike again in a redrive
	return debug.Open(e.Run, c)
}

// maxSteps ends a definition that loops. It is more than a Standard history has events.
const maxSteps = 100_000

func finish(x *runtime.Execution, err error) error {
	if err != nil {
		return err
	}
	steps := 0
	return drive.Finish(context.Background(), x, func() error {
		if steps++; steps > maxSteps {
			return errors.New("the run does not end")
		}
		return nil
	})
}

// runToEnd runs a machine and, if asked, redrives it once with its faults lifted.
func runToEnd(c runtime.Config, redrive bool) (*Ended, error) {
	x, err := runtime.Start(c)
	if err = finish(x, err); err != nil {
		return nil, err
	}
	ended := &Ended{x.Run(), c}
	if !redrive {
		return ended, nil
	}
	c.Faults, c.CrashAt, c.Recording, c.From = nil, "", nil, x
	x, err = runtime.Redrive(ended.Run, c)
	if err = finish(x, err); err != nil {
		return ended, fmt.Errorf("the redrive: %w", err)
	}
	return &Ended{x.Run(), ended.config}, nil
}

func (r *reader) night(n *yaml.Node, base samples.Start) *Night {
	const apart = 17 * time.Minute
	night, before := &Night{}, len(r.mistakes)
	r.each(func(n *yaml.Node) {
		spec, index := variant(base), len(night.Runs)
		spec.Flags["seed"] = []string{strconv.Itoa(index + 1)}
		if r.fields(n, "a run", r.settings(&spec, nil)); len(r.mistakes) > before {
			return
		}
		c, err := r.Resolve(spec)
		if !r.accept(n, err) || !r.require(c.Name != "" && night.find(c.Name) == nil, n, "each of the runs needs a name of its own") {
			return
		}
		c.StartTime = c.StartTime.Truncate(24 * time.Hour).Add(time.Duration(index+1) * apart)
		ended, err := runToEnd(c, false)
		if !r.accept(n, err) {
			return
		}
		finding := triage.Examine(ended.Run, analysis.RootCauseOf(ended.Run, c.Machine))
		if finding.Index = index; finding.Cause != nil {
			finding.Redrive = analysis.JudgeRedrive(ended.Run, runtime.Config{Machine: c.Machine}, ended.Run.Last().Time)
		}
		night.Runs = append(night.Runs, ended)
		night.Report.Add(finding)
	})(n)
	r.require(len(night.Runs) > 0 || len(r.mistakes) > before, n, "runs is empty")
	return night
}

func (n *Night) find(name string) *Ended {
	if at := slices.IndexFunc(n.Runs, func(e *Ended) bool { return e.Run.Name == name }); at >= 0 {
		return n.Runs[at]
	}
	return nil
}

func (s Scene) groups(string) (payload.Value, error) {
	if s.Night == nil {
		return nil, errors.New("the start has no runs")
	}
	var groups []payload.Value
	for _, g := range s.Night.Report.Groups() {
		groups = append(groups, payload.String(fmt.Sprintf("%d %s: %s", len(g.Runs), g.Worth(), wording.RootCause(&g.Cause))))
	}
	return payload.NewArray(groups...), nil
}
