package graph

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// The size of a cell in an SVG, which suits a monospace font of 13 pixels.
const cellWidth, cellHeight = 8, 18

// SVG draws a run's outcomes on its machine, for a page whose styles give the classes their colours.
func SVG(m *asl.Machine, o *Outcomes) string {
	const pageWidth = 120
	f := form{airy: true, spelled: true, plain: true}
	root := f.arrange(f.newFlow(m.Root), pageWidth)
	l := newLayout(root)
	d := drawing{scene: newScene(Frame{}, m, m.Root, nil), outcomes: o}
	d.coverage = o.coverage()
	w, h := (l.w+2)*cellWidth, (l.h+1)*cellHeight
	d.tag(`<svg role="img" aria-label="The state machine" viewBox="%d %d %d %d" width="%[3]d" height="%[4]d">`, -cellWidth, -cellHeight/2, w, h)
	d.body(root)
	start := centre(point{root.entry, 0})
	d.tag(`<circle class="start" cx="%d" cy="%d" r="5"/>`, start.x, start.y)
	d.tag(`</svg>`)
	return d.text.String()
}

type drawing struct {
	*scene
	outcomes *Outcomes
	text     strings.Builder
}

func (d *drawing) tag(format string, args ...any) { fmt.Fprintf(&d.text, format+"\n", args...) }

func centre(cell point) point {
	return point{cell.x*cellWidth + cellWidth/2, cell.y*cellHeight + cellHeight/2}
}

// write puts text at a place, stretched to its cells so that it fits in any font.
func (d *drawing) write(class string, at point, text string) {
	d.tag(`<text class="%s" x="%d" y="%d" textLength="%d">%s</text>`, class, at.x, at.y+4, draw.Cells(text)*cellWidth, html.EscapeString(payload.Printable(text)))
}

func (d *drawing) body(b *body) {
	arrivals := map[point]string{} // by where a line ends, its class
	for _, taken := range []bool{false, true} {
		for i := range b.wires {
			if w := &b.wires[i]; d.carries(w) == taken {
				arrivals[w.path[0]] = d.wire(w, taken)
				arrivals[w.path[len(w.path)-1]] = arrivals[w.path[0]]
			}
		}
	}
	for _, l := range b.labels {
		class := map[bool]string{false: "label", true: "label taken"}[d.took(l.link)]
		d.tag(`<rect class="ground" x="%d" y="%d" width="%d" height="%d"/>`, l.x*cellWidth-2, l.y*cellHeight+2, l.w*cellWidth+4, l.h*cellHeight-4)
		for row, line := range l.lines {
			d.write(class, point{l.x * cellWidth, centre(point{0, l.y + row}).y}, line)
		}
	}
	for _, bx := range slices.Concat(b.rows...) {
		d.box(bx)
		d.head(arrivals, point{bx.x + bx.spine, bx.y}, "l-4-8h8z")
		if bx.heads[left] {
			d.head(arrivals, point{bx.x, bx.y + 1}, "l-8-4v8z")
		}
		if bx.heads[right] {
			d.head(arrivals, point{bx.x + bx.w - 1, bx.y + 1}, "l8-4v8z")
		}
		for _, inner := range bx.bodies {
			d.body(inner)
		}
	}
}

func (d *drawing) wire(w *wire, taken bool) (class string) {
	var points, dashed string
	for _, corner := range w.path {
		points += fmt.Sprintf(" %d,%d", centre(corner).x, centre(corner).y)
	}
	if taken {
		class = " taken"
	}
	if w.dashed() {
		dashed = " catch"
	}
	d.tag(`<polyline class="wire%s%s" points="%s"/>`, class, dashed, points[1:])
	return class
}

func (d *drawing) head(arrivals map[point]string, cell point, shape string) {
	if class, arrives := arrivals[cell]; arrives {
		d.tag(`<path class="head%s" d="M%d %d%s"/>`, class, centre(cell).x, centre(cell).y, shape)
	}
}

func (d *drawing) box(b *box) {
	o, corner := d.outcomes.states[b.state.Name], centre(point{b.x, b.y})
	class, about, radius := statusClasses[o.status], fmt.Sprintf("%s (%s): %s", b.state.Name, b.state.Type, o.status), 6
	w, h := (b.w-1)*cellWidth, (b.h-1)*cellHeight
	x := corner.x + (w-(max(widest(b.lines), widest(b.notes))+2)*cellWidth)/2
	switch {
	case isContainer(b.state):
		class, x = class+" container", corner.x+cellWidth
	case b.state.Type == asl.Choice:
		class, radius = class+" choice", 0
	case b.state.Type == asl.Fail, b.state.Type == asl.Succeed:
		radius = cellHeight
	}
	badge := string(b.state.Type)
	if o.visits > 1 {
		badge += fmt.Sprintf(" ×%d", o.visits)
	}
	if b.state.Name == d.outcomes.Cause {
		class, about = class+" cause", about+", the root cause"
	}
	d.tag(`<g class="state %s"><title>%s</title>`, class, html.EscapeString(payload.Printable(about)))
	d.tag(`<rect x="%d" y="%d" width="%d" height="%d" rx="%d"/>`, corner.x, corner.y, w, h, radius)
	if o.status != timeline.NotReached {
		d.tag(`<text class="glyph" x="%d" y="%d">%s</text>`, x, corner.y+cellHeight+4, theme.Of(o.status).Glyph)
	} else if !isContainer(b.state) {
		x -= cellWidth
	}
	for row, line := range b.lines {
		d.write("name", point{x + 2*cellWidth, corner.y + (row+1)*cellHeight}, line)
	}
	for row, note := range b.notes {
		d.write("label", point{x + 2*cellWidth, corner.y + (len(b.lines)+row+1)*cellHeight}, note)
	}
	if b.aside != "" {
		d.write("label", point{corner.x + w - (draw.Cells(b.aside)+1)*cellWidth, corner.y + cellHeight}, b.aside)
	}
	d.tag(`<text class="badge" x="%d" y="%d">%s</text>`, corner.x+w-max(radius*2/3, 4), corner.y+h-4, badge)
	for _, inner := range b.bodies {
		d.tag(`<path class="shelf" d="M%d %dh%d"/>`, corner.x, centre(point{0, inner.y}).y, w)
	}
	d.tag(`</g>`)
}
