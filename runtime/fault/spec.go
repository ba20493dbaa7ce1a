package fault

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/runtime/spell"
)

// ParseFail reads state=NAME[,error=E][,cause=C][,item=N][,times=N][,chance=P][,stage=S], with CSV quoting.
func ParseFail(spec string) (Fault, error) {
	return parseFault(spec, "state", "error", "cause", "item", "times", "chance", "stage")
}

// ParseSlow reads state=NAME,seconds=N[,heartbeat=N][,item=N][,times=N].
func ParseSlow(spec string) (Fault, error) {
	f, err := parseFault(spec, "state", "seconds", "heartbeat", "item", "times")
	if err == nil && f.Slow == 0 {
		err = errors.New("it needs seconds=N")
	}
	return f, err
}

func parseFault(spec string, known ...string) (Fault, error) {
	var f Fault
	reader := csv.NewReader(strings.NewReader(spec))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	records, err := reader.ReadAll()
	if err != nil || len(records) != 1 {
		return f, errors.New("it must be one line such as state=NAME,key=value")
	}
	for i, field := range records[0] {
		key, value, hasValue := strings.Cut(field, "=")
		key = strings.TrimSpace(key)
		switch {
		case !hasValue && i == 0:
			key, value = "state", field
		case !hasValue:
			return f, fmt.Errorf(`%q is not key=value; to keep a comma, quote the whole field, as in "cause=a, b"`, field)
		case !slices.Contains(known, key):
			return f, fmt.Errorf("unknown key %q%s; the keys are %s", key, spell.Suggestion(key, known), strings.Join(known, ", "))
		}
		if want := f.set(key, value); want != "" {
			return f, fmt.Errorf("%s=%s: it must be %s", key, value, want)
		}
	}
	if f.State == "" {
		return f, errors.New("it needs state=NAME")
	}
	return f, nil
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
		return check(slices.Contains(Stages, value), "reader, start, writer-check or writer")
	case "times":
		f.Times = int(number)
		return check(err == nil && number >= 1 && number == float64(f.Times), "a whole number of at least 1")
	case "chance":
		f.Chance = max(number, 1e-300) // an unset Chance is certain
		return check(err == nil && number >= 0 && number <= 1, "a number from 0 to 1")
	case "seconds":
		f.Slow = max(time.Duration(number*float64(time.Second)), time.Nanosecond)
		return check(err == nil && number >= 0 && number <= 1e9, "a number from 0 to 1000000000")
	case "heartbeat":
		f.Heartbeat = time.Duration(number * float64(time.Second))
		return check(err == nil && number >= 0.001 && number <= 1e9, "the seconds between heartbeats, from 0.001 to 1000000000")
	case "item":
		items, ok := history.ParseItemPath(value)
		f.Items = items
		return check(ok, "an item's number from 0, or 2/0 in nested Maps")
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
	add("heartbeat", strconv.FormatFloat(f.Heartbeat.Seconds(), 'f', -1, 64), f.Heartbeat > 0)
	add("stage", f.Stage, f.Stage != "")
	add("error", f.Failure.Error, f.Failure.Error != "")
	add("cause", f.Failure.Cause, f.Failure.Cause != "")
	add("item", f.Items.String(), len(f.Items) > 0)
	add("times", strconv.Itoa(f.Times), f.Times > 0)
	add("chance", strconv.FormatFloat(f.Chance, 'g', -1, 64), f.Chance > 0)
	var spec strings.Builder
	_ = csv.NewWriter(&spec).WriteAll([][]string{fields}) // a Builder takes every write
	return strings.TrimSuffix(spec.String(), "\n")
}
