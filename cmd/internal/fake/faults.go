package fake

import (
	"maps"
	"slices"

	"stepback/cmd/internal/probe"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
)

// reaching changes a trial so that its run comes to the states and the items of the faults, as far as it still succeeds.
// Data on which they strike stays as it is, so that a command that explore prints shows the run that it tried.
func (s *search) reaching(best *trial, faults []fault.Fault) *trial {
	for _, f := range s.unstruck(best, faults) {
		for _, machine := range append([]*asl.Machine{s.config.Machine}, slices.Collect(maps.Values(s.config.Machines))...) {
			state := machine.State(f.State)
			if state == nil || f.Check(machine) != nil {
				continue
			}
			if way := newRoute(); !slices.Contains(best.entered, state) {
				if way.leadTo(state); !way.hasCatcher() { // it is for another fault to lead to a handler
					r := best.clone()
					maps.Copy(r.via, way.via)
					if t := s.from(r); t.isAsGood(best) && slices.Contains(t.entered, state) {
						best = t
					}
				}
			}
			if len(f.Items) > 0 {
				r := best.clone()
				for depth, around := range fault.MapsAround(state)[:len(f.Items)] {
					r.items[around] = max(r.items[around], f.Items[depth]+1)
				}
				r.lessons = r.lessons.With(newSketch(s.config, r, s.ways, nil).Learnt) // which arrays those are
				if t := s.from(r); t.isAsGood(best) {
					best = t
				}
			}
		}
	}
	return best
}

func (t *trial) isAsGood(other *trial) bool { return t.Succeeds || !other.Succeeds }

// unstruck are the faults that a run on a trial's data does not come to.
func (s *search) unstruck(t *trial, faults []fault.Fault) []fault.Fault {
	if len(faults) == 0 {
		return nil
	}
	c := s.config
	c.Fake, c.Faults = t.Saved(), faults
	x, err := runtime.Start(c)
	if err != nil {
		return nil // the real run reports it
	}
	_ = probe.Finish(s.ctx, x, TrialEvents) // however far it gets
	return slices.DeleteFunc(x.Faults(), fault.Fault.Struck)
}
