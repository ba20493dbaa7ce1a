package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/remedy"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/ceiling"
	"stepback/runtime/internal/footprint"
	"stepback/runtime/internal/placeholder"
	"stepback/runtime/internal/queue"
	"stepback/runtime/internal/random"
	"stepback/runtime/internal/reuse"
	"stepback/runtime/internal/s3"
	"stepback/runtime/recording"
	"stepback/runtime/service"
)

// Execution is a run in progress, with every execution that it has started.
type Execution struct {
	config Config
	setup  *history.Setup
	faults fault.Set
	store  *s3.Store

	machines  placeholder.Machines
	redefined bool // it carries on a run that had another definition

	journal

	now     clock.Millis
	queue   queue.Queue[thread]
	root    *process
	stepped *process
	started int // how many processes there have been

	lent env // see env.lend

	needs   *Call             // set by a job that has to wait for an answer
	parked  map[string]*visit // by token
	stuck   error             // why the run can't go on
	stopped *Stopped
	answers reuse.Answers[reply]
	typed   reuse.Asked
	names   map[string]*service.Names // of the nested executions, by machine

	unanswered []string
	stamp      time.Duration // see Stamp

	siblings *recording.Lender // the Recording's own answers, once one is needed
	rerun    recording.Rerun
	before   *history.Tally // who answered the saved run that this one continues; worked out on first use

	// What counts toward stepback's own limits.
	events int
	growth ceiling.Growth
	memory footprint.Watch
}

// Start begins an execution. Its history has ExecutionStarted and nothing more.
func Start(c Config) (*Execution, error) {
	c.settleInput()
	if size := c.Input.Size(); size > service.MaxPayload && !c.NoLimits {
		return nil, remedy.LiftLimits.Errorf("the input has %d bytes, and AWS takes at most %d", size, service.MaxPayload)
	}
	input := c.Input.Value()
	if input == nil {
		return nil, errors.New("the input is absent, cut short or not JSON")
	}
	if err := service.CheckName(c.Name); err != nil {
		return nil, err
	}
	setup := &history.Setup{Seed: c.Seed, Stub: c.inherited.stub, S3: c.inherited.s3, StartAt: c.StartAt, Variables: c.Variables}
	x, err := newExecution(c, setup)
	if err != nil {
		return nil, err
	}
	x.origin, x.now = origin{c, Start}, clock.At(c.StartTime)
	seed := random.Place(c.Seed).Then(0)
	run := service.NewRun(c.Machine, cmp.Or(c.MachineName, "StateMachine"), cmp.Or(c.Name, seed.UUID()), cmp.Or(c.Workflow, history.Standard))
	run.Setup, run.ARN = setup, cmp.Or(c.ARN, run.ARN)
	if c.Recording != nil && c.Recording.ARN != "" && c.Name == "" { // so that the context object is as recorded
		run.Name, run.ARN, run.Machine = c.Recording.Name, c.Recording.ARN, c.Recording.Machine
	}
	x.root = x.newProcess(run, c.Machine, seed)
	x.root.recording = recording.New(c.Recording, &x.rerun)
	x.root.parsed, x.stepped = input, x.root
	x.root.start(c.Input)
	return x, nil
}

// newExecution adds what the Config gives to setup, and takes from setup what the Config lacks.
func newExecution(c Config, setup *history.Setup) (*Execution, error) {
	if c.Machine == nil {
		return nil, errors.New("there is no definition to run")
	}
	c, err := c.withSetup(setup)
	if err != nil {
		return nil, err
	}
	x := &Execution{config: c, setup: setup, answers: reuse.New[reply](), parked: map[string]*visit{}, names: map[string]*service.Names{}}
	x.replies, x.found, x.typed = map[int]*reply{}, map[folderUse]folderResult{}, reuse.Asked{}
	x.machines = placeholder.Machines{Root: c.Machine, Nested: c.Machines}
	c.record(setup)
	if setup.S3 != "" {
		x.store = s3.Dir(setup.S3)
	} else if c.Files != nil {
		x.store = s3.FromFS(c.Files)
	}
	for _, f := range c.Faults {
		if err := f.CheckAny(x.config.Machine, x.config.Machines); err != nil {
			return nil, err
		}
		x.faults.Add(f)
	}
	for _, name := range []string{c.CrashAt, c.StopAt, setup.StartAt} {
		if name != "" && c.Machine.State(name) == nil {
			return nil, c.Machine.UnknownState(name)
		}
	}
	return x, nil
}

