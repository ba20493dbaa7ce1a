// Package retry counts a state's retries, and works out the waits between them.
package retry

import (
	"math"

	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
)

// Counts are the retries that each of a state's retriers has made in one visit. Nil is none.
type Counts []int

// Of is the count of one retrier.
func (c Counts) Of(retrier int) int {
	if c == nil {
		return 0
	}
	return c[retrier]
}

// Add counts retries of one of the state's retriers.
func (c *Counts) Add(state *asl.State, retrier, retries int) {
	if *c == nil {
		*c = make(Counts, len(state.Retry))
	}
	(*c)[retrier] += retries
}

// Total is $$.State.RetryCount.
func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// Backoff is the wait before a retrier's next retry, in whole seconds and before jitter.
func (c Counts) Backoff(state *asl.State, i int) clock.Millis {
	retrier := state.Retry[i]
	if retrier.Interval == 0 { // times a rate that has overflowed, it would be NaN
		return 0
	}
	wait := float64(retrier.Interval) * math.Pow(retrier.Backoff, float64(c.Of(i)))
	if retrier.MaxDelay > 0 {
		wait = min(wait, float64(retrier.MaxDelay))
	}
	return clock.Seconds(int(min(wait, float64(clock.EndOfTime))))
}

// Delay is Backoff with the retrier's jitter, which is drawn from a place.
func (c Counts) Delay(state *asl.State, i int, at random.Place) clock.Millis {
	if state.Retry[i].Jitter {
		return clock.Millis(float64(c.Backoff(state, i)) * at.Named("jitter").Fraction())
	}
	return c.Backoff(state, i)
}
