package pane

import "stepback/tui/internal/theme"

// Legend explains the glyphs of the lists, the inspector and a Map Run's page.
func Legend() []theme.Look {
	look := func(glyph string, style theme.Style, word string) theme.Look {
		return theme.Look{Glyph: glyph, Word: word, Style: style}
	}
	return []theme.Look{
		look("›", theme.Accent, "the selected row"),
		look("▶", theme.Active, "the cursor's event"),
		look("▾ ▸", theme.Faint, "unfolded, folded"),
		look("↑ ↓", theme.Faint, "more rows above, below"),
		look("←", theme.Faint, "the event that this one follows"),
		look("#2", theme.Accent, "an iteration or a child, counted from 0"),
		look("↻2", theme.Warning, "retried twice; on a child, redriven twice"),
		look("↻", theme.Warning, "in Calls, a call that had already succeeded; a child that is PENDING_REDRIVE"),
		look("↻3.30s", theme.Faint, "the time since the latest redrive"),
		look("t+6.70s", theme.Faint, "the time since the start"),
		look(ranStroke+" "+briefStroke, theme.Good, "in the Table, the time that it ran; a moment"),
		look(failedStroke, theme.Bad, "where it failed"),
		look(backoffStroke, theme.Faint, "the backoff before a retry"),
		look(workerStroke, theme.Warning, "an abandoned worker that still runs"),
		look(redriveStroke, theme.Faint, "a redrive; the idle time before it is left out"),
		look(cursorHead+" "+cursorStroke, theme.Warning, "the cursor on the Table's time axis"),
		look("█ ▚ ▞ ▒ ░", theme.Plain, "a Map Run's items: succeeded, failed or timed out, aborted, running, pending"),
		look("◂ ▸", theme.Strong, "left and right change the filter"),
	}
}
