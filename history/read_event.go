package history

import (
	"fmt"
	"strings"

	"stepback/history/payload"
)

// field is a member of an object, as slices of the text.
type field struct {
	key     string // in lowerCamelCase
	written string // the key as the file has it
	raw     string
}

// candidate is an object that may turn out to be an event. Its type can come
// after its details, so the members are gathered first and interpreted at the end.
type candidate struct {
	id, previous, typ, timestamp string // raw
	arn                          string // of the execution, in a log record
	detailsKey                   string
	respelled                    bool // its keys are not as the API spells them
	inner, outer                 int  // where its members start in reader.inner and reader.outer
}

// canonical spells a PascalCase or snake_case key in lowerCamelCase.
func (r *reader) canonical(key string) string {
	if key == "" || key[0] >= 'a' && strings.IndexByte(key, '_') < 0 {
		return key
	}
	spelled, ok := r.keys[key]
	if !ok {
		words := strings.Split(key, "_")
		for i, word := range words {
			if word != "" {
				words[i] = strings.ToUpper(word[:1]) + word[1:]
			}
		}
		spelled = lowerFirst(strings.Join(words, ""))
		if len(r.keys) < cacheLimit {
			put(&r.keys, key, spelled)
		}
	}
	return spelled
}

// cacheLimit bounds the tables of things that usually repeat, for a file in which they do not.
const cacheLimit = 1 << 14

// eventMember reads a member that only an event has, and reports whether it was one.
func (r *reader) eventMember(c *candidate, key, written string) bool {
	switch key {
	case "id":
		c.id = r.skip()
	case "type":
		c.typ, c.respelled = r.skip(), key != written
	case "previousEventId":
		c.previous = r.skip()
	case "timestamp", "eventTimestamp":
		c.timestamp = r.skip()
	default:
		if key != "details" && !strings.HasSuffix(key, detailsSuffix) || c.detailsKey != "" || r.peek() != '{' {
			return false
		}
		c.detailsKey = key
		for more := r.enter('{'); more; more = r.more('}') {
			written := r.key()
			if raw := r.skip(); raw != "null" {
				r.inner = append(r.inner, field{r.canonical(written), written, raw})
			}
		}
	}
	return true
}

// eventLayout is nil unless the candidate has the type of an event. In a list of events, any name will do.
func (r *reader) eventLayout(c *candidate, listed bool) *layout {
	name := unquote(c.typ)
	if strings.HasPrefix(c.typ, "{") { // .NET's {"Value":…}
		v, _ := payload.Parse(c.typ) // it was scanned
		value, _ := payload.Field(v, "Value").(payload.String)
		name = string(value)
	}
	if l := layouts()[Type(name)]; l != nil {
		return l
	}
	if name == "" || !listed && c.previous == "" && !strings.HasSuffix(c.detailsKey, detailsSuffix) {
		return nil
	}
	return layoutOf(Type(name))
}

// event interprets a candidate that starts at an offset.
func (r *reader) event(ev *Event, c *candidate, l *layout, at int) {
	ev.Type = l.typ
	var ok bool
	if ev.ID, ok = parseInt(c.id); !ok || ev.ID < 1 {
		r.refuse(at, fmt.Sprintf("an event's id is %s, which is not a whole number from 1 up", brief(c.id)))
	}
	if c.previous != "" && c.previous != "null" {
		switch ev.Previous, ok = parseInt(c.previous); {
		case !ok || ev.Previous < 0:
			r.refuse(at, fmt.Sprintf("the previousEventId of event %d is %s, which is not an id", ev.ID, brief(c.previous)))
		case ev.Previous == ev.ID:
			r.refuse(at, fmt.Sprintf("event %d links to itself, so its links form a cycle", ev.ID))
		case ev.Previous > ev.ID:
			r.refuse(at, fmt.Sprintf("event %d links to the later event %d: links must lead back, or they can form a cycle", ev.ID, ev.Previous))
		}
	}
	if c.timestamp != "" && c.timestamp != "null" {
		if t, ok := parseTime(c.timestamp); ok {
			ev.Time = t
		} else {
			r.badTime = c.timestamp
		}
	}
	inner, outer := r.inner[c.inner:], r.outer[c.outer:]
	if c.detailsKey == "" && l.key != "" && (l.known || l.payload != "") {
		inner, outer = outer, nil // the details are flattened into the event
	}
	if l.has&hasFailure != 0 && l.known {
		ev.Failure = &Failure{}
	}
	rare := inner[:0]
	for _, f := range inner {
		if !setCommon(ev, l, f) {
			rare = append(rare, f)
		}
	}
	key := c.detailsKey
	if key == "details" || key == "" {
		if key = ""; len(rare) > 0 && ev.detailsKey(l) == "" {
			key = detailsKey(ev.Type)
		}
	} else if key == ev.detailsKey(l) || c.respelled && l.known && len(rare) == 0 {
		key = ""
	}
	if len(rare)+len(outer) > 0 || key != "" {
		ev.Details = r.details(l, key, rare, outer, c.respelled)
	}
}

func brief(raw string) string { return payload.Printable(payload.Brief(payload.Number(raw), 40)) }

