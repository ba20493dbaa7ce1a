package runtime

import (
	"math"

	"stepback/runtime/clock"
)

func (v *visit) retriesOf(retrier int) int {
	if v.retries == nil {
		return 0
	}
	return v.retries[retrier]
}

func (v *visit) countRetry(retrier int) {
	if v.retries == nil {
		v.retries = make([]int, len(v.state.Retry))
	}
	v.retries[retrier]++
}

func (v *visit) retryCount() int {
	total := 0
	for _, n := range v.retries {
		total += n
	}
	return total
}

// backoff is the wait before a retrier's next retry, in whole seconds and before jitter.
func (v *visit) backoff(i int) clock.Millis {
	retrier := v.state.Retry[i]
	if retrier.Interval == 0 { // times a rate that has overflowed, it would be NaN
		return 0
	}
	wait := float64(retrier.Interval) * math.Pow(retrier.Backoff, float64(v.retriesOf(i)))
	if retrier.MaxDelay > 0 {
		wait = min(wait, float64(retrier.MaxDelay))
	}
	return clock.Seconds(int(min(wait, float64(clock.EndOfTime))))
}

func (v *visit) delay(i int) clock.Millis {
	if v.state.Retry[i].Jitter {
		return clock.Millis(float64(v.backoff(i)) * v.draw().Named("jitter").Fraction())
	}
	return v.backoff(i)
}
