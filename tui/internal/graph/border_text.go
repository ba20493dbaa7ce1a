package graph

import (
	"slices"
	"strings"

	"stepback/tui/internal/draw"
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

func (r *rail) clone() *rail { return &rail{r.y, slices.Clone(r.free)} }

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

// inlayAt writes text at one end of a stretch, with so many blanks on each side, if it fits. It takes those cells off the stretch.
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

// inlayFirst writes the first of several wordings that has room.
func (c *canvas) inlayFirst(rails []*rail, side int, style theme.Style, wordings ...string) bool {
	return slices.ContainsFunc(wordings, func(text string) bool { return c.inlay(rails, side, say(text, style)) })
}

// inlayPair writes texts at the two ends of a rail, if both have room between blanks. Either may be "".
func (c *canvas) inlayPair(r *rail, texts [2]string, style theme.Style) bool {
	write := func(c *canvas, r *rail) bool {
		for side, text := range texts {
			s := &r.free[side*(len(r.free)-1)]
			if text != "" && !c.inlayAt(s, r.y, side, say(text, style), draw.Cells(text), 1) {
				return false
			}
		}
		return true
	}
	return write(&canvas{}, r.clone()) && write(c, r) // an empty canvas drops what is written
}

// halves are what a Task's top border has on each side of its arrow, and the same for its foot.
func (t traits) halves() (top, foot [2]string) {
	top = [2]string{t.service, strings.TrimSpace(t.action + t.pattern)}
	switch l := t.limits; len(l) {
	case 0:
	case 1:
		foot[left] = l[0].long
	case 2:
		foot = [2]string{l[0].long, l[1].long}
	default:
		foot = [2]string{l[0].long, l[1].short + " " + l[2].short}
	}
	return top, foot
}

// inlayWholeCall writes a Task's service, action and pattern on its top border, if all of them fit.
func (c *canvas) inlayWholeCall(t traits, top *rail) bool {
	halves, _ := t.halves()
	return c.inlayPair(top, [2]string{t.call()}, theme.Faint) || c.inlayPair(top, halves, theme.Faint) || c.inlay([]*rail{top}, left, say(t.call(), theme.Faint))
}

// inlayCall writes a Task's service, action and pattern on its top border. The action is the first to give way.
func (c *canvas) inlayCall(t traits, top, foot *rail) bool {
	const leastAction = 5
	halves, _ := t.halves()
	pattern := strings.TrimSpace(t.pattern)
	if c.inlayWholeCall(t, top) {
		return true
	}
	clipped := func(room int) (string, bool) {
		head, cells := draw.Head(t.action, room-len("  ~")-len(t.pattern))
		return head + "…" + t.pattern, cells >= leastAction
	}
	far := top.free[len(top.free)-1]
	if action, ok := clipped(far.to - far.from); ok && c.inlayPair(top, [2]string{t.service, action}, theme.Faint) {
		return true
	}
	if action, ok := clipped(top.room() - draw.Cells(t.service+":")); ok {
		return c.inlayFirst([]*rail{top}, left, theme.Faint, t.service+":"+action)
	}
	rails := []*rail{top, foot}
	if pattern != "" && c.inlayFirst(rails[:1], left, theme.Faint, t.service+t.pattern) {
		return true
	}
	named := c.inlayFirst(rails, left, theme.Faint, t.service, t.shortService(top.room()))
	if named && len(t.limits) == 0 && t.action != "" && c.inlayFirst(rails, right, theme.Faint, halves[right]) {
		return true
	}
	if pattern != "" {
		c.inlayFirst(rails, right, theme.Faint, pattern)
	}
	return named
}

// inlayLimits writes a Task's limits on its foot: in words if all fit, and else as marks wherever there is room.
func (c *canvas) inlayLimits(t traits, top, foot *rail) {
	_, halves := t.halves()
	if c.inlayPair(foot, halves, theme.Faint) || halves[right] == "" && c.inlayPair(foot, [2]string{right: halves[left]}, theme.Faint) {
		return
	}
	for _, l := range t.limits {
		c.inlay([]*rail{foot, top}, left, say(l.short, theme.Faint))
	}
}
