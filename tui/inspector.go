package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// tab is what the inspector shows.
type tab uint8

const (
	dataTab tab = iota
	whyTab
	variablesTab
	definitionTab
	runTab
)

var tabNames = [...]string{"Data", "Why", "Variables", "Definition", "Run"}

// inspector is the right pane. What it shows is worked out once for each subject, not for each frame.
type inspector struct {
	tab      tab
	document pane.Document
	shown    subject

	watched   []debug.Watched
	watchedAt subject
	plan      memo[planned]
	cost      memo[runtime.Cost]
}

// subject is all that the inspector's content depends on.
type subject struct {
	timeline      *timeline.Timeline
	selection     debug.Selection
	tab           tab
	event, child  int // the row of Events or of a Map Run, or -1
	cursor, epoch int
	roomy         bool
	earlier       pane.EarlierCall // the row of Calls, if it is from before a restart
}

// memo is something that depends on the whole run, and so is kept until that changes.
type memo[T any] struct {
	version debug.Version
	value   T
}

func (c *memo[T]) get(version debug.Version, compute func() T) T {
	if c.version != version {
		c.version, c.value = version, compute()
	}
	return c.value
}

func (m *model) subject() subject {
	s := subject{m.session.Timeline(), m.session.Selection(), m.inspector.tab, -1, -1, m.session.Cursor(), m.epoch, m.height >= roomyHeight, pane.EarlierCall{}}
	if scene := m.scene(); scene.page != nil {
		s.child = scene.row.Child
	} else if m.view == eventsView {
		s.event = scene.row.Position
	} else if m.view == callsView {
		s.earlier = scene.row.Earlier
	}
	return s
}

func (m *model) showTab(t tab) {
	m.inspector.tab = t
	m.inspecting = m.inspecting || m.layout().single
}

func (m *model) toggleWhy() {
	if m.inspector.tab == whyTab {
		m.showTab(dataTab)
	} else {
		m.showTab(whyTab)
	}
}

// document is the inspector's content, brought up to date.
func (m *model) document() *pane.Document {
	in, now := &m.inspector, m.subject()
	if now == in.shown {
		return &in.document
	}
	// Folds and the place are kept while the same state is looked at, as from one iteration to the next.
	if was := in.shown; now.tab != was.tab || now.tab != runTab && (now.selection.State != was.selection.State || now.event != was.event || !m.inspecting && now.cursor != was.cursor) {
		in.document.Reset()
	}
	in.shown = now
	var page sections
	switch now.tab {
	case dataTab:
		m.describeData(&page, now)
	case whyTab:
		m.describeWhy(&page)
	case variablesTab:
		m.describeVariables(&page)
	case definitionTab:
		m.describeDefinition(&page)
	case runTab:
		m.describeRun(&page)
	}
	in.document.Set(page...)
	return &in.document
}

// sections are a page of the inspector, as it is put together.
type sections []pane.Section

func (p *sections) add(more ...pane.Section) { *p = append(*p, more...) }

// part begins a new part, after a blank line unless it is the first.
func (p *sections) part(more ...pane.Section) {
	if len(*p) > 0 {
		p.add(pane.Section{})
	}
	p.add(more...)
}

func (p *sections) fact(name, value string) {
	if value != "" {
		p.add(pane.Item(pane.Span{Text: fmt.Sprintf("%-7s ", name), Style: theme.Faint}, value))
	}
}

func faint(text string) pane.Section { return pane.Text(theme.Faint, text) }

func (m *model) watchLines(r rect) (lines []string) {
	in, now := &m.inspector, m.subject()
	if in.watchedAt != now {
		in.watched, in.watchedAt = m.session.Watches(), now
	}
	if len(in.watched) == 0 || r.height < 6 {
		return nil
	}
	lines = []string{theme.Faint.Paint("─ Watches " + strings.Repeat("─", max(r.width-10, 0)))}
	for _, w := range in.watched[:min(len(in.watched), r.height/2-1)] {
		value := payload.Printable(payload.Brief(w.Value, 3*r.width))
		if w.Value == nil {
			value = theme.Faint.Paint("no value here")
		}
		lines = append(lines, " "+theme.Accent.Paint(ansi.Truncate(payload.Printable(w.Text), r.width*3/5, "…"))+" = "+value)
	}
	return fitLines(lines, r.width, len(lines))
}

func (m *model) documentFrame() pane.Frame {
	r := m.layout().right.inside()
	r.height = max(r.height-1-len(m.watchLines(r)), 0)
	return m.frame(r, m.inspecting)
}

func (m *model) inspectorTabs(width int) (line string, ends []int) {
	for _, names := range [][]string{
		{"5 Data", "6 Why", "7 Variables", "8 Definition", "9 Run"},
		tabNames[:],
		{"Data", "Why", "Vars", "Definition", "Run"},
		{"Data", "Why", "Vars", "Def", "Run"},
	} {
		if line, ends = tabs(names, int(m.inspector.tab), "  "); ends[len(ends)-1] <= width-2 {
			break
		}
	}
	return line, ends
}

func (m *model) drawInspector(r rect) []string {
	inside := r.inside()
	names, _ := m.inspectorTabs(inside.width)
	lines := append([]string{theme.Fit(" "+names, inside.width)}, m.document().View(m.documentFrame())...)
	lines = append(lines, m.watchLines(inside)...)
	return box(r, m.inspectorTitle(r.width-4), lines[:min(len(lines), inside.height)], m.inspecting)
}

func (m *model) inspectorTitle(width int) string {
	now := m.subject()
	name, about, glyph := now.selection.State, "", theme.Of(timeline.NotReached)
	switch visit := now.selection.Visit; {
	case now.tab == runTab:
		return theme.Strong.Paint(payload.Printable(m.title()))
	case now.child >= 0 && now.tab == dataTab:
		return theme.Strong.Paint(fmt.Sprintf("Child #%d", now.child))
	case now.earlier.Timeline != nil && now.tab == dataTab:
		return theme.Strong.Paint("Before the restart")
	case now.event >= 0 && now.tab == dataTab:
		owner := now.timeline.Owner(now.event)
		return theme.Strong.Paint(fmt.Sprint("Event ", now.timeline.Run().Events[now.event].ID)) + strings.TrimRight(" "+payload.Printable(owner.Name)+itemLabel(owner.Items()), " ")
	case visit != nil:
		glyph, about = theme.Of(visit.StatusAt(now.cursor)), itemLabel(visit.Items())
		if visit.Index > 0 {
			about += fmt.Sprintf(" visit %d", visit.Index+1)
		}
		if attempts := len(visit.Begun(now.cursor)); attempts > 1 {
			attempt := m.session.Inspect().Attempt
			about += fmt.Sprintf(" attempt %d", attempt.Index+1)
			if attempt.Index < attempts-1 {
				glyph = theme.Of(attempt.StatusAt(now.cursor))
			}
			if of := fmt.Sprintf(" of %d", attempts); len(name)+len(about)+len(of) <= width-2 {
				about += of
			}
		}
	case m.session.InChildren():
		return theme.Strong.Paint(payload.Printable(name))
	}
	name = ansi.Truncate(payload.Printable(name), max(width-2-len(about), width/2), "…")
	return glyph.Style.Paint(glyph.Glyph) + " " + theme.Strong.Paint(name) + about
}
