package history

import (
	"time"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// Describe gives DescribeMapRun's fields.
func (m *MapRun) Describe(executionARN string) *payload.Object {
	var members []payload.Member
	add := func(key string, v payload.Value) { members = append(members, payload.Member{Key: key, Value: v}) }
	date := func(key string, t time.Time) {
		if !t.IsZero() {
			add(key, payload.String(jsonio.AppendTime(nil, t)))
		}
	}
	add("mapRunArn", payload.String(m.ARN))
	add("executionArn", payload.OptionalString(executionARN))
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
	e.Raw("{")
	e.Members(m.Describe(executionARN))
	e.Text("state", m.State)
	e.Count("event", m.Event)
	e.Key("type")
	e.Quote(string(m.Workflow))
	if m.hasExpressARNs() {
		e.Text("childArns", "express")
	}
	e.Key("origin")
	e.Integer(m.packer.origin)
	e.Line()
	e.Raw(`"shapes":[`)
	for _, s := range m.packer.shapes {
		e.Line()
		e.run(&Run{Events: s.events}, 0)
	}
	e.Raw("]")
	e.List("children", m.Len(), func(i int) { e.child(m, i) })
	e.Raw("}")
}

// child writes a packed child as its bare row. It writes an object if there is more to say, such as another status.
func (e *encoder) child(m *MapRun, i int) {
	c, status, remote := m.children.At(i), m.StatusOf(i), m.remote[i]
	if c.Row != "" && c.Items == 1 && remote == nil && status == childStatuses[c.Outcome] {
		e.Raw(c.Row)
		return
	}
	e.Raw("{")
	e.Text("status", string(status))
	if c.Items != 1 {
		e.Count("items", c.Items)
	}
	if c.Row != "" {
		e.Key("packed")
		e.Raw(c.Row)
	}
	e.embedded("input", c.Input)
	if remote != nil {
		e.Text("executionArn", remote.arn)
		e.Time("startDate", remote.Start)
		e.Time("stopDate", remote.Stop)
		e.embedded("output", remote.Output)
		e.failure(remote.Failure)
		e.Number("redriveCount", remote.Redrives)
	}
	if run := m.attached[i]; run != nil {
		e.Key("run")
		e.run(anonymous(run), 0)
	}
	e.Raw("}")
}

func (e *encoder) embedded(key string, t payload.Text) {
	if !t.IsZero() {
		e.Key(key)
		e.Buf = t.AppendEmbedded(e.Buf)
	}
}
