package form

import (
	"cmp"
	"slices"
	"strings"
)

// part is a stretch of finder.events: one list, or one page.
type part struct {
	from, to int
	facts
}

// logGroup is the events that name one execution.
type logGroup[E any] struct {
	events []E
	facts
}

// wrapperDepth is how deep events are looked for.
const wrapperDepth = 16

// place says where in the file a value is.
type place struct {
	depth  int
	listed bool // an element of an array, or at the top
	among  bool // after an event of the same list
}

// values reads the text as a list of values with nothing between them.
func (r *finder[E]) values() facts {
	var list listing
	for r.Peek(); r.Pos < len(r.Text); r.Peek() {
		if r.skipLogText() {
			list.first.messages = true
			continue
		}
		r.element(&list, place{listed: true})
	}
	r.endList(&list)
	return list.first
}

// listing is a list that is being read. Its elements may be events, or lists of events,
// or descriptions of an execution that come before or after its events.
type listing struct {
	first, latest facts
	part          int // the part that its own events are going into, plus 1
	parts         []int
	events, other int
}

func (r *finder[E]) element(list *listing, at place) {
	at.among = list.events > 0
	events, parts := len(r.events), len(r.parts)
	f, isEvent := r.value(at)
	switch {
	case isEvent:
		list.events++
		if len(r.events) == events {
			return
		}
		if list.part == 0 || list.part != len(r.parts) {
			r.parts = append(r.parts, part{from: events, facts: list.latest})
			list.part, list.parts = len(r.parts), append(list.parts, parts)
		}
		r.parts[list.part-1].to = len(r.events)
	case len(r.parts) > parts:
		for i := parts; i < len(r.parts); i++ {
			r.parts[i].describe(&list.latest)
			list.parts = append(list.parts, i)
		}
	case r.Fault == nil:
		list.other++
		fallthrough
	default:
		if f == nil {
			return
		}
		list.first.fill(f)
		list.first.emptyList = list.first.emptyList || f.emptyList
		if f.ARN != "" {
			list.latest.ARN, list.latest.Name, list.latest.MachineARN = f.ARN, f.Name, ""
		}
		list.latest.Definition = cmp.Or(f.Definition, list.latest.Definition)
		list.latest.fill(f)
	}
}

func (r *finder[E]) endList(list *listing) {
	for _, i := range list.parts {
		r.parts[i].describe(&list.first)
	}
}

// value reads any value. It gives the facts of one that holds no events, or nil.
func (r *finder[E]) value(at place) (f *facts, isEvent bool) {
	switch c := r.Peek(); {
	case at.depth > wrapperDepth || c != '{' && c != '[':
		if raw := r.Skip(); at.listed && strings.HasPrefix(raw, `"{`) {
			return r.message(raw, at), false
		}
		return nil, false
	case c == '{':
		return r.object(at)
	}
	var list listing
	for more := r.Enter('['); more; more = r.More(']') {
		r.element(&list, place{depth: at.depth + 1, listed: true})
	}
	r.endList(&list)
	if list.events > 0 {
		r.unreadable += list.other
	}
	if list.first.messages || at.depth == 0 {
		return &facts{messages: list.first.messages, emptyList: list.events+list.other == 0 && r.Fault == nil && r.found == 0}, false
	}
	return nil, false
}

func (r *finder[E]) object(at place) (*facts, bool) {
	start, parts, logs := r.Pos, len(r.parts), len(r.logs)
	c := candidate{inner: len(r.inner), outer: len(r.outer)}
	defer func() { r.inner, r.outer = r.inner[:c.inner], r.outer[:c.outer] }()
	var within *facts
	for more := r.Enter('{'); more; more = r.More('}') {
		written := r.Key()
		key := r.canonical(written)
		if r.eventMember(&c, key, written) {
			continue
		}
		r.Peek()
		from := r.Pos
		if f := r.wrapperMember(&c, key, at); f != nil && within == nil {
			within = f
		} else if f != nil {
			within.fill(f)
		}
		if raw := r.Since(from); raw != "null" {
			if r.outer = append(r.outer, Field{key, written, raw}); key == "executionArn" {
				c.arn = stringOf(raw)
			}
		}
	}
	if c.typ != "" && r.addEvent(&c, at, start) {
		return nil, true
	}
	r.glimpsed = r.glimpsed || strings.HasSuffix(c.detailsKey, DetailsSuffix)
	f := r.factsOf(&c, start, at)
	if within != nil {
		f.fill(within)
	}
	for _, group := range r.logs[logs:] {
		group.describe(f)
	}
	r.moreLogs = r.moreLogs || f.Paged && len(r.logs) > logs
	if len(r.parts) == parts {
		return f, false
	}
	for i := parts; i < len(r.parts); i++ {
		r.parts[i].describe(f)
		r.parts[i].Paged = r.parts[i].Paged || f.Paged
	}
	return nil, false
}

// wrapperMember passes a member's value, and looks for events in it unless it is known to be data.
func (r *finder[E]) wrapperMember(c *candidate, key string, at place) *facts {
	switch key {
	case "stepback":
		if r.Peek() == '{' && c.typ == "" {
			f := &facts{}
			f.Extras, f.ownARN = r.decoder.Extras()
			return f
		}
	case "input", "output", "parameters", "cause", "assignedVariables", "states", "mockedResponses", "resources":
	default:
		if next := r.Peek(); (next == '{' || next == '[') && (c.typ == "" || c.id == "" || c.previous == "") {
			f, _ := r.value(place{depth: at.depth + 1})
			return f
		}
	}
	r.Skip()
	return nil
}

// addEvent reports whether the candidate is an event. It keeps the event unless it is cut off or has no id.
func (r *finder[E]) addEvent(c *candidate, at place, start int) bool {
	name := c.typeName()
	// A type that stepback does not know will do where something else marks the object as an event.
	isEvent := name != "" && (at.among || c.previous != "" || strings.HasSuffix(c.detailsKey, DetailsSuffix) || r.decoder.Knows(name))
	if !isEvent || !at.listed && (c.arn == "" || c.previous == "") {
		return false
	}
	r.glimpsed = r.glimpsed || c.id != "" || c.timestamp != ""
	if r.Fault != nil || c.id == "" {
		return false
	}
	r.found++
	events := &r.events
	if c.arn != "" {
		events = &r.logGroup(c.arn).events
		r.outer = r.outer[:c.outer+len(slices.DeleteFunc(r.outer[c.outer:], func(f Field) bool {
			return c.detailsKey != "" || f.Key == "executionArn" // the record's envelope
		}))]
	} else if len(r.events) == cap(r.events) {
		r.reserve()
	}
	*events = append(*events, *new(E))
	r.decoder.Event(&(*events)[len(*events)-1], r.record(c, name, start))
	return true
}

// reserve makes room for as many events as the rest of the text seems to hold, so that little is copied.
func (r *finder[E]) reserve() {
	n := len(r.events)
	if n < 256 || r.inMessage {
		return
	}
	expected := int(float64(n) * float64(len(r.Text)) / float64(r.Pos) * 1.05)
	if expected > 64*n {
		expected = 4 * n
	}
	r.events = append(make([]E, 0, max(expected, n+n/4)), r.events...)
}

func (r *finder[E]) logGroup(arn string) *logGroup[E] {
	group := r.byARN[arn]
	if group == nil {
		group = &logGroup[E]{facts: facts{ARN: arn}}
		r.byARN[arn] = group
		r.logs = append(r.logs, group)
	}
	return group
}
