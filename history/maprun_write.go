package history

import (
	"time"

	"stepback/history/payload"
)

// Describe gives DescribeMapRun's fields.
func (m *MapRun) Describe(executionARN string) *payload.Object {
	var members []payload.Member
	add := func(key string, v payload.Value) { members = append(members, payload.Member{Key: key, Value: v}) }
	date := func(key string, t time.Time) {
		if !t.IsZero() {
			add(key, payload.String(appendTime(nil, t)))
		}
	}
	add("mapRunArn", payload.String(m.ARN))
	if executionARN != "" {
		add("executionArn", payload.String(executionARN))
	}
	add("status", payload.String(m.Status))
	date("startDate", m.Start)
	date("stopDate", m.Stop)
	add("maxConcurrency", payload.Int(m.MaxConcurrency))
	add("toleratedFailurePercentage", payload.Float(m.ToleratedPercentage))
	add("toleratedFailureCount", payload.Int(m.ToleratedCount))
	add("itemCounts", m.Items.describe())
	add("executionCounts", m.Executions.describe())
	add("redriveCount", payload.Int(m.RedriveCount))
	date("redriveDate", m.Redriven)
	return payload.NewObject(members...)
}

type namedCount struct {
	key   string
	count *int
}

func (c *Counts) named() []namedCount {
	return []namedCount{
		{"pending", &c.Pending}, {"running", &c.Running}, {"succeeded", &c.Succeeded}, {"failed", &c.Failed},
		{"timedOut", &c.TimedOut}, {"aborted", &c.Aborted}, {"total", &c.Total}, {"resultsWritten", &c.ResultsWritten},
		{"failuresNotRedrivable", &c.FailuresNotRedrivable}, {"pendingRedrive", &c.PendingRedrive},
	}
}

func (c *Counts) describe() *payload.Object {
	var members []payload.Member
	for _, n := range c.named() {
		members = append(members, payload.Member{Key: n.key, Value: payload.Int(*n.count)})
	}
	return payload.NewObject(members...)
}

func (e *encoder) mapRun(m *MapRun, executionARN string) {
	e.raw("{")
	e.members(m.Describe(executionARN))
	e.text("state", m.State)
	e.count("event", m.Event)
	e.key("type")
	e.quote(string(m.Workflow))
	if m.hasExpressARNs() {
		e.text("childArns", "express")
	}
	e.key("origin")
	e.integer(m.packer.origin)
	e.line()
	e.raw(`"shapes":[`)
	for _, s := range m.packer.shapes {
		e.line()
		e.run(&Run{Events: s.events}, 0)
	}
	e.raw("]")
	e.list("children", m.Len(), func(i int) { e.child(m, i) })
	e.raw("}")
}

// child writes a packed child's row alone if that says all, and else an object.
func (e *encoder) child(m *MapRun, i int) {
	c, status, remote := m.child(i), m.StatusOf(i), m.remote[i]
	if c.row != "" && c.items == 1 && remote == nil && status == m.packer.shapes[c.shape].outcome() {
		e.raw(c.row)
		return
	}
	e.raw("{")
	e.text("status", string(status))
	if c.items != 1 {
		e.count("items", int(c.items))
	}
	if c.row != "" {
		e.key("packed")
		e.raw(c.row)
	}
	e.embedded("input", c.input)
	if remote != nil {
		e.text("executionArn", remote.arn)
		e.time("startDate", remote.Start)
		e.time("stopDate", remote.Stop)
		e.embedded("output", remote.Output)
		e.failure(remote.Failure)
		e.number("redriveCount", remote.Redrives)
	}
	if run := m.attached[i]; run != nil {
		e.key("run")
		e.run(anonymous(run), 0)
	}
	e.raw("}")
}

func (e *encoder) embedded(key string, t payload.Text) {
	if !t.IsZero() {
		e.key(key)
		e.buf = t.AppendEmbedded(e.buf)
	}
}
