package spell

import (
	"fmt"
	"strconv"
	"strings"
)

// Suggestion is ` (did you mean "…"?)` if a candidate is near the word, or else "".
func Suggestion(word string, candidates []string) string {
	if near := Nearest(word, candidates); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	return ""
}

// Completion is a Suggestion of up to three candidates that hold the word, in any case, or else "".
func Completion(word string, candidates []string) string {
	var found []string
	for _, candidate := range candidates {
		if len(found) < 3 && word != "" && strings.Contains(strings.ToLower(candidate), strings.ToLower(word)) {
			found = append(found, strconv.Quote(candidate))
		}
	}
	if found == nil {
		return ""
	}
	return " (did you mean " + strings.Join(found, " or ") + "?)"
}
