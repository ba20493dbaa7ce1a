package pack

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Times here are in Unix milliseconds. These two stand for no time.
const (
	Earliest = math.MinInt64
	Latest   = math.MaxInt64
)

// times sums up the timed children of a block.
type times struct {
	origin      int64
	first, last int64 // the earliest start and the latest stop
	timed       int   // how many there are
	stale       bool  // a child has lost its times since, so these are wrong
}

var noTimes = times{first: Latest, last: Earliest}

// SetTimes notes that child i ran once, from start to stop. Past then has no need to read its row.
func (c Children) SetTimes(i int, start, stop int64) {
	status := c.Status(i)
	b, i := c.locate(i)
	if b.timed == 0 {
		b.origin = start
	}
	e := &b.entries[i]
	if from, to := start-b.origin, stop-b.origin; math.MinInt32 <= from && from <= to && to <= math.MaxInt32 && e.outcome == status {
		e.start, e.stop, e.timed = int32(from), int32(to), true
		b.first, b.last, b.timed = min(b.first, start), max(b.last, stop), b.timed+1
	}
}

func (b *block) forgetTimes(i int) {
	if b.entries[i].timed {
		b.entries[i].timed, b.stale = false, true
	}
}

// Turn is a child's taking a status.
type Turn struct {
	At     int64
	Status Status
}

// Past gives the statuses that children had at any time.
type Past struct {
	// Turns appends those of child i, in order. It is asked only about the children whose times do not tell.
	Turns func(i int, turns []Turn) []Turn
	// Redriven says that a child which did not succeed may have more turns than its times show.
	Redriven bool

	now      Children
	replays  []replay // by block
	shown    []*state
	pending  *state  // the latest that beforeStart made
	failures []int64 // nil until they are asked for
}

// replay is the past of one block.
type replay struct {
	readAt      Counts   // the block's, when it was read
	first, last int64    // the earliest start and the latest stop of its timed children
	changes     []change // of its other children, in order of time
	failures    []int64  // nil until they are asked for

	pending     *state // the block before its first change, once that is asked for
	then        *state // the block at the latest time that was asked for between its first change and its last
	applied     int    // how many of the changes then has had
	from, until int64  // the times between which the timed children are as then has them
}

type change struct {
	at       int64
	order    int32
	child    uint16 // within its block
	from, to Status
}

// Read brings the past up to date with the children. It reports whether each one's turns end in the status that it has.
func (p *Past) Read(now Children) bool {
	p.now, p.failures = now, nil
	p.replays = append(p.replays, make([]replay, len(now.blocks)-len(p.replays))...)
	for at, b := range now.blocks {
		executions := now.states[at].executions
		if p.replays[at].readAt == executions && executions[Running] == 0 {
			continue
		}
		begun := len(b.rows) - executions[Pending]
		if b.timed == begun && !b.stale && (!p.Redriven || executions[Succeeded] == begun) {
			p.replays[at] = replay{readAt: executions, first: b.first, last: b.last}
		} else if !p.readChildren(at) {
			return false
		}
	}
	return true
}

func (p *Past) isTimed(e entry) bool { return e.timed && (!p.Redriven || e.outcome == Succeeded) }

// readChildren is Read for a block whose own times do not tell it all.
func (p *Past) readChildren(at int) bool {
	b, s := p.now.blocks[at], p.now.states[at]
	r := replay{readAt: s.executions, first: Latest, last: Earliest}
	var turns []Turn
	for i, e := range b.entries {
		if p.isTimed(e) {
			r.first, r.last = min(r.first, b.origin+int64(e.start)), max(r.last, b.origin+int64(e.stop))
			continue
		}
		var c change
		turns = p.Turns(at*BlockSize+i, turns[:0])
		for _, turn := range turns {
			c = change{max(turn.At, c.at), int32(len(r.changes)), uint16(i), c.to, turn.Status}
			r.changes = append(r.changes, c)
		}
		if c.to != s.statuses[i] {
			return false
		}
	}
	slices.SortFunc(r.changes, func(x, y change) int { return cmp.Or(cmp.Compare(x.at, y.at), int(x.order-y.order)) })
	p.replays[at] = r
	return true
}

