package history

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/history/internal/pack"
	"stepback/history/payload"
)

// MapRun is one run of a Distributed Map, with DescribeMapRun's fields.
type MapRun struct {
	ARN      string
	State    string   // the Map's name
	Event    int      // the id of its MapRunStarted
	Workflow Workflow // of the children
	Status   Status

	Start, Stop, Redriven time.Time
	RedriveCount          int
	MaxConcurrency        int
	ToleratedCount        int
	ToleratedPercentage   float64

	// Items and Executions follow the children's statuses. The interpreter sets
	// ResultsWritten and FailuresNotRedrivable.
	Items, Executions Counts

	// standardARNs is set for a file of the first release, whose Express children have the ARNs of Standard ones.
	standardARNs bool

	blocks   []block
	attached map[int]*Run
	remote   map[int]*remoteChild
	packer   packer
	packed   Tally // of the children that are packed

	until *time.Time // set if this is a MapRunPast's view, whose children's events end there
}

// Counts are DescribeMapRun's itemCounts or executionCounts.
type Counts struct {
	Pending, Running, Succeeded, Failed, TimedOut, Aborted, Total int
	ResultsWritten, FailuresNotRedrivable, PendingRedrive         int
}

// Of is the count of one status.
func (c *Counts) Of(status Status) int { return *c.counter(status) }

func (c *Counts) counter(status Status) *int {
	switch status {
	case Running:
		return &c.Running
	case Succeeded:
		return &c.Succeeded
	case Failed:
		return &c.Failed
	case TimedOut:
		return &c.TimedOut
	case Aborted:
		return &c.Aborted
	case PendingRedrive:
		return &c.PendingRedrive
	}
	return &c.Pending
}

// blockSize bounds both what Nth scans and what Add copies.
const blockSize = 4096

var childStatuses = [...]Status{Pending, Running, Succeeded, Failed, TimedOut, Aborted, PendingRedrive}

// code is the index in childStatuses. As in Counts, an unknown status counts as pending.
func (s Status) code() uint8 { return uint8(max(slices.Index(childStatuses[:], s), 0)) }

type block struct {
	children []child
	statuses []uint8
	counts   [len(childStatuses)]int
}

type child struct {
	row          string       // its packed history, if it has one
	input        payload.Text // unless the row has it
	items, shape int32
}

type remoteChild struct {
	arn string
	Child
}

// Child is the summary of one child execution.
type Child struct {
	Status        Status
	Items         int // how many items it was given
	Input, Output payload.Text
	Failure       *Failure
	Start, Stop   time.Time
	Events        int // the length of its history; 0 if it never started or is not loaded
	Redrives      int
	Restarts      int // how often a redrive has started an Express child again
}

func (m *MapRun) child(i int) *child { return &m.blocks[i/blockSize].children[i%blockSize] }

// Len is the number of children.
func (m *MapRun) Len() int {
	last := len(m.blocks) - 1
	if last < 0 {
		return 0
	}
	return last*blockSize + len(m.blocks[last].children)
}

// Add appends a pending child.
func (m *MapRun) Add(input payload.Text, items int) {
	m.add(child{input: input, items: int32(items)}, Pending)
}

// AddRemote appends a child on AWS whose events are not loaded. Attach loads them.
func (m *MapRun) AddRemote(arn string, summary Child) {
	summary.Events = 0
	put(&m.remote, m.Len(), &remoteChild{arn, summary})
	m.add(child{input: summary.Input, items: int32(summary.Items)}, summary.Status)
}

func (m *MapRun) add(c child, status Status) {
	if n := m.Len(); n == 0 {
		m.blocks = []block{{}}
	} else if n%blockSize == 0 {
		m.blocks = append(m.blocks, block{children: make([]child, 0, blockSize), statuses: make([]uint8, 0, blockSize)})
	}
	b, code := &m.blocks[len(m.blocks)-1], status.code()
	b.children, b.statuses = append(b.children, c), append(b.statuses, code)
	b.counts[code]++
	m.Items.Total += int(c.items)
	*m.Items.counter(status) += int(c.items)
	m.Executions.Total++
	*m.Executions.counter(status)++
}

func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// StatusOf is the status of child i. It is cheaper than Child.
func (m *MapRun) StatusOf(i int) Status {
	return childStatuses[m.blocks[i/blockSize].statuses[i%blockSize]]
}

// SetStatus moves child i to a status, and the counts with it.
func (m *MapRun) SetStatus(i int, status Status) {
	old, items := m.StatusOf(i), int(m.child(i).items)
	*m.Items.counter(old) -= items
	*m.Executions.counter(old)--
	*m.Items.counter(status) += items
	*m.Executions.counter(status)++
	b := &m.blocks[i/blockSize]
	code := &b.statuses[i%blockSize]
	b.counts[*code]--
	*code = status.code()
	b.counts[*code]++
}

// Nth is the index of the nth child, counted from 0, that has a status. It is -1 if there is none.
func (m *MapRun) Nth(status Status, n int) int {
	code := status.code()
	for at := 0; at < len(m.blocks) && n >= 0; at++ {
		b := &m.blocks[at]
		if n >= b.counts[code] {
			n -= b.counts[code]
			continue
		}
		for i, c := range b.statuses {
			if c == code {
				if n--; n < 0 {
					return at*blockSize + i
				}
			}
		}
	}
	return -1
}

// Child sums up child i without producing its events.
func (m *MapRun) Child(i int) Child {
	c := m.child(i)
	var summary Child
	if run := m.attached[i]; run != nil && len(run.Events) > 0 {
		summary = summarise(run.Events[0].Time, run.Last(), len(run.Events), run.Redrives())
		summary.Restarts = run.Restarts()
	} else if c.row != "" {
		summary = m.packer.summary(c.row)
	} else if remote := m.remote[i]; remote != nil {
		summary = remote.Child
	}
	summary.Status, summary.Items = m.StatusOf(i), int(c.items)
	if c.row == "" {
		summary.Input = c.input
	}
	if m.until != nil {
		return m.childThen(i, summary)
	}
	return summary
}

