package history

import (
	"time"

	"stepback/history/internal/pack"
)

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
	var buf [8]string
	r := pack.Split(text, buf[:])
	s := p.shapes[r.Shape]
	run := &Run{}
	var earlier []*Run
	for _, rest := range r.Texts[s.texts:] {
		if rest[0] == '[' {
			earlier = append(earlier, p.unpack(rest))
		} else {
			run = &newReader(rest).readExtras().Run // it was checked when the row was made or read
		}
	}
	run.Earlier, run.Events = earlier, withTexts(s.events, s.slots, r.Text)
	start, offsets, _ := r.Clock()
	for i := range run.Events {
		run.Events[i].Time = p.timeOf(s, start, offsets, i)
	}
	return run
}

func (p *packer) summary(text string) Child {
	var buf [8]string
	r := pack.Split(text, buf[:])
	s := p.shapes[r.Shape]
	start, offsets, _ := r.Clock()
	summary := Child{Input: r.Text(0), Start: p.timeOf(s, start, offsets, 0), Events: len(s.events), Redrives: s.redrives}
	if last, slots := len(s.events)-1, s.slots; s.outcome() != Running {
		if failure := s.events[last].Failure; failure != nil {
			summary.Failure = &Failure{failure.Error, r.Text(slots[len(slots)-1]).String()}
			slots = slots[:len(slots)-1]
		}
		summary.Output, summary.Stop = r.Text(slots[len(slots)-1]), p.timeOf(s, start, offsets, last)
	}
	for _, rest := range r.Texts[s.texts:] {
		if rest[0] == '[' && p.shapes[pack.Split(rest, nil).Shape].outcome() != Running {
			summary.Restarts++
		}
	}
	return summary
}

// appendTurns adds those of a row's attempts, without unpacking their events.
func (p *packer) appendTurns(turns []pack.Turn, text string) []pack.Turn {
	var buf [8]string
	r := pack.Split(text, buf[:])
	s := p.shapes[r.Shape]
	for _, rest := range r.Texts[s.texts:] {
		if rest[0] == '[' {
			turns = p.appendTurns(turns, rest)
		}
	}
	start, offsets, _ := r.Clock()
	for _, at := range s.turns {
		turns = append(turns, turn(p.timeOf(s, start, offsets, at), s.events[at].Type.Outcome()))
	}
	return turns
}
