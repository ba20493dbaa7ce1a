package history

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// Round is a Map Run's work from its start, or from a redrive, until it ended. The parent's events tell of it.
type Round struct {
	Start, Stop time.Time // Stop is zero while it runs
	Status      Status
}

// MapRunPast gives a Map Run as it was at any time, worked out from its children's events. The zero value is ready for Read.
type MapRunPast struct {
	m      *MapRun
	rounds []Round
	blocks []pastBlock
	turns  map[*shape][]int // the events at which a child of a shape changes status
	view   MapRun
}

type statusCounts = [len(childStatuses)]int

// pastBlock has the changes of status in one block of children, and their statuses after some of those changes.
type pastBlock struct {
	changes []change // in order of time
	applied int
	block
	items, finalItems statusCounts
	allItems          int

	readAt statusCounts // the block's counts when it was read
}

type change struct {
	at       int64 // in Unix milliseconds
	order    int32
	child    uint16 // within its block
	from, to uint8
}

var allPending [blockSize]uint8

// Read brings the past up to date with a Map Run, and reports whether it can be told.
// It can't if children are missing, or were redriven and their events are not loaded.
func (p *MapRunPast) Read(m *MapRun, rounds []Round) bool {
	if p.m != m || !slices.Equal(p.rounds, rounds) {
		*p = MapRunPast{m: m, rounds: rounds, turns: map[*shape][]int{}}
	}
	if m.Len() != m.Executions.Total || len(rounds) == 0 {
		return false
	}
	for at, b := range m.blocks {
		if at == len(p.blocks) {
			p.blocks = append(p.blocks, pastBlock{})
		}
		if (p.blocks[at].readAt != b.counts || b.counts[Running.code()] > 0) && !p.readBlock(at) {
			return false
		}
	}
	return true
}

func (p *MapRunPast) readBlock(at int) bool {
	now := &p.m.blocks[at]
	b := pastBlock{readAt: now.counts, block: block{children: now.children, statuses: make([]uint8, len(now.children))}}
	b.changes = make([]change, 0, 2*(len(now.children)-now.counts[Pending.code()]))
	var turns []turn
	for i, c := range now.children {
		turns = p.withWaits(p.turnsOf(at*blockSize+i, turns[:0]), childStatuses[now.statuses[i]])
		last := change{child: uint16(i)}
		for _, t := range turns {
			last = change{max(t.at, last.at), int32(len(b.changes)), last.child, last.to, t.status.code()}
			b.changes = append(b.changes, last)
		}
		if last.to != now.statuses[i] {
			return false
		}
		b.allItems += int(c.items)
		b.finalItems[last.to] += int(c.items)
	}
	slices.SortFunc(b.changes, func(x, y change) int { return cmp.Or(cmp.Compare(x.at, y.at), int(x.order-y.order)) })
	b.counts[0], b.items[0] = len(b.children), b.allItems
	p.blocks[at] = b
	return true
}

// passed is how many of the changes have happened by a time.
func (b *pastBlock) passed(at int64) int {
	switch n := len(b.changes); {
	case n == 0 || at < b.changes[0].at:
		return 0
	case at >= b.changes[n-1].at:
		return n
	}
	return sort.Search(len(b.changes), func(i int) bool { return b.changes[i].at > at })
}

func (b *pastBlock) seek(passed int) {
	set := func(child uint16, from, to uint8) {
		items := int(b.children[child].items)
		b.statuses[child] = to
		b.counts[from], b.items[from] = b.counts[from]-1, b.items[from]-items
		b.counts[to], b.items[to] = b.counts[to]+1, b.items[to]+items
	}
	for ; b.applied < passed; b.applied++ {
		c := b.changes[b.applied]
		set(c.child, c.from, c.to)
	}
	for ; b.applied > passed; b.applied-- {
		c := b.changes[b.applied-1]
		set(c.child, c.to, c.from)
	}
}

// At is the Map Run as it was at a time, for reading only. Each call gives the same pointer, and changes what it points to.
func (p *MapRunPast) At(when time.Time) *MapRun {
	v, blocks := &p.view, p.view.blocks[:0]
	*v = *p.m
	v.until = &when
	var children, items statusCounts
	for at := range p.blocks {
		b := &p.blocks[at]
		// A block that had not begun, or had ended, needs no replay. That keeps a long jump quick.
		shown, its := p.m.blocks[at], b.finalItems
		if passed := b.passed(when.UnixMilli()); passed == 0 {
			shown, its = block{b.children, allPending[:len(b.children)], statusCounts{len(b.children)}}, statusCounts{b.allItems}
		} else if passed < len(b.changes) {
			b.seek(passed)
			shown, its = b.block, b.items
		}
		blocks = append(blocks, shown)
		for code := range children {
			children[code] += shown.counts[code]
			items[code] += its[code]
		}
	}
	v.blocks, v.Items, v.Executions = blocks, Counts{Total: v.Items.Total}, Counts{Total: v.Executions.Total}
	for code, status := range childStatuses {
		*v.Executions.counter(status), *v.Items.counter(status) = children[code], items[code]
	}
	v.Status, v.Stop, v.Redriven, v.RedriveCount = Pending, time.Time{}, time.Time{}, 0
	if begun := sort.Search(len(p.rounds), func(i int) bool { return p.rounds[i].Start.After(when) }); begun > 0 {
		round := p.rounds[begun-1]
		if v.Status, v.RedriveCount = Running, begun-1; begun > 1 {
			v.Redriven = round.Start
		}
		if !round.Stop.IsZero() && !round.Stop.After(when) {
			v.Status, v.Stop = round.Status, round.Stop
		}
	}
	return v
}

// Changes are the times of the last change of a child's status at or before a time, and of the first after it. Either may be zero.
func (p *MapRunPast) Changes(when time.Time) (last, next time.Time) {
	for at := range p.blocks {
		b := &p.blocks[at]
		passed := b.passed(when.UnixMilli())
		if passed > 0 {
			if t := time.UnixMilli(b.changes[passed-1].at); t.After(last) {
				last = t
			}
		}
		if passed < len(b.changes) {
			if t := time.UnixMilli(b.changes[passed].at); next.IsZero() || t.Before(next) {
				next = t
			}
		}
	}
	return last, next
}
