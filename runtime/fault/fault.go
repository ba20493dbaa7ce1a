// Package fault describes the failures and delays that a user injects, and decides where they strike.
package fault

import (
	"cmp"
	"fmt"
	"time"

	"stepback/history"
	"stepback/runtime/asl"
)

// Fault makes a state fail, or a Task take longer.
type Fault struct {
	State     string
	Items     history.ItemPath // the enclosing Maps' items, outermost first; inner ones may be left out
	Failure   history.Failure
	Times     int           // how often it strikes; 0 is every time
	Chance    float64       // from 0 to 1; 0 is certain
	Slow      time.Duration // if set, the Task takes this long and does not fail
	Heartbeat time.Duration // if set, the slow worker sends a heartbeat this often
	Stage     string        // the part of a Map Run that fails: one of Stages

	struck  bool
	watched bool
}

// Struck reports whether a fault from a Set has struck yet.
func (f Fault) Struck() bool { return f.struck }

// The parts of a Map Run.
const (
	StageWriterCheck = "writer-check" // the test manifest, before the Map Run starts or is redriven
	StageReader      = "reader"
	StageStart       = "start" // the role may not start or redrive children
	StageWriter      = "writer"
)

// Stages are the parts of a Map Run that a Fault can strike.
var Stages = []string{StageReader, StageStart, StageWriterCheck, StageWriter}

// Watched reports whether Set.Watch has marked the fault.
func (f Fault) Watched() bool { return f.watched }

// Check reports why the fault could never strike in a machine.
func (f Fault) Check(machine *asl.Machine) error {
	state := machine.State(f.State)
	if state == nil {
		if name, _ := cutItems(f.State); machine.State(name) == nil {
			return machine.UnknownState(name)
		}
		return machine.UnknownState(f.State)
	}
	maps := len(MapsAround(state))
	switch options := cmp.Or(state.Map, &asl.MapOptions{}); {
	case len(f.Items) > 0 && maps == 0:
		return fmt.Errorf("item=%s: %q is not inside a Map; name a state of the Map's processor", f.Items.String(), f.State)
	case len(f.Items) > maps:
		return fmt.Errorf("item=%s has more parts than there are Maps around %q (%d)", f.Items.String(), f.State, maps)
	case f.Slow > 0 && state.Type != asl.Task:
		return fmt.Errorf("only a Task can be slow, and %q is a %s", f.State, state.Type)
	case f.Stage == StageReader && options.Reader == nil:
		return fmt.Errorf("%q has no ItemReader", f.State)
	case f.Stage == StageStart && !options.Distributed:
		return fmt.Errorf("%q is not a Distributed Map, so it starts no children", f.State)
	case (f.Stage == StageWriter || f.Stage == StageWriterCheck) && !options.WritesToS3():
		return fmt.Errorf("%q has no ResultWriter that writes to S3", f.State)
	}
	return nil
}
