package runtime

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/runtime/asl"
)

// Fault makes a state fail, or a Task take longer.
type Fault struct {
	State   string
	Items   []int // the enclosing Maps' items, outermost first; inner ones may be left out
	Failure history.Failure
	Times   int           // how often it strikes; 0 is every time
	Chance  float64       // from 0 to 1; 0 is certain
	Slow    time.Duration // if set, the Task takes this long and does not fail
	Stage   string        // "reader" or "writer": a Distributed Map's ItemReader or ResultWriter fails
}

const (
	stageReader = "reader"
	stageWriter = "writer"
)

// ParseFail reads state=NAME[,error=E][,cause=C][,item=N][,times=N][,chance=P][,stage=S], with CSV quoting.
func ParseFail(spec string) (Fault, error) {
	return parseFault(spec, "state", "error", "cause", "item", "times", "chance", "stage")
}

// ParseSlow reads state=NAME,seconds=N[,item=N][,times=N].
func ParseSlow(spec string) (Fault, error) {
	fault, err := parseFault(spec, "state", "seconds", "item", "times")
	if err == nil && fault.Slow == 0 {
		err = errors.New("it needs seconds=N")
	}
	return fault, err
}

func parseFault(spec string, known ...string) (Fault, error) {
	var fault Fault
	reader := csv.NewReader(strings.NewReader(spec))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	records, err := reader.ReadAll()
	if err != nil || len(records) != 1 {
		return fault, errors.New("it must be one line such as state=NAME,key=value")
	}
	for i, field := range records[0] {
		key, value, hasValue := strings.Cut(field, "=")
		key = strings.TrimSpace(key)
		switch {
		case !hasValue && i == 0:
			key, value = "state", field
		case !hasValue:
			return fault, fmt.Errorf(`%q is not key=value; to keep a comma, quote the whole field, as in "cause=a, b"`, field)
		case !slices.Contains(known, key):
			return fault, fmt.Errorf("unknown key %q%s; the keys are %s", key, suggestion(key, known), strings.Join(known, ", "))
		}
		if want := fault.set(key, value); want != "" {
			return fault, fmt.Errorf("%s=%s: it must be %s", key, value, want)
		}
	}
	if fault.State == "" {
		return fault, errors.New("it needs state=NAME")
	}
	return fault, nil
}

// set stores one field. If the value is no good, it says what would be.
func (f *Fault) set(key, value string) (want string) {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	check := func(ok bool, want string) string {
		if ok {
			return ""
		}
		return want
	}
	switch key {
	case "state":
		f.State = value
	case "error":
		f.Failure.Error = value
	case "cause":
		f.Failure.Cause = value
	case "stage":
		f.Stage = value
		return check(value == stageReader || value == stageWriter, "reader or writer")
	case "times":
		f.Times = int(number)
		return check(err == nil && number >= 1 && number == float64(f.Times), "a whole number of at least 1")
	case "chance":
		f.Chance = max(number, 1e-300) // an unset Chance is certain
		return check(err == nil && number >= 0 && number <= 1, "a number from 0 to 1")
	case "seconds":
		f.Slow = max(time.Duration(number*float64(time.Second)), time.Nanosecond)
		return check(err == nil && number >= 0 && number <= 1e9, "a number from 0 to 1000000000")
	case "item":
		f.Items = nil
		for part := range strings.SplitSeq(value, "/") {
			item, err := strconv.Atoi(strings.TrimSpace(part))
			if err != nil || item < 0 {
				return "an item's number from 0, or 2/0 in nested Maps"
			}
			f.Items = append(f.Items, item)
		}
	}
	return ""
}

