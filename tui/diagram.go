package tui

import (
	"stepback/history"
	"stepback/runtime/asl"
	"stepback/tui/internal/graph"
)

// Marks are the states and transitions that tests have covered.
type Marks = graph.Coverage

// DrawGraph draws a machine as plain text, within width cells whenever that can
// be done; 0 is any width. Names are wrapped, never clipped. With marks, which may
// be nil, what was covered has a tick and heavy lines, and the rest a dot.
func DrawGraph(m *asl.Machine, width int, marks *Marks) string {
	return graph.Plain(m, width, marks)
}

// Mermaid writes a machine as a Mermaid flowchart.
func Mermaid(m *asl.Machine) string { return graph.Mermaid(m) }

// DrawRun draws a machine coloured by what became of each state in a run, as a Mermaid flowchart and as an SVG
// without styles. cause names the state to point out, or is "".
func DrawRun(m *asl.Machine, run *history.Run, cause string) (mermaid, svg string) {
	outcomes := graph.NewOutcomes(run)
	outcomes.Cause = cause
	return graph.MermaidOfRun(m, outcomes), graph.SVG(m, outcomes)
}
