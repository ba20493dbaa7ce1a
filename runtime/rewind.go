package runtime

import (
	"cmp"
	"maps"
	"slices"

	"stepback/runtime/clock"
	"stepback/runtime/internal/prefix"
)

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
	y.answers.inherit(&x.answers)
	if !y.stepTo(mark, x.actions, x.steps) {
		return nil
	}
	maps.DeleteFunc(y.replies, func(step int, _ *reply) bool { return step >= y.steps })
	maps.DeleteFunc(y.found, func(l lookup, _ finding) bool { return l.step >= y.steps })
	y.expect(slices.Concat(x.actions[len(y.actions):], x.ahead))
	return y
}

// stepTo takes at most so many steps, with the actions between them, and reports whether they wrote the marked event.
func (x *Execution) stepTo(m prefix.Mark, actions []action, most int) bool {
	for due := clock.At(m.Event.Time); x.now < due || !m.IsIn(x.Run()); {
		switch steps := x.steps; {
		case len(actions) > 0 && actions[0].step == steps:
			x.now = actions[0].now
			x.act(actions[0])
			actions = actions[1:]
		case steps == most || x.now > due:
			return false
		default:
			if _ = x.Step(); x.steps == steps { // an error after a step is no reason to stop: an abort may follow
				return false
			}
		}
	}
	return true
}

// expect gives a fork the actions that its parent met later. To clear the faults or to
// stub every Task is a wish that holds at once. An abort or a crash is not repeated.
func (x *Execution) expect(later []action) {
	for _, a := range later {
		switch a.kind {
		case clears:
			x.ClearFaults()
		case stubs:
			x.StubAll()
		case injects, edits:
			x.ahead = append(x.ahead, a)
		case interrupts:
		}
	}
	x.catchUp()
}
