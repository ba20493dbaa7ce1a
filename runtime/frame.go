package runtime

import (
	"cmp"
	"errors"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
	"stepback/runtime/tracing"
)

// VisitRef names a visit in a run, as it stood at a cursor.
type VisitRef struct {
	Machine  *asl.Machine // of the timeline's run, or of its parent for a Map Run's child; nil if unknown
	Root     *history.Run
	Hops     []history.Hop // from Root to the timeline's run
	Timeline *timeline.Timeline
	Visit    *timeline.Node
	Cursor   int
}

// Frame is a visit read back from the events, whose state can be evaluated again one part at a time.
// Evaluating writes no events and calls nothing. Packages analysis and teststate are built on it.
type Frame struct {
	State    *asl.State
	Input    payload.Value
	Timeline *timeline.Timeline
	Cursor   int
	Visit    *timeline.Node
	Attempt  *timeline.Node // the latest at the cursor, or nil

	reader *eventReader
	env    *env
	fan    *fan // set by Branches
}

// Outcome is how a state would end: with a Problem, or else with the rest.
type Outcome struct {
	Next     *asl.State
	Output   payload.Value
	Assigned []history.Variable
	Problem  *Problem
}

// reader reads the run's events for a process that is never stepped.
func (r VisitRef) reader() *eventReader {
	run := r.Timeline.Run()
	root := cmp.Or(r.Root, run)
	x := &Execution{setup: cmp.Or(root.Setup, &history.Setup{}), now: clock.At(run.Events[r.Cursor].Time)}
	p := &process{x: x, run: run, machine: r.Machine, place: random.Place(x.setup.Seed).Then(0)}
	if last := len(r.Hops) - 1; last >= 0 {
		p.place = random.Place(0).Named(run.ARN)
		if hop, parent := r.Hops[last], root.At(r.Hops[:last]...); hop.Kind == history.ToChild && parent != nil {
			p.place = random.Place(0).Named(parent.MapRuns[hop.MapRun].ARN).Then(hop.Index)
		}
	}
	return newEventReader(p, r.Timeline, r.Cursor)
}

// Frame reads the visit as it stood when its latest attempt began. The error says what the events or the definition lack.
func (r VisitRef) Frame() (*Frame, error) {
	b := r.reader()
	f := b.frame(r.Visit)
	return f, b.lacks
}

// Entered is the frame of the state that the execution's top level has just entered. The execution can't be stepped after it is used.
func (x *Execution) Entered() *Frame {
	line := timeline.New(x.Run())
	last := line.Len() - 1
	return newEventReader(x.root, line, last).frameOf(x.root.main.visit, line.Owner(last))
}

func (b *eventReader) frame(n *timeline.Node) *Frame {
	v := b.visit(&thread{process: b.process, variables: b.variables(n, n.First())}, n)
	if v == nil {
		return nil
	}
	f := b.frameOf(v, n)
	f.env.now = max(v.enteredAt, b.process.redriven) + clock.TransitionTime
	retried, _ := f.Errors()
	for _, trouble := range retried {
		v.countRetry(trouble)
	}
	return f
}

func (b *eventReader) frameOf(v *visit, n *timeline.Node) *Frame {
	return &Frame{State: v.state, Input: v.input, Timeline: b.line, Cursor: b.cursor, Visit: n, Attempt: n.ChildAt(b.cursor), reader: b, env: v.env()}
}

// Outer is the frame of the enclosing Parallel or Map, or nil.
func (f *Frame) Outer() *Frame {
	if n := f.Visit.Parent.Visit(); n != nil {
		return f.reader.frame(n)
	}
	return nil
}

// Traced is a copy of the frame that records in trace what it evaluates.
func (f *Frame) Traced(trace *tracing.Trace) *Frame {
	traced := f.reader.frameOf(f.env.visit, f.Visit)
	traced.env.now, traced.env.trace = f.env.now, trace
	return traced
}

// failed adds to the trace a problem that no stage shows, such as a timeout's path or a size. It returns its argument.
func (f *Frame) failed(trouble *Problem) *Problem {
	if trace := f.env.trace; trace != nil && trouble != nil && !trace.Failed() {
		trace.Add(tracing.Stage{Name: cmp.Or(trouble.Location, string(f.State.Type)), Before: f.env.data, Problem: trouble.traced()})
	}
	return trouble
}

// Guessing is a copy of the frame that gives AnyValue for whatever can't be had again: the clock, chance, the context and placeholders.
func (f *Frame) Guessing() *Frame {
	v := *f.env.visit
	v.guessed = new(false)
	return f.reader.frameOf(&v, f.Visit)
}

// Guessed reports whether a guessing frame has used AnyValue.
func (f *Frame) Guessed() bool { return *f.env.visit.guessed }

// Missing is the first thing that was asked of the events or the definition and is not there, or nil.
func (f *Frame) Missing() error { return f.reader.lacks }

// Payload is that of the event at a position. If the event lacks it, Missing says so.
func (f *Frame) Payload(position int) payload.Value {
	return f.reader.value(&f.reader.events[position])
}