// String is the fault as ParseFail or ParseSlow reads it.
func (f Fault) String() string {
	fields := []string{"state=" + f.State}
	add := func(key, value string, set bool) {
		if set {
			fields = append(fields, key+"="+value)
		}
	}
	add("seconds", strconv.FormatFloat(f.Slow.Seconds(), 'f', -1, 64), f.Slow > 0)
	add("stage", f.Stage, f.Stage != "")
	add("error", f.Failure.Error, f.Failure.Error != "")
	add("cause", f.Failure.Cause, f.Failure.Cause != "")
	add("item", itemPath(f.Items), len(f.Items) > 0)
	add("times", strconv.Itoa(f.Times), f.Times > 0)
	add("chance", strconv.FormatFloat(f.Chance, 'g', -1, 64), f.Chance > 0)
	var spec strings.Builder
	_ = csv.NewWriter(&spec).WriteAll([][]string{fields}) // a Builder takes every write
	return strings.TrimSuffix(spec.String(), "\n")
}

// Check reports why the fault could never strike in a machine.
func (f Fault) Check(machine *asl.Machine) error {
	state := machine.State(f.State)
	if state == nil {
		return unknownState(machine, f.State)
	}
	maps := 0
	for outer := state.Scope.Parent; outer != nil; outer = outer.Scope.Parent {
		if outer.Type == asl.Map {
			maps++
		}
	}
	switch options := cmp.Or(state.Map, &asl.MapOptions{}); {
	case len(f.Items) > 0 && maps == 0:
		return fmt.Errorf("item=%s: %q is not inside a Map; name a state of the Map's processor", itemPath(f.Items), f.State)
	case len(f.Items) > maps:
		return fmt.Errorf("item=%s has more parts than there are Maps around %q (%d)", itemPath(f.Items), f.State, maps)
	case f.Slow > 0 && state.Type != asl.Task:
		return fmt.Errorf("only a Task can be slow, and %q is a %s", f.State, state.Type)
	case f.Stage == stageReader && options.Reader == nil:
		return fmt.Errorf("%q has no ItemReader", f.State)
	case f.Stage == stageWriter && (options.Writer == nil || options.Writer.Parameters == nil):
		return fmt.Errorf("%q has no ResultWriter that writes to S3", f.State)
	}
	return nil
}

// Inject adds a fault, for what has not started yet.
func (x *Execution) Inject(f Fault) error {
	err := f.Check(x.config.Machine)
	for _, nested := range x.config.Machines {
		if f.Check(nested) == nil {
			err = nil
		}
	}
	if err == nil {
		x.faults = append(x.faults, f)
	}
	return err
}

// Faults are those that can still strike, each with the Times that it has left.
func (x *Execution) Faults() []Fault { return slices.Clone(x.faults) }

// ClearFaults removes every fault.
func (x *Execution) ClearFaults() { x.faults = nil }

// strike uses up the first fault that applies to the visit now.
func (v *visit) strike(applies func(*Fault) bool) (Fault, bool) {
	x := v.thread.process.x
	for i := range x.faults {
		f := &x.faults[i]
		if f.State != v.state.Name || !applies(f) || !f.reaches(v.thread) || f.Chance > 0 && v.draw().named(f.String()).fraction() >= f.Chance {
			continue
		}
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

// stageIn is the stage that the fault strikes. The reader's and the writer's errors imply theirs.
func (f *Fault) stageIn(state *asl.State) string {
	switch options := state.Map; {
	case f.Stage != "" || options == nil:
		return f.Stage
	case f.Failure.Error == errReader && options.Reader != nil:
		return stageReader
	case f.Failure.Error == errWriter && options.Writer != nil && options.Writer.Parameters != nil:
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
	usual := history.Failure{Error: errTaskFailed, Cause: "Injected by stepback"}
	switch {
	case stage == stageReader:
		usual = history.Failure{Error: errReader, Cause: "Access Denied (injected by stepback)"}
	case stage == stageWriter:
		usual = history.Failure{Error: errWriter, Cause: "Access Denied (injected by stepback)"}
	case f.Failure.Error == errTimeout || f.Failure.Error == errHeartbeat:
		usual.Cause = ""
	}
	return &history.Failure{Error: cmp.Or(f.Failure.Error, usual.Error), Cause: cmp.Or(f.Failure.Cause, usual.Cause)}
}

// slowness is how long a fault makes the Task's call take, or 0.
func (v *visit) slowness() millis {
	if f, ok := v.strike(func(f *Fault) bool { return f.Slow > 0 }); ok {
		return max(span(f.Slow), 1)
	}
	return 0
}
