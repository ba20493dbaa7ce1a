package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stepback/history"
	"stepback/history/payload"
)

// Draft is a mock file that stepback wrote, with the input of each case.
type Draft struct {
	Cases    []Case
	Warnings []string
	// Unrecorded names the calls whose answers a recording lacks.
	Unrecorded []string

	machine   string
	cases     []payload.Member
	responses []payload.Member
	named     map[string]payload.Value
	taken     map[string]bool // the cases' names
}

// Case is a test case and its input.
type Case struct {
	Name  string
	Input payload.Value

	mocks []stateMock
}

func newDraft(machine string) *Draft {
	return &Draft{machine: cmp.Or(machine, "StateMachine"), named: map[string]payload.Value{}, taken: map[string]bool{}}
}

// stateMock is one state's answers in a case.
type stateMock struct {
	state   string
	name    string // what to call the response, if that name is free
	entries payload.Value
}

// File is the draft as Step Functions Local reads it.
func (d *Draft) File() payload.Value {
	machines := payload.ObjectOf(d.machine, payload.ObjectOf("TestCases", payload.NewObject(slices.Clone(d.cases)...)))
	return payload.ObjectOf("StateMachines", machines).With("MockedResponses", payload.NewObject(slices.Clone(d.responses)...))
}

// AddTo is a mock file, which may be nil, with the draft's cases in it, and the name that the machine has there.
// It replaces no case and no response.
func (d *Draft) AddTo(file payload.Value) (payload.Value, string, error) {
	if file == nil {
		return d.File(), d.machine, nil
	}
	machines, ok := payload.Field(file, "StateMachines").(*payload.Object)
	if !ok {
		return nil, "", errors.New(`this is no Step Functions Local mock file: it has no object "StateMachines"`)
	}
	merged := newDraft(MachineIn(file, d.machine, ""))
	machine, _ := machines.Get(merged.machine).(*payload.Object)
	cases, _ := machine.Get("TestCases").(*payload.Object)
	merged.cases, merged.responses = slices.Clone(cases.Members()), slices.Clone(payload.MembersOf(payload.Field(file, "MockedResponses")))
	for _, response := range merged.responses {
		merged.named[response.Key] = response.Value
	}
	for _, c := range d.Cases {
		if cases.Get(c.Name) != nil {
			return nil, "", fmt.Errorf(`it already has the case "%s": remove that, or choose another file or, for a history, another --case`, c.Name)
		}
		merged.add(c.Name, c.Input, c.mocks)
	}
	machines = machines.With(merged.machine, machine.With("TestCases", payload.NewObject(merged.cases...)))
	return file.(*payload.Object).With("StateMachines", machines).With("MockedResponses", payload.NewObject(merged.responses...)), merged.machine, nil
}

// add appends a case. Cases share the responses that are the same.
func (d *Draft) add(name string, input payload.Value, mocks []stateMock) {
	var states []payload.Member
	for i, m := range mocks {
		response := free(m.name, func(name string) bool { return d.named[name] == nil || payload.Equal(d.named[name], m.entries) })
		if d.named[response] == nil {
			d.named[response], d.responses = m.entries, append(d.responses, payload.Member{Key: response, Value: m.entries})
		}
		mocks[i].entries = d.named[response] // so that the cases hold one copy between them
		states = append(states, payload.Member{Key: m.state, Value: payload.String(response)})
	}
	name = free(name, func(name string) bool { return !d.taken[name] })
	d.taken[name], d.Cases = true, append(d.Cases, Case{name, input, mocks})
	d.cases = append(d.cases, payload.Member{Key: name, Value: payload.NewObject(states...)})
}

func (d *Draft) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

func free(name string, isFree func(string) bool) string {
	numbered := name
	for i := 2; !isFree(numbered); i++ {
		numbered = name + strconv.Itoa(i)
	}
	return numbered
}

// identifier joins words as "ChargeCardReturns", since a case's name goes into an ARN.
func identifier(words ...string) string {
	var name strings.Builder
	for _, word := range strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes := []rune(word)
		runes[0] = unicode.ToUpper(runes[0])
		name.WriteString(string(runes))
	}
	return name.String()
}

// lastInvocation ends the ranges that are meant to cover every retry, round and item.
const lastInvocation = 9999

func entry(first, last int, answer payload.Value) payload.Member {
	if first == last {
		return payload.Member{Key: strconv.Itoa(first), Value: answer}
	}
	return payload.Member{Key: fmt.Sprintf("%d-%d", first, last), Value: answer}
}

func returns(result payload.Value) payload.Value { return payload.ObjectOf("Return", result) }

func throws(f history.Failure) payload.Value {
	return payload.ObjectOf("Throw", payload.ObjectOf("Error", payload.String(f.Error)).With("Cause", payload.String(f.Cause)))
}
