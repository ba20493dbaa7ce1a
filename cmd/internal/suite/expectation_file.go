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
	for _, member := range payload.MembersOf(e.file.Get(machine)) {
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
