package history

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history/payload"
)

// facts are what the JSON around a list of events says about its execution.
type facts struct {
	arn, name, machineARN string
	workflow              Workflow
	definition            string // as JSON text
	annex                 *annex
	paged                 bool

	// These explain a file that has no events.
	looksLike           string
	emptyList, messages bool
}

// fill takes from other what f lacks.
func (f *facts) fill(other *facts) {
	f.arn, f.name = cmp.Or(f.arn, other.arn), cmp.Or(f.name, other.name)
	f.machineARN, f.workflow = cmp.Or(f.machineARN, other.machineARN), cmp.Or(f.workflow, other.workflow)
	f.definition, f.annex = cmp.Or(f.definition, other.definition), cmp.Or(f.annex, other.annex)
	f.looksLike, f.messages = cmp.Or(f.looksLike, other.looksLike), f.messages || other.messages
}

// part is a stretch of reader.events: one list, or one page.
type part struct {
	from, to int
	facts
}

// logGroup is the events that name one execution.
type logGroup struct {
	events []Event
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
func (r *reader) values() facts {
	var list listing
	for r.peek(); r.pos < len(r.text); r.peek() {
		if r.skipLogText() {
			list.first.messages = true
			continue
		}
		r.element(&list, place{listed: true})
	}
	r.endList(&list)
	return list.first
}

// listing is the state of a list being read. Its elements may be events, or lists of them
// and, before or after those, the descriptions that belong to them.
type listing struct {
	first, latest facts
	part          int // the part that its own events are going into, plus 1
	parts         []int
	events, other int
}

func (r *reader) element(list *listing, at place) {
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
	case r.fault == nil:
		list.other++
		fallthrough
	default:
		if f == nil {
			return
		}
		list.first.fill(f)
		list.first.emptyList = list.first.emptyList || f.emptyList
		if f.arn != "" {
			list.latest.arn, list.latest.name, list.latest.machineARN = f.arn, f.name, ""
		}
		list.latest.definition = cmp.Or(f.definition, list.latest.definition)
		list.latest.fill(f)
	}
}

// describe adds facts, unless they are about another execution.
func (f *facts) describe(other *facts) {
	if f.arn == "" || other.arn == "" || f.arn == other.arn {
		f.fill(other)
	}
}

func (r *reader) endList(list *listing) {
	for _, i := range list.parts {
		r.parts[i].describe(&list.first)
	}
}

// value reads any value. It gives the facts of one that holds no events, or nil.
func (r *reader) value(at place) (f *facts, isEvent bool) {
	switch c := r.peek(); {
	case at.depth > wrapperDepth || c != '{' && c != '[':
		if raw := r.skip(); at.listed && strings.HasPrefix(raw, `"{`) {
			return r.message(raw, at), false
		}
		return nil, false
	case c == '{':
		return r.object(at)
	}
	var list listing
	for more := r.enter('['); more; more = r.more(']') {
		r.element(&list, place{depth: at.depth + 1, listed: true})
	}
	r.endList(&list)
	if list.events > 0 {
		r.unreadable += list.other
	}
	if list.first.messages || at.depth == 0 {
		return &facts{messages: list.first.messages, emptyList: list.events+list.other == 0 && r.fault == nil && r.found == 0}, false
	}
	return nil, false
}

func (r *reader) object(at place) (*facts, bool) {
	start, parts, logs := r.pos, len(r.parts), len(r.logs)
	c := candidate{inner: len(r.inner), outer: len(r.outer)}
	defer func() { r.inner, r.outer = r.inner[:c.inner], r.outer[:c.outer] }()
	var within *facts
	for more := r.enter('{'); more; more = r.more('}') {
		written := r.key()
		key := r.canonical(written)
		if r.eventMember(&c, key, written) {
			continue
		}
		r.peek()
		from := r.pos
		if f := r.wrapperMember(&c, key, at); f != nil && within == nil {
			within = f
		} else if f != nil {
			within.fill(f)
		}
		if raw := r.since(from); raw != "null" {
			if r.outer = append(r.outer, field{key, written, raw}); key == "executionArn" {
				c.arn = stringOf(raw)
			}
		}
	}
	if c.typ != "" && r.addEvent(&c, at, start) {
		return nil, true
	}
	r.glimpsed = r.glimpsed || strings.HasSuffix(c.detailsKey, detailsSuffix)
	f := r.factsOf(&c, start, at)
	if within != nil {
		f.fill(within)
	}
	for _, group := range r.logs[logs:] {
		group.describe(f)
	}
	r.moreLogs = r.moreLogs || f.paged && len(r.logs) > logs
	if len(r.parts) == parts {
		return f, false
	}
	for i := parts; i < len(r.parts); i++ {
		r.parts[i].describe(f)
		r.parts[i].paged = r.parts[i].paged || f.paged
	}
	return nil, false
}

