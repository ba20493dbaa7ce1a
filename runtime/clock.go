package runtime

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// millis is a simulated instant since the epoch, or a span. A time.Duration
// would overflow within a hundred of the longest Waits.
type millis int64

const (
	second = millis(1000)
	day    = 24 * 60 * 60 * second
	never  = millis(math.MaxInt64)
	// endOfTime is the last instant that a timestamp can spell: the end of the year 9999.
	endOfTime = millis(253_402_300_799_999)

	transitionTime = millis(1)
	taskTime       = millis(100)
)

func instant(t time.Time) millis { return millis(t.UnixMilli()) }

func span(d time.Duration) millis { return millis(d.Milliseconds()) }

func seconds(n int) millis { return min(millis(n), endOfTime/second) * second }

func (m millis) time() time.Time { return time.UnixMilli(int64(m)).UTC() }

// iso spells an instant as the context object does: a whole second has no fraction.
func (m millis) iso() string {
	if m%second == 0 {
		return m.time().Format("2006-01-02T15:04:05Z")
	}
	return m.time().Format("2006-01-02T15:04:05.000Z")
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
