// Package inspector is the right pane. Its tabs describe what is selected, and the watches stand under them.
package inspector

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/runtime/debug"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/memo"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// Tab is what the inspector shows.
type Tab uint8

// The tabs.
const (
	Data Tab = iota
	Why
	Variables
	Definition
	Run
)

// TabNames are in the order of the tabs.
var TabNames = [...]string{"Data", "Why", "Variables", "Definition", "Run"}

// Frame is where the inspector is, and what it is told about the rest of the screen.
type Frame struct {
	draw.Rect
	Detail  pane.Detail
	Query   string
	Focused bool
	Covered bool // by a dialog
	Roomy   bool // the terminal is tall
	Running bool // the run is changing too fast to estimate its cost
}

// Pane is the inspector.
type Pane struct {
	Tab Tab

	session  *facts.Session
	frame    Frame
	document pane.Document
	shown    subject

	watched memo.Last[subject, []debug.Watched]
	plan    memo.Last[debug.Version, planned]
	cost    memo.Last[debug.Version, analysis.Cost]
}

// subject is all that the content depends on. The content is built again only when this differs.
type subject struct {
	pane.Detail
	timeline  *timeline.Timeline
	version   debug.Version
	selection debug.Selection
	tab       Tab
	cursor    int
	now       time.Time

	faults, watches               string
	roomy, running, lacksChildren bool
}

// New makes an inspector, on the Data tab.
func New(session *facts.Session) *Pane { return &Pane{session: session} }

// In gives the inspector its frame for the calls that follow.
func (in *Pane) In(f Frame) *Pane {
	in.frame = f
	return in
}

func (in *Pane) subject() subject {
	s, f := in.session, in.frame
	return subject{
		f.Detail, s.Timeline(), s.Version(), s.Selection(), in.Tab, s.Cursor(), s.Now(),
		fmt.Sprint(s.Faults()), fmt.Sprintf("%q", s.Watches().Texts()), f.Roomy, f.Running, s.Children().LacksChildren(),
	}
}

// Move scrolls or folds.
func (in *Pane) Move(motion pane.Motion) { in.content().Move(motion) }

// Find selects the next match of the query, and reports whether there is one.
func (in *Pane) Find(backwards bool) bool { return in.content().Find(in.frame.Query, backwards) }

// Selection is the selected row, for copying.
func (in *Pane) Selection() pane.Selection { return in.content().Selection() }

// Click chooses the tab or the row at a cell of the screen.
func (in *Pane) Click(x, y int) {
	r := in.frame.Inside()
	if _, ends := in.tabs(r.Width); y == r.Y && draw.TabAt(ends, x-r.X-1) >= 0 {
		in.Tab = Tab(draw.TabAt(ends, x-r.X-1))
	} else if r.Has(x, y) {
		in.content().Click(x-r.X, y-r.Y-1)
	}
}

// content is the document, up to date and in its frame.
func (in *Pane) content() pane.List {
	if now := in.subject(); now != in.shown {
		in.describe(now)
	}
	f, r := in.frame, in.frame.Inside()
	height := max(r.Height-1-len(in.watchLines(r)), 0)
	return in.document.In(pane.Frame{Width: r.Width, Height: height, Focused: f.Focused && !f.Covered, Query: f.Query})
}

// describe fills the document.
func (in *Pane) describe(now subject) {
	// Folds and the place are kept while the same state is looked at, as from one iteration to the next.
	if was := in.shown; now.tab != was.tab || now.tab != Run && (now.selection.State != was.selection.State || now.Event != was.Event || !in.frame.Focused && now.cursor != was.cursor) {
		in.document = pane.Document{}
	}
	in.shown = now
	var page sections
	switch now.tab {
	case Data:
		in.describeData(&page, now)
	case Why:
		in.describeWhy(&page)
	case Variables:
		in.describeVariables(&page)
	case Definition:
		in.describeDefinition(&page)
	case Run:
		in.describeRun(&page)
	}
	in.document.Set(page...)
}

func (in *Pane) watchLines(r draw.Rect) (lines []string) {
	watched := in.watched.Get(in.subject(), in.session.Watches().Values)
	if len(watched) == 0 || r.Height < 6 {
		return nil
	}
	lines = []string{theme.Faint.Paint("─ Watches " + strings.Repeat("─", max(r.Width-10, 0)))}
	for _, w := range watched[:min(len(watched), r.Height/2-1)] {
		value := payload.Printable(payload.Brief(w.Value, 3*r.Width))
		if w.Err != nil {
			value = theme.Warning.Paint(payload.Printable(wording.Error(w.Err)))
		} else if w.Value == nil {
			value = theme.Faint.Paint("no value here")
		}
		lines = append(lines, " "+theme.Accent.Paint(ansi.Truncate(payload.Printable(w.Text), r.Width*3/5, "…"))+" = "+value)
	}
	return draw.FitLines(lines, r.Width, len(lines))
}

func (in *Pane) tabs(width int) (line string, ends []int) {
	return draw.KeyedTabs(5, int(in.Tab), width-2, []string{"  ", " "}, TabNames[:], []string{"Data", "Why", "Vars", "Def", "Run"})
}

// View draws the inspector, with its border.
func (in *Pane) View() []string {
	r, inside := in.frame.Rect, in.frame.Inside()
	names, _ := in.tabs(inside.Width)
	lines := append([]string{theme.Fit(" "+names, inside.Width)}, in.content().View()...)
	lines = append(lines, in.watchLines(inside)...)
	return draw.Box(r, in.title(r.Width-4), lines[:min(len(lines), inside.Height)], in.frame.Focused)
}

func (in *Pane) title(width int) string {
	now := in.subject()
	name, about, glyph := now.selection.State, "", theme.Of(timeline.NotReached)
	switch visit := now.selection.Visit; {
	case now.tab == Run:
		return theme.Strong.Paint(payload.Printable(in.session.Title()))
	case now.Child >= 0 && now.tab == Data:
		return theme.Strong.Paint(fmt.Sprintf("Child #%d", now.Child))
	case now.Earlier.Timeline != nil && now.tab == Data:
		return theme.Strong.Paint("Before the restart")
	case now.Event >= 0 && now.tab == Data:
		owner := now.timeline.Owner(now.Event)
		return theme.Strong.Paint(fmt.Sprint("Event ", now.timeline.Run().Events[now.Event].ID)) + strings.TrimRight(" "+payload.Printable(owner.Name)+draw.ItemLabel(owner.Items()), " ")
	case visit != nil:
		glyph, about = theme.Of(pane.StatusOf(now.timeline, visit, now.cursor)), draw.ItemLabel(visit.Items())
		if visit.Index > 0 {
			about += fmt.Sprintf(" visit %d", visit.Index+1)
		}
		if attempts := len(visit.Begun(now.cursor)); attempts > 1 {
			attempt := in.session.Selector().Inspect().Attempt
			about += fmt.Sprintf(" attempt %d", attempt.Index+1)
			if attempt.Index < attempts-1 {
				glyph = theme.Of(attempt.StatusAt(now.cursor))
			}
			if of := fmt.Sprintf(" of %d", attempts); draw.Cells(name+about+of) <= width-2 {
				about += of
			}
		}
	case in.session.Selector().InChildren():
		return theme.Strong.Paint(payload.Printable(name))
	}
	name = ansi.Truncate(payload.Printable(name), max(width-2-len(about), width/2), "…")
	return glyph.Style.Paint(glyph.Glyph) + " " + theme.Strong.Paint(name) + about
}
