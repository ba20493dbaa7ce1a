package graph

import (
	"stepback/history/timeline"
	"stepback/tui/internal/theme"
)

// Legend lists what the graph draws besides the statuses, which theme.Of has.
func Legend() []theme.Look {
	running := theme.Of(timeline.Running)
	return []theme.Look{
		{Glyph: cursorMark, Style: theme.Active, Word: "the state that the cursor is at"},
		{Glyph: startMark + " " + endMark, Style: theme.Plain, Word: "the start; an end of the execution, a branch or an iteration"},
		{Glyph: "┃ ▼ ► ◄", Style: theme.Accent, Word: "a transition that was taken"},
		{Glyph: "│ ▽ ▷ ◁", Style: theme.Faint, Word: "a transition that was not taken"},
		{Glyph: "╎", Style: theme.Faint, Word: "a Catch"},
		{Glyph: choiceMark + " < >", Style: theme.Plain, Word: "a Choice"},
		{Glyph: "╔═╗ " + foldMark, Style: theme.Plain, Word: "a Map or a Parallel; one that is folded"},
		{Glyph: wonMark + " " + idleMark + " " + doubtMark, Style: theme.Plain, Word: "of rules or catchers that share a line: the latest to win; another; not known"},
		{Glyph: jumpMark, Style: theme.Faint, Word: "goes to the state that is named"},
		{Glyph: "← →", Style: theme.Accent, Word: "at the pane's side: there is more to pan to"},
		{Glyph: breakpointMark, Style: theme.Bad, Word: "a breakpoint"},
		{Glyph: faultMark, Style: theme.Warning, Word: "an injected fault"},
		{Glyph: "↻2", Style: theme.Warning, Word: "tried again twice so far"},
		{Glyph: "✓✓●↻· ✓2", Style: theme.Plain, Word: "under a Map's name: the status of each item, and their counts; ↻ is PENDING_REDRIVE"},
		{Glyph: "×3", Style: theme.Plain, Word: "the third visit"},
		{Glyph: running.Glyph + " busy", Style: running.Style, Word: "the Task has stopped, and its worker still runs"},
		{Glyph: lambdaMark, Style: theme.Faint, Word: "Lambda, where the word has no room"},
		{Glyph: "retry 3+2", Style: theme.Faint, Word: "each retrier's MaxAttempts"},
		{Glyph: retryMark + " " + timeoutMark + " " + heartbeatMark, Style: theme.Faint, Word: "retries, timeout and heartbeat, where words have no room; ? is not a constant"},
		{Glyph: thumbMark, Style: theme.Accent, Word: "on the scrollbar: the part in view"},
		{Glyph: "╭ │ ╰ ╶", Style: theme.Faint, Word: "in the outline: the states of one branch, or of a Map"},
	}
}
