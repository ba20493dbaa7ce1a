package spell

import "fmt"

// Suggestion is ` (did you mean "…"?)` if a candidate is near the word, or else "".
func Suggestion(word string, candidates []string) string {
	if near := Nearest(word, candidates); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	return ""
}
