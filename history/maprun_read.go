package history

import (
	"math"
	"slices"

	"stepback/history/internal/jsonio"
	"stepback/history/internal/pack"
	"stepback/history/payload"
)

func (r *reader) mapRun() *MapRun {
	m := &MapRun{standardARNs: true}
	var items, executions *Counts
	// Children need the type, origin and shapes, which come first unless a tool has sorted the keys.
	needed, postponed := 3, 0
	for key := range r.members("mapRuns") {
		switch key {
		case "itemCounts":
			items = r.counts(key)
		case "executionCounts":
			executions = r.counts(key)
		case "type":
			m.Workflow = r.workflow()
			needed--
		case "origin":
			origin, _ := jsonio.ParseInt(r.Skip())
			m.packer.origin = int64(origin)
			needed--
		case "shapes":
			r.shapes(m)
			needed--
		case "children":
			if needed > 0 {
				postponed = r.Pos
			} else {
				r.children(m)
			}
		default:
			r.mapRunMember(m, key)
		}
	}
	if end := r.Pos; postponed > 0 && r.Fault == nil {
		r.Pos = postponed
		r.children(m)
		r.Pos = max(r.Pos, end)
	}
	m.standardARNs = m.standardARNs && m.Workflow.IsExpress()
	if items != nil && executions != nil {
		m.Items, m.Executions = *items, *executions
	}
	return m
}

func (r *reader) mapRunMember(m *MapRun, key string) {
	switch key {
	case "mapRunArn":
		m.ARN = r.string(key)
	case "childArns":
		m.standardARNs = r.string(key) != "express"
	case "state":
		m.State = r.string(key)
	case "event":
		m.Event = r.integer(key)
	case "status":
		m.Status = Status(r.string(key))
	case "startDate":
		m.Start = r.time(key)
	case "stopDate":
		m.Stop = r.time(key)
	case "redriveDate":
		m.Redriven = r.time(key)
	case "redriveCount":
		m.RedriveCount = r.integer(key)
	case "maxConcurrency":
		m.MaxConcurrency = r.integer(key)
	case "toleratedFailureCount":
		m.ToleratedCount = r.integer(key)
	case "toleratedFailurePercentage":
		m.ToleratedPercentage = r.float(key)
	}
}

func (r *reader) counts(name string) *Counts {
	c := &Counts{}
	for key := range r.members(name) {
		for _, named := range c.named() {
			if named.key == key {
				*named.count = r.integer(key)
			}
		}
	}
	return c
}

func (r *reader) shapes(m *MapRun) {
	for range r.elements("shapes") {
		at := r.Pos
		var s *shape
		if run := r.innerRun(); run != nil {
			s = newShape(run.Events)
		}
		if s == nil {
			r.Refuse(at, `a shape needs events whose payloads and causes are placeholders such as "$0"`)
			continue
		}
		m.packer.shapes = append(m.packer.shapes, s)
	}
}

func (r *reader) children(m *MapRun) {
	if r.runDepth >= maxRunDepth {
		r.Fail(r.Pos, tooDeep)
	}
	buf := make([]string, 16)
	for first := range r.elements("children") {
		if first != '[' {
			r.childObject(m, buf)
		} else if c := r.packedChild(m, buf); c.Row != "" {
			c.addTo(m, childStatuses[c.Outcome])
		}
	}
}

// readChild is a child from a file, with its times if it has a row and ran once.
type readChild struct {
	pack.Child
	ranOnce     bool
	start, stop int64
}

func (c *readChild) addTo(m *MapRun, status Status) {
	if m.add(c.Child, status); c.ranOnce {
		m.children.SetTimes(m.Len()-1, c.start, c.stop)
	}
}

// packedChild has no row if that is cut off or refused.
func (r *reader) packedChild(m *MapRun, buf []string) readChild {
	start := r.Pos
	parts := pack.Scan(&r.Scanner, buf)
	if r.Fault != nil {
		return readChild{}
	}
	text := r.Text[start:r.Pos]
	if compact := jsonio.OneLine(text); len(compact) < len(text) {
		text, parts = compact, pack.Split(compact, buf)
	}
	c, ok := r.admit(m, parts, true)
	if !ok {
		r.Refuse(start, "this child of a Map Run does not fit any of its shapes")
		return readChild{}
	}
	c.Row = text
	return c
}

// admit reports whether a row fits its shape, and adds its work to the Map Run's totals.
func (r *reader) admit(m *MapRun, parts pack.Row, latest bool) (c readChild, ok bool) {
	if parts.Shape < 0 || parts.Shape >= len(m.packer.shapes) {
		return c, false
	}
	s := m.packer.shapes[parts.Shape]
	start, offsets, ok := parts.Clock()
	if !ok || offsets != nil && len(offsets) != len(s.events) || len(parts.Texts) < s.texts {
		return c, false
	}
	c = readChild{Child: pack.Child{Items: 1, Outcome: s.outcome().code()}, ranOnce: s.runsOnce(), start: m.packer.origin + start}
	c.stop = c.start + s.offset(offsets, len(s.events)-1)
	m.packed.addOwn(&s.work, c.stop-c.start, childOf(m.Workflow), 1)
	for _, rest := range parts.Texts[s.texts:] {
		if rest[0] == '[' && latest {
			if _, ok := r.admit(m, pack.Split(rest, nil), false); !ok {
				return c, false
			}
			c.ranOnce = false
			m.packed.Restarts++
			continue
		}
		inside := newReader(rest)
		inside.runDepth = r.runDepth + 1
		a := inside.readExtras()
		if inside.Fault != nil || inside.Problem != nil || len(a.Earlier) > 0 {
			return c, false
		}
		m.packed.addRun(&a.Run, childOf(m.Workflow), 1)
	}
	return c, true
}

func (r *reader) childObject(m *MapRun, buf []string) {
	c, remote := readChild{}, remoteChild{Child: Child{Items: 1}}
	var run *Run
	var failure Failure
	for key := range r.members("children") {
		switch at := r.Pos; key {
		case "status":
			if remote.Status = Status(r.string(key)); !slices.Contains(childStatuses[:], remote.Status) {
				r.wrong(at, string(remote.Status), key, "a child's status")
			}
		case "items":
			remote.Items = min(r.integer(key), math.MaxInt32)
		case "packed":
			if c.Row == "" && r.is('[', key, "an array") {
				c = r.packedChild(m, buf)
			}
		case "run":
			run = r.innerRun()
		case "input":
			remote.Input = payload.Embedded(jsonio.OneLine(r.Skip()))
		case "output":
			remote.Output = payload.Embedded(jsonio.OneLine(r.Skip()))
		case "executionArn":
			remote.arn = r.string(key)
		case "startDate":
			remote.Start = r.time(key)
		case "stopDate":
			remote.Stop = r.time(key)
		case "error":
			failure.Error = r.string(key)
		case "cause":
			failure.Cause = r.string(key)
		case "redriveCount":
			remote.Redrives = r.integer(key)
		}
	}
	if r.Fault != nil {
		return
	}
	if c.Items = remote.Items; c.Row == "" {
		c.Input = remote.Input
	}
	if remote.arn != "" {
		kept := remote // a copy, so that only a remote child allocates
		if failure != (Failure{}) {
			kept.Failure = new(failure)
		}
		put(&m.remote, m.Len(), &kept)
	}
	c.addTo(m, remote.Status)
	if run != nil {
		m.Attach(m.Len()-1, run)
	}
}
