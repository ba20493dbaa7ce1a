package runtime

import (
	"math"
	"slices"

	"stepback/history"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/recording"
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
	saved, mark := prefix.Copy(run), prefix.MarkOf(run, at.Hops, at.Cursor)
	open := repeating(saved, nil)
	for {
		x, err := open(c)
		if err != nil {
			return nil
		}
		if x.stepTo(mark, nil, math.MaxInt) {
			if !prefix.IsStartOf(x.Run(), saved) {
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
			x, err = reopen(prefix.Copy(predecessor.Run()), c)
		}
		if err != nil {
			return nil, err
		}
		x.origin, x.repeatsFaults, x.root.recording = origin{c, repeating(saved, predecessor)}, true, recording.New(saved, nil)
		if predecessor == nil {
			return x, nil
		}
		x.base, x.predecessor = predecessor.Run(), predecessor
		x.now = clock.At(saved.Events[len(x.base.Events)].Time)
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
