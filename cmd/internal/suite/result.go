package suite

import (
	"cmp"
	"encoding/xml"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/tui/wording"
)

// Result is what came of one case.
type Result struct {
	Name string
	// Ending is the status, with the error and cause if there are any.
	Ending      string
	Checked     bool
	Differences []string
	Breakage    *history.Failure // what probe.Breakage found
	Err         error            // why it could not be run to its end
	Command     string
	// MadeUp names the states that had made-up answers.
	MadeUp []string
	// Borrowed names those that had the answers of other runs.
	Borrowed []string
	Faked    history.Fake
	// Unanswered names the states that timed out because their real code never called back.
	Unanswered []string
	// SentUnchecked says that Tasks were called, and the expectations leave out what they were sent.
	SentUnchecked bool
}

// Caveats say what a result rests on, whether it passed or not.
func (r Result) Caveats() (lines []string) {
	if r.Faked.Input != nil {
		lines = append(lines, "made-up input: "+payload.Brief(r.Faked.Input, 100))
	}
	if names := r.Faked.PlaceholderNames(); names != nil {
		lines = append(lines, "made-up placeholders: "+strings.Join(names, ", "))
	}
	if len(r.MadeUp) > 0 {
		lines = append(lines, "made-up answers: "+probe.List(r.MadeUp))
	}
	if len(r.Borrowed) > 0 {
		lines = append(lines, "borrowed answers: "+probe.List(r.Borrowed))
	}
	return append(lines, lists.Map(r.Unanswered, wording.NoCallback)...)
}

// Lines say what is wrong with a case that did not pass, and how to debug it.
func (r Result) Lines() []string {
	if r.Err != nil {
		return []string{wording.Error(r.Err), r.Command}
	}
	return append(append([]string{}, r.Differences...), r.Command)
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string           `xml:"name,attr"`
	Class   string           `xml:"classname,attr"`
	MadeUp  *junitProperties `xml:"properties"`
	Failure *junitProblem    `xml:"failure"`
	Error   *junitProblem    `xml:"error"`
	Output  string           `xml:"system-out,omitempty"`
}

type junitProperties struct {
	All []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// Suite is the results of one machine's cases.
type Suite struct {
	Machine string
	Results []Result
}

// JUnit is the results as JUnit XML. Control characters, which XML can't hold, are written as escapes.
func JUnit(suites ...Suite) ([]byte, error) {
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suites  []junitSuite
	}{Suites: lists.Map(suites, Suite.junit)}, "", "  ")
	return append(append([]byte(xml.Header), text...), '\n'), err
}

func (suite Suite) junit() junitSuite {
	s := junitSuite{Name: payload.Printable(cmp.Or(suite.Machine, "StateMachine")), Tests: len(suite.Results)}
	for _, r := range suite.Results {
		lines, output := lists.Map(r.Lines(), payload.Printable), lists.Map(append([]string{r.Ending}, r.Caveats()...), payload.Printable)
		c := junitCase{Name: payload.Printable(r.Name), Class: s.Name, Output: strings.Join(output, "\n")}
		if len(r.MadeUp) > 0 {
			c.MadeUp = &junitProperties{lists.Map(r.MadeUp, func(state string) junitProperty { return junitProperty{"madeUp", payload.Printable(state)} })}
		}
		switch problem := (&junitProblem{lines[0], strings.Join(lines, "\n")}); {
		case r.Err != nil:
			c.Error, s.Errors = problem, s.Errors+1
		case len(r.Differences) > 0:
			c.Failure, s.Failures = problem, s.Failures+1
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}
