package spell

import "strings"

// YAMLAdvice names what is often behind a mistake at a line, and hard to see. The parser may notice it a line late.
func YAMLAdvice(text string, number int) string {
	var before, line string
	for next := range strings.Lines(text) {
		if number--; number < 0 {
			break
		}
		before, line = line, next
	}
	switch _, value, _ := strings.Cut(line, ": "); {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "indent with spaces: YAML allows no tab there"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence"
	case strings.Contains(line, " {%"):
		return "put the {% … %} expression in quotes"
	case strings.Contains(before+line, "\u00a0"):
		return "this line or the one before has a no-break space (U+00A0): type a plain one"
	case strings.HasPrefix(value, "`"):
		return "put a text that begins with ` in quotes"
	case strings.Contains(value, ": ") && !strings.ContainsAny(line, `{["`):
		return "put a text that has a colon in quotes"
	}
	return ""
}
