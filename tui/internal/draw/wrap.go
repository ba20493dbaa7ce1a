package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"

	"stepback/history/payload"
	"stepback/tui/internal/theme"
)

// Wrap breaks users' text into painted lines of at most a width.
func Wrap(text string, style theme.Style, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		rest := payload.Printable(strings.ReplaceAll(strings.TrimRight(paragraph, "\r\n"), "\t", "    "))
		for more := true; more; more = rest != "" {
			line, _ := Head(rest, max(width, 2))
			if line == "" { // one character is wider than the line
				line, _ = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			}
			if len(line) < len(rest) {
				if at := LastBreak(rest, len(line)); strings.TrimSpace(rest[:at]) != "" {
					line = rest[:at]
				}
			}
			lines, rest = append(lines, style.Paint(strings.TrimRight(line, " "))), strings.TrimLeft(rest[len(line):], " ")
		}
	}
	return lines
}

// LastBreak is the last byte, up to a limit, before which a line may break, or 0. That is at a space, or beside a wide
// character where Unicode's rules allow it: Japanese breaks between characters, but not before "。" or after "「".
// Unicode's breaks at hyphens and slashes are left out, since they would split flags and names.
func LastBreak(text string, limit int) int {
	last := max(strings.LastIndexByte(text[:min(limit+1, len(text))], ' '), 0)
	at, state, afterWide, allowed := last, -1, false, false
	for rest := text[last:]; rest != "" && at <= limit; {
		var cluster string
		var boundaries int
		cluster, rest, boundaries, state = uniseg.StepString(rest, state)
		wide := boundaries>>uniseg.ShiftWidth > 1
		if allowed && (wide || afterWide) {
			last = at
		}
		at, afterWide, allowed = at+len(cluster), wide, boundaries&uniseg.MaskLine != uniseg.LineDontBreak
	}
	return last
}
