package pack

import (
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
type Children struct{ blocks []*block }

// BlockSize bounds what Nth scans, what Add copies, and what Past reads at a time.
const BlockSize = 4096

// block holds its children field by field, so that a scan touches little memory.
type block struct {
	rows     []string
	inputs   []payload.Text // only as far as the last child that has had one
	entries  []entry
	statuses []Status

	executions, items Counts
	times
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
		c.blocks = append(c.blocks, &block{
			rows: make([]string, 0, room), entries: make([]entry, 0, room), statuses: make([]Status, 0, room),
			times: times{first: Latest, last: Earliest},
		})
	}
	b, _ := c.locate(n)
	b.rows, b.statuses = append(b.rows, ""), append(b.statuses, status)
	b.entries = append(b.entries, entry{items: int32(child.Items)})
	b.count(status, 1, child.Items)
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
func (c Children) Status(i int) Status {
	b, i := c.locate(i)
	return b.statuses[i]
}

// SetStatus moves child i to a status.
func (c Children) SetStatus(i int, status Status) {
	b, i := c.locate(i)
	b.forgetTimes(i)
	b.move(i, 1, status)
}

// move gives a status to n children from i on, which have the same status and the same number of items.
func (b *block) move(i, n int, status Status) {
	items := int(b.entries[i].items)
	b.count(b.statuses[i], -n, items)
	b.count(status, n, items)
	moved := b.statuses[i : i+n]
	for k := range moved {
		moved[k] = status
	}
}

func (b *block) count(status Status, children, itemsEach int) {
	b.executions[status] += children
	b.items[status] += children * itemsEach
}

// Counts are those of the children and of their items.
func (c Children) Counts() (executions, items Counts) {
	for _, b := range c.blocks {
		for status := range executions {
			executions[status] += b.executions[status]
			items[status] += b.items[status]
		}
	}
	return executions, items
}

// Nth is the index of the nth child, counted from 0, that has a status. It is -1 if there is none.
func (c Children) Nth(status Status, n int) int {
	for at, b := range c.blocks {
		if n >= b.executions[status] {
			n -= b.executions[status]
			continue
		}
		for i, s := range b.statuses {
			if s != status {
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

// Clone is a copy that can change while c stays as it is.
func (c Children) Clone() (clone Children) {
	for _, old := range c.blocks {
		b := *old
		b.rows, b.inputs = slices.Clone(b.rows), slices.Clone(b.inputs)
		b.entries, b.statuses = slices.Clone(b.entries), slices.Clone(b.statuses)
		clone.blocks = append(clone.blocks, &b)
	}
	return clone
}
