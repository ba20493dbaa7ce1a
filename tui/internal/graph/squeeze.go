package graph

import (
	"slices"

	"stepback/tui/internal/draw"
)

// leeway is how far lines may stray from where they would best meet their items.
type leeway struct {
	quarters int  // of the way from the middle of a box to its corner
	labels   bool // a label may lie left of its line, or on it
}

var fullLeeway = leeway{4, true}

// reach is the range of an item's anchor.
func (g leeway) reach(it *item) (low, high int) {
	switch {
	case it.kind == boxItem:
		margin := it.margin()
		return it.anchor - (it.anchor-margin)*g.quarters/4, it.anchor + (it.w-1-margin-it.anchor)*g.quarters/4
	case g.labels:
		return 0, it.w - 1
	}
	return 0, 0
}

// squeeze fits the columns in a room in which each layer fits by itself. Boxes
// and labels slide along their lines first; a line bends only if that is not enough.
func (f *form) squeeze(p *plan, channels [][]hop, room int) {
	const careful, patient = 8, 24 // rounds: at first one column bends in each, then all do, and at last they bend everywhere
	columns := p.columns()
	for round := 0; !f.canPlace(columns, fullLeeway, room); round++ {
		strained := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.low <= c.high })
		// A spine can often step aside inside one of its boxes, unseen. A bend in a lane always shows.
		slices.SortStableFunc(strained, func(a, b *column) int { return b.boxes - a.boxes })
		for _, c := range strained {
			if c.bend(round >= patient) && round < careful {
				break
			}
		}
		columns = p.columns()
	}
	columns = f.straighten(p, room)
	width := f.pack(p, columns, channels)
	if width <= room {
		return
	}
	var g leeway // the least that is enough
	for _, g = range []leeway{{1, false}, {2, false}, {1, true}, {2, true}, {4, false}, {3, true}, fullLeeway} {
		if f.canPlace(columns, g, room) {
			break
		}
	}
	for _, c := range columns {
		f.settleColumn(c, g, c.top.pin()*(room-1)/(width-1))
	}
}

// straighten undoes the first few bends that later ones have made needless, and gives the columns.
func (f *form) straighten(p *plan, room int) []*column {
	tries := 12
	for _, layer := range p.layers {
		for _, it := range layer {
			if it.parted == nil || tries == 0 {
				continue
			}
			tries--
			if it.over, it.parted.under = it.parted, it; !f.canPlace(p.columns(), fullLeeway, room) {
				it.over, it.parted.under = nil, nil
			}
		}
	}
	return p.columns()
}

// canPlace works out how far left and right everything can be, and says whether that leaves a place for all.
func (f *form) canPlace(columns []*column, g leeway, room int) bool {
	for _, c := range columns {
		c.low = 0
		for it := c.top; it != nil; it = it.under {
			if it.low = 0; it.before != nil {
				_, far := g.reach(it.before)
				it.low = max(it.before.low, it.before.column.low-far) + f.pitch(it.before, it)
			}
			near, _ := g.reach(it)
			c.low = max(c.low, it.low+near)
		}
	}
	fits := true
	for _, c := range slices.Backward(columns) {
		c.high = room - 1
		for it := c.top; it != nil; it = it.under {
			if it.high = room - it.w; it.after != nil {
				near, _ := g.reach(it.after)
				it.high = min(it.after.high, it.after.column.high-near) - f.pitch(it, it.after)
			}
			_, far := g.reach(it)
			c.high = min(c.high, it.high+far)
		}
		fits = fits && c.low <= c.high
	}
	return fits
}

// bend breaks a column wherever an item can't be lined up with those above it, or everywhere. It says whether it did.
func (c *column) bend(everywhere bool) (bent bool) {
	low, high := -unbounded, unbounded
	for it := c.top; it != nil; it = it.under {
		near, far := fullLeeway.reach(it)
		if it.over != nil && (everywhere || it.low+near > high || it.high+far < low) {
			it.over.under, it.parted, it.over, bent = nil, it.over, nil, true
			low, high = -unbounded, unbounded
		}
		low, high = max(low, it.low+near), min(high, it.high+far)
	}
	return bent
}

// settleColumn places a column as near as it can to x, once those on its left are placed.
func (f *form) settleColumn(c *column, g leeway, x int) {
	for it := c.top; it != nil; it = it.under {
		if it.before != nil {
			it.low = it.before.x + f.pitch(it.before, it)
		}
		near, _ := g.reach(it)
		c.low = max(c.low, it.low+near)
	}
	c.x = draw.Clamp(x, c.low, c.high)
	for it := c.top; it != nil; it = it.under {
		near, far := g.reach(it)
		low, high := max(it.low, c.x-far), min(it.high, c.x-near)
		it.x = draw.Clamp(c.x-it.anchor, low, high)
		switch flipped := c.x - it.w + 1; {
		case len(it.lines) == 0:
		case low <= flipped && (it.x != c.x || it.after != nil && len(it.after.lines) > 0):
			if it.x, it.textGap = flipped, 0; it.before != nil && it.before.w == 1 && flipped == it.low {
				it.textGap = 1 // nearer to its own line than to the one on its left
			}
		case it.x != c.x:
			it.x, it.textGap = draw.Clamp(c.x-it.w/2, low, high), 1
		}
		it.anchor = c.x - it.x
	}
}
