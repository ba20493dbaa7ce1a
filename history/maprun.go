package history

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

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

	children []child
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

type child struct {
	status Status
	items  int
	input  payload.Text
	run    *Run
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
}

// Len is the number of children.
func (m *MapRun) Len() int { return len(m.children) }

// Add appends a pending child.
func (m *MapRun) Add(input payload.Text, items int) {
	m.children = append(m.children, child{status: Pending, items: items, input: input})
	m.Items.Total += items
	m.Items.Pending += items
	m.Executions.Total++
	m.Executions.Pending++
}

// StatusOf is the status of child i. It is cheaper than Child.
func (m *MapRun) StatusOf(i int) Status { return m.children[i].status }

// SetStatus moves child i to a status, and the counts with it.
func (m *MapRun) SetStatus(i int, status Status) {
	c := &m.children[i]
	*m.Items.counter(c.status) -= c.items
	*m.Executions.counter(c.status)--
	c.status = status
	*m.Items.counter(c.status) += c.items
	*m.Executions.counter(c.status)++
}

// Child sums up child i without producing its events.
func (m *MapRun) Child(i int) Child {
	c := m.children[i]
	summary := Child{Status: c.status, Items: c.items, Input: c.input}
	if c.run != nil && len(c.run.Events) > 0 {
		summary.Start, summary.Events, summary.Redrives = c.run.Events[0].Time, len(c.run.Events), c.run.Redrives()
		if last := c.run.Last(); c.run.Status() != Running {
			summary.Stop, summary.Output, summary.Failure = last.Time, last.Payload, last.Failure
		}
	}
	return summary
}

// Attach makes run the history of child i, and may be given a live run. With nil, the child has none.
func (m *MapRun) Attach(i int, run *Run) { m.children[i].run = run }

// Pack lets go of the attached run of child i, which has ended, and keeps it in a small form.
func (m *MapRun) Pack(i int) {}

// Open is the history of child i: the attached run, or else a new one. It is nil if there is none.
func (m *MapRun) Open(i int) *Run { return m.children[i].run }

// Clone is a copy whose children can change while those of m stay as they are.
func (m *MapRun) Clone() *MapRun {
	clone := *m
	clone.children = slices.Clone(m.children)
	return &clone
}

// ChildName is the execution name of child i.
func (m *MapRun) ChildName(i int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", m.ARN, i))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// ChildARN is the execution ARN of child i.
func (m *MapRun) ChildARN(i int) string {
	machine := m.ARN[:strings.LastIndexByte(m.ARN, ':')+1]
	return strings.Replace(machine, ":mapRun:", ":execution:", 1) + m.ChildName(i)
}
