package pane

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/memo"
	"stepback/tui/internal/theme"
)

// Duration spells a length of time in at most six cells, for any run that AWS allows.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = max(d, 0); {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < 10*time.Second:
		return fmt.Sprintf("%.2fs", d.Truncate(10*time.Millisecond).Seconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Truncate(100*time.Millisecond).Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	case d < 100*day:
		return fmt.Sprintf("%dd%02dh", d/day, d%day/time.Hour)
	}
	return fmt.Sprintf("%dd", d/day)
}

// Number spells a count with commas.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count is phrase.Count with commas in the number.
func Count(n int, noun string) string { return Number(n) + " " + phrase.Plural(n, noun) }

// opening is the start of users' text, made printable. It is enough to fill a width, so a huge text costs no more than a short one.
func opening(text string, width int) string {
	if limit := 4*max(width, 0) + 4; len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return payload.Printable(text)
}

// briefs keeps the first words of the payloads on the screen, because encoding a payload costs its whole length.
// The key is an event's position or a child's index.
type briefs struct{ memo.Map[int, string] }

// of is the first words of a payload, as spell gives it, without the line breaks and indentation that its sender gave it.
func (b *briefs) of(key int, text payload.Text, spell func(payload.Text) string) string {
	const widest = 200
	if text.IsZero() {
		return ""
	}
	return b.Get(key, func() string {
		whole := spell(text)
		lines := lists.Map(strings.Split(whole[:min(len(whole), 4*widest+8)], "\n"), strings.TrimSpace)
		return strings.Clone(opening(strings.ToValidUTF8(strings.Join(lines, " "), ""), widest))
	})
}

func failureWords(failure *history.Failure, width int) string {
	switch {
	case failure == nil:
		return ""
	case failure.Error == "" || failure.Cause == "":
		return opening(failure.Error, width) + opening(Gist(failure.Cause), width)
	}
	return opening(failure.Error, width) + ": " + opening(Gist(failure.Cause), width)
}

// Gist is a cause without AWS's opening words, or the message in a Lambda function's JSON.
func Gist(cause string) string {
	if _, rest, ok := strings.Cut(cause, "(entered at the event id #"); ok {
		_, rest, _ = strings.Cut(rest, "). ")
		return cmp.Or(rest, cause)
	}
	if !strings.HasPrefix(cause, "{") {
		return cause
	}
	value, _ := payload.Parse(cause) // nil if it is no JSON after all
	if message, ok := payload.Field(value, "errorMessage").(payload.String); ok {
		return string(message)
	}
	return cause
}

func failureHolds(query string, failure *history.Failure) bool {
	return failure != nil && holds(query, failure.Error, failure.Cause)
}

// stateLabel is a node's state and iteration, clipped to a width.
func stateLabel(n *timeline.Node, width int) Line {
	suffix := draw.ItemLabel(n.Items())
	return Line{{Text: draw.Middle(payload.Printable(n.Name), max(width-len(suffix), min(width, 4)))}, {suffix, theme.Accent}}
}

func glyph(status timeline.Status) Span {
	look := theme.Of(status)
	return Span{look.Glyph + " ", look.Style}
}
