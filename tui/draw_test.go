package tui

import (
	"strings"
	"testing"

	"stepback/runtime/asl"
)

func drawnMachine(t *testing.T) *asl.Machine {
	t.Helper()
	m, err := asl.Parse(asl.Source{JSON: `{"StartAt": "end", "States": {
		"end": {"Type": "Choice", "Choices": [{"Variable": "$.a", "StringEquals": "|<b>", "Next": "1. [x] #y;"}], "Default": "a\"\n` + "`b`" + `"},
		"1. [x] #y;": {"Type": "Map", "End": true, "Catch": [{"ErrorEquals": ["States.ALL"], "Next": "end"}],
			"ItemProcessor": {"StartAt": "_in_side_", "States": {"_in_side_": {"Type": "Pass", "End": true}}}},
		"a\"\n` + "`b`" + `": {"Type": "Fail"}}}`})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMermaidKeepsNamesAsText(t *testing.T) {
	want := `flowchart TD
  entry((Start))
  s0{"end"}
  subgraph s1["1#46; #91;x#93; #35;y#59; (Map)"]
    direction TB
    s2["#95;in_side#95;"]
  end
  s3(["a#34;#92;n#96;b#96;"])
  s0 -->|"$.a == #34;#124;#60;b#62;#34;"| s1
  s0 -->|"default"| s3
  s1 -.->|"States.ALL"| s0
  entry --> s0
  finish((End))
  s1 --> finish
  s3 --> finish
`
	if got := Mermaid(drawnMachine(t)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDrawGraphIsPlainText(t *testing.T) {
	marks := &Marks{
		State: func(s *asl.State) bool { return s.Name == "end" },
		Edge:  func(_ *asl.State, kind asl.EdgeKind, _ int) bool { return kind == asl.DefaultEdge },
	}
	got := DrawGraph(drawnMachine(t), 80, marks)
	for _, want := range []string{"✓ end", "· _in_side_", "✓ default", `a"\n`} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
	if strings.Contains(got, "\x1b") || strings.Contains(got, " \n") {
		t.Errorf("there are escapes or trailing spaces in\n%s", got)
	}
}
