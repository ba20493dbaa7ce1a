// Package spell finds what a mistyped name, or line of YAML, was meant to be.
package spell

import "strings"

const (
	longestWord    = 128    // bytes; nobody types a longer name
	mostCandidates = 10_000 // compared for one word
)

// Nearest is the candidate closest to word, ignoring case, or "" if none is
// near. Near is one slip for every three characters, and three at most. Of
// equally near candidates the first wins.
func Nearest(word string, candidates []string) string {
	if word == "" || len(word) > longestWord {
		return ""
	}
	typed := []rune(strings.ToLower(word))
	nearest, allowed := "", min(len(typed)/3, 3)
	for _, candidate := range candidates[:min(len(candidates), mostCandidates)] {
		if len(candidate) > longestWord {
			continue
		}
		if slips := distance(typed, []rune(strings.ToLower(candidate)), allowed); slips <= allowed {
			if slips == 0 {
				return candidate
			}
			nearest, allowed = candidate, slips-1
		}
	}
	return nearest
}

// distance counts the insertions, deletions, replacements and swaps that turn
// a into b. Past limit it gives up, and returns some greater number.
func distance(a, b []rune, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a) + len(b)
	}
	if limit == 0 {
		return 1
	}
	rest := min(distance(a[1:], b[1:], limit-1), distance(a[1:], b, limit-1), distance(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distance(a[2:], b[2:], limit-1))
	}
	return 1 + rest
}
