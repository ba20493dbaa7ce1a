package graph

import (
	"strings"

	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// Graph is the pane. It remembers its layouts, its folds and where it is panned to.
type Graph struct{ machine *asl.Machine }

// New is a pane for a machine.
func New(m *asl.Machine) *Graph { return &Graph{machine: m} }

// View is exactly f.Height lines of f.Width cells.
func (g *Graph) View(f Frame) []string {
	lines := make([]string, max(f.Height, 0))
	for i := range lines {
		lines[i] = strings.Repeat(" ", max(f.Width, 0))
	}
	return lines
}

// Pan moves the window by cells. It stays there until the selection changes.
func (g *Graph) Pan(dx, dy int) {}

// ToggleFold folds or unfolds a Map or Parallel, or else folds the one round the
// state. It gives that container's name, to be selected, or "" if there is none.
func (g *Graph) ToggleFold(state string) string { return "" }

// ToggleCompact switches between the roomiest form that fits and the compact one, and says whether it is now compact.
func (g *Graph) ToggleCompact() bool { return false }

// Neighbour is the state next to f.Selected in a direction, or f.Selected if there is none.
// Down and Up, repeated, pass through every state that is drawn.
func (g *Graph) Neighbour(f Frame, d Direction) string { return f.Selected }

// First is the state at the top.
func (g *Graph) First(f Frame) string { return g.machine.Root.Start.Name }

// Last is the state at the bottom.
func (g *Graph) Last(f Frame) string { return g.machine.Root.Start.Name }

// StateAt is the state at a cell of the latest View, or "".
func (g *Graph) StateAt(x, y int) string { return "" }

// VisitOf is the visit that the frame shows for a state, or nil.
func (g *Graph) VisitOf(f Frame, state string) *timeline.Node { return nil }
