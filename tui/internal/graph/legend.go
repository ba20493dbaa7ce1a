package graph

import (
	"stepback/history/timeline"
	"stepback/tui/internal/theme"
)

// Sign is a glyph as the graph draws it, and what it means.
type Sign struct {
	Glyph   string
	Style   theme.Style
	Meaning string
}

// Legend lists what the graph draws besides the statuses, which theme.Of has.
func Legend() []Sign {
	running := theme.Of(timeline.Running)
	return []Sign{
		{cursorMark, theme.Active, "The state that the cursor is at"},
		{startMark + " " + endMark, theme.Plain, "The start; an end of the execution, a branch or an iteration"},
		{"┃ ▼", theme.Accent, "A transition that was taken"},
		{"│ ▽", theme.Faint, "A transition that was not taken"},
		{"╎", theme.Faint, "A Catch"},
		{choiceMark + " < >", theme.Plain, "A Choice"},
		{"╔═╗ " + foldMark, theme.Plain, "A Map or a Parallel; one that is folded"},
		{wonMark + " " + idleMark + " " + doubtMark, theme.Plain, "Of rules or catchers that share a line: the latest to win; another; not known"},
		{jumpMark, theme.Faint, "Goes to the state that is named"},
		{breakpointMark, theme.Bad, "A breakpoint"},
		{faultMark, theme.Warning, "An injected fault"},
		{"↻2", theme.Warning, "Tried again twice so far"},
		{"×3", theme.Plain, "The third visit"},
		{running.Glyph + " busy", running.Style, "The Task has stopped, and its worker still runs"},
		{"retry 3+2", theme.Faint, "Each retrier's MaxAttempts"},
		{retryMark + " " + timeoutMark + " " + heartbeatMark, theme.Faint, "Retry, timeout and heartbeat, where words have no room; ? is worked out at run time"},
		{thumbMark + " " + trackMark, theme.Accent, "On the scrollbar: the part in view, and the rest"},
		{"╭ │ ╰ ╶", theme.Faint, "In the outline: the states of one branch, or of a Map"},
	}
}
