package runtime

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
)

// journal is all that reached an execution from outside. The interpreter is
// deterministic, so with the journal it can take the same steps again.
type journal struct {
	origin      origin
	base        *history.Run // the events that it carried on from; nil if it was started
	predecessor *Execution   // the one that wrote base, if that is known

	// repeatsFaults is set in a fork of a saved run, whose faults are known only by what they did.
	repeatsFaults bool
	// retracing is set while it takes a saved run's steps again. Those have written their result files already.
	retracing bool
	// stoppedAfter is the Config.StopAt of that saved run, until the state has been left.
	stoppedAfter string

	steps   int
	actions []action
	replies map[int]*reply // of real code and of the user, by step
	found   map[folderUse]folderResult

	// ahead holds the actions that a fork's parent had after the fork's position. The fork repeats each
	// at the same step, until it has diverged: it does something else, so step numbers no longer match.
	ahead    []action
	diverged bool
}

// origin can make the execution again, as it was before its first step.
type origin struct {
	config Config
	open   func(Config) (*Execution, error)
}

// action is something that the user did between two steps.
type action struct {
	step  int
	now   clock.Millis
	kind  actionKind
	fault fault.Fault // for injects
	do    func(*Execution)
}

type actionKind uint8

const (
	injects actionKind = iota
	clears
	stubs
	edits
	interrupts
)

// folderUse is one use of the S3 folder.
type folderUse struct {
	step  int
	about string
}

// folderResult is what a folderUse read or wrote.
type folderResult struct {
	exists    bool
	children  *history.MapRun // a Map Run with the children that an ItemReader gave
	unwritten *remedy.Error   // why results were not written
	doubt     string          // a warning about what an ItemReader gave
	err       error
}

// Inject adds a fault, for what has not started yet. Faults strike in the order
// given, except that a new one goes before any that would hide it for good.
func (x *Execution) Inject(f fault.Fault) error {
	if err := f.CheckAny(x.config.Machine, x.config.Machines); err != nil {
		return err
	}
	x.ahead = slices.DeleteFunc(x.ahead, func(a action) bool { return a.kind == injects && f.Replaces(a.fault) })
	x.act(action{kind: injects, fault: f, do: func(y *Execution) { y.faults.Add(f) }})
	if clock.Span(f.Slow) != clock.TaskTime { // when it strikes, a fork diverges from its parent
		x.faults.Watch(f)
		x.dropInterrupts()
	}
	return nil
}

// ClearFaults removes every fault.
func (x *Execution) ClearFaults() {
	x.ahead = slices.DeleteFunc(x.ahead, func(a action) bool { return a.kind == injects })
	x.act(action{kind: clears, do: func(y *Execution) { y.faults, y.repeatsFaults = fault.Set{}, false }})
}

// Injected are the faults in force as they were given, spent or not.
func (x *Execution) Injected() []fault.Fault {
	faults := slices.Clone(x.faults.Given)
	for _, a := range x.ahead {
		if a.kind == injects {
			faults = append(faults, a.fault)
		}
	}
	return faults
}

// StubAll stubs every Task that has no other answer, from now on.
func (x *Execution) StubAll() {
	x.act(action{kind: stubs, do: func(y *Execution) { y.setup.Stub, y.config.Stub = true, true }})
}

// act does an action and records it.
func (x *Execution) act(a action) {
	a.step, a.now = x.steps, x.now
	x.actions = append(x.actions, a)
	a.do(x)
}

// useFolder uses the S3 folder, which may change and which forks share.
// A step that is taken again leaves the folder alone, and finds what it found the first time.
func (x *Execution) useFolder(about string, use func() folderResult) folderResult {
	key := folderUse{x.steps, about}
	known, ok := x.found[key]
	if !ok {
		known = use()
		x.found[key] = known
	}
	return known
}

// diverge records that a fork no longer does what its parent did.
func (x *Execution) diverge() {
	x.diverged = true
	x.catchUp()
}

// catchUp does the actions ahead that are due. Once the fork has diverged, it takes the faults at once and drops the rest.
func (x *Execution) catchUp() {
	for len(x.ahead) > 0 && (x.diverged || x.ahead[0].step <= x.steps && x.ahead[0].kind != interrupts) {
		next := x.ahead[0]
		if x.ahead = x.ahead[1:]; !x.diverged || next.kind == injects {
			x.act(next)
		}
	}
}

// Typed are the answers that this execution was given by hand, over those of its Config.
func (x *Execution) Typed() Typed {
	return x.config.Typed.With(x.typed, func(step int) *reply {
		if r := x.replies[step]; r != nil && r.takes != clock.Never {
			return r
		}
		return nil
	})
}

// FakeAll gives made-up answers, from now on, to the Tasks that have no other.
func (x *Execution) FakeAll(answers *payload.Object) {
	x.act(action{kind: stubs, do: func(y *Execution) {
		y.config.Fake, y.config.inherited.fake = withAnswers(y.setup.Fake, answers), false
		y.setup.Fake = y.config.Fake
	}})
}
