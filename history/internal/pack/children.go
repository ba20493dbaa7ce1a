package pack

import (
	"iter"
	"slices"

	"stepback/history/payload"
)

// Status is a child's status, as a number that indexes Counts.
type Status uint8

// The statuses.
const (
	Pending Status = iota
	Running
	Succeeded
	Failed
	TimedOut
	Aborted
	PendingRedrive
)

// Counts has a number for each status.
type Counts [PendingRedrive + 1]int

// Child is what is stored of a child, beside its status.
type Child struct {
	Row     string       // its packed history, if it has one
	Input   payload.Text // unless the row has it
	Items   int
	Outcome Status // how its row ends
}

// Children is the list of a Map Run's children. It stays quick with millions of them.
type Children struct {
	blocks []*block
	states []*state // by block. A Past gives other ones for the same blocks
}

// BlockSize bounds what Nth scans, what Add copies, and what Past reads at a time.
const BlockSize = 4096

// block holds its children field by field, so that a scan touches little memory.
type block struct {
	rows    []string
	inputs  []payload.Text // only as far as the last child that has had one
	entries []entry
	times
}

// state is the statuses of a block's children.
type state struct {
	statuses          []Status
	executions, items Counts
}

type entry struct {
	start, stop int32 // if timed, in milliseconds from the block's origin
	items       int32
	outcome     Status
	timed       bool // see SetTimes
}

func (c Children) locate(i int) (*block, int) { return c.blocks[i/BlockSize], i % BlockSize }

// Len is the number of children.
func (c Children) Len() int {
	last := len(c.blocks) - 1
	if last < 0 {
		return 0
	}
	return last*BlockSize + len(c.blocks[last].rows)
}

// Add appends a child.
func (c *Children) Add(child Child, status Status) {
	n := c.Len()
	if n%BlockSize == 0 {
		room := min(n, BlockSize) // the first block may stay small
		c.blocks = append(c.blocks, &block{rows: make([]string, 0, room), entries: make([]entry, 0, room), times: noTimes})
		c.states = append(c.states, &state{statuses: make([]Status, 0, room)})
	}
	b, s := c.blocks[n/BlockSize], c.states[n/BlockSize]
	b.rows, s.statuses = append(b.rows, ""), append(s.statuses, status)
	b.entries = append(b.entries, entry{items: int32(child.Items)})
	s.count(status, 1, child.Items)
	c.Replace(n, child)
}

// At is child i.
func (c Children) At(i int) Child {
	b, i := c.locate(i)
	child := Child{Row: b.rows[i], Items: int(b.entries[i].items), Outcome: b.entries[i].outcome}
	if i < len(b.inputs) {
		child.Input = b.inputs[i]
	}
	return child
}

// Replace changes all of child i but its status and its number of items.
func (c Children) Replace(i int, child Child) {
	b, i := c.locate(i)
	b.forgetTimes(i)
	b.rows[i], b.entries[i].outcome = child.Row, child.Outcome
	if i < len(b.inputs) {
		b.inputs[i] = child.Input
	} else if !child.Input.IsZero() {
		b.inputs = slices.Grow(b.inputs, cap(b.rows)-len(b.inputs))[:i+1]
		b.inputs[i] = child.Input
	}
}

// Status is that of child i.
func (c Children) Status(i int) Status { return c.states[i/BlockSize].statuses[i%BlockSize] }

// SetStatus moves child i to a status.
func (c Children) SetStatus(i int, status Status) {
	b, at := c.locate(i)
	b.forgetTimes(at)
	c.states[i/BlockSize].move(b, at, 1, status)
}

// move gives a status to n children of the block from i on, which have the same status and the same number of items.
func (s *state) move(b *block, i, n int, status Status) {
	items := int(b.entries[i].items)
	s.count(s.statuses[i], -n, items)
	s.count(status, n, items)
	moved := s.statuses[i : i+n]
	for k := range moved {
		moved[k] = status
	}
}

func (s *state) count(status Status, children, itemsEach int) {
	s.executions[status] += children
	s.items[status] += children * itemsEach
}

// Counts are those of the children and of their items.
func (c Children) Counts() (executions, items Counts) {
	for _, s := range c.states {
		for status := range executions {
			executions[status] += s.executions[status]
			items[status] += s.items[status]
		}
	}
	return executions, items
}

// Nth is the index of the nth child, counted from 0, that has a status. It is -1 if there is none.
func (c Children) Nth(status Status, n int) int {
	for at, s := range c.states {
		if n >= s.executions[status] {
			n -= s.executions[status]
			continue
		}
		for i, has := range s.statuses {
			if has != status {
				continue
			}
			if n == 0 {
				return at*BlockSize + i
			}
			n--
		}
		break
	}
	return -1
}

// With yields the indexes of the children that have one of the statuses. It skips the blocks that have none.
func (c Children) With(statuses ...Status) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, s := range c.states {
			if !slices.ContainsFunc(statuses, func(status Status) bool { return s.executions[status] > 0 }) {
				continue
			}
			for i, has := range s.statuses {
				if slices.Contains(statuses, has) && !yield(at*BlockSize+i) {
					return
				}
			}
		}
	}
}

// Clone is a copy that can change while c stays as it is.
func (c Children) Clone() (clone Children) {
	for at := range c.blocks {
		b, s := *c.blocks[at], *c.states[at]
		b.rows, b.inputs, b.entries = slices.Clone(b.rows), slices.Clone(b.inputs), slices.Clone(b.entries)
		s.statuses = slices.Clone(s.statuses)
		clone.blocks, clone.states = append(clone.blocks, &b), append(clone.states, &s)
	}
	return clone
}
