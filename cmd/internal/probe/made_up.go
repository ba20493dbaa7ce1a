package probe

import (
	"strings"

	"stepback/history"
)

// MadeUp names all that was made up for a run. It is "" if nothing was.
func MadeUp(run *history.Run) string {
	var parts []string
	if run.Faked().Input != nil {
		parts = append(parts, "the input")
	}
	if states := run.MadeUp(); len(states) > 0 {
		parts = append(parts, "answers for "+List(states))
	}
	if names := run.Faked().PlaceholderNames(); names != nil {
		parts = append(parts, "the placeholders "+strings.Join(names, ", "))
	}
	return strings.Join(parts, "; ")
}
