package timeline

import "time"

// Elapsed is the time between the events at two positions, less the time in which the run had ended and waited for a redrive.
func (t *Timeline) Elapsed(from, to int) time.Duration {
	elapsed := t.event(to).Time.Sub(t.event(from).Time)
	for _, at := range t.redrives {
		if from < at && at <= to {
			elapsed -= t.event(at).Time.Sub(t.event(at - 1).Time)
		}
	}
	return elapsed
}
