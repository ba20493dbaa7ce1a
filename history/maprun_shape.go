package history

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"stepback/history/payload"
)

// shape is what children that took the same path have in common: the events of the first
// of them, with a placeholder such as "$2" for each payload, variable and cause.
type shape struct {
	events   []Event
	slots    []int // the placeholders' numbers, in the order of eachText; -1 for an absent text
	texts    int   // how many texts a row of this shape has
	turns    []int // see turningEvents
	work     work
	redrives int
}

// newShape takes events that have placeholders. It is nil if they have anything else.
func newShape(events []Event) *shape {
	s := &shape{events: events, texts: 1, turns: turningEvents(events), work: countWork(events), redrives: (&Run{Events: events}).Redrives()}
	valid := len(events) > 0
	eachText(events, func(placeholder payload.Text) {
		slot := -1
		if text := placeholder.String(); text != "" {
			n, err := strconv.ParseUint(strings.TrimPrefix(text, "$"), 10, 30)
			slot, valid = int(n), valid && err == nil
		}
		s.slots, s.texts = append(s.slots, slot), max(s.texts, slot+1)
	})
	if !valid {
		return nil
	}
	return s
}

func (s *shape) outcome() Status { return s.events[len(s.events)-1].Type.Outcome() }

// runsOnce reports whether the only changes of status are the start and the end.
func (s *shape) runsOnce() bool {
	return len(s.turns) == 2 && s.events[0].Type.Outcome() == Running && s.outcome() != Running
}

// offset is the time from the first event to event i, in milliseconds.
func offset(events []Event, i int) int64 {
	return events[i].Time.UnixMilli() - events[0].Time.UnixMilli()
}

// eachText visits what differs from child to child: each event's variables, payload and cause.
func eachText(events []Event, visit func(payload.Text)) {
	for i := range events {
		ev := &events[i]
		if ev.Details != nil {
			for _, v := range ev.Details.Assigned {
				visit(v.Value)
			}
		}
		visit(ev.Payload)
		if ev.Failure != nil {
			visit(optionalText(ev.Failure.Cause))
		}
	}
}

// optionalText is absent if the text is empty.
func optionalText(text string) payload.Text {
	if text == "" {
		return payload.Text{}
	}
	return payload.Raw(text)
}

// withTexts is a copy of events that has the texts of the slots, which are in the order of eachText.
func withTexts(events []Event, slots []int, textIn func(slot int) payload.Text) []Event {
	latest, text := -1, payload.Text{}
	next := func() payload.Text {
		slot := slots[0]
		if slots = slots[1:]; slot < 0 {
			return payload.Text{}
		}
		if slot != latest { // one event after another mostly has the same payload
			latest, text = slot, textIn(slot)
		}
		return text
	}
	events = slices.Clone(events)
	for i := range events {
		ev := &events[i]
		if ev.Details != nil && len(ev.Details.Assigned) > 0 {
			details := *ev.Details
			details.Assigned = slices.Clone(details.Assigned)
			for k := range details.Assigned {
				details.Assigned[k].Value = next()
			}
			ev.Details = &details
		}
		ev.Payload = next()
		if ev.Failure != nil {
			ev.Failure = &Failure{ev.Failure.Error, next().String()}
		}
	}
	return events
}

// layoutsOf returns each event's layout. It reuses the list of the previous child, whose events mostly have the same types.
func layoutsOf(events []Event, before []*layout) []*layout {
	layouts := before[:0]
	for i := range events {
		if i < len(before) && before[i].typ == events[i].Type {
			layouts = append(layouts, before[i])
		} else {
			layouts = append(layouts, layoutOf(events[i].Type))
		}
	}
	return layouts
}

// appendSavable appends events, without the members that a file would not keep for their types.
// A shape is then the same whether it was made in this run or read from a file.
func appendSavable(dst, events []Event, layouts []*layout) []Event {
	dst = append(dst, events...)
	for i, l := range layouts {
		ev := &dst[len(dst)-len(events)+i]
		if l.name == "" {
			ev.Name = ""
		}
		if l.number == "" {
			ev.Number = 0
		}
		if l.payload == "" {
			ev.Payload = payload.Text{}
		}
		ev.Truncated = ev.Truncated && l.sidecar != ""
		if l.has&hasFailure == 0 {
			ev.Failure = nil
		} else if ev.Failure == nil && l.known {
			ev.Failure = &noFailure
		}
		if l.has&hasVariables == 0 && ev.Details != nil && len(ev.Details.Assigned) > 0 {
			details := *ev.Details
			details.Assigned, ev.Details = nil, &details
		}
	}
	return dst
}

var noFailure Failure

// appendShapeKey adds bytes that are equal for savable histories of one shape, whatever their times.
func appendShapeKey(key []byte, events []Event, layouts []*layout, slots []int) []byte {
	key = appendNumber(key, len(events))
	for i := range events {
		ev := &events[i]
		key = appendNumber(appendNumber(appendNumber(key, ev.ID), ev.Previous), ev.Number)
		key = appendString(appendString(key, string(ev.Type)), ev.Name)
		key = append(key, byte(ev.Source), bit(ev.Truncated), bit(ev.Failure != nil))
		if ev.Failure != nil {
			key = appendString(key, ev.Failure.Error)
		}
		if ev.Details != nil {
			key = ev.Details.appendKey(key, layouts[i].has)
		}
		key = append(key, 0)
	}
	for _, slot := range slots {
		key = appendNumber(key, slot+1)
	}
	return key
}

// appendKey adds a letter and a value for each member that would be saved.
func (d *Details) appendKey(key []byte, has members) []byte {
	text := func(letter byte, member members, text string) {
		if has&member != 0 && text != "" {
			key = appendString(append(key, letter), text)
		}
	}
	text('r', hasResource, d.Resource)
	text('t', hasResourceType, d.ResourceType)
	text('g', hasRegion, d.Region)
	text('o', hasRole|hasCredentials, d.RoleARN)
	text('m', hasMapRun, d.MapRunARN)
	text('l', hasLocation, d.Location)
	if has&hasTimeout != 0 && d.Timeout != 0 {
		key = appendNumber(append(key, 's'), d.Timeout)
	}
	if has&hasHeartbeat != 0 && d.Heartbeat != 0 {
		key = appendNumber(append(key, 'h'), d.Heartbeat)
	}
	for _, v := range d.Assigned {
		key = appendString(append(key, 'v'), v.Name)
	}
	if d.assignedTruncated || d.Unknown != (Unknown{}) {
		key = appendString(append(key, 'f', bit(d.assignedTruncated)), d.Unknown.key)
		for _, o := range [...]*payload.Object{d.Unknown.Inner, d.Unknown.Outer} {
			if key = append(key, bit(o != nil)); o != nil {
				key = payload.Append(key, o)
			}
		}
	}
	return key
}

func appendNumber(key []byte, n int) []byte { return binary.AppendUvarint(key, uint64(n)) }

func appendString(key []byte, s string) []byte { return append(appendNumber(key, len(s)), s...) }

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}
