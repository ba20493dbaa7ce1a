package runtime

import (
	"cmp"
	"math"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// resimulated is what rewound is for a saved run, whose setup gives the same steps again.
// It is nil if the run needs more than its setup, or if the steps write other events than the file has.
func resimulated(run *history.Run, at Position, c Config) *Execution {
	if run.Setup == nil {
		return nil
	}
	c, err := c.Inherit(run, ForRedrive)
	if err == nil && c.Machine == nil {
		c.Machine, err = asl.FromValue(run.Definition, run.Workflow)
	}
	if err != nil || writesFiles(c) {
		return nil
	}
	c.Input, c.StartTime, c.Recording = run.Events[0].Payload, run.Events[0].Time, nil
	c.Name, c.MachineName, c.Workflow = run.Name, run.Machine, run.Workflow
	saved, mark := continuation(run), markOf(run, at)
	open := repeating(saved, nil)
	for {
		x, err := open(c)
		if err != nil {
			return nil
		}
		if x.stepTo(mark, nil, math.MaxInt) {
			if !isStartOf(x.Run(), saved) {
				return nil
			}
			return x
		}
		for x.root.done && !x.Done() && x.Step() == nil { // what outlived the run may end later than its redrive begins
		}
		next := len(x.Run().Events)
		if !x.Done() || next >= len(saved.Events) || saved.Events[next].Type != history.ExecutionRedriven {
			return nil
		}
		open = repeating(saved, x)
	}
}

// repeating opens an execution that has the faults of a saved run. It starts one, or redrives a predecessor as the saved run was.
func repeating(saved *history.Run, predecessor *Execution) func(Config) (*Execution, error) {
	return func(c Config) (x *Execution, err error) {
		if predecessor == nil {
			x, err = Start(c)
		} else {
			x, err = reopen(continuation(predecessor.Run()), c)
		}
		if err != nil {
			return nil, err
		}
		x.origin, x.repeatsFaults, x.root.recording = origin{c, repeating(saved, predecessor)}, true, newRecording(saved, false)
		if predecessor == nil {
			return x, nil
		}
		x.base, x.predecessor = predecessor.Run(), predecessor
		x.now = instant(saved.Events[len(x.base.Events)].Time)
		return x, x.root.redrive().lacks
	}
}

// writesFiles reports whether a run would write to an S3 folder.
func writesFiles(c Config) bool {
	writes := func(s *asl.State) bool { return s.Map != nil && writesToS3(s.Map) }
	found := slices.ContainsFunc(c.Machine.States, writes)
	for _, nested := range c.Machines {
		found = found || slices.ContainsFunc(nested.States, writes)
	}
	return found && (c.S3 != "" || c.inherited.s3 != "")
}

// isStartOf reports whether whole has all the events of part, those of its children and nested runs too.
func isStartOf(part, whole *history.Run) bool {
	if part == nil {
		return true
	}
	if whole != nil && len(part.Earlier) < len(whole.Earlier) {
		whole = whole.Earlier[len(part.Earlier)]
	}
	if whole == nil || part.ARN != whole.ARN || len(part.Events) > len(whole.Events) || len(part.MapRuns) > len(whole.MapRuns) || len(part.Nested) > len(whole.Nested) {
		return false
	}
	for i := range part.Events {
		a, b := &part.Events[i], &whole.Events[i]
		if !sameStep(a, b) || a.Source != b.Source || !payload.Equal(a.Payload.Value(), b.Payload.Value()) || !sameFailure(a.Failure, b.Failure) {
			return false
		}
	}
	for i, nested := range part.Nested {
		if !isStartOf(nested.Run, whole.Nested[i].Run) {
			return false
		}
	}
	for i, record := range part.MapRuns {
		if record.Len() > whole.MapRuns[i].Len() {
			return false
		}
		for child := range record.Len() {
			if !isStartOf(record.Open(child), whole.MapRuns[i].Open(child)) {
				return false
			}
		}
	}
	return true
}

func sameFailure(a, b *history.Failure) bool {
	return *cmp.Or(a, &history.Failure{}) == *cmp.Or(b, &history.Failure{})
}