// Run is the history so far. It grows with each step, and is replaced when an Express run starts again.
func (x *Execution) Run() *history.Run { return x.root.run }

// Config is what the execution runs with now. Its CrashAt is cleared once that has struck, here or in a child.
func (x *Execution) Config() Config { return x.config }

// Stuck is why the run can only be aborted, or nil.
func (x *Execution) Stuck() error { return x.stuck }

// Now is the simulated time.
func (x *Execution) Now() time.Time { return x.now.Time() }

// Done reports whether nothing is left to do. Executions that the run started
// and could not stop may go on after its last event.
func (x *Execution) Done() bool { return x.root.done && x.queue.Next() == nil && len(x.parked) == 0 }

// Step does the next thing in simulated time, which may write no event or a few.
// A …StateEntered is always the last event of its step.
//
// If the error is a *Call, nothing has happened: Answer or Park it, and step again.
// After any other error but ErrParked, the run can only be aborted.
func (x *Execution) Step() error {
	if x.interruptIsDue() {
		a := x.ahead[0]
		x.ahead, x.now = x.ahead[1:], max(x.now, a.now)
		x.act(a)
		x.catchUp()
		return nil
	}
	first := x.queue.Next()
	if first == nil && len(x.parked) > 0 {
		return cmp.Or(x.stuck, ErrParked)
	}
	if first == nil && !x.root.done {
		x.halt(errors.New("nothing is left that could end the run: its events lack a part"))
	}
	if x.stuck != nil || first == nil {
		return x.stuck
	}
	next := *first
	x.queue.Drop()
	x.now, x.stepped = next.At, next.Thread.process
	next.Do(next.Thread)
	if call := x.needs; call != nil {
		x.needs = nil
		x.queue.Push(next)
		if call.Real && x.config.Callbacks.Mailbox != nil {
			call.Callers = slices.Collect(maps.Keys(x.stepped.callersByToken()))
		}
		return call
	}
	x.steps++
	x.catchUp()
	if limit := cmp.Or(x.config.MaxMemory, ceiling.Memory); x.memory.Exceeds(limit, x.root.run, x.base) {
		x.halt(fmt.Errorf("stopped at stepback's own limit: the run's history holds more than %d MiB of memory", limit>>20))
	}
	return x.stuck
}

// Upcoming describes the next step, for a caller that follows a real clock.
type Upcoming struct {
	Scheduled, Due clock.Millis
	Stamp          time.Duration // as it was when the step was scheduled
	State          *asl.State    // nil between states
	TimesOut       bool          // the step is a deadline, or the timeout of a call that has no answer yet
}

// Upcoming is the next step, if there is one.
func (x *Execution) Upcoming() (Upcoming, bool) {
	next := x.queue.Next()
	if next == nil {
		return Upcoming{}, false
	}
	t := next.Thread
	step := Upcoming{Scheduled: t.since, Due: next.At, Stamp: t.stamp, TimesOut: t.expires}
	if t.visit != nil {
		step.State = t.visit.state
	}
	return step, true
}

// Stamp marks the steps that are scheduled from now on with a reading of the caller's real clock.
func (x *Execution) Stamp(reading time.Duration) { x.stamp = reading }

// Elapse moves the clock on towards a time, and stops short of the next step.
func (x *Execution) Elapse(to time.Time) {
	end := clock.At(to)
	if next := x.queue.Next(); next != nil {
		end = min(end, next.At-clock.TransitionTime)
	}
	x.now = max(x.now, end)
}

// halt keeps the first error that stops the run. A nil error stops nothing.
func (x *Execution) halt(err error) {
	if x.stuck == nil {
		x.stuck = err
	}
}

// Stepped is the execution that the last Step was in, and the way to it from Run.
func (x *Execution) Stepped() ([]history.Hop, *history.Run) {
	return x.stepped.hops(), x.stepped.run
}

// Answer gives a call the answer that Step asked for.
func (x *Execution) Answer(call *Call, answer Answer) {
	call.given = newReply(call.answerer(), answer)
}

// Stub gives a call that Step asked for a made-up answer.
func (x *Execution) Stub(call *Call) {
	call.given = newReply(history.FromStub, call.Stub())
}
