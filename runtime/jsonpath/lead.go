package jsonpath

import "stepback/history/payload"

// Lead is the keys and indexes with which the path begins, and whether they are all of it.
func (p *Path) Lead() (lead payload.Path, whole bool) {
	for i := range p.lead {
		switch s := &p.steps[i]; {
		case s.kind == keyStep:
			lead = lead.Key(s.keys[0])
		case s.index() < 0:
			return lead, false
		default:
			lead = lead.Index(s.index())
		}
	}
	return lead, len(lead) == len(p.steps)
}
