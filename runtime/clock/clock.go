// Package clock is simulated time, in milliseconds.
package clock

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Millis is a simulated instant since the epoch, or a span. A time.Duration
// would overflow within a hundred of the longest Waits.
type Millis int64

const (
	Second = Millis(1000)
	Day    = 24 * 60 * 60 * Second
	Never  = Millis(math.MaxInt64)
	// EndOfTime is the last instant that a timestamp can spell: the end of the year 9999.
	EndOfTime = Millis(253_402_300_799_999)

	// How long a move between states takes, and a Task whose answer does not say.
	TransitionTime = Millis(1)
	TaskTime       = Millis(100)
)

func At(t time.Time) Millis { return Millis(t.UnixMilli()) }

func Span(d time.Duration) Millis { return Millis(d.Milliseconds()) }

func Seconds(n int) Millis { return min(Millis(n), EndOfTime/Second) * Second }

func (m Millis) Time() time.Time { return time.UnixMilli(int64(m)).UTC() }

// Duration is a span as a time.Duration. That holds 292 years, so this stops at a century, which leaves room to add.
func (m Millis) Duration() time.Duration {
	const century = 100 * 365 * Day
	return time.Duration(min(max(m, -century), century)) * time.Millisecond
}

// ISO spells an instant as the context object does: a whole second has no fraction.
func (m Millis) ISO() string {
	if m%Second == 0 {
		return m.Time().Format("2006-01-02T15:04:05Z")
	}
	return m.Time().Format("2006-01-02T15:04:05.000Z")
}

// ParseDuration reads a span such as 15d, 36h or 14d1s. A bare number is seconds.
func ParseDuration(text string) (time.Duration, error) {
	const longest = 100 * 365 // days
	days, rest, found := strings.Cut(strings.TrimSpace(text), "d")
	if !found {
		days, rest = "0", days
	}
	if _, err := strconv.ParseFloat(rest, 64); err == nil {
		rest += "s"
	}
	n, badDays := strconv.ParseFloat(days, 64)
	d, badRest := time.ParseDuration("0s" + rest)
	if badDays != nil || badRest != nil || !found && rest == "" || !(n >= 0 && n+d.Hours()/24 <= longest) {
		return 0, fmt.Errorf("%q is not a time span of up to 100 years, such as 15d, 36h or 90s", text)
	}
	return time.Duration(n*24*float64(time.Hour)) + d, nil
}

// Add is the instant a span later, or Never if the span is.
func (m Millis) Add(span Millis) Millis {
	if span == Never {
		return Never
	}
	return m + span
}
