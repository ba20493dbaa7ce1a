package tui

import (
	"stepback/history"
	"stepback/runtime/asl"
	"stepback/tui/internal/graph"
)

// DrawRun draws a machine coloured by what became of each state in a run, as a Mermaid flowchart and as an SVG
// without styles. cause names the state to point out, or is "".
func DrawRun(m *asl.Machine, run *history.Run, cause string) (mermaid, svg string) {
	outcomes := graph.NewOutcomes(run)
	outcomes.Cause = cause
	return graph.MermaidOfRun(m, outcomes), graph.SVG(m, outcomes)
}