func summarise(start time.Time, last *Event, events, redrives int) Child {
	summary := Child{Start: start, Events: events, Redrives: redrives}
	if last.Type.Outcome() != Running {
		summary.Stop, summary.Output, summary.Failure = last.Time, last.Payload, last.Failure
	}
	return summary
}

// Attach makes run the history of child i, and may be given a live run. With nil, the child has none.
func (m *MapRun) Attach(i int, run *Run) {
	if c := m.child(i); c.row != "" {
		m.packed.addRun(m.packer.unpack(c.row), childOf(m.Workflow), -1)
		c.row, c.input = "", pack.Split(c.row, nil).Text(0)
	}
	if run == nil {
		delete(m.attached, i)
	} else {
		put(&m.attached, i, run)
	}
}

// Pack replaces the attached run of child i, which has ended, with a small form of it.
// Times are kept to the millisecond. It does nothing while a run that the child started is still running.
func (m *MapRun) Pack(i int) {
	run := m.attached[i]
	if run == nil || !packable(run) {
		return
	}
	delete(m.attached, i)
	c := m.child(i)
	c.row, c.shape = m.packer.pack(run, c.input)
	c.input = payload.Text{}
	if len(run.Earlier)+len(run.Nested)+len(run.MapRuns) > 0 {
		m.packed.addRun(run, childOf(m.Workflow), 1)
	} else {
		m.packed.addOwn(&m.packer.shapes[c.shape].work, run.duration(), childOf(m.Workflow), 1)
	}
}

// Open is the history of child i: the attached run, or else a new one. It is nil if there is none.
func (m *MapRun) Open(i int) *Run {
	run := m.Load(i)
	if run == nil {
		return nil
	}
	name := m.ChildName(i)
	arn := m.childARN(i, name)
	for _, attempt := range append([]*Run{run}, run.Earlier...) {
		if attempt.ARN == "" {
			attempt.Name, attempt.ARN, attempt.Machine, attempt.Workflow = name, arn, ResourceName(m.ARN), m.Workflow
		}
	}
	return run
}

// Load is Open without the names, which take longer to work out than the events.
func (m *MapRun) Load(i int) *Run {
	run := m.attached[i]
	if row := m.child(i).row; row != "" {
		run = m.packer.unpack(row)
	}
	if run != nil && m.until != nil {
		return run.Until(*m.until)
	}
	return run
}

// anonymous is a copy of a child's run without the names that Open fills in, so that opening a child does not change what is saved.
func anonymous(run *Run) *Run {
	bare := *run
	bare.Name, bare.ARN, bare.Machine, bare.Workflow, bare.Earlier = "", "", "", "", nil
	for _, attempt := range run.Earlier {
		bare.Earlier = append(bare.Earlier, anonymous(attempt))
	}
	return &bare
}

// Clone is a copy whose children can change while those of m stay as they are.
func (m *MapRun) Clone() *MapRun {
	clone := *m
	clone.blocks = slices.Clone(m.blocks)
	for i, b := range m.blocks {
		clone.blocks[i].children, clone.blocks[i].statuses = slices.Clone(b.children), slices.Clone(b.statuses)
	}
	clone.attached, clone.remote = maps.Clone(m.attached), maps.Clone(m.remote)
	clone.packer = packer{origin: m.packer.origin, shapes: slices.Clip(m.packer.shapes)}
	clone.packed.Calls, clone.packed.answers = maps.Clone(m.packed.Calls), maps.Clone(m.packed.answers)
	return &clone
}

// ReplaceAttached puts what replace gives in the place of each child's run that is not packed.
func (m *MapRun) ReplaceAttached(replace func(*Run) *Run) {
	for i, run := range m.attached {
		m.attached[i] = replace(run)
	}
}

// ChildName is the execution name of child i.
func (m *MapRun) ChildName(i int) string {
	if remote := m.remote[i]; remote != nil {
		arn, _ := ParseARN(remote.arn)
		return arn.Execution()
	}
	return uuidOf(strconv.AppendInt(append(append(make([]byte, 0, 256), m.ARN...), '/'), int64(i), 10))
}

func uuidOf(text []byte) string {
	sum := sha256.Sum256(text)
	x := hex.EncodeToString(sum[:16])
	return x[:8] + "-" + x[8:12] + "-" + x[12:16] + "-" + x[16:20] + "-" + x[20:]
}

// ChildARN is the execution ARN of child i.
func (m *MapRun) ChildARN(i int) string { return m.childARN(i, m.ChildName(i)) }

func (m *MapRun) childARN(i int, name string) string {
	if remote := m.remote[i]; remote != nil {
		return remote.arn
	}
	machine := m.ARN[:strings.LastIndexByte(m.ARN, ':')+1]
	if m.hasExpressARNs() {
		return strings.Replace(machine, ":mapRun:", ":express:", 1) + name + ":" + uuidOf([]byte(name))
	}
	return strings.Replace(machine, ":mapRun:", ":execution:", 1) + name
}

func (m *MapRun) hasExpressARNs() bool { return m.Workflow.IsExpress() && !m.standardARNs }

// Restarts is how often a redrive of its Map Run has started an Express child again.
// An attempt that a crash cut short has no end, and does not count.
func (r *Run) Restarts() (n int) {
	for _, attempt := range r.Earlier {
		if attempt.Status() != Running {
			n++
		}
	}
	return n
}
