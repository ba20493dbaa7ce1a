package pane

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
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

func size(bytes int) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f KiB", float64(bytes)/1024)
}

// opening is the start of users' text, made printable. It is enough to fill a width, so a huge text costs no more than a short one.
func opening(text string, width int) string {
	if limit := 4*max(width, 0) + 4; len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return payload.Printable(text)
}

// briefs keeps the first words of the payloads on the screen, because encoding a payload costs its whole length.
type briefs map[int]string

func (b *briefs) of(key int, text payload.Text) string {
	return b.ofPart(key, text, payload.Text.String)
}

// ofPart is the first words of the part of a payload that matters.
func (b *briefs) ofPart(key int, text payload.Text, part func(payload.Text) string) string {
	const widest, most = 200, 1024
	words, ok := (*b)[key]
	if !ok && !text.IsZero() {
		if *b == nil || len(*b) > most {
			*b = briefs{}
		}
		words = strings.Clone(opening(oneLine(part(text), 4*widest+8), widest))
		(*b)[key] = words
	}
	return words
}

// oneLine is the start of JSON text without the line breaks and indentation that its sender gave it.
func oneLine(text string, limit int) string {
	lines := strings.Split(text[:min(len(text), limit)], "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.ToValidUTF8(strings.Join(lines, " "), "")
}

func failureWords(failure *history.Failure, width int) string {
	switch {
	case failure == nil:
		return ""
	case failure.Error == "" || failure.Cause == "":
		return opening(failure.Error, width) + opening(failure.Cause, width)
	}
	return opening(failure.Error, width) + ": " + opening(failure.Cause, width)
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

func eventAt(t *timeline.Timeline, position int) *history.Event { return &t.Run().Events[position] }

// stamp is a time since the start of the run. After a redrive it is since that redrive, as in "↻3.30s",
// because the days before a redrive would hide the seconds.
func stamp(t *timeline.Timeline, position int, when time.Time) string {
	own := t.Root().Events
	for _, at := range slices.Backward(own[:sort.SearchInts(own, position)]) {
		if e := eventAt(t, at); e.Type == history.ExecutionRedriven {
			return "↻" + Duration(when.Sub(e.Time))
		} else if e.Type.Outcome() == history.Running {
			break
		}
	}
	return Duration(when.Sub(eventAt(t, 0).Time))
}

// abandoned is the note that a call's worker went on after the call was stopped, as of the cursor.
func abandoned(t *timeline.Timeline, call *timeline.Node, cursor int) (history.Note, bool) {
	if status := call.StatusAt(cursor); status > timeline.Succeeded {
		for _, note := range t.Notes(call) {
			if note.Kind == history.NoteAbandoned {
				return note, true
			}
		}
	}
	return history.Note{}, false
}

// clock is the time at the cursor. Once the run has ended, whatever outlived it has ended too.
func clock(t *timeline.Timeline, cursor int) (now time.Time, over bool) {
	return eventAt(t, cursor).Time, cursor == t.Len()-1 && t.Root().StatusAt(cursor) != timeline.Running
}

// times are when a node began, and when it ended or else the time at the cursor.
func times(t *timeline.Timeline, n *timeline.Node, cursor int) (began, ended time.Time) {
	end := n.EndAt(cursor)
	if end < 0 {
		end = cursor
	}
	return eventAt(t, n.First()).Time, eventAt(t, end).Time
}
