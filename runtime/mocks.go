package runtime

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/spell"
)

// Mocks is one test case of a Step Functions Local mock file.
type Mocks struct {
	file    payload.Value // the file cut down to this case
	states  []string
	byState map[string]mockedResponse
}

type mockedResponse struct {
	name    string
	entries []mockEntry
}

type mockEntry struct {
	first, last int
	answer      Answer
}

func (m *Mocks) of(state string) (mockedResponse, bool) {
	if m == nil {
		return mockedResponse{}, false
	}
	response, ok := m.byState[state]
	return response, ok
}

func (r mockedResponse) at(invocation int) (Answer, bool) {
	i, found := slices.BinarySearchFunc(r.entries, invocation, func(e mockEntry, n int) int { return min(e.last-n, 0) + max(e.first-n, 0) })
	if !found {
		return Answer{}, false
	}
	return r.entries[i].answer, true
}

// MockCases lists the test cases that a mock file has for a machine. With one machine in the file, any name will do.
func MockCases(file payload.Value, machine string) ([]string, error) {
	_, cases, err := testCases(file, machine)
	return keys(cases), err
}

func testCases(file payload.Value, machine string) (string, *payload.Object, error) {
	machines, ok := payload.Field(file, "StateMachines").(*payload.Object)
	if !ok || machines.Len() == 0 {
		return "", nil, errors.New(`this is no Step Functions Local mock file: it needs an object "StateMachines" with a machine in it`)
	}
	if machines.Len() == 1 {
		machine = keys(machines)[0]
	}
	if machines.Get(machine) == nil {
		return "", nil, fmt.Errorf("there are mocks for several machines; choose one with --machine: %s", quotedList(keys(machines)))
	}
	cases, ok := payload.Field(machines, machine, "TestCases").(*payload.Object)
	if !ok || cases.Len() == 0 {
		return "", nil, fmt.Errorf(`StateMachines/%s needs an object "TestCases" with a case in it`, machine)
	}
	return machine, cases, nil
}

// ParseMocks reads one test case. A name may be "" where the file leaves no choice.
func ParseMocks(file payload.Value, machine, testCase string) (*Mocks, error) {
	machine, cases, err := testCases(file, onlyMachineWith(file, machine, testCase))
	if err != nil {
		return nil, err
	}
	if testCase == "" && cases.Len() > 1 {
		return nil, fmt.Errorf("there are several test cases; choose one with --case: %s", quotedList(keys(cases)))
	}
	if testCase == "" {
		testCase = keys(cases)[0]
	}
	if cases.Get(testCase) == nil {
		return nil, fmt.Errorf("there is no test case %q%s; the cases are %s", testCase, suggestion(testCase, keys(cases)), quotedList(keys(cases)))
	}
	states, ok := cases.Get(testCase).(*payload.Object)
	if !ok {
		return nil, fmt.Errorf("the test case %q must be an object that gives each state the name of a mocked response", testCase)
	}
	m := &Mocks{states: keys(states), byState: map[string]mockedResponse{}}
	responses, _ := payload.Field(file, "MockedResponses").(*payload.Object)
	var used []payload.Member
	for _, state := range states.Members() {
		name := stringOf(state.Value)
		entries, ok := responses.Get(name).(*payload.Object)
		if !ok {
			return nil, fmt.Errorf("the test case %q gives %q the response %s, which is not an object in MockedResponses%s",
				testCase, state.Key, payload.Brief(state.Value, briefLength), suggestion(name, keys(responses)))
		}
		if m.byState[state.Key], err = parseResponse(name, entries); err != nil {
			return nil, err
		}
		used = append(used, payload.Member{Key: name, Value: entries})
	}
	m.file = object("StateMachines", object(machine, object("TestCases", object(testCase, states)))).With("MockedResponses", payload.NewObject(used...))
	return m, nil
}

// onlyMachineWith is machine if the file has it, or else the one machine that has the test case.
func onlyMachineWith(file payload.Value, machine, testCase string) string {
	machines, _ := payload.Field(file, "StateMachines").(*payload.Object)
	having := slices.DeleteFunc(keys(machines), func(name string) bool { return payload.Field(machines, name, "TestCases", testCase) == nil })
	if machines.Get(machine) == nil && len(having) == 1 {
		return having[0]
	}
	return machine
}

func parseResponse(name string, entries *payload.Object) (mockedResponse, error) {
	response := mockedResponse{name: name}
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
	entry := mockEntry{first, last, Answer{Result: payload.Field(member.Value, "Return")}}
	thrown := payload.Field(member.Value, "Throw")
	if (thrown == nil) == (entry.answer.Result == nil) {
		return entry, errors.New(`the entry must have either "Return" or "Throw"`)
	}
	if thrown == nil {
		return entry, nil
	}
	fields, ok := thrown.(*payload.Object)
	if !ok || slices.ContainsFunc(fields.Members(), func(m payload.Member) bool {
		return m.Key != "Error" && m.Key != "Cause" || payload.Kind(m.Value) != "string" && m.Value != payload.Null{}
	}) {
		return entry, errors.New(`"Throw" must be an object with the strings "Error" and "Cause"`)
	}
	entry.answer.Failure = &history.Failure{Error: stringOf(fields.Get("Error")), Cause: stringOf(fields.Get("Cause"))}
	return entry, nil
}

// Misfits names the states that the test case mocks and that are no Task of the machine.
func (m *Mocks) Misfits(machine *asl.Machine) []string {
	var misfits []string
	for _, name := range m.states {
		if state := machine.State(name); state == nil {
			misfits = append(misfits, "a mock is unused: "+unknownState(machine, name).Error())
		} else if state.Type != asl.Task {
			misfits = append(misfits, fmt.Sprintf("the mock for %q is unused: it is a %s, not a Task", name, state.Type))
		}
	}
	return misfits
}

func keys(o *payload.Object) []string {
	names := make([]string, o.Len())
	for i, member := range o.Members() {
		names[i] = member.Key
	}
	return names
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

func suggestion(word string, candidates []string) string {
	if near := spell.Nearest(word, candidates); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	return ""
}

func unknownState(machine *asl.Machine, name string) error {
	names := make([]string, len(machine.States))
	for i, state := range machine.States {
		names[i] = state.Name
	}
	return fmt.Errorf("there is no state %q%s", name, suggestion(name, names))
}
