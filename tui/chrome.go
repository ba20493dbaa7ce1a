package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

func headerStatus(word string, style theme.Style) string { return style.With(theme.Strong).Paint(word) }

// redrives counts on the execution's own events, since Run.Redrives may read them all.
func redrives(t *timeline.Timeline) int {
	for _, position := range slices.Backward(t.Root().Events) {
		if e := &t.Run().Events[position]; e.Type == history.ExecutionRedriven {
			return max(e.Number, 1)
		}
	}
	return 0
}

func (m *model) header() string {
	s := m.session
	run := s.Run()
	word, style := theme.OfRun(run.Status())
	if run.Status() == history.Running && m.job.moving {
		word, style = string(history.Running), theme.Active
	}
	now, clock := &run.Events[s.Cursor()], theme.Plain
	if s.Cursor() < len(run.Events)-1 {
		clock = theme.Warning // the past
	}
	type part struct {
		text string
		keep int // parts go in this order when room is short
	}
	parts := []part{
		{draw.WorkflowName(run.Workflow), 4},
		{headerStatus(word, style), 9},
		{fmt.Sprintf("redrives %d", redrives(s.Timeline())), 3},
		{clock.Paint(fmt.Sprintf("event %d/%d", now.ID, run.Last().ID)), 8},
		{"t+" + pane.Duration(s.Now().Sub(run.Events[0].Time)), 2},
	}
	if s.Unfinished() {
		parts = slices.Insert(parts, 2, part{theme.Warning.Paint("(recording ends)"), 7})
	}
	if forks, current := s.Forks(); len(forks) > 1 {
		parts = append(parts, part{theme.Special.Paint(fmt.Sprintf("fork %d/%d", current+1, len(forks))), 5})
	}
	if s.Definition() == nil {
		parts = append(parts, part{theme.Warning.Paint("inferred"), 6})
	}
	if len(run.Missing) > 0 && !s.Unfinished() {
		parts = append(parts, part{theme.Warning.Paint("partial"), 7})
	}
	if setup := s.Root().Setup; setup != nil {
		parts = append(parts, part{theme.Faint.Paint(fmt.Sprintf("seed %d", int64(setup.Seed))), 1})
	}
	trail := s.Trail()
	name := payload.Printable(strings.Join(append([]string{m.session.Title()}, trail...), " › "))
	least := min(ansi.StringWidth(name), 10)
	if len(trail) > 0 {
		least = min(ansi.StringWidth(trail[len(trail)-1])+4, m.width/2)
	}
	for {
		var facts strings.Builder
		for _, p := range parts {
			facts.WriteString("  " + p.text)
		}
		room := m.width - 1 - ansi.StringWidth(facts.String())
		worst := slices.MinFunc(parts, func(a, b part) int { return a.keep - b.keep })
		if room < least && len(parts) > 1 || room < ansi.StringWidth(name) && worst.keep == 1 {
			parts = slices.DeleteFunc(parts, func(p part) bool { return p == worst })
			continue
		}
		for i := 0; i < len(trail) && ansi.StringWidth(name) > room; i++ {
			name = payload.Printable("… › " + strings.Join(trail[i:], " › "))
		}
		return " " + theme.Strong.Paint(keepingNumber(name, room)) + facts.String()
	}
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

// strip is the events that led up to the cursor.
func (m *model) strip() string {
	line, used := "", 0
	for position := m.session.Cursor(); position >= 0; position-- {
		e := &m.session.Run().Events[position]
		text, style := payload.Printable(string(e.Type)), theme.Faint
		if strings.HasPrefix(text, "MapIteration") {
			text += " #" + strconv.Itoa(e.Number)
		}
		if line == "" {
			style = theme.Plain
		}
		if e.Failure != nil || strings.HasSuffix(string(e.Type), "Failed") {
			style = theme.Bad
		}
		id := strconv.Itoa(e.ID)
		if used += len(id) + ansi.StringWidth(text) + 3; used > m.width+1 && line != "" {
			break
		}
		line = " " + theme.Faint.Paint(id) + " " + style.Paint(text) + " " + line
	}
	return strings.TrimRight(line, " ")
}

// messageLines are the prompt, the answer to the last key, or else what stands.
func (m *model) messageLines(most int) []string {
	switch {
	case m.prompt != nil:
		return []string{m.prompt.view(m.width)}
	case m.message.text == "":
		return []string{" " + m.standing()}
	}
	lines := draw.Wrap(m.message.text, m.message.style, m.width-2)
	if len(lines) > most {
		lines = append(lines[:most-1], ansi.Truncate(lines[most-1], m.width-3, "")+"…")
	}
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return lines
}

// standing is what is worth a line for as long as it lasts.
func (m *model) standing() string {
	s := m.session
	run, t := s.Run(), s.Timeline()
	paint := func(style theme.Style, text string) string {
		return style.Paint(payload.Printable(strings.ToValidUTF8(text[:min(len(text), 4*m.width)], "")))
	}
	switch now := &run.Events[s.Cursor()]; {
	case m.job.active():
		return paint(theme.Active, m.job.doing)
	case m.file.changed:
		return paint(theme.Warning, filepath.Base(m.file.path)+" has changed on disk: ctrl+r reloads it.")
	case m.query != "":
		return paint(theme.Plain, "/"+m.query)
	case m.scene().page != nil && s.Cursor() < len(run.Events)-1, m.session.MapRunIsAhead():
		return paint(theme.Warning, "The Map Run is shown as it is now, not as it was at the cursor.")
	case now.Failure != nil && *now.Failure != history.Failure{}:
		where := ""
		if visit := t.VisitAt(s.Cursor()); visit != nil {
			where = visit.Name + draw.ItemLabel(visit.Items()) + ": "
		}
		return paint(theme.Bad, "✗ "+where+cmp.Or(now.Failure.Error, "error")) + "  " + paint(theme.Plain, gist(now.Failure.Cause))
	case m.session.Notice(now) != "":
		return paint(theme.Warning, m.session.Notice(now))
	case len(s.Faults()) > 0:
		var specs []string
		for _, fault := range s.Faults() {
			specs = append(specs, fault.String())
		}
		return paint(theme.Faint, "Injected: "+strings.Join(specs, "; "))
	case now.Type == history.ExecutionSucceeded && !now.Payload.IsZero():
		return paint(theme.Good, "✓ Output ") + paint(theme.Warning, m.madeUpLabel()) + paint(theme.Plain, s.Output())
	case len(run.Missing) > 0:
		return paint(theme.Warning, draw.Sentence(run.Missing[0]))
	}
	return ""
}

func (m *model) madeUpLabel() string {
	states := m.session.MadeUp()
	if len(states) == 0 {
		return ""
	}
	more := ""
	if len(states) > 1 {
		more = fmt.Sprintf(" and %d more", len(states)-1)
	}
	return "(made up: " + states[0] + more + ") "
}

// gist is a cause without AWS's opening words, or the message in a Lambda function's JSON.
func gist(cause string) string {
	if _, rest, ok := strings.Cut(cause, "(entered at the event id #"); ok {
		_, rest, _ = strings.Cut(rest, "). ")
		return cmp.Or(rest, cause)
	}
	value, _ := payload.Parse(cause) // nil if it is plain text
	if message, ok := payload.Field(value, "errorMessage").(payload.String); ok {
		return string(message)
	}
	return cause
}

// footer lists the keys that work now, as many as fit before help and quit.
func (m *model) footer() string {
	switch {
	case m.prompt != nil:
		return " " + m.prompt.hint(m)
	case len(m.dialogs) > 0:
		return " " + draw.Hints(m.dialog().keys()...)
	}
	var pairs []string
	switch {
	case m.job.cancel != nil:
		pairs = keys("esc", "cancel")
	case m.job.active():
		pairs = keys("space", "pause")
	default:
		for _, b := range m.offers() {
			name := b.keys[0]
			if name == "[" {
				name = b.name
			}
			pairs = append(pairs, name, b.label)
		}
	}
	last := keys("?", "help", "q", "quit")
	room, n := m.width-len(" ? help  q quit"), 0
	for ; n < len(pairs); n += 2 {
		if room -= len(pairs[n]) + len(pairs[n+1]) + 3; room < 0 {
			break
		}
	}
	return " " + draw.Hints(append(pairs[:n], last...)...)
}
