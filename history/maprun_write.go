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
	//CHILDREN
	e.raw("}")
}
