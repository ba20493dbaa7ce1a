package history

import (
	"math"
	"strconv"
	"strings"
	"time"

	"stepback/history/payload"
)

// parseInt reads a whole number that may be in a string, as it is in log records.
func parseInt(raw string) (int, bool) {
	text := unquote(raw)
	if text == "" || !isDigit(text[len(text)-1]) {
		return 0, false
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n, -maxExact <= n && n <= maxExact
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return 0, false
	}
	return payload.Number(text).Int()
}

// parseTime reads a timestamp as any of AWS's tools write it, to the millisecond. One with no zone is in UTC.
func parseTime(raw string) (time.Time, bool) {
	text := unquote(raw)
	if len(text) > len(time.DateOnly) && text[4] == '-' {
		return parseDate(text)
	}
	if _, rest, ok := strings.Cut(text, "/Date("); ok { // .NET
		ms, err := strconv.ParseInt(rest[:max(strings.IndexAny(rest, ")+-"), 0)], 10, 64)
		return epochTime(float64(ms) / 1e3), err == nil && ms < 1e14
	}
	epoch, err := strconv.ParseFloat(text, 64)
	if err != nil || !(epoch >= 0 && epoch < 1e20) {
		return time.Time{}, false
	}
	for epoch >= 1e11 { // too late to be seconds
		epoch /= 1e3
	}
	return epochTime(epoch), true
}

func epochTime(seconds float64) time.Time {
	return time.UnixMilli(int64(math.Round(seconds*1e5)) / 100).UTC()
}

func parseDate(text string) (time.Time, bool) {
	if text[10] == ' ' {
		text = text[:10] + "T" + text[11:]
	}
	const clock = "2006-01-02T15:04:05"
	for _, layout := range [...]string{time.RFC3339, clock, clock + "Z0700", clock + " Z0700", clock + " Z07:00", clock + " UTC", clock + " Z0700 MST"} {
		if t, err := time.Parse(layout, text); err == nil {
			t = time.UnixMilli(t.UnixMilli()).UTC()
			return t, text[0] != '0' && text[0] != '9' || 0 < t.Year() && t.Year() <= 9999 || t.IsZero()
		}
	}
	return time.Time{}, false
}
