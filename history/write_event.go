package history

import (
	"cmp"
	"strconv"
)

// detailsKey is "" for an event that has no details member.
func (ev *Event) detailsKey(l *layout) string {
	switch {
	case ev.Details != nil && ev.Details.foreign.key != "":
		return ev.Details.foreign.key
	case !l.known && ev.Name == "" && ev.Failure == nil && (l.payload == "" || ev.Payload.IsZero()):
		return ""
	}
	return l.key
}

func (e *encoder) event(ev *Event) {
	e.raw("{")
	e.time("timestamp", ev.Time)
	e.key("type")
	e.quote(string(ev.Type))
	e.count("id", ev.ID)
	e.count("previousEventId", ev.Previous)
	l := layoutOf(ev.Type)
	if key := ev.detailsKey(l); key != "" {
		e.anyKey(key)
		e.details(ev, l)
	}
	if ev.Details != nil {
		e.members(ev.Details.foreign.outer)
	}
	e.raw("}")
}

var noDetails Details

// details writes the members in the order of AWS's API model.
func (e *encoder) details(ev *Event, l *layout) {
	d := cmp.Or(ev.Details, &noDetails)
	text := func(member members, key, text string) {
		if l.has&member != 0 {
			e.text(key, text)
		}
	}
	e.raw("{")
	if l.name != "" {
		e.text(l.name, ev.Name)
	}
	text(hasResourceType, "resourceType", d.ResourceType)
	text(hasResource, "resource", d.Resource)
	text(hasRegion, "region", d.Region)
	text(hasMapRun, "mapRunArn", d.MapRunARN)
	if l.number != "" {
		e.count(l.number, ev.Number)
	}
	if l.payload != "" && !ev.Payload.IsZero() {
		e.key(l.payload)
		e.buf = ev.Payload.AppendQuoted(e.buf)
	}
	if l.sidecar != "" && (ev.Truncated || !ev.Payload.IsZero()) {
		e.truncated(l.sidecar, ev.Truncated)
	}
	if l.has&hasFailure != 0 {
		e.failure(ev.Failure)
	}
	text(hasLocation, "location", d.Location)
	text(hasRole, "roleArn", d.RoleARN)
	if l.has&hasTimeout != 0 {
		e.number("timeoutInSeconds", d.Timeout)
	}
	if l.has&hasHeartbeat != 0 {
		e.number("heartbeatInSeconds", d.Heartbeat)
	}
	if l.has&hasCredentials != 0 && d.RoleARN != "" {
		e.key("taskCredentials")
		e.raw("{")
		e.text("roleArn", d.RoleARN)
		e.raw("}")
	}
	if l.has&hasVariables != 0 {
		e.variables(d)
	}
	e.members(d.foreign.inner)
	e.raw("}")
}

func (e *encoder) variables(d *Details) {
	if len(d.Assigned) > 0 {
		e.key("assignedVariables")
		e.raw("{")
		for _, v := range d.Assigned {
			e.anyKey(v.Name)
			e.buf = v.Value.AppendQuoted(e.buf)
		}
		e.raw("}")
	}
	if len(d.Assigned) > 0 || d.assignedTruncated {
		e.truncated("assignedVariablesDetails", d.assignedTruncated)
	}
}

func (e *encoder) truncated(key string, truncated bool) {
	e.key(key)
	e.raw(`{"truncated":`)
	e.buf = append(strconv.AppendBool(e.buf, truncated), '}')
}
