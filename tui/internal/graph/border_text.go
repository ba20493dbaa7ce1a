package graph

import (
	"slices"

	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// rail is a level border of a box, which takes short texts between its ports.
type rail struct {
	y    int
	free []stretch
}

type stretch struct {
	from, to int
	padded   [2]bool // a blank of an earlier text lies at this end
}

func newRail(b *box, y int, ports ...int) *rail {
	r, from := &rail{y: y}, b.x+1
	for _, port := range slices.Sorted(slices.Values(ports)) {
		r.free, from = append(r.free, stretch{from: from, to: b.x + port}), b.x+port+1
	}
	r.free = append(r.free, stretch{from: from, to: b.x + b.w - 1})
	return r
}

// room is the longest free stretch.
func (r *rail) room() int {
	longest := 0
	for _, s := range r.free {
		longest = max(longest, s.to-s.from)
	}
	return longest
}

// inlay writes text on the first rail that has room, as far to a side as it can, and between blanks if they fit.
func (c *canvas) inlay(rails []*rail, side int, text pane.Line) bool {
	width := text.Width()
	for _, r := range rails {
		for _, blank := range []int{1, 0} {
			for i := range r.free {
				if side == right {
					i = len(r.free) - 1 - i
				}
				if c.inlayAt(&r.free[i], r.y, side, text, width, blank) {
					return true
				}
			}
		}
	}
	return false
}

func (c *canvas) inlayAt(s *stretch, y, side int, text pane.Line, width, blank int) bool {
	near := blank
	if s.padded[side] {
		near = 0
	}
	need := near + width + blank
	if s.to-s.from < need {
		return false
	}
	from, x := s.from, s.from+near
	if side == right {
		s.to -= need
		from, x = s.to, s.to+blank
	} else {
		s.from += need
	}
	s.padded[side] = blank > 0
	c.fill(from, y, need, " ", theme.Plain)
	c.say(x, y, text)
	return true
}
