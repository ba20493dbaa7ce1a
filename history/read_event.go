package history

import (
	"fmt"
	"strings"

	"stepback/history/internal/form"
	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// Event interprets a record.
func (r *reader) Event(ev *Event, c form.Record) {
	l, at := layoutOf(Type(c.Type)), c.At
	ev.Type = l.typ
	var ok bool
	if ev.ID, ok = jsonio.ParseInt(c.ID); !ok || ev.ID < 1 {
		r.Refuse(at, fmt.Sprintf("an event's id is %s, which is not a whole number from 1 up", jsonio.Brief(c.ID)))
	}
	if c.Previous != "" && c.Previous != "null" {
		switch ev.Previous, ok = jsonio.ParseInt(c.Previous); {
		case !ok || ev.Previous < 0:
			r.Refuse(at, fmt.Sprintf("the previousEventId of event %d is %s, which is not an id", ev.ID, jsonio.Brief(c.Previous)))
		case ev.Previous == ev.ID:
			r.Refuse(at, fmt.Sprintf("event %d links to itself, so its links form a cycle", ev.ID))
		case ev.Previous > ev.ID:
			r.Refuse(at, fmt.Sprintf("event %d links to the later event %d: links must lead back, or they can form a cycle", ev.ID, ev.Previous))
		}
	}
	if c.Timestamp != "" && c.Timestamp != "null" {
		if t, ok := jsonio.ParseTime(c.Timestamp); ok {
			ev.Time = t
		} else {
			r.badTime = c.Timestamp
		}
	}
	inner, outer := c.Details, c.Others
	if c.DetailsKey == "" && l.key != "" && (l.known || l.payload != "") {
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
	key := c.DetailsKey
	if key == "details" || key == "" {
		if key = ""; len(rare) > 0 && ev.detailsKey(l) == "" {
			key = detailsKey(ev.Type)
		}
	} else if key == ev.detailsKey(l) || c.Respelled && l.known && len(rare) == 0 {
		key = ""
	}
	if len(rare)+len(outer) > 0 || key != "" {
		ev.Details = r.details(l, key, rare, outer, c.Respelled)
	}
}

// setCommon sets a member that Event itself holds, and reports whether it did.
// An empty string is left for Details.Unknown, since in Event it would mean that the member is absent.
func setCommon(ev *Event, l *layout, f form.Field) bool {
	if f.Key == "" {
		return false
	}
	switch f.Key {
	case l.payload:
		ev.Payload = textOf(f.Raw)
	case l.sidecar:
		ev.Truncated = saysTruncated(f.Raw)
	case l.name:
		ev.Name = jsonio.Unquote(f.Raw)
		return ev.Name != ""
	case l.number:
		ev.Number, _ = jsonio.ParseInt(f.Raw)
	case "error", "cause":
		if l.has&hasFailure == 0 || f.Raw == `""` {
			return false
		}
		if ev.Failure == nil {
			ev.Failure = &Failure{}
		}
		if f.Key == "error" {
			ev.Failure.Error = jsonio.Unquote(f.Raw)
		} else {
			ev.Failure.Cause = jsonio.Unquote(f.Raw)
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
	return jsonio.Unquote(jsonio.Member(raw, "truncated")) == "true"
}

// details returns the rarer members of an event. Events that have the same ones share one Details.
func (r *reader) details(l *layout, key string, inner, outer []form.Field, respelled bool) *Details {
	id := append(append(append(r.scratch[:0], l.typ...), bit(respelled)), key...)
	for _, fields := range [...][]form.Field{inner, outer} {
		for _, f := range fields {
			if f.Key == "assignedVariables" {
				return newDetails(l, key, inner, outer, respelled)
			}
			id = append(append(append(append(id, 0), f.Written...), 0), f.Raw...)
		}
		id = append(id, 1)
	}
	r.scratch = id
	d, ok := r.shared[string(id)]
	if !ok {
		if d = newDetails(l, key, inner, outer, respelled); len(r.shared) < form.CacheLimit {
			put(&r.shared, string(id), d)
		}
	}
	return d
}

func newDetails(l *layout, key string, inner, outer []form.Field, respelled bool) *Details {
	d := &Details{}
	unknown := inner[:0]
	for _, f := range inner {
		if !d.set(l, f) {
			unknown = append(unknown, f)
		}
	}
	d.Unknown = Unknown{key, unknownObject(unknown, respelled), unknownObject(outer, respelled)}
	return d
}

func unknownObject(fields []form.Field, respelled bool) *payload.Object {
	if len(fields) == 0 {
		return nil
	}
	members := make([]payload.Member, len(fields))
	for i, f := range fields {
		members[i].Value, _ = payload.Parse(f.Raw) // it was scanned
		if members[i].Key = f.Written; respelled {
			members[i].Key = f.Key
		}
	}
	return payload.NewObject(members...)
}

// set reports whether f is a member that Details holds for this layout.
func (d *Details) set(l *layout, f form.Field) bool {
	text := func(member members, to *string, raw string) bool {
		if l.has&member != 0 {
			*to = jsonio.Unquote(raw)
		}
		return l.has&member != 0 && *to != ""
	}
	seconds := func(member members, to *int) bool {
		n, ok := jsonio.ParseInt(f.Raw)
		if ok = ok && l.has&member != 0; ok {
			*to = n
		}
		return ok
	}
	switch f.Key {
	case "resource":
		return text(hasResource, &d.Resource, f.Raw)
	case "resourceType":
		return text(hasResourceType, &d.ResourceType, f.Raw)
	case "region":
		return text(hasRegion, &d.Region, f.Raw)
	case "roleArn":
		return text(hasRole, &d.RoleARN, f.Raw)
	case "taskCredentials":
		return text(hasCredentials, &d.RoleARN, jsonio.Member(f.Raw, "roleArn"))
	case "mapRunArn":
		return text(hasMapRun, &d.MapRunARN, f.Raw)
	case "location":
		return text(hasLocation, &d.Location, f.Raw)
	case "timeoutInSeconds":
		return seconds(hasTimeout, &d.Timeout)
	case "heartbeatInSeconds":
		return seconds(hasHeartbeat, &d.Heartbeat)
	case "assignedVariables":
		if l.has&hasVariables == 0 || f.Raw[0] != '{' {
			return false
		}
		s := jsonio.Scanner{Text: f.Raw}
		for more := s.Enter('{'); more; more = s.More('}') {
			d.Assigned = append(d.Assigned, Variable{s.Key(), textOf(s.Skip())})
		}
		return true
	case "assignedVariablesDetails":
		d.assignedTruncated = l.has&hasVariables != 0 && saysTruncated(f.Raw)
		return l.has&hasVariables != 0
	}
	return false
}
