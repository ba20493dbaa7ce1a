package jsonio

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history/payload"
)

// ParseInt reads a whole number that may be in a string, as it is in log records.
func ParseInt(raw string) (int, bool) {
	text := Unquote(raw)
	if text == "" || !IsDigit(text[len(text)-1]) {
		return 0, false
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n, -MaxExact <= n && n <= MaxExact
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return 0, false
	}
	return payload.Number(text).Int()
}

// ParseTime reads a timestamp as any of AWS's tools write it, to the millisecond. One with no zone is in UTC.
func ParseTime(raw string) (time.Time, bool) {
	text := Unquote(raw)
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

// Unquote is the content of a string that was scanned. Null is "", and any other value is its own text.
func Unquote(raw string) string {
	switch {
	case raw == "null" || raw == "":
		return ""
	case raw[0] != '"':
		return raw
	case strings.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw) // a lone surrogate is reported, and read as U+FFFD
	return string(text)
}

// Member is the text of an object's member, whatever the case of its key, or "null".
func Member(raw, key string) string {
	s := Scanner{Text: raw}
	for more := s.Peek() == '{' && s.Enter('{'); more; more = s.More('}') {
		if found, value := s.Key(), s.Skip(); strings.EqualFold(strings.ReplaceAll(found, "_", ""), key) {
			return value
		}
	}
	return "null"
}

// Brief is the start of a value, for a message.
func Brief(raw string) string { return payload.Printable(payload.Brief(payload.Number(raw), 40)) }

// OneLine undoes a pretty-printer's work, which would otherwise show in embedded payloads.
func OneLine(text string) string {
	if strings.IndexByte(text, '\n') < 0 {
		return text
	}
	value := jsontext.Value(text)
	_ = value.Compact() // on failure the text stands
	return string(value)
}

// IsContainer reports whether text is a JSON object or array.
func IsContainer(text string) bool {
	s := Scanner{Text: text}
	if c := s.Peek(); c != '{' && c != '[' {
		return false
	}
	s.Skip()
	return s.Fault == nil && s.Peek() == 0
}

// MaxExact is the largest whole number that survives being read as a double.
const MaxExact = 1<<53 - 1