// Variable is a variable's value on entry, or nil.
func (f *Frame) Variable(name string) payload.Value { return f.env.visit.thread.variables.Get(name) }

// Context is the context object, $$.
func (f *Frame) Context() *payload.Object { return f.env.context() }

// SetContext replaces the context object.
func (f *Frame) SetContext(context *payload.Object) { f.reader.process.given = context }

// Errors are those of the visit since the latest redrive: the ones that it retried, and the latest attempt's or nil.
func (f *Frame) Errors() (retried []*Problem, latest *Problem) {
	for _, s := range f.reader.errorsOf(f.Visit) {
		if latest != nil {
			retried = append(retried, latest)
		}
		if latest = s.Problem; f.Attempt != nil && s.position < f.Attempt.First() {
			retried, latest = append(retried, latest), nil
		}
	}
	return retried, latest
}

// Retries is how often a retrier has been used, and how long it would wait next, before jitter.
func (f *Frame) Retries(retrier int) (used int, wait clock.Millis) {
	return f.env.visit.retries.Of(retrier), f.env.visit.retries.Backoff(f.env.visit.state, retrier)
}

// Request evaluates what a Task sends.
func (f *Frame) Request() (payload.Value, *history.Details, *Problem) {
	arguments, details, trouble := f.env.request()
	return arguments, details, f.failed(trouble)
}

// Answer finds what a run would answer to a Request, in a frame from Entered. With no answer, the problem is stuck on the *Call.
func (f *Frame) Answer(arguments payload.Value, details *history.Details) (Answer, *Problem) {
	c := f.env.visit.newAttempt(arguments, details)
	found, trouble := f.env.visit.findAnswer()
	if found == nil {
		return Answer{}, cmp.Or(trouble, &Problem{Stuck: &c.Call})
	}
	return found.Answer, nil
}

// CheckResult refuses a raw result that is over the quota.
func (f *Frame) CheckResult(result payload.Value) *Problem { return f.env.checkSize(result, "result") }

// Wait evaluates how long a Wait lasts. A trace gets only its failure.
func (f *Frame) Wait() (clock.Millis, *Problem) {
	quiet := f.env.visit.env()
	quiet.now = f.env.now
	until, trouble := quiet.waitEnd(quiet.now)
	f.env.data = quiet.data
	return until - quiet.now, f.failed(trouble)
}

// Decide evaluates a Pass, Choice, Succeed or Fail state, or the output of a Wait.
func (f *Frame) Decide() Outcome {
	way, trouble := f.env.decide()
	if trouble != nil && f.State.Type == asl.Fail && trouble.Location == "" { // the state's own error, not that of a field
		return Outcome{Problem: trouble}
	}
	return outcome(way, f.failed(trouble))
}

// Result is what a Task's latest call returned, or nil. It moves the frame's clock to that moment.
func (f *Frame) Result() payload.Value {
	at := f.reader.find(f.Attempt, timeline.IsStep("Succeeded"))
	if at < 0 {
		return nil
	}
	f.env.now = clock.At(f.reader.events[at].Time)
	return f.Payload(at)
}

// Finish takes the raw result of a Task, a Parallel or a Map to the state's output.
func (f *Frame) Finish(result payload.Value) Outcome {
	way, trouble := f.env.finish(result)
	return outcome(way, f.failed(trouble))
}

// Catch leaves the state through one of its catchers.
func (f *Frame) Catch(catcher int, caught *Problem) Outcome {
	return outcome(f.env.catch(&f.State.Catch[catcher], caught))
}

func outcome(way exit, trouble *Problem) Outcome {
	return Outcome{way.next, way.output, cmp.Or(way.assigned, &assignment{}).changed, trouble}
}

// Evaluate gives the value of an expression at the visit. `$` is the visit's
// input, or its output once it has exited; with no visit, the execution's input.
func (r VisitRef) Evaluate(x *asl.Expr) (payload.Value, error) {
	b := r.reader()
	n := cmp.Or(r.Visit, r.Timeline.Root())
	v := &visit{thread: &thread{process: b.process}, state: &asl.State{Name: n.Name, Type: asl.Type(n.Type)}, input: r.Timeline.Input(n).Value(), enteredAt: clock.At(b.events[n.First()].Time)}
	if r.Machine != nil && r.Visit != nil {
		if known := b.frame(n); known != nil {
			v = known.env.visit
		}
	}
	v.thread.variables, v.input = b.variables(n, r.Cursor), cmp.Or[payload.Value](v.input, payload.Null{})
	e := v.env()
	e.subject = v.input
	if r.Visit != nil {
		e.subject = cmp.Or(r.Timeline.Output(n, r.Cursor).Value(), v.input)
		if try := n.ChildAt(r.Cursor); try != nil {
			e.result = r.Timeline.Output(try, r.Cursor).Value()
		}
		if failure := r.Timeline.Failure(n, r.Cursor); failure != nil {
			e.errorOutput = ProblemOf(*failure).Output()
		}
	}
	value, trouble := e.eval(x, e.subject)
	if trouble != nil {
		return nil, cmp.Or(trouble.Stuck, trouble.err, errors.New(strings.TrimSuffix(trouble.Reason(), ".")))
	}
	return value, nil
}