// wrapperMember passes a member's value, and looks for events in it unless it is known to be data.
func (r *reader) wrapperMember(c *candidate, key string, at place) *facts {
	switch key {
	case "stepback":
		if r.peek() == '{' && c.typ == "" {
			return &facts{annex: r.annex()}
		}
	case "input", "output", "parameters", "cause", "assignedVariables", "states", "mockedResponses", "resources":
	default:
		if next := r.peek(); (next == '{' || next == '[') && (c.typ == "" || c.id == "" || c.previous == "") {
			f, _ := r.value(place{depth: at.depth + 1})
			return f
		}
	}
	r.skip()
	return nil
}

// addEvent reports whether the candidate is an event, and keeps it if it is whole.
func (r *reader) addEvent(c *candidate, at place, start int) bool {
	l := r.eventLayout(c, at.among)
	if l == nil || !at.listed && (c.arn == "" || c.previous == "") {
		return false
	}
	r.glimpsed = r.glimpsed || c.id != "" || c.timestamp != ""
	if r.fault != nil || c.id == "" {
		return false
	}
	r.found++
	events := &r.events
	if c.arn != "" {
		events = &r.logGroup(c.arn).events
		r.outer = r.outer[:c.outer+len(slices.DeleteFunc(r.outer[c.outer:], func(f field) bool {
			return c.detailsKey != "" || f.key == "executionArn" // the record's envelope
		}))]
	} else if len(r.events) == cap(r.events) {
		r.reserve()
	}
	*events = append(*events, Event{})
	r.event(&(*events)[len(*events)-1], c, l, start)
	return true
}

// reserve makes room for as many events as the rest of the text seems to hold, so that little is copied.
func (r *reader) reserve() {
	n := len(r.events)
	if n < 256 || r.inMessage {
		return
	}
	expected := int(float64(n) * float64(len(r.text)) / float64(r.pos) * 1.05)
	if expected > 64*n {
		expected = 4 * n
	}
	r.events = append(make([]Event, 0, max(expected, n+n/4)), r.events...)
}

func (r *reader) logGroup(arn string) *logGroup {
	group := r.byARN[arn]
	if group == nil {
		group = &logGroup{facts: facts{arn: arn}}
		put(&r.byARN, arn, group)
		r.logs = append(r.logs, group)
	}
	return group
}

// factsOf reads the members of an object that is no event.
func (r *reader) factsOf(c *candidate, start int, at place) *facts {
	f := &facts{}
	if w := Workflow(strings.ToLower(unquote(c.typ))); w == Standard || w == Express {
		f.workflow = w
	}
	var name, column, value string
	var hasStates, hasEvents bool
	for _, m := range r.outer[c.outer:] {
		switch m.key {
		case "executionArn":
			f.arn = stringOf(m.raw)
		case "executionName":
			f.name = stringOf(m.raw)
		case "stateMachineArn":
			f.machineARN = stringOf(m.raw)
		case "name":
			name = stringOf(m.raw)
		case "nextToken":
			f.paged = m.raw != `""`
		case "definition", "stateMachineDefinition", "definitionString", "asl":
			f.definition = stringOf(m.raw)
		case "states":
			hasStates = true
		case "events", "history":
			hasEvents = true
			f.emptyList = at.depth == 0 && m.raw[0] == '[' && strings.TrimSpace(m.raw[1:]) == "]"
		case "message", "@message":
			value, column = m.raw, "@message"
		case "field":
			column = stringOf(m.raw)
		case "value":
			value = m.raw
		case "mockedResponses":
			f.looksLike = "a mock file"
		case "resources":
			f.looksLike = "a template"
		case "awslogs":
			f.looksLike = "a log subscription's event, still packed: decode its data with base64 and gunzip"
		case "executions":
			f.looksLike = "the output of list-executions, which has no events; use get-execution-history"
		}
	}
	if f.arn != "" || hasEvents && f.machineARN == "" {
		f.name = cmp.Or(f.name, name)
	}
	if raw := r.since(start); hasStates && member(raw, "startAt") != "null" {
		f.definition = raw
	}
	if column == "@message" && strings.HasPrefix(value, `"`) {
		f.fill(r.message(value, at))
	}
	return f
}

func stringOf(raw string) string {
	if raw[0] != '"' {
		return ""
	}
	return unquote(raw)
}

// message reads the log record in a string. Other messages may share the log, and are passed over.
func (r *reader) message(raw string, at place) *facts {
	if r.inMessage || !strings.Contains(raw, "execution_arn") && !strings.Contains(raw, "previous_event_id") && !strings.HasPrefix(raw, `"{\"id\":`) {
		return &facts{messages: true}
	}
	outside, sound, events, parts := r.scanner, r.problem == nil, len(r.events), len(r.parts)
	r.scanner, r.inMessage = scanner{text: unquote(raw)}, true
	r.value(place{depth: at.depth, listed: true})
	if r.fault != nil || len(r.events) > events {
		r.unreadable++
	}
	r.found -= len(r.events) - events
	r.scanner, r.inMessage, r.events, r.parts = outside, false, r.events[:events], r.parts[:parts]
	if sound && r.problem != nil {
		r.problem = payload.ErrorAt(r.text, r.pos, r.problem.Error())
	}
	return &facts{messages: true}
}
