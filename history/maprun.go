package history

import (
	"iter"
	"maps"
	"slices"
	"time"

	"stepback/history/internal/pack"
	"stepback/history/lists"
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

	children pack.Children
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

// childStatuses are in the order of pack's.
var childStatuses = [...]Status{Pending, Running, Succeeded, Failed, TimedOut, Aborted, PendingRedrive}

// code is the status as it is stored. As in Counts, an unknown status counts as pending.
func (s Status) code() pack.Status { return pack.Status(max(slices.Index(childStatuses[:], s), 0)) }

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

// Len is the number of children.
func (m *MapRun) Len() int { return m.children.Len() }

// Add appends a pending child.
func (m *MapRun) Add(input payload.Text, items int) {
	m.add(pack.Child{Input: input, Items: items}, Pending)
}

// AddRemote appends a child on AWS whose events are not loaded. Attach loads them.
func (m *MapRun) AddRemote(arn string, summary Child) {
	summary.Events = 0
	put(&m.remote, m.Len(), &remoteChild{arn, summary})
	m.add(pack.Child{Input: summary.Input, Items: summary.Items}, summary.Status)
}

func (m *MapRun) add(c pack.Child, status Status) {
	m.children.Add(c, status.code())
	m.Items.Total += c.Items
	m.Executions.Total++
	m.count(status, 1, c.Items)
}

func (m *MapRun) count(status Status, sign, items int) {
	*m.Items.counter(status) += sign * items
	*m.Executions.counter(status) += sign
}

func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// StatusOf is the status of child i. It is cheaper than Child.
func (m *MapRun) StatusOf(i int) Status { return childStatuses[m.children.Status(i)] }

// SetStatus moves child i to a status, and the counts with it.
func (m *MapRun) SetStatus(i int, status Status) {
	items := m.children.At(i).Items
	m.count(m.StatusOf(i), -1, items)
	m.count(status, 1, items)
	m.children.SetStatus(i, status.code())
}

// Nth is the index of the nth child, counted from 0, that has a status. It is -1 if there is none.
func (m *MapRun) Nth(status Status, n int) int { return m.children.Nth(status.code(), n) }

// With yields the indexes of the children that have one of the statuses, in order.
func (m *MapRun) With(statuses ...Status) iter.Seq[int] {
	return m.children.With(lists.Map(statuses, Status.code)...)
}

// Child sums up child i without producing its events.
func (m *MapRun) Child(i int) Child {
	c := m.children.At(i)
	var summary Child
	if run := m.attached[i]; run != nil && len(run.Events) > 0 {
		summary = run.summary()
	} else if c.Row != "" {
		summary = m.packer.summary(c.Row)
	} else if remote := m.remote[i]; remote != nil {
		summary = remote.Child
	}
	summary.Status, summary.Items = m.StatusOf(i), c.Items
	if c.Row == "" {
		summary.Input = c.Input
	}
	if m.until != nil {
		return m.childThen(i, summary)
	}
	return summary
}

func (r *Run) summary() Child {
	summary := Child{Start: r.Events[0].Time, Events: len(r.Events), Redrives: r.Redrives(), Restarts: r.Restarts()}
	if last := r.Last(); last.Type.Outcome() != Running {
		summary.Stop, summary.Output, summary.Failure = last.Time, last.Payload, last.Failure
	}
	return summary
}

// Attach makes run the history of child i, and may be given a live run. With nil, the child has none.
func (m *MapRun) Attach(i int, run *Run) {
	if row := m.children.At(i).Row; row != "" {
		m.packed.addRun(m.packer.unpack(row), childOf(m.Workflow), -1)
		m.children.Replace(i, pack.Child{Input: pack.Split(row, nil).Text(0)})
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
	row, s := m.packer.pack(run, m.children.At(i).Input)
	m.children.Replace(i, pack.Child{Row: row, Outcome: s.outcome().code()})
	if s.runsOnce() && len(run.Earlier) == 0 {
		m.children.SetTimes(i, run.Events[0].Time.UnixMilli(), run.Last().Time.UnixMilli())
	}
	if len(run.Earlier)+len(run.Nested)+len(run.MapRuns) > 0 {
		m.packed.addRun(run, childOf(m.Workflow), 1)
	} else {
		m.packed.addOwn(&s.work, run.duration(), childOf(m.Workflow), 1)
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
	if row := m.children.At(i).Row; row != "" {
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
	clone.children = m.children.Clone()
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
