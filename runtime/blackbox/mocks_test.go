package blackbox

import (
	"slices"
	"testing"

	"stepback/runtime/mock"
	"stepback/tui/wording"
)

func TestAMistakeInAMockFileIsNamed(t *testing.T) {
	const oneCase = "StateMachines: {m: {TestCases: {c: {T: Reply}}}}\n"
	for _, c := range []struct{ file, testCase, want string }{
		{"[]", "", `…needs an object "StateMachines"…`},
		{"StateMachines: {a: {}, b: {}}", "", `…--machine: "a", "b"`},
		{"StateMachines: {m: {}}", "", `StateMachines/m needs an object "TestCases"…`},
		{"StateMachines: {m: {TestCases: {Happy: {}, Sad: {}}}}", "", `…--case: "Happy", "Sad"`},
		{"StateMachines: {m: {TestCases: {Happy: {}}}}", "Hapy", `…(did you mean "Happy"?)…`},
		{"StateMachines: {m: {TestCases: {c: 1}}}", "", `the test case "c" must be an object…`},
		{oneCase + "MockedResponses: {Replay: {}}", "", `…gives "T" the response "Reply"…(did you mean "Replay"?)`},
		{oneCase + "MockedResponses: {Reply: {3-1: {Return: 1}}}", "", `MockedResponses/Reply/3-1: the key must be…`},
		{oneCase + "MockedResponses: {Reply: {0: {}}}", "", `MockedResponses/Reply/0: …either "Return" or "Throw"`},
		{oneCase + "MockedResponses: {Reply: {0: {Return: 1, Throw: {}}}}", "", `…either "Return" or "Throw"`},
		{oneCase + "MockedResponses: {Reply: {0: {Throw: {Error: 5}}}}", "", `…the strings "Error" and "Cause"`},
		{oneCase + "MockedResponses: {Reply: {2: {Return: 1}, 0-2: {Return: 1}}}", "", `…two entries cover invocation 2`},
	} {
		if _, err := mock.Parse(fromYAML(t, c.file), "", c.testCase); err == nil || !fits(c.want, wording.Error(err)) {
			t.Errorf("%s\ngot  %v\nwant %s", c.file, err, c.want)
		}
	}
}

func TestACaseFindsItsMachineAndTellsOfUnusedMocks(t *testing.T) {
	file := fromYAML(t, "{StateMachines: {a: {TestCases: {x: {}}}, b: {TestCases: {y: {Charg: R, P: R, Charge: R}}}}, MockedResponses: {R: {0: {Return: 1}}}}")
	got := must(mock.Parse(file, "", "y"))(t).Misfits(configOf(t, "States: {Charge: {Type: Task}, P: {Type: Pass}}", "").Machine)
	want := []string{`a mock is unused: there is no state "Charg" (did you mean "Charge"?)`, `the mock for "P" is unused: it is a Pass, not a Task`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
