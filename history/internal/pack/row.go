// Package pack stores the children of a Map Run: their statuses, now and in the past, and their histories as rows.
// It knows nothing of events. Package history turns those into rows and back.
//
// A row is JSON text, the same in memory and in the file:
//
//	[shape, start, input, other texts…, earlier attempts' rows…, {the "stepback" member}]
//
// The start is in milliseconds from the origin. If the events are not spaced as
// the shape's are, it is an array, with the offset of each later event after the start.
package pack

import (
	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// Row is a row's elements, as JSON text.
type Row struct {
	Shape int
	times string
	Texts []string // then the rows of earlier attempts, and the "stepback" member
}

// Split takes a row apart. It may keep the elements in buf.
func Split(text string, buf []string) Row {
	s := jsonio.Scanner{Text: text}
	return Scan(&s, buf)
}

// Scan reads the next value as a row. The shape is -1 if the array is too short to be one.
func Scan(s *jsonio.Scanner, buf []string) Row {
	r := Row{Shape: -1, Texts: buf[:0]}
	for n, more := 0, s.Enter('['); more; n, more = n+1, s.More(']') {
		switch element := s.Skip(); n {
		case 0:
			if number, ok := jsonio.ParseInt(element); ok {
				r.Shape = number
			}
		case 1:
			r.times = element
		default:
			r.Texts = append(r.Texts, element)
		}
	}
	if len(r.Texts) == 0 {
		r.Shape = -1
	}
	return r
}

// Text is the text in a slot. A negative slot stands for an absent text.
func (r Row) Text(slot int) payload.Text {
	if slot < 0 {
		return payload.Text{}
	}
	return payload.Embedded(r.Texts[slot])
}

// Clock gives the start and the events' own offsets, if the row has any. It reports whether they are numbers.
func (r Row) Clock() (start int64, offsets []int64, ok bool) {
	if r.times[0] != '[' {
		n, ok := jsonio.ParseInt(r.times)
		return int64(n), nil, ok
	}
	s := jsonio.Scanner{Text: r.times}
	for more := s.Enter('['); more; more = s.More(']') {
		n, ok := jsonio.ParseInt(s.Skip())
		if !ok {
			return 0, nil, false
		}
		offsets = append(offsets, int64(n))
	}
	if len(offsets) == 0 {
		return 0, nil, false
	}
	start, offsets[0] = offsets[0], 0
	return start, offsets, true
}