// At gives the children as they were at a time, for reading only and until the next call.
// It also gives the times of the last change at or before that time, and of the first after it.
func (p *Past) At(when int64) (then Children, last, next int64) {
	p.shown, last, next = append(p.shown[:0], p.now.states...), Earliest, Latest
	for at, now := range p.now.states {
		r := &p.replays[at]
		passed := sort.Search(len(r.changes), func(i int) bool { return r.changes[i].at > when })
		if passed > 0 {
			last = max(last, r.changes[passed-1].at)
		}
		if passed < len(r.changes) {
			next = min(next, r.changes[passed].at)
		}
		// A block that had not begun, or had ended, needs no replay. That keeps a long jump quick.
		switch {
		case passed == 0 && when < r.first:
			p.shown[at], next = p.beforeStart(r, now), min(next, r.first)
		case passed == len(r.changes) && when >= r.last:
			last = max(last, r.last)
		default:
			if r.seek(p.now.blocks[at], now, passed); when < r.from || when >= r.until {
				p.seekTimed(p.now.blocks[at], r, when)
			}
			p.shown[at], last, next = r.then, max(last, r.from), min(next, r.until)
		}
	}
	return Children{p.now.blocks, p.shown}, last, next
}

// Failures are the times at which children failed or timed out, in order and each once.
func (p *Past) Failures() []int64 {
	if p.failures != nil {
		return p.failures
	}
	all := []int64{}
	for at, b := range p.now.blocks {
		r := &p.replays[at]
		if r.failures == nil {
			r.failures = p.failuresIn(b, r)
		}
		all = append(all, r.failures...)
	}
	slices.Sort(all)
	p.failures = slices.Compact(all)
	return p.failures
}

func (p *Past) failuresIn(b *block, r *replay) []int64 {
	times := []int64{}
	for _, c := range r.changes {
		if c.from == Running && (c.to == Failed || c.to == TimedOut) {
			times = append(times, c.at)
		}
	}
	for i := 0; i < len(b.entries) && r.readAt[Failed]+r.readAt[TimedOut] > 0; i++ {
		if e := b.entries[i]; p.isTimed(e) && (e.outcome == Failed || e.outcome == TimedOut) {
			times = append(times, b.origin+int64(e.stop))
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

var allPending [BlockSize]Status

// beforeStart is a block's state with every child pending. Most blocks share one.
func (p *Past) beforeStart(r *replay, now *state) *state {
	if r.pending == nil {
		children, items := len(now.statuses), 0
		for _, n := range now.items {
			items += n
		}
		if p.pending == nil || len(p.pending.statuses) != children || p.pending.items[Pending] != items {
			p.pending = &state{allPending[:children], Counts{Pending: children}, Counts{Pending: items}}
		}
		r.pending = p.pending
	}
	return r.pending
}

// seek applies or undoes changes until so many have passed.
func (r *replay) seek(b *block, now *state, passed int) {
	if r.then == nil {
		r.then, r.applied, r.from, r.until = new(*now), len(r.changes), r.last, Latest
		r.then.statuses = slices.Clone(now.statuses)
	}
	for ; r.applied < passed; r.applied++ {
		c := r.changes[r.applied]
		r.then.move(b, int(c.child), 1, c.to)
	}
	for ; r.applied > passed; r.applied-- {
		c := r.changes[r.applied-1]
		r.then.move(b, int(c.child), 1, c.from)
	}
}

// seekTimed gives the timed children their statuses at a time. Neighbours with the same times, as most are, move together.
func (p *Past) seekTimed(b *block, r *replay, when int64) {
	from, until := int64(Earliest), int64(Latest)
	for rest := b.entries; len(rest) > 0; {
		i, e, n := len(b.entries)-len(rest), rest[0], 1
		for n < len(rest) && rest[n] == e {
			n++
		}
		if rest = rest[n:]; !p.isTimed(e) {
			continue
		}
		status := e.outcome
		switch start, stop := b.origin+int64(e.start), b.origin+int64(e.stop); {
		case when < start:
			status, until = Pending, min(until, start)
		case when < stop:
			status, from, until = Running, max(from, start), min(until, stop)
		default:
			from = max(from, stop)
		}
		if status != r.then.statuses[i] {
			r.then.move(b, i, n, status)
		}
	}
	r.from, r.until = from, until
}
