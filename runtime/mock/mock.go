// Package mock reads the mock files of Step Functions Local.
package mock

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime/asl"
	"stepback/runtime/spell"
)

// Case is one test case of a Step Functions Local mock file.
type Case struct {
	File    payload.Value // the file cut down to this case
	states  []string
	byState map[string]Response
}

// Response is what a state returns or throws at each invocation.
type Response struct {
	Name    string
	entries []mockEntry
}

type mockEntry struct {
	first, last int
	answer      Answer
}

// Answer is a Return or a Throw.
type Answer struct {
	Result  payload.Value
	Failure *history.Failure
}

// answerOf reads {"Return": …} or {"Throw": …}.
func answerOf(entry payload.Value) Answer {
	answer := Answer{Result: payload.Field(entry, "Return")}
	if thrown := payload.Field(entry, "Throw"); thrown != nil {
		answer.Failure = &history.Failure{Error: payload.StringOf(payload.Field(thrown, "Error")), Cause: payload.StringOf(payload.Field(thrown, "Cause"))}
	}
	return answer
}

// Of is the response of a state, if the case mocks it. A nil Case mocks none.
func (m *Case) Of(state string) (Response, bool) {
	if m == nil {
		return Response{}, false
	}
	response, ok := m.byState[state]
	return response, ok
}

// At is the answer to an invocation, counted from 0.
func (r Response) At(invocation int) (Answer, bool) {
	i, found := slices.BinarySearchFunc(r.entries, invocation, func(e mockEntry, n int) int { return min(e.last-n, 0) + max(e.first-n, 0) })
	if !found {
		return Answer{}, false
	}
	return r.entries[i].answer, true
}

// Cases lists the test cases that a mock file has for a machine. With one machine in the file, any name will do.
func Cases(file payload.Value, machine string) ([]string, error) {
	_, cases, err := testCases(file, machine)
	return cases.Keys(), err
}

func testCases(file payload.Value, machine string) (string, *payload.Object, error) {
	machines, ok := payload.Field(file, "StateMachines").(*payload.Object)
	if !ok || machines.Len() == 0 {
		return "", nil, errors.New(`this is no Step Functions Local mock file: it needs an object "StateMachines" with a machine in it`)
	}
	if machines.Len() == 1 {
		machine = machines.Keys()[0]
	}
	if machines.Get(machine) == nil {
		return "", nil, remedy.ChooseMachine.Errorf("there are mocks for several machines").About(quotedList(machines.Keys()))
	}
	cases, ok := payload.Field(machines, machine, "TestCases").(*payload.Object)
	if !ok || cases.Len() == 0 {
		return "", nil, fmt.Errorf(`StateMachines/%s needs an object "TestCases" with a case in it`, machine)
	}
	return machine, cases, nil
}

// Parse reads one test case. A name may be "" where the file leaves no choice.
func Parse(file payload.Value, machine, testCase string) (*Case, error) {
	machine, cases, err := testCases(file, onlyMachineWith(file, machine, testCase))
	if err != nil {
		return nil, err
	}
	if testCase == "" && cases.Len() > 1 {
		return nil, remedy.ChooseCase.Errorf("there are several test cases").About(quotedList(cases.Keys()))
	}
	if testCase == "" {
		testCase = cases.Keys()[0]
	}
	if cases.Get(testCase) == nil {
		return nil, fmt.Errorf("there is no test case %q%s; the cases are %s", testCase, spell.Suggestion(testCase, cases.Keys()), quotedList(cases.Keys()))
	}
	states, ok := cases.Get(testCase).(*payload.Object)
	if !ok {
		return nil, fmt.Errorf("the test case %q must be an object that gives each state the name of a mocked response", testCase)
	}
	m := &Case{states: states.Keys(), byState: map[string]Response{}}
	responses, _ := payload.Field(file, "MockedResponses").(*payload.Object)
	var used []payload.Member
	for _, state := range states.Members() {
		name := payload.StringOf(state.Value)
		entries, ok := responses.Get(name).(*payload.Object)
		if !ok {
			return nil, fmt.Errorf("the test case %q gives %q the response %s, which is not an object in MockedResponses%s",
				testCase, state.Key, payload.Brief(state.Value, 200), spell.Suggestion(name, responses.Keys()))
		}
		if m.byState[state.Key], err = parseResponse(name, entries); err != nil {
			return nil, err
		}
		used = append(used, payload.Member{Key: name, Value: entries})
	}
	m.File = payload.ObjectOf("StateMachines", payload.ObjectOf(machine, payload.ObjectOf("TestCases", payload.ObjectOf(testCase, states)))).With("MockedResponses", payload.NewObject(used...))
	return m, nil
}

// onlyMachineWith is machine if the file has it, or else the one machine that has the test case.
func onlyMachineWith(file payload.Value, machine, testCase string) string {
	machines, _ := payload.Field(file, "StateMachines").(*payload.Object)
	having := slices.DeleteFunc(machines.Keys(), func(name string) bool { return payload.Field(machines, name, "TestCases", testCase) == nil })
	if machines.Get(machine) == nil && len(having) == 1 {
		return having[0]
	}
	return machine
}

func parseResponse(name string, entries *payload.Object) (Response, error) {
	response := Response{Name: name}
	for _, member := range entries.Members() {
		entry, err := parseEntry(member)
		if err != nil {
			return response, fmt.Errorf("MockedResponses/%s/%s: %w", name, member.Key, err)
		}
		response.entries = append(response.entries, entry)
	}
	slices.SortFunc(response.entries, func(a, b mockEntry) int { return a.first - b.first })
	for i := 1; i < len(response.entries); i++ {
		if first := response.entries[i].first; first <= response.entries[i-1].last {
			return response, fmt.Errorf("MockedResponses/%s: two entries cover invocation %d", name, first)
		}
	}
	return response, nil
}

func parseEntry(member payload.Member) (mockEntry, error) {
	from, to, isRange := strings.Cut(member.Key, "-")
	if !isRange {
		to = from
	}
	first, badFirst := strconv.Atoi(strings.TrimSpace(from))
	last, badLast := strconv.Atoi(strings.TrimSpace(to))
	if badFirst != nil || badLast != nil || last < first {
		return mockEntry{}, errors.New(`the key must be an invocation's number, such as "0", or a range, such as "1-3"`)
	}
	entry, thrown := mockEntry{first, last, answerOf(member.Value)}, payload.Field(member.Value, "Throw")
	isStray := func(m payload.Member) bool {
		return m.Key != "Error" && m.Key != "Cause" || payload.Kind(m.Value) != "string" && m.Value != payload.Null{}
	}
	switch {
	case (thrown == nil) == (entry.answer.Result == nil):
		return entry, errors.New(`the entry must have either "Return" or "Throw"`)
	case thrown != nil && (payload.Kind(thrown) != "object" || slices.ContainsFunc(payload.MembersOf(thrown), isStray)):
		return entry, errors.New(`"Throw" must be an object with the strings "Error" and "Cause"`)
	}
	return entry, nil
}

// Misfits names the states that the test case mocks and that are no Task of the machine.
func (m *Case) Misfits(machine *asl.Machine) []string {
	var misfits []string
	for _, name := range m.states {
		if state := machine.State(name); state == nil {
			misfits = append(misfits, "a mock is unused: "+machine.UnknownState(name).Error())
		} else if state.Type != asl.Task {
			misfits = append(misfits, fmt.Sprintf("the mock for %q is unused: it is a %s, not a Task", name, state.Type))
		}
	}
	return misfits
}

func quotedList(names []string) string {
	return strings.Join(lists.Map(names, strconv.Quote), ", ")
}
