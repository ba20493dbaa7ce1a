package runtime

import (
	"cmp"
	"math"

	"stepback/runtime/clock"
	"stepback/runtime/service"
)

// MapRunUpdate is what UpdateMapRun changes. What is nil stays as it is.
type MapRunUpdate struct {
	MaxConcurrency, ToleratedCount *int
	ToleratedPercentage            *float64
}

// UpdateMapRun changes a Map Run, and reports whether one with that ARN is in progress.
// A lower limit stops no child. A threshold that is now exceeded fails the Map Run.
func (x *Execution) UpdateMapRun(arn string, change MapRunUpdate) bool {
	if x.root.main.findMapRun(arn) == nil {
		return false
	}
	x.act(action{kind: edits, do: func(y *Execution) {
		if m := y.root.main.findMapRun(arn); m != nil {
			m.update(change)
		}
	}})
	return true
}

func (t *thread) findMapRun(arn string) *mapRun {
	if t == nil || t.visit == nil {
		return nil
	}
	var inner []*thread
	if fan := t.visit.fan; fan != nil {
		inner = fan.running
	} else if m := t.visit.mapRun; m != nil && m.record.ARN == arn {
		return m
	} else if m != nil {
		for _, child := range m.running {
			inner = append(inner, child.main)
		}
	}
	for _, t := range inner {
		if m := t.findMapRun(arn); m != nil {
			return m
		}
	}
	return nil
}

func (m *mapRun) update(change MapRunUpdate) {
	if n := change.MaxConcurrency; n != nil {
		m.asked, m.limit = *n, min(cmp.Or(*n, service.MaxChildren), service.MaxChildren)
		m.record.MaxConcurrency = cmp.Or(*n, math.MaxInt32)
	}
	if n := change.ToleratedCount; n != nil {
		m.count, m.record.ToleratedCount = *n, *n
	}
	if n := change.ToleratedPercentage; n != nil {
		m.percent, m.record.ToleratedPercentage = *n, *n
	}
	// Beside a threshold that tolerates something, a zero stands for one that is not set.
	if m.count == 0 && m.percent > 0 && change.ToleratedCount == nil {
		m.count = -1
	} else if m.percent == 0 && m.count > 0 && change.ToleratedPercentage == nil {
		m.percent = -1
	}
	switch t := m.visit.thread; {
	case m.draining != nil || len(m.running) == 0: // it has yet to start its children, or is ending
	case m.exceeded():
		m.draining = func() {}
		t.schedule(t.process.x.now+clock.TransitionTime, (*thread).cancelMapRun)
	default:
		m.launch()
	}
}
