package history

import (
	"cmp"
	"strconv"
)

// detailsKey is "" for an event that has no details member.
func (ev *Event) detailsKey(l *layout) string {
	switch {
	case ev.Details != nil && ev.Details.Unknown.key != "":
		return ev.Details.Unknown.key
	case !l.known && ev.Name == "" && ev.Failure == nil && (l.payload == "" || ev.Payload.IsZero()):
		return ""
	}
	return l.key
}

func (e *encoder) event(ev *Event) {
	e.Raw("{")
	e.Time("timestamp", ev.Time)
	e.Key("type")
	e.Quote(string(ev.Type))
	e.Count("id", ev.ID)
	e.Count("previousEventId", ev.Previous)
	l := layoutOf(ev.Type)
	if key := ev.detailsKey(l); key != "" {
		e.AnyKey(key)
		e.details(ev, l)
	}
	if ev.Details != nil {
		e.Members(ev.Details.Unknown.Outer)
	}
	e.Raw("}")
}

var noDetails Details

// details writes the members in the order of AWS's API model.
func (e *encoder) details(ev *Event, l *layout) {
	d := cmp.Or(ev.Details, &noDetails)
	text := func(member members, key, text string) {
		if l.has&member != 0 {
			e.Text(key, text)
		}
	}
	e.Raw("{")
	if l.name != "" {
		e.Text(l.name, ev.Name)
	}
	text(hasResourceType, "resourceType", d.ResourceType)
	text(hasResource, "resource", d.Resource)
	text(hasRegion, "region", d.Region)
	text(hasMapRun, "mapRunArn", d.MapRunARN)
	if l.number != "" {
		e.Count(l.number, ev.Number)
	}
	if l.payload != "" && !ev.Payload.IsZero() {
		e.Key(l.payload)
		e.Buf = ev.Payload.AppendQuoted(e.Buf)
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
		e.Number("timeoutInSeconds", d.Timeout)
	}
	if l.has&hasHeartbeat != 0 {
		e.Number("heartbeatInSeconds", d.Heartbeat)
	}
	if l.has&hasCredentials != 0 && d.RoleARN != "" {
		e.Key("taskCredentials")
		e.Raw("{")
		e.Text("roleArn", d.RoleARN)
		e.Raw("}")
	}
	if l.has&hasVariables != 0 {
		e.variables(d)
	}
	e.Members(d.Unknown.Inner)
	e.Raw("}")
}

func (e *encoder) variables(d *Details) {
	if len(d.Assigned) > 0 {
		e.Key("assignedVariables")
		e.Raw("{")
		for _, v := range d.Assigned {
			e.AnyKey(v.Name)
			e.Buf = v.Value.AppendQuoted(e.Buf)
		}
		e.Raw("}")
	}
	if len(d.Assigned) > 0 || d.assignedTruncated {
		e.truncated("assignedVariablesDetails", d.assignedTruncated)
	}
}

func (e *encoder) truncated(key string, truncated bool) {
	e.Key(key)
	e.Raw(`{"truncated":`)
	e.Buf = append(strconv.AppendBool(e.Buf, truncated), '}')
}

func (e *encoder) failure(f *Failure) {
	if f != nil {
		e.Text("error", f.Error)
		e.Text("cause", f.Cause)
	}
}
