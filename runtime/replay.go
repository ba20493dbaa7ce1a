package runtime

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/recording"
)

// resimulated does for a saved run what rewound does for a live one: it takes the same steps again, from the run's setup.
// It is nil if the run needs more than its setup, or if the steps write other events than the file has.
func resimulated(run *history.Run, at Position, c Config) *Execution {
	if run.Setup == nil {
		return nil
	}
	c, err := c.Inherit(run, ForRedrive)
	if err == nil && c.Machine == nil {
		c.Machine, err = asl.FromValue(run.Definition, run.Workflow)
	}
	if err != nil {
		return nil
	}
	first := &run.Events[0]
	if len(run.Earlier) > 0 && len(run.Earlier[0].Events) > 0 {
		first = &run.Earlier[0].Events[0]
	}
	c.Input, c.StartTime, c.Recording = first.Payload, first.Time, nil
	c.Name, c.MachineName, c.Workflow = run.Name, run.Machine, run.Workflow
	saved, mark := prefix.Copy(run), prefix.MarkOf(run, at.Hops, at.Cursor)
	open := repeating(saved, nil)
	for {
		x, err := open(c)
		if err != nil {
			return nil
		}
		if x.ahead = savedActions(saved, x.Run().Redrives()); !sameFiles(x.Run(), saved) { // as in dropInterrupts
			x.ahead = slices.DeleteFunc(x.ahead, func(a action) bool { return a.now >= clock.At(mark.Event.Time) })
		}
		if x.retracing = true; x.stepTo(mark, nil, math.MaxInt) {
			x.retracing = false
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

// sameFiles reports whether two runs of stepback's have the same definitions and mocks.
func sameFiles(a, b *history.Run) bool {
	files := func(run *history.Run) string {
		text := payload.JSON(run.Definition) + payload.JSON(run.Setup.Mocks)
		for _, machine := range run.Setup.Machines.Members() {
			text += payload.JSON(machine.Value)
		}
		return text
	}
	return files(a) == files(b)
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
		redrives := 0
		if predecessor != nil {
			redrives = predecessor.Run().Redrives() + 1
		}
		for _, i := range savedInterruptions(saved, redrives) {
			if i.Kind == history.ByCrash {
				x.config.CrashAt = cmp.Or(i.After, x.config.CrashAt)
			} else {
				x.stoppedAfter = cmp.Or(i.After, x.stoppedAfter)
			}
		}
		if predecessor == nil {
			return x, nil
		}
		x.base, x.predecessor = predecessor.Run(), predecessor
		x.now = clock.At(saved.Events[len(x.base.Events)].Time)
		return x, x.root.redrive().lacks
	}
}

// rewound is a new execution that has taken the steps of x, up to the one that wrote the event at a position.
// It is nil if no execution is known to have written the event. x stays as it is.
// With definitions, it runs those in place of its own.
func (x *Execution) rewound(at Position, definitions *Config) *Execution {
	if x == nil {
		return nil
	}
	mark := prefix.MarkOf(x.Run(), at.Hops, at.Cursor)
	if x.base != nil && mark.IsIn(x.base) {
		return x.predecessor.rewound(at, definitions)
	}
	c := x.origin.config
	if definitions != nil {
		c.Machine, c.Machines = cmp.Or(definitions.Machine, c.Machine), definitions.Machines
	}
	y, err := x.origin.open(c)
	if err != nil || mark.Event == nil {
		return nil
	}
	y.replies, y.found = maps.Clone(x.replies), maps.Clone(x.found)
	y.answers = x.answers.Rewound()
	if !y.stepTo(mark, x.actions, x.steps) {
		return nil
	}
	maps.DeleteFunc(y.replies, func(step int, _ *reply) bool { return step >= y.steps })
	maps.DeleteFunc(y.found, func(l folderUse, _ folderResult) bool { return l.step >= y.steps })
	y.inheritActions(slices.Concat(x.actions[len(y.actions):], x.ahead))
	return y
}

// stepTo takes at most so many steps, with the actions between them, and reports whether they wrote the marked event.
func (x *Execution) stepTo(m prefix.Mark, actions []action, most int) bool {
	for due := clock.At(m.Event.Time); x.now < due || !m.IsIn(x.Run()); {
		switch steps, acted := x.steps, len(x.actions); {
		case len(actions) > 0 && actions[0].step == steps:
			x.now = actions[0].now
			x.act(actions[0])
			actions = actions[1:]
		case steps == most || x.now > due && (x.queue.Next() == nil || x.queue.Next().At > due): // an Express restart moves the clock past steps that are still due
			return false
		default:
			if _ = x.Step(); x.steps == steps && len(x.actions) == acted { // an error after a step is no reason to stop: an abort may follow
				return false
			}
		}
	}
	return true
}

// inheritActions gives a fork the actions that its parent met later. Clearing the faults,
// and stubs or made-up answers for every Task, apply at once.
func (x *Execution) inheritActions(later []action) {
	for _, a := range later {
		switch a.kind {
		case clears:
			x.ClearFaults()
		case stubs:
			x.act(a)
		case injects, edits, interrupts:
			x.ahead = append(x.ahead, a)
		}
	}
	x.catchUp()
}
