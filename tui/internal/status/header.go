// Package status draws the lines above and below the panes: the header and the message.
package status

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// Header is the top line. It holds no reference to the session, so it can be drawn while the session is busy.
type Header struct {
	Moving bool // shows RUNNING in place of PAUSED

	title    string
	trail    []string
	status   history.Status
	workflow history.Workflow
	held     bool // by a server, which would otherwise run it
	past     bool // the cursor is behind the run's end
	parts    []part
}

var pastBadge = theme.Warning.With(theme.Selected).With(theme.Strong).Paint(" ◀ PAST ")

type part struct {
	text string
	keep int // when room is short, the part with the lowest goes first
}

// NewHeader describes the run in view.
func NewHeader(s *facts.Session, moving bool) *Header {
	run := s.Run()
	parts := []part{{fmt.Sprintf("event %d/%d", run.Events[s.Cursor()].ID, run.Last().ID), 8}, {s.SinceStart(s.Now()), 4}}
	if redrive := lastRedrive(s.Timeline(), s.Cursor()); redrive != nil {
		// The lists count from the latest redrive, since the days before it would hide the seconds.
		parts = append(parts, part{fmt.Sprintf("↻%s since redrive %d", pane.Duration(s.Now().Sub(redrive.Time)), max(redrive.Number, 1)), 5})
	} else {
		parts = slices.Insert(parts, 0, part{"redrives 0", 2})
	}
	if s.Unfinished() {
		parts = slices.Insert(parts, 0, part{theme.Warning.Paint("(recording ends)"), 7})
	}
	if forks, current := s.Forks(); len(forks) > 1 {
		parts = append(parts, part{theme.Special.Paint(fmt.Sprintf("fork %d/%d", current+1, len(forks))), 5})
	}
	if s.IsAttached() && !s.IsServed() {
		parts = append(parts, part{theme.Special.Paint("yours only"), 7})
	}
	if s.Definition() == nil {
		parts = append(parts, part{theme.Warning.Paint("inferred"), 6})
	}
	if len(run.Missing) > 0 && !s.Unfinished() {
		parts = append(parts, part{theme.Warning.Paint("partial"), 7})
	}
	if made := s.Root().Faked(); made.Answers != nil || made.Input != nil {
		parts = append(parts, part{theme.Warning.Paint("made up"), 6})
	}
	if setup := s.Root().Setup; setup != nil {
		parts = append(parts, part{theme.Faint.Paint(fmt.Sprintf("seed %d", int64(setup.Seed))), 1})
	}
	return &Header{moving || s.RunsFree(), s.Title(), s.Children().Trail(), run.Status(), run.Workflow, s.Halt() != nil, s.InPast(), parts}
}

// View draws the header, leaving out what does not fit.
func (h *Header) View(width int) string {
	word, style := theme.OfRun(h.status)
	if h.status == history.Running && h.Moving {
		word, style = string(history.Running), theme.Active
	} else if h.held {
		word, style = "HELD", theme.Warning
	}
	parts := []part{{draw.WorkflowName(h.workflow), 3}, {style.With(theme.Strong).Paint(word), 9}}
	if h.past {
		if parts[1].text = pastBadge; h.status != history.Running {
			parts = append(parts, part{theme.Faint.Paint("ends " + string(h.status)), 4})
		}
	}
	parts = append(parts, h.parts...)
	trail := h.trail
	name := payload.Printable(strings.Join(append([]string{h.title}, trail...), " › "))
	least := min(ansi.StringWidth(name), 10)
	if len(trail) > 0 {
		least = min(ansi.StringWidth(trail[len(trail)-1])+4, width/2)
	}
	for {
		var after strings.Builder
		for _, p := range parts {
			after.WriteString("  " + p.text)
		}
		room := width - 1 - ansi.StringWidth(after.String())
		worst := slices.MinFunc(parts, func(a, b part) int { return a.keep - b.keep })
		if room < least && len(parts) > 1 || room < ansi.StringWidth(name) && worst.keep <= 2 {
			parts = slices.DeleteFunc(parts, func(p part) bool { return p == worst })
			continue
		}
		for i := 0; i < len(trail) && ansi.StringWidth(name) > room; i++ {
			name = payload.Printable("… › " + strings.Join(trail[i:], " › "))
		}
		return " " + theme.Strong.Paint(keepingNumber(name, room)) + after.String()
	}
}

// lastRedrive is the latest by a cursor, or nil. It reads only the execution's own events, so it is quick enough for each frame.
func lastRedrive(t *timeline.Timeline, cursor int) *history.Event {
	for _, position := range slices.Backward(t.Root().Events) {
		if e := &t.Run().Events[position]; position <= cursor && e.Type == history.ExecutionRedriven {
			return e
		}
	}
	return nil
}

// keepingNumber shortens a name to a width, and keeps the child's number at its end.
func keepingNumber(name string, width int) string {
	if at := strings.LastIndex(name, " #"); at >= 0 && len(name)-at < width {
		if _, err := strconv.Atoi(name[at+2:]); err == nil {
			return ansi.Truncate(name[:at], width-(len(name)-at), "…") + name[at:]
		}
	}
	return ansi.Truncate(name, width, "…")
}
