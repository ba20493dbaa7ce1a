package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/payload"
)

// Expectations is the file beside a mock file: by machine and then by case, an Expectation.
type Expectations struct {
	Path   string
	Exists bool

	machine string
	file    *payload.Object
	cases   map[string]Expectation
	changed []string // the cases that were Set
}

// ExpectationsPath is where the expectations of a mock file are.
func ExpectationsPath(mocks string) string {
	return strings.TrimSuffix(mocks, filepath.Ext(mocks)) + ".expect.json"
}

// NewExpectations is an empty file, for the machine that the mock file has under this name.
func NewExpectations(path, machine string) *Expectations {
	return &Expectations{Path: path, machine: machine, cases: map[string]Expectation{}}
}

// ReadExpectations reads a file, which need not exist.
func ReadExpectations(path, machine string) (*Expectations, error) {
	e := NewExpectations(path, machine)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || outfile.Has(path, "") {
		return e, nil
	}
	value, err := load.JSON(path)
	if err != nil {
		return nil, err
	}
	if e.file, e.Exists = value.(*payload.Object); !e.Exists {
		return nil, fmt.Errorf("%s: it must be an object of machines, each an object of cases", path)
	}
	if cases := e.file.Get(machine); cases == nil && e.file.Len() > 0 && !slices.ContainsFunc(e.file.Members(), holdsCases) || cases != nil && payload.Kind(cases) != "object" {
		return nil, fmt.Errorf(`%s: the cases must be in an object under the machine's name, "%s"`, path, machine)
	}
	for _, member := range e.members() {
		if e.cases[member.Key], err = parseExpectation(member.Value); err != nil {
			return nil, fmt.Errorf(`%s: the case "%s": %w`, path, member.Key, err)
		}
	}
	return e, nil
}

func holdsCases(machine payload.Member) bool {
	cases, ok := machine.Value.(*payload.Object)
	return ok && !slices.ContainsFunc(cases.Members(), func(m payload.Member) bool {
		_, err := parseExpectation(m.Value)
		return err != nil
	})
}

func (e *Expectations) members() []payload.Member {
	cases, _ := e.file.Get(e.machine).(*payload.Object)
	return cases.Members()
}

// Of is what is expected of a case. It is zero if the file does not have it.
func (e *Expectations) Of(name string) Expectation { return e.cases[name] }

// Strays are the cases that the file has beyond those named.
func (e *Expectations) Strays(names []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.cases)), func(name string) bool { return slices.Contains(names, name) })
}

// Set replaces a case, or removes it if x is nil.
func (e *Expectations) Set(name string, x *Expectation) {
	e.changed = append(e.changed, name)
	var value payload.Value
	if delete(e.cases, name); x != nil {
		e.cases[name], value = *x, x.value()
	}
	cases, _ := e.file.Get(e.machine).(*payload.Object)
	e.file = e.file.With(e.machine, cases.With(name, value))
}

// Save writes the file. A new one gets the given permissions.
func (e *Expectations) Save(mode fs.FileMode) error {
	return outfile.WriteJSON(e.Path, mode, e.file)
}

// Refresh takes in what others have saved since the file was read. The cases that were Set stay as they are.
func (e *Expectations) Refresh() error {
	now, err := ReadExpectations(e.Path, e.machine)
	if err != nil {
		return err
	}
	for _, name := range e.changed {
		if x, kept := e.cases[name]; kept {
			now.Set(name, &x)
		} else {
			now.Set(name, nil)
		}
	}
	*e = *now
	return nil
}

func (e Expectation) value() payload.Value {
	optional := func(text *string) payload.Value {
		if text == nil {
			return nil
		}
		return payload.String(*text)
	}
	fields := object("input", e.Input).With("status", optional(e.Status)).With("output", e.Output).With("error", optional(e.Error)).With("cause", optional(e.Cause))
	if e.Path != nil {
		path := make([]payload.Value, len(e.Path))
		for i, name := range e.Path {
			path[i] = payload.String(name)
		}
		fields = fields.With("path", payload.NewArray(path...))
	}
	if e.Calls != nil {
		var calls []payload.Member
		for _, task := range slices.Sorted(maps.Keys(e.Calls)) {
			calls = append(calls, payload.Member{Key: task, Value: payload.Int(e.Calls[task])})
		}
		fields = fields.With("calls", payload.NewObject(calls...))
	}
	return fields
}

func parseExpectation(value payload.Value) (Expectation, error) {
	var e Expectation
	fields, ok := value.(*payload.Object)
	if !ok {
		return e, errors.New("it must be an object")
	}
	for _, field := range fields.Members() {
		if want := e.set(field.Key, field.Value); want != "" {
			return e, fmt.Errorf(`"%s" must be %s`, field.Key, want)
		}
	}
	return e, nil
}

// set stores one field. If the value is no good, it says what would be.
func (e *Expectation) set(key string, value payload.Value) (want string) {
	const briefValue = 60
	ok := true
	switch key {
	case "input":
		e.Input = value
	case "output":
		e.Output = value
	case "status":
		e.Status, want = new(text(value)), "SUCCEEDED, FAILED, TIMED_OUT or ABORTED"
		ok = slices.Contains([]history.Status{history.Succeeded, history.Failed, history.TimedOut, history.Aborted}, history.Status(*e.Status))
	case "error":
		e.Error, want, ok = new(text(value)), "a string", payload.Kind(value) == "string"
	case "cause":
		e.Cause, want, ok = new(text(value)), "a string", payload.Kind(value) == "string"
	case "path":
		path, isArray := value.(*payload.Array)
		if e.Path, want, ok = []string{}, "an array of state names", isArray; ok {
			for _, name := range path.Items() {
				e.Path, ok = append(e.Path, text(name)), ok && text(name) != ""
			}
		}
	case "calls":
		calls, isObject := value.(*payload.Object)
		e.Calls, want, ok = map[string]int{}, "an object that gives Tasks their numbers of calls", isObject
		for _, task := range calls.Members() {
			number, _ := task.Value.(payload.Number)
			count, whole := number.Int()
			if e.Calls[task.Key] = count; !whole || number == "" || count < 0 {
				return fmt.Sprintf(`%s, but gives "%s" %s`, want, task.Key, payload.Brief(task.Value, briefValue))
			}
		}
	default:
		return "left out: the fields are input, status, output, error, cause, path and calls"
	}
	if ok {
		return ""
	}
	return want + ", not " + payload.Brief(value, briefValue)
}
