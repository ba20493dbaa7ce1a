package pane

import "stepback/tui/internal/theme"

// Legend explains the glyphs of the lists, the inspector and a Map Run's page.
func Legend() []theme.Look {
	return []theme.Look{
		{Glyph: "›", Style: theme.Accent, Word: "the selected row"},
		{Glyph: "▶", Style: theme.Active, Word: "the cursor's event"},
		{Glyph: "▾ ▸", Style: theme.Faint, Word: "unfolded, folded"},
		{Glyph: "↑ ↓", Style: theme.Faint, Word: "more rows above, below"},
		{Glyph: "←", Style: theme.Faint, Word: "the event that this one follows"},
		{Glyph: "#2", Style: theme.Accent, Word: "an iteration or a child, counted from 0"},
		{Glyph: "↻2", Style: theme.Warning, Word: "retried twice; on a child, redriven twice"},
		{Glyph: "↻", Style: theme.Warning, Word: "in Calls, a call that had already succeeded; a child that is PENDING_REDRIVE"},
		{Glyph: "↻3.30s", Style: theme.Faint, Word: "the time since the latest redrive"},
		{Glyph: "t+6.70s", Style: theme.Faint, Word: "the time since the start"},
		{Glyph: ranStroke + " " + briefStroke, Style: theme.Good, Word: "in the Table, the time that it ran; a moment"},
		{Glyph: failedStroke, Style: theme.Bad, Word: "where it failed"},
		{Glyph: backoffStroke, Style: theme.Faint, Word: "the backoff before a retry"},
		{Glyph: workerStroke, Style: theme.Warning, Word: "an abandoned worker that still runs"},
		{Glyph: redriveStroke, Style: theme.Faint, Word: "a redrive; the idle time before it is left out"},
		{Glyph: cursorHead + " " + cursorStroke, Style: theme.Warning, Word: "the cursor on the Table's time axis"},
		{Glyph: "█ ▚ ▞ ▒ ░", Style: theme.Plain, Word: "a Map Run's items: succeeded, failed or timed out, aborted, running, pending"},
		{Glyph: "◂ ▸", Style: theme.Strong, Word: "left and right change the filter"},
	}
}
