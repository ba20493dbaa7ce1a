package graph

import (
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
)

// widen lets each Task grow into the blank cells beside it, so that its borders have room for its traits.
// All else has its place by now, so this costs no rows. It gives the new width.
func (f *form) widen(p *plan, width, room int) int {
	low, high := 0, width
	room = max(room, width)
	for _, even := range []bool{false, true} { // what is needed comes before what looks better
		for _, layer := range p.layers {
			for i, it := range layer {
				if it.kind != boxItem || it.node.state.Type != asl.Task || it.box.bare || f.spelled && len(it.box.notes) > 0 {
					continue
				}
				spare := room - (high - low)
				free, has := [2]int{it.x - low + spare, high - it.x - it.w + spare}, [2]int{it.anchor, it.w - 1 - it.anchor}
				if i > 0 {
					free[left] = it.x - layer[i-1].x - f.pitch(layer[i-1], it)
				}
				if i+1 < len(layer) {
					free[right] = layer[i+1].x - it.x - f.pitch(it, layer[i+1])
				}
				want := it.box.onBorders.widths([2]int{has[left] + free[left], has[right] + free[right]}, even)
				byLeft := max(min(want[left]-has[left], free[left]), 0)
				low = min(low, it.x-byLeft)
				byRight := max(min(want[right]-has[right], free[right], low+room-it.x-it.w), 0)
				it.x, it.anchor, it.exit, it.w = it.x-byLeft, it.anchor+byLeft, it.exit+byLeft, it.w+byLeft+byRight
				it.box.w, high = it.w, max(high, it.x+it.w)
			}
		}
	}
	return p.normalise()
}

// widths are the cells that a Task would like on each side of its arrow, given the most that it could have.
func (t traits) widths(most [2]int, even bool) (want [2]int) {
	const frame, longest = len("|  "), 24
	top, foot := t.halves()
	for side := range want {
		want[side] = min(widest([]string{top[side], foot[side]}), longest) + frame
	}
	for side, other := range [2]int{right, left} {
		if most[side] < draw.Cells(top[side])+frame && most[other] > 2*most[side] { // so all of the call goes on the other side
			want[side], want[other] = 0, max(want[other], draw.Cells(t.call())+frame)
			return want
		}
	}
	if half := max(want[left], want[right]); even {
		return [2]int{half, half}
	}
	return want
}
