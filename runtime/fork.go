package runtime

import (
	"errors"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/internal/reuse"
	"stepback/runtime/recording"
)

// Position is an event of a run, or of an execution that the run started.
type Position struct {
	Hops   []history.Hop
	Cursor int // an index into that execution's events
}

// Edit is what a fork changes at its position. The zero Edit changes nothing.
type Edit struct {
	Input  payload.Value // of the state whose …StateEntered is at the position
	Answer *Answer       // of the call that has an event at the position
	Fault  *fault.Fault  // to inject there
}

// Fork carries on from a run's events up to a position, and leaves run as it is.
// It also keeps the events that the same step wrote after the position.
//
// If c.From wrote the event, or the run's setup gives it again, the fork takes the same steps
// again, and so has the frames, faults and mock counters as they were. Otherwise, or for
// a definition that would have written other events, it rebuilds the frames from the events, as Redrive does.
// Where a call comes again with the same input, a real, typed-in or recorded answer is reused.
func Fork(run *history.Run, at Position, edit Edit, c Config) (x *Execution, err error) {
	target := run.At(at.Hops...)
	if target == nil || at.Cursor < 0 || at.Cursor >= len(target.Events) {
		return nil, errors.New("there is no event at that position")
	}
	if edit.Input != nil && !target.Events[at.Cursor].Type.Entered() {
		return nil, errors.New("an input can only be edited where its state is entered")
	}
	if edit.Answer != nil {
		call := timeline.New(target).Owner(at.Cursor)
		if target.Events[call.First()].Type.CallStep() != "Scheduled" {
			return nil, errors.New("an answer can only be edited at a Task's call")
		}
		at.Cursor = call.First()
	}
	if x = replayedTo(run, at, c); x == nil || !x.follows(c) {
		if x, err = rebuiltAt(run, at, c, x); err != nil {
			return nil, err
		}
	}
	if c.Stub && !x.config.Stub {
		x.StubAll()
	}
	if c.Fake != nil && (x.config.Fake == nil || x.config.Fake.Answers != c.Fake.Answers) {
		x.FakeAll(c.Fake.Answers)
	}
	if c.Mocks != nil && (x.config.Mocks == nil || !payload.Equal(c.Mocks.File, x.config.Mocks.File)) {
		x.act(action{kind: edits, do: func(y *Execution) {
			y.config.Mocks, y.setup.Mocks, y.config.inherited.mocks = c.Mocks, c.Mocks.File, false
		}})
		x.diverge()
	}
	if edit.Input != nil || edit.Answer != nil {
		x.act(edit.action(at))
		x.diverge()
	}
	if edit.Fault != nil {
		return x, x.Inject(*edit.Fault)
	}
	return x, nil
}

// replayedTo is an execution that has taken the run's steps up to a position, or nil.
// It follows the definitions of c if they give the same events up to there, and else the run's own.
func replayedTo(run *history.Run, at Position, c Config) *Execution {
	if c.From == nil {
		return resimulated(run, at, c)
	}
	x := c.From.rewound(at, nil)
	if x != nil && !x.follows(c) {
		if redefined := c.From.rewound(at, &c); redefined != nil && prefix.IsStartOf(redefined.Run(), run) {
			redefined.diverge()
			return redefined
		}
	}
	return x
}

// follows reports whether the execution runs the definitions that c gives.
func (x *Execution) follows(c Config) bool {
	same := func(given, own *asl.Machine) bool {
		return given == nil || own != nil && payload.JSON(given.Source) == payload.JSON(own.Source)
	}
	for name, machine := range c.Machines {
		if !same(machine, x.config.Machines[name]) {
			return false
		}
	}
	return same(c.Machine, x.config.Machine)
}

// rebuiltAt is an execution whose frames come from the events up to a position.
// Faults and answers are not in the events, so it takes them from rewound, the execution as it stood there, if there is one.
func rebuiltAt(run *history.Run, at Position, c Config, rewound *Execution) (*Execution, error) {
	now := run.At(at.Hops...).Events[at.Cursor].Time
	kept, recorded, before := prefix.Cut(run, at.Hops, at.Cursor), prefix.Copy(run), c.From
	stood := &Execution{journal: journal{repeatsFaults: true}, answers: reuse.New[reply]()}
	if rewound != nil {
		rewound.diverge()
		stood, c.Faults, c.CrashAt = rewound, nil, rewound.config.CrashAt
	}
	var open func(Config) (*Execution, error)
	open = func(c Config) (*Execution, error) {
		x, err := reopen(prefix.Copy(kept), c)
		if err != nil {
			return nil, err
		}
		x.origin, x.base, x.predecessor, x.now = origin{c, open}, kept, before, clock.At(now)
		x.faults = fault.Set{Live: slices.Concat(stood.faults.Live, x.faults.Live), Given: slices.Concat(stood.faults.Given, x.faults.Given)}
		x.answers = stood.answers.Clone()
		x.repeatsFaults = stood.repeatsFaults
		x.root.recording = recording.New(recorded, nil)
		return x, x.root.rebuild().lacks
	}
	return open(c)
}

// action makes the edit, in an execution whose latest event at the position is the one to edit.
func (e Edit) action(at Position) action {
	var answer *reply
	if e.Answer != nil {
		answer = newReply(history.FromUser, *e.Answer)
	}
	return action{kind: edits, do: func(x *Execution) {
		v := x.visitWaitingAt(at)
		if v == nil {
			return
		}
		p, text := v.thread.process, "The input of this state was edited."
		if answer == nil {
			event := &p.run.Events[at.Cursor]
			v.input, event.Payload, event.Truncated = e.Input, payload.Of(e.Input), false
		} else if v.call != nil {
			v.call.given, text = answer, "The answer to this call was edited."
			x.answers.Edit(v.callKey(), answer)
		}
		p.note(history.Note{Kind: history.NoteEdit, Event: v.thread.last, Text: text})
	}}
}

// visitWaitingAt is the visit that wrote the event at a position and has done nothing since, or nil.
func (x *Execution) visitWaitingAt(at Position) *visit {
	if t := x.queue.Find(func(t *thread) bool { return t.last == at.Cursor+1 && slices.Equal(t.process.hops(), at.Hops) }); t != nil {
		return t.visit
	}
	return nil
}