// setCommon sets a member that Event itself holds, and reports whether f is one.
// An empty string is not: it is kept as a foreign member, since in Event it would mean an absent one.
func setCommon(ev *Event, l *layout, f field) bool {
	if f.key == "" {
		return false
	}
	switch f.key {
	case l.payload:
		ev.Payload = textOf(f.raw)
	case l.sidecar:
		ev.Truncated = saysTruncated(f.raw)
	case l.name:
		ev.Name = unquote(f.raw)
		return ev.Name != ""
	case l.number:
		ev.Number, _ = parseInt(f.raw)
	case "error", "cause":
		if l.has&hasFailure == 0 || f.raw == `""` {
			return false
		}
		if ev.Failure == nil {
			ev.Failure = &Failure{}
		}
		if f.key == "error" {
			ev.Failure.Error = unquote(f.raw)
		} else {
			ev.Failure.Cause = unquote(f.raw)
		}
	default:
		return false
	}
	return true
}

// textOf is a payload, which some tools have already taken out of its string.
func textOf(raw string) payload.Text {
	if raw[0] == '"' {
		return payload.Quoted(raw)
	}
	return payload.Raw(raw)
}

func saysTruncated(raw string) bool {
	if raw == `{"truncated":false}` || strings.Contains(raw, "false") && !strings.Contains(raw, "true") {
		return false
	}
	return unquote(member(raw, "truncated")) == "true"
}

// member is the text of an object's member, whatever the case of its key, or "null".
func member(raw, key string) string {
	s := scanner{text: raw}
	for more := s.peek() == '{' && s.enter('{'); more; more = s.more('}') {
		if found, value := s.key(), s.skip(); strings.EqualFold(strings.ReplaceAll(found, "_", ""), key) {
			return value
		}
	}
	return "null"
}

// details are shared between events that spell them alike.
func (r *reader) details(l *layout, key string, inner, outer []field, respelled bool) *Details {
	id := append(append(append(r.scratch[:0], l.typ...), bit(respelled)), key...)
	for _, fields := range [...][]field{inner, outer} {
		for _, f := range fields {
			if f.key == "assignedVariables" {
				return newDetails(l, key, inner, outer, respelled)
			}
			id = append(append(append(append(id, 0), f.written...), 0), f.raw...)
		}
		id = append(id, 1)
	}
	r.scratch = id
	d, ok := r.shared[string(id)]
	if !ok {
		if d = newDetails(l, key, inner, outer, respelled); len(r.shared) < cacheLimit {
			put(&r.shared, string(id), d)
		}
	}
	return d
}

func newDetails(l *layout, key string, inner, outer []field, respelled bool) *Details {
	d := &Details{}
	unknown := inner[:0]
	for _, f := range inner {
		if !d.set(l, f) {
			unknown = append(unknown, f)
		}
	}
	d.foreign = foreign{key, foreignObject(unknown, respelled), foreignObject(outer, respelled)}
	return d
}

func foreignObject(fields []field, respelled bool) *payload.Object {
	if len(fields) == 0 {
		return nil
	}
	members := make([]payload.Member, len(fields))
	for i, f := range fields {
		members[i].Value, _ = payload.Parse(f.raw) // it was scanned
		if members[i].Key = f.written; respelled {
			members[i].Key = f.key
		}
	}
	return payload.NewObject(members...)
}

// set reports whether f is a member that Details holds for this layout.
func (d *Details) set(l *layout, f field) bool {
	text := func(member members, to *string, raw string) bool {
		if l.has&member != 0 {
			*to = unquote(raw)
		}
		return l.has&member != 0 && *to != ""
	}
	seconds := func(member members, to *int) bool {
		n, ok := parseInt(f.raw)
		if ok = ok && l.has&member != 0; ok {
			*to = n
		}
		return ok
	}
	switch f.key {
	case "resource":
		return text(hasResource, &d.Resource, f.raw)
	case "resourceType":
		return text(hasResourceType, &d.ResourceType, f.raw)
	case "region":
		return text(hasRegion, &d.Region, f.raw)
	case "roleArn":
		return text(hasRole, &d.RoleARN, f.raw)
	case "taskCredentials":
		return text(hasCredentials, &d.RoleARN, member(f.raw, "roleArn"))
	case "mapRunArn":
		return text(hasMapRun, &d.MapRunARN, f.raw)
	case "location":
		return text(hasLocation, &d.Location, f.raw)
	case "timeoutInSeconds":
		return seconds(hasTimeout, &d.Timeout)
	case "heartbeatInSeconds":
		return seconds(hasHeartbeat, &d.Heartbeat)
	case "assignedVariables":
		if l.has&hasVariables == 0 || f.raw[0] != '{' {
			return false
		}
		s := scanner{text: f.raw}
		for more := s.enter('{'); more; more = s.more('}') {
			d.Assigned = append(d.Assigned, Variable{s.key(), textOf(s.skip())})
		}
		return true
	case "assignedVariablesDetails":
		d.assignedTruncated = l.has&hasVariables != 0 && saysTruncated(f.raw)
		return l.has&hasVariables != 0
	}
	return false
}
