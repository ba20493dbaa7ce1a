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
	work     work
	redrives int
}

// A placeholder for an absent text is absent too.
func placeholder(slot int) string {
	if slot < 0 {
		return ""
	}
	return "$" + strconv.Itoa(slot)
}

// newShape takes events that have placeholders. It is nil if they have anything else.
func newShape(events []Event) *shape {
	s := &shape{events: events, texts: 1, work: countWork(events), redrives: (&Run{Events: events}).Redrives()}
	valid := len(events) > 0
	note := func(text string) {
		slot := -1
		if text != "" {
			n, err := strconv.ParseUint(strings.TrimPrefix(text, "$"), 10, 30)
			slot, valid = int(n), valid && err == nil
		}
		s.slots, s.texts = append(s.slots, slot), max(s.texts, slot+1)
	}
	eachText(events, func(t payload.Text) { note(t.String()) }, note)
	if !valid {
		return nil
	}
	return s
}

func (s *shape) outcome() Status { return s.events[len(s.events)-1].Type.Outcome() }

// offset is the time from the first event to event i, in milliseconds.
func offset(events []Event, i int) int64 {
	return events[i].Time.UnixMilli() - events[0].Time.UnixMilli()
}

// eachText visits what differs from child to child: each event's variables, payload and cause.
func eachText(events []Event, text func(payload.Text), cause func(string)) {
	for i := range events {
		ev := &events[i]
		if ev.Details != nil {
			for _, v := range ev.Details.Assigned {
				text(v.Value)
			}
		}
		text(ev.Payload)
		if ev.Failure != nil {
			cause(ev.Failure.Cause)
		}
	}
}

// withTexts is a copy of events with the texts replaced, in the order of eachText.
func withTexts(events []Event, text func(payload.Text) payload.Text, cause func(string) string) []Event {
	events = slices.Clone(events)
	for i := range events {
		ev := &events[i]
		if ev.Details != nil && len(ev.Details.Assigned) > 0 {
			details := *ev.Details
			details.Assigned = slices.Clone(details.Assigned)
			for k, v := range details.Assigned {
				details.Assigned[k].Value = text(v.Value)
			}
			ev.Details = &details
		}
		ev.Payload = text(ev.Payload)
		if ev.Failure != nil {
			ev.Failure = &Failure{ev.Failure.Error, cause(ev.Failure.Cause)}
		}
	}
	return events
}

// appendShapeKey adds bytes that are equal for histories of one shape, whatever their times.
func appendShapeKey(key []byte, events []Event, slots []int) []byte {
	number := func(n int) { key = binary.AppendUvarint(key, uint64(n)) }
	text := func(s string) { key = append(binary.AppendUvarint(key, uint64(len(s))), s...) }
	flags := func(a, b, c bool) { key = append(key, bit(a)|bit(b)<<1|bit(c)<<2) }
	number(len(events))
	for i := range events {
		ev := &events[i]
		number(ev.ID)
		number(ev.Previous)
		number(ev.Number)
		number(int(ev.Source))
		text(string(ev.Type))
		text(ev.Name)
		flags(ev.Truncated, ev.Failure != nil, ev.Details != nil)
		if ev.Failure != nil {
			text(ev.Failure.Error)
		}
		d := ev.Details
		if d == nil {
			continue
		}
		text(d.Resource)
		text(d.ResourceType)
		text(d.Region)
		text(d.RoleARN)
		text(d.MapRunARN)
		text(d.Location)
		text(d.foreign.key)
		number(d.Timeout)
		number(d.Heartbeat)
		number(len(d.Assigned))
		for _, v := range d.Assigned {
			text(v.Name)
		}
		flags(d.assignedTruncated, d.foreign.inner != nil, d.foreign.outer != nil)
		for _, o := range [...]*payload.Object{d.foreign.inner, d.foreign.outer} {
			if o != nil {
				key = payload.Append(key, o)
			}
		}
	}
	for _, slot := range slots {
		number(slot + 1)
	}
	return key
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}
