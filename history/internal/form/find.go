// Package form finds the events of executions in a file, whichever tool wrote it: the AWS CLI, an SDK,
// CloudWatch Logs or stepback. It knows how those tools wrap and spell events, and not what an event means.
package form

import (
	"cmp"
	"strings"

	"stepback/history/payload"
)

// Decoder turns what Find comes across into the caller's own types.
type Decoder[E any] interface {
	// Knows reports whether a name is that of an event type.
	Knows(eventType string) bool
	Event(into *E, record Record)
	// Extras reads the "stepback" member, at which the Reader stands.
	// It returns a number for it, from 1 up, and the execution's ARN if the member has one.
	Extras() (number int, arn string)
}

// Execution is all that a file has of one run. What the file does not say is zero.
type Execution[E any] struct {
	facts
	Lists      [][]E // its events, in no particular order, and perhaps repeated
	Logged     bool  // the events are log records
	Unreadable int   // how many entries of the whole file are not events
}

// finder looks for events in one pass over the text.
type finder[E any] struct {
	*Reader
	decoder Decoder[E]

	events []E // those that do not name their execution
	parts  []part
	logs   []*logGroup[E] // those that do
	byARN  map[string]*logGroup[E]

	found      int  // events, of both kinds
	glimpsed   bool // something was seen that only an event has
	unreadable int  // entries among the events that are not events
	moreLogs   bool // a log's listing has a further page
}

func newFinder[E any](r *Reader, decoder Decoder[E]) *finder[E] {
	r.Text = jsonOfCSV(r.Text)
	return &finder[E]{Reader: r, decoder: decoder, byARN: map[string]*logGroup[E]{}}
}

// Find reads all of the text, and returns its executions in the order in which they first appear.
// Text that is cut off is no error if an event comes before the cut.
func Find[E any](text *Reader, decoder Decoder[E]) ([]*Execution[E], error) {
	r := newFinder(text, decoder)
	top := r.values()
	switch {
	case r.Fault != nil && !r.Fault.Cut:
		return nil, r.syntaxError()
	case r.Problem != nil:
		return nil, r.Problem
	case r.found == 0 && r.Fault != nil:
		return nil, payload.ErrorAt(r.Text, r.Fault.At, "the file is cut off before the end of any event")
	case r.found == 0:
		return nil, r.whyNoEvents(top)
	}
	return r.executions(), nil
}

// Recognise reports whether the text looks like the start of a history.
func Recognise[E any](text *Reader, decoder Decoder[E]) bool {
	r := newFinder(text, decoder)
	top := r.values()
	return r.found > 0 || r.glimpsed || top.emptyList || r.isPython() && strings.Contains(r.Text, "'previousEventId': ")
}

// First reads the value that starts the text, and reports whether it is exactly one event.
func First[E any](text *Reader, decoder Decoder[E]) (event E, ok bool) {
	r := newFinder(text, decoder)
	if r.value(place{listed: true}); r.Fault != nil || len(r.events) != 1 {
		return event, false
	}
	return r.events[0], true
}

// executions joins the parts that belong to the same run.
func (r *finder[E]) executions() []*Execution[E] {
	var all []*Execution[E]
	byName := map[string]*Execution[E]{}
	add := func(events []E, f *facts) *Execution[E] {
		key := cmp.Or(f.ownARN, f.ARN, f.Name)
		x := byName[key]
		if x == nil {
			x = &Execution[E]{facts: *f, Unreadable: r.unreadable}
			byName[key], all = x, append(all, x)
		}
		x.fill(f)
		x.Lists, x.Paged = append(x.Lists, events), x.Paged && f.Paged
		return x
	}
	var latest *Execution[E]
	for _, p := range r.parts {
		x := add(r.events[p.from:p.to], &p.facts)
		if n := len(x.Lists); x == latest { // pages that follow one another need no copy
			before := x.Lists[n-2]
			x.Lists = append(x.Lists[:n-2], before[:len(before)+p.to-p.from])
		}
		latest = x
	}
	for _, log := range r.logs {
		log.Paged = r.moreLogs
		add(log.events, &log.facts).Logged = true
	}
	return all
}
