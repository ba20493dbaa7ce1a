package history

import (
	"time"

	"stepback/history/payload"
)

// row is a row's elements, as JSON text.
type row struct {
	shape int
	times string
	texts []string // and what follows them
}

// splitRow may keep the elements in buf.
func splitRow(text string, buf []string) row {
	s := scanner{text: text}
	return s.row(buf)
}

// row has the shape -1 if the array is too short to be one.
func (s *scanner) row(buf []string) row {
	r := row{shape: -1, texts: buf[:0]}
	for n, more := 0, s.enter('['); more; n, more = n+1, s.more(']') {
		switch element := s.skip(); n {
		case 0:
			if number, ok := parseInt(element); ok {
				r.shape = number
			}
		case 1:
			r.times = element
		default:
			r.texts = append(r.texts, element)
		}
	}
	if len(r.texts) == 0 {
		r.shape = -1
	}
	return r
}

func (r row) text(slot int) payload.Text {
	if slot < 0 {
		return payload.Text{}
	}
	return payload.Embedded(r.texts[slot])
}

// clock gives the start and the events' own offsets, if the row has any. It reports whether they are numbers.
func (r row) clock() (start int64, offsets []int64, ok bool) {
	if r.times[0] != '[' {
		n, ok := parseInt(r.times)
		return int64(n), nil, ok
	}
	s := scanner{text: r.times}
	for more := s.enter('['); more; more = s.more(']') {
		n, ok := parseInt(s.skip())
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

// timeOf is the time of event i of a row with this clock.
func (p *packer) timeOf(s *shape, start int64, offsets []int64, i int) time.Time {
	return time.UnixMilli(p.origin + start + s.offset(offsets, i)).UTC()
}

// offset is that of event i, from a row's own offsets if it has any.
func (s *shape) offset(own []int64, i int) int64 {
	if own != nil {
		return own[i]
	}
	return offset(s.events, i)
}

func (p *packer) unpack(text string) *Run {
	r := splitRow(text, nil)
	s := p.shapes[r.shape]
	run := &Run{}
	var earlier []*Run
	for _, rest := range r.texts[s.texts:] {
		if rest[0] == '[' {
			earlier = append(earlier, p.unpack(rest))
		} else {
			run = readAnnex(rest)
		}
	}
	next := cursor(s.slots)
	run.Earlier = earlier
	run.Events = withTexts(s.events,
		func(payload.Text) payload.Text { return r.text(next()) },
		func(string) string { return r.text(next()).String() })
	start, offsets, _ := r.clock()
	for i := range run.Events {
		run.Events[i].Time = p.timeOf(s, start, offsets, i)
	}
	return run
}

func (p *packer) summary(text string) Child {
	var buf [8]string
	r := splitRow(text, buf[:])
	s := p.shapes[r.shape]
	start, offsets, _ := r.clock()
	last, slots := s.events[len(s.events)-1], s.slots
	if last.Failure != nil {
		last.Failure = &Failure{last.Failure.Error, r.text(slots[len(slots)-1]).String()}
		slots = slots[:len(slots)-1]
	}
	last.Payload, last.Time = r.text(slots[len(slots)-1]), p.timeOf(s, start, offsets, len(s.events)-1)
	summary := summarise(p.timeOf(s, start, offsets, 0), &last, len(s.events), s.redrives)
	summary.Input = r.text(0)
	for _, rest := range r.texts[s.texts:] {
		if rest[0] == '[' && p.shapes[splitRow(rest, nil).shape].outcome() != Running {
			summary.Restarts++
		}
	}
	return summary
}
