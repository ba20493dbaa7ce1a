package pane

import (
	"cmp"
	"math"
	"sort"
	"strings"
	"time"

	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// The strokes of a time bar.
const (
	ranStroke     = "━"
	briefStroke   = "╸"
	failedStroke  = "×"
	backoffStroke = "╌"
	workerStroke  = "░"
	redriveStroke = "┆"
	cursorStroke  = "│"
	cursorHead    = "▼"
)

// bars draws the time bars of one frame.
type bars struct {
	t      *timeline.Timeline
	axis   *axis
	cursor int
	now    time.Time
	past   bool
	width  int
	breaks map[int]gap
	used   map[string]bool // strokes, for the legend
}

func newBars(f Frame, a *axis, width int) *bars {
	now := later(f.Now, eventAt(f.Timeline, f.cursor()).Time)
	a.length = max(a.length, a.at(now))
	return &bars{f.Timeline, a, f.cursor(), now, f.InPast, width, a.breaks(width), map[string]bool{}}
}

// times are when a node began, and when it ended or else the time at the cursor.
func (b *bars) times(n *timeline.Node) (began, ended time.Time) {
	if began, ended = times(b.t, n, b.cursor); n.EndAt(b.cursor) < 0 {
		ended = b.now
	}
	return began, ended
}

// cursorCell is where a bar that began now would begin, so that no bar is drawn after the cursor.
func (b *bars) cursorCell() int {
	first, _ := b.extent(b.axis.at(b.now), 0)
	return first
}

// span is where a node begins and ends on the axis, as of the cursor.
func (b *bars) span(n *timeline.Node) (from, to time.Duration) {
	began, ended := b.times(n)
	from = b.axis.at(began)
	return from, max(from, b.axis.at(ended))
}

// extent is the cells that a stretch covers: at least one.
func (b *bars) extent(from, to time.Duration) (first, last int) {
	first = min(int(b.axis.column(from, b.width)+0.25), b.width-1)
	return first, min(max(int(math.Round(b.axis.column(to, b.width)))-1, first), b.width-1)
}

func (b *bars) stroke(row []Span, from, to time.Duration, stroke string, style theme.Style) (last int) {
	first, last := b.extent(from, to)
	if stroke == ranStroke && b.axis.column(to-from, b.width) < 0.5 {
		stroke = briefStroke
	}
	for x := first; x <= last; x++ {
		row[x] = Span{stroke, style}
	}
	return last
}

func (b *bars) draw(n *timeline.Node) Line {
	if b.width <= 0 {
		return nil
	}
	row := make([]Span, b.width)
	b.attempts(row, n)
	for x, g := range b.breaks {
		// From the run's end to its redrive, only abandoned workers run.
		for idle := int(math.Round(b.axis.column(b.axis.at(g.ended), b.width))); idle <= x; idle++ {
			if stroke := row[idle].Text; stroke == backoffStroke || stroke == ranStroke && idle < x {
				row[idle] = Span{}
			}
		}
		if row[x].Text == "" {
			row[x] = Span{redriveStroke, theme.Faint}
		}
	}
	if x := b.cursorCell(); b.past && row[x].Text == "" {
		row[x] = Span{cursorStroke, theme.Warning}
	}
	return b.join(row)
}

// join makes one span of each run of equal cells, and notes its stroke for the legend.
func (b *bars) join(row []Span) (line Line) {
	for len(row) > 0 {
		cell, count := row[0], 1
		for count < len(row) && row[count] == cell {
			count++
		}
		b.used[cell.Text] = true
		line, row = append(line, Span{strings.Repeat(cmp.Or(cell.Text, " "), count), cell.Style}), row[count:]
	}
	return line
}

// attempts draws a node, or each attempt of a visit with the backoff between them.
func (b *bars) attempts(row []Span, n *timeline.Node) {
	attempts := n.Begun(b.cursor)
	if n.Kind != timeline.Visit || len(attempts) == 0 {
		b.ran(row, n, n)
		return
	}
	backingOff := n.StatusAt(b.cursor) == timeline.Running && attempts[0].StatusAt(b.cursor) > timeline.Succeeded
	if len(attempts) == 1 && !backingOff {
		b.ran(row, n, attempts[0])
		return
	}
	from, to := b.span(n)
	b.stroke(row, from, to, backoffStroke, theme.Faint)
	// Of the attempts that end in one cell only the latest is drawn, so thousands cost no more than a few.
	for rest := attempts; len(rest) > 0; {
		ending := func(i int) int { _, last := b.extent(b.span(rest[i])); return last }
		same := max(sort.Search(len(rest), func(i int) bool { return ending(i) > ending(0) }), 1)
		b.ran(row, rest[0], rest[0])
		b.ran(row, rest[same-1], rest[same-1])
		rest = rest[same:]
	}
}

// ran draws the time in which a node ran, and the worker that outlived its call.
func (b *bars) ran(row []Span, n, call *timeline.Node) {
	from, to := b.span(n)
	if call.Kind == timeline.Iteration || call.Kind == timeline.Branch {
		if visit := call.ChildAt(b.cursor); visit != nil && len(visit.Children) > 0 {
			call = visit.Children[len(visit.Children)-1]
		}
	}
	if note, ok := abandoned(b.t, call, b.cursor); ok {
		until := note.Time
		if now, over := clock(b.t, b.cursor); !over && now.Before(until) {
			until = now
		}
		b.stroke(row, to, max(to, b.axis.at(until)), workerStroke, theme.Warning)
	}
	last := b.stroke(row, from, to, ranStroke, theme.Of(n.StatusAt(b.cursor)).Style)
	if n.HasFailed(b.cursor) {
		row[last].Text = failedStroke
	}
}

// heading is the scale, with the cursor on it. A label that the cursor would cut is left out.
func (b *bars) heading() Line {
	scale, x := []rune(b.scale()), b.cursorCell()
	if len(scale) == 0 || !b.past {
		return Line{{string(scale), theme.Faint}}
	}
	from, to := x, x+1
	for scale[x] != ' ' && from > 0 && scale[from-1] != ' ' {
		from--
	}
	for scale[x] != ' ' && to < len(scale) && scale[to] != ' ' {
		to++
	}
	return Line{{string(scale[:from]), theme.Faint}, blank(x - from), {cursorHead, theme.Warning}, blank(to - x - 1), {string(scale[to:]), theme.Faint}}
}

// scale is the axis's ends, and round times between them where there is room.
func (b *bars) scale() string {
	end := Duration(b.axis.length)
	if b.width < len(end)+2 {
		return ""
	}
	text := "0"
	step := roundStep(b.axis.length / time.Duration(max(b.width/9, 1)))
	for at := step; at > 0 && at < b.axis.length; at += step {
		label, x := "╷"+roundDuration(at), int(b.axis.column(at, b.width))
		if x > draw.Cells(text) && x+draw.Cells(label) < b.width-len(end) {
			text += blank(x-draw.Cells(text)).Text + label
		}
	}
	return text + right(end, b.width-draw.Cells(text), theme.Plain).Text
}

var withoutZeros = strings.NewReplacer(".00s", "s", ".0s", "s", "m00s", "m", "h00m", "h", "d00h", "d")

func roundDuration(d time.Duration) string { return withoutZeros.Replace(Duration(d)) }

// roundStep is the least round length of time that is no shorter than d.
func roundStep(d time.Duration) time.Duration {
	step := time.Millisecond
	for _, unit := range [...]time.Duration{time.Second, time.Minute, time.Hour, 24 * time.Hour} {
		if d > unit/2 {
			step = unit
		}
	}
	for ; step < math.MaxInt64/10; step *= 10 {
		for _, times := range [...]time.Duration{1, 2, 5} {
			if step*times >= d {
				return step * times
			}
		}
	}
	return d
}

// legend names the strokes in sight that do not explain themselves.
func (b *bars) legend() Line {
	line := Line{blank(1)}
	add := func(stroke string, style theme.Style, words string) {
		if b.used[stroke] {
			line = append(line, Span{stroke, style}, Span{" " + words + "  ", theme.Faint})
		}
	}
	add(backoffStroke, theme.Faint, "backoff")
	add(workerStroke, theme.Warning, "abandoned")
	if gaps := b.axis.gaps; len(gaps) == 1 {
		add(redriveStroke, theme.Faint, roundDuration(gaps[0].to.Sub(gaps[0].ended))+" to redrive")
	} else {
		add(redriveStroke, theme.Faint, "redrive")
	}
	line[len(line)-1].Text = strings.TrimRight(line[len(line)-1].Text, " ")
	return line
}
