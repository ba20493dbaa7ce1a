// Package graph draws a state machine, and a run on top of it.
//
// A machine is laid out once for a width and a set of folds, as a layered graph:
// flow.go lists the states and links, plan.go puts them in layers, order.go orders each
// layer, size.go and place.go give widths and columns, and route.go draws the lines.
// drafts.go tries a few variants and keeps the best.
//
// A frame paints only the part that is in the window (paint.go), with the statuses at its cursor (scene.go).
// outline.go has the form with a line for each state, and overview.go what goes on the pane's border.
//
// Three sets of types stand for a scope, its states and its transitions, one for each stage:
//
//	flow, node, link   as the definition has them, at any width
//	plan, item, hop    in layers, while they are given places
//	body, box, wire    in cells, ready to paint
package graph

import (
	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/pane"
)

// Frame is what one picture shows.
type Frame struct {
	Timeline *timeline.Timeline // nil shows the machine alone
	MapRunAt pane.MapRunAt      // nil shows each Map Run's latest state
	Cursor   int
	// Selected is the name of the state in reverse video, which is kept in view when it changes.
	Selected string
	// Visit and its ancestors decide which attempt and iteration their containers
	// show. It may be nil, and may also be an attempt, a branch or an iteration.
	Visit *timeline.Node
	// Scope is what the Timeline's top level runs: nil for the machine itself, a
	// Map's processor for a child of a Map Run. Only that scope is drawn.
	Scope *asl.Scope
	// Root and Hops say where the Timeline's run is, for evaluating a Choice again. Root may be nil if that is the run.
	Root                *history.Run
	Hops                []history.Hop
	Breakpoints, Faults map[string]bool // by state name
	Width, Height       int
}

// Coverage says what tests have reached. Both functions must be set.
type Coverage struct {
	State func(s *asl.State) bool
	Edge  func(from *asl.State, kind asl.EdgeKind, index int) bool
}
