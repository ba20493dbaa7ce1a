package status

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/fault"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// Message is the answer to the last key. The zero Message is none.
type Message struct {
	Text  string
	Style theme.Style
}

// Say replaces the message with plain text.
func (m *Message) Say(text string) { m.Show(theme.Plain, text) }

// Show replaces the message.
func (m *Message) Show(style theme.Style, text string) { *m = Message{text, style} }

// Warn adds warnings to the message.
func (m *Message) Warn(warnings ...string) {
	if len(warnings) > 0 {
		m.Show(theme.Warning, strings.TrimSpace(m.Text+"\n"+strings.Join(warnings, "\n")))
	}
}

// Lines are the message, wrapped and cut to at most so many lines.
func (m *Message) Lines(width, most int) []string {
	lines := draw.Wrap(m.Text, m.Style, width-2)
	if len(lines) > most {
		const more = "… :message"
		lines = append(lines[:most-1], ansi.Truncate(lines[most-1], width-2-draw.Cells(more), "")+theme.Faint.Paint(more))
	}
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return lines
}

// Screen is what the idle line needs to know of the other components. Each string may be empty.
type Screen struct {
	Doing, ChangedFile, Query string
	MapRunIsAhead             bool // the one in sight can't be shown as it was at the cursor
}

// Idle is the message line when there is no message: the first that applies of a job, a failure, the faults and so on.
func Idle(s *facts.Session, screen Screen, width int) string {
	run, t := s.Run(), s.Timeline()
	paint := func(style theme.Style, text string) string {
		return style.Paint(payload.Printable(strings.ToValidUTF8(text[:min(len(text), 4*width)], "")))
	}
	switch now := &run.Events[s.Cursor()]; {
	case screen.Doing != "":
		return paint(theme.Active, screen.Doing)
	case screen.ChangedFile != "":
		return paint(theme.Warning, filepath.Base(screen.ChangedFile)+" has changed on disk: ctrl+r reloads it.")
	case screen.Query != "":
		return paint(theme.Plain, "/"+screen.Query)
	case screen.MapRunIsAhead:
		return paint(theme.Warning, "The Map Run is shown as it is now: its past needs every child's events.")
	case s.Halt() != nil && s.Halt().Ending && !s.InPast():
		return paint(theme.Accent, "Held as it ends "+string(s.Root().Status())+".") + paint(theme.Plain, " Clients see it RUNNING until you continue.")
	case s.InPast() && s.RunsFree():
		return paint(theme.Warning, "The execution goes on for its clients: space holds it.")
	case now.Failure != nil && *now.Failure != history.Failure{}:
		where := ""
		if visit := t.VisitAt(s.Cursor()); visit != nil {
			where = visit.Name + draw.ItemLabel(visit.Items()) + ": "
		}
		return paint(theme.Bad, "✗ "+where+cmp.Or(now.Failure.Error, "error")) + "  " + paint(theme.Plain, pane.Gist(now.Failure.Cause))
	case s.Halt() != nil && s.Halt().Breakpoint != "":
		return paint(theme.Accent, "Held at the breakpoint "+s.Halt().Breakpoint+".") + paint(theme.Plain, " Clients see it RUNNING.")
	case s.Halt() != nil:
		return paint(theme.Plain, "Held. Its clock stands still, and clients see it RUNNING.")
	case s.Notice(now) != "":
		return paint(theme.Warning, s.Notice(now))
	case len(s.Faults()) > 0:
		specs := lists.Map(s.Faults(), fault.Fault.String)
		return paint(theme.Faint, "Injected: "+strings.Join(specs, "; "))
	case now.Type == history.ExecutionSucceeded && !now.Payload.IsZero():
		return paint(theme.Good, "✓ Output ") + paint(theme.Warning, madeUpLabel(s)) + paint(theme.Plain, s.Output())
	case len(run.Missing) > 0:
		return paint(theme.Warning, draw.Sentence(run.Missing[0].Text))
	}
	return ""
}

func madeUpLabel(s *facts.Session) string {
	states := s.MadeUp()
	if s.Root().Faked().Input != nil {
		states = append([]string{"the input"}, states...)
	}
	if len(states) == 0 {
		return ""
	}
	more := ""
	if len(states) > 1 {
		more = fmt.Sprintf(" and %d more", len(states)-1)
	}
	return "(made up: " + states[0] + more + ") "
}
