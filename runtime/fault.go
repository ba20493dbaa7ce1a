package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// Fault makes a state fail, or a Task take longer.
type Fault struct {
	State   string
	Items   history.ItemPath // the enclosing Maps' items, outermost first; inner ones may be left out
	Failure history.Failure
	Times   int           // how often it strikes; 0 is every time
	Chance  float64       // from 0 to 1; 0 is certain
	Slow    time.Duration // if set, the Task takes this long and does not fail
	Stage   string        // the part of a Map Run that fails: one of Stages

	struck  bool
	departs bool // when it strikes, a fork no longer does what its parent did
}

// Struck reports whether a fault that Faults gave has struck yet.
func (f Fault) Struck() bool { return f.struck }

const (
	stageWriterCheck = "writer-check" // the test manifest, before the Map Run starts or is redriven
	stageReader      = "reader"
	stageStart       = "start" // the role may not start or redrive children
	stageWriter      = "writer"
)

// Stages are the parts of a Map Run that a Fault can strike.
var Stages = []string{stageReader, stageStart, stageWriterCheck, stageWriter}

// Check reports why the fault could never strike in a machine.
func (f Fault) Check(machine *asl.Machine) error {
	state := machine.State(f.State)
	if state == nil {
		return machine.UnknownState(f.State)
	}
	maps := 0
	for outer := state.Scope.Parent; outer != nil; outer = outer.Scope.Parent {
		if outer.Type == asl.Map {
			maps++
		}
	}
	switch options := cmp.Or(state.Map, &asl.MapOptions{}); {
	case len(f.Items) > 0 && maps == 0:
		return fmt.Errorf("item=%s: %q is not inside a Map; name a state of the Map's processor", f.Items.String(), f.State)
	case len(f.Items) > maps:
		return fmt.Errorf("item=%s has more parts than there are Maps around %q (%d)", f.Items.String(), f.State, maps)
	case f.Slow > 0 && state.Type != asl.Task:
		return fmt.Errorf("only a Task can be slow, and %q is a %s", f.State, state.Type)
	case f.Stage == stageReader && options.Reader == nil:
		return fmt.Errorf("%q has no ItemReader", f.State)
	case f.Stage == stageStart && !options.Distributed:
		return fmt.Errorf("%q is not a Distributed Map, so it starts no children", f.State)
	case (f.Stage == stageWriter || f.Stage == stageWriterCheck) && !options.WritesToS3():
		return fmt.Errorf("%q has no ResultWriter that writes to S3", f.State)
	}
	return nil
}

// checkFault is Check for the machine and the nested ones.
func (x *Execution) checkFault(f Fault) error {
	err := f.Check(x.config.Machine)
	for _, nested := range x.config.Machines {
		if f.Check(nested) == nil {
			err = nil
		}
	}
	return err
}

func (x *Execution) addFault(f Fault) {
	x.faults, x.injected = slices.DeleteFunc(x.faults, f.replaces), append(slices.DeleteFunc(x.injected, f.replaces), f)
	at := slices.IndexFunc(x.faults, func(old Fault) bool { return old.hides(f) })
	if at < 0 {
		at = len(x.faults)
	}
	x.faults = slices.Insert(x.faults, at, f)
}

func (f Fault) replaces(old Fault) bool { return old.hides(f) && f.hides(old) }

// hides reports whether f strikes wherever other would, every time.
func (f Fault) hides(other Fault) bool {
	alike := f.State == other.State && f.impliedStage() == other.impliedStage() && (f.Slow > 0) == (other.Slow > 0)
	return alike && f.Times == 0 && f.Chance == 0 && len(f.Items) <= len(other.Items) && slices.Equal(f.Items, other.Items[:len(f.Items)])
}

// Faults are those that can still strike, each with the Times that it has left.
func (x *Execution) Faults() []Fault { return slices.Clone(x.faults) }

// strike uses up the first fault that applies to the visit now.
func (v *visit) strike(applies func(*Fault) bool) (Fault, bool) {
	x := v.thread.process.x
	for i := range x.faults {
		f := &x.faults[i]
		if f.State != v.state.Name || !applies(f) || !f.reaches(v.thread) || f.Chance > 0 && v.draw().Named(f.String()).Fraction() >= f.Chance {
			continue
		}
		f.struck, x.departed = true, x.departed || f.departs
		struck := *f
		if f.Times == 1 {
			x.faults = slices.Delete(x.faults, i, i+1)
		} else if f.Times > 1 {
			f.Times--
		}
		return struck, true
	}
	return Fault{}, false
}

func (f *Fault) reaches(t *thread) bool {
	if len(f.Items) == 0 {
		return true
	}
	ranges := t.itemRanges()
	return len(ranges) >= len(f.Items) && slices.EqualFunc(f.Items, ranges[:len(f.Items)], func(item int, r itemRange) bool {
		return item >= r.first && item < r.first+r.count
	})
}

// impliedStage is stageIn for a state that has every stage.
func (f Fault) impliedStage() string {
	return cmp.Or(f.Stage, map[string]string{errname.ItemReaderFailed: stageReader, errname.ResultWriterFailed: stageWriter}[f.Failure.Error])
}

// stageIn is the stage that the fault strikes. The reader's and the writer's errors imply theirs.
func (f *Fault) stageIn(state *asl.State) string {
	switch options := state.Map; {
	case f.Stage != "" || options == nil:
		return f.Stage
	case f.Failure.Error == errname.ItemReaderFailed && options.Reader != nil:
		return stageReader
	case f.Failure.Error == errname.ResultWriterFailed && options.WritesToS3():
		return stageWriter
	}
	return ""
}

// fault is the failure to inject at this stage of the visit, or nil.
func (v *visit) fault(stage string) *history.Failure {
	f, ok := v.strike(func(f *Fault) bool { return f.Slow == 0 && f.stageIn(v.state) == stage })
	if !ok {
		return nil
	}
	usual := history.Failure{Error: errname.TaskFailed, Cause: "Injected by stepback"}
	switch {
	case stage == stageReader:
		usual = history.Failure{Error: errname.ItemReaderFailed, Cause: "Access Denied (injected by stepback)"}
	case stage == stageWriter:
		usual = history.Failure{Error: errname.ResultWriterFailed, Cause: "Access Denied (injected by stepback)"}
	case stage == stageStart:
		usual = history.Failure{Error: errname.Runtime, Cause: "Error contacting AWS Service. | Message from Service: The state machine's role is not authorized to perform: " +
			v.mapRun.permission() + " (injected by stepback)"}
	case stage == stageWriterCheck:
		usual = v.problemf(errname.Runtime, "Failed to write a test manifest into the specified output bucket. (injected by stepback)").Failure
	case f.Failure.Error == errname.Timeout || f.Failure.Error == errname.HeartbeatTimeout:
		usual.Cause = ""
	}
	return &history.Failure{Error: cmp.Or(f.Failure.Error, usual.Error), Cause: cmp.Or(f.Failure.Cause, usual.Cause)}
}

// slowness is how long a fault makes the Task's call take, or 0.
func (v *visit) slowness() clock.Millis {
	f, ok := v.strike(func(f *Fault) bool { return f.Slow > 0 })
	if !ok {
		return 0
	}
	for _, limit := range []*asl.Expr{v.state.Timeout, v.state.Heartbeat} {
		if limit != nil && limit.Unfilled != "" {
			v.report(v.unfilled(limit.Unfilled, "the field "+limit.Location))
		}
	}
	return max(clock.Span(f.Slow), 1)
}
