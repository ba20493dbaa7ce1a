package picture

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"stepback/history/lazy"
)

var isoTimestamp = lazy.Regexp(`^(\d{4})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?)?` +
	`(?:T([01]\d|2[0-4]):([0-5]\d):([0-5]\d)(?:\.(\d+))?)?(Z|[+-][0-2]\d:?[0-5]\d)?$`)

// ParseISO reads an ISO 8601 date with or without a time. One with no offset is in UTC.
func ParseISO(text string) (time.Time, bool) {
	parts := isoTimestamp().FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}, false
	}
	c := components{'f': millisOf(parts[7]), 'Z': offsetMinutes(parts[8])}
	for i, component := range []byte("YMDHms") {
		c[component] = atoi(parts[i+1])
	}
	c['M'], c['D'] = max(c['M'], 1), max(c['D'], 1)
	return c.time(), true
}

// components are the parts of a time, by their letters in a picture. Z is in minutes.
type components map[byte]int

func (c components) time() time.Time {
	return time.Date(c['Y'], time.Month(c['M']), c['D'], c['H'], c['m']-c['Z'], c['s'], c['f']*int(time.Millisecond), time.UTC)
}

// atoi is 0 for a part that is absent.
func atoi(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func millisOf(fraction string) int { return atoi((fraction + "000")[:3]) }

// offsetMinutes reads Z, +5, -0530, GMT+05:30 and their like.
func offsetMinutes(text string) int {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	var minutes int
	switch {
	case len(parts) == 0:
	case len(parts) > 1:
		minutes = atoi(parts[0])*60 + atoi(parts[1])
	case len(parts[0]) <= 2:
		minutes = atoi(parts[0]) * 60
	default:
		minutes = atoi(parts[0])/100*60 + atoi(parts[0])%100
	}
	if strings.Contains(text, "-") {
		return -minutes
	}
	return minutes
}

// ParseTime reads a time by a picture. Parts larger than any that the picture
// has come from now. It reports false for text that does not fit the picture.
func ParseTime(text, picture string, now time.Time, refuse Refuse) (time.Time, bool) {
	markers := parseTimePicture(picture, refuse)
	pattern := "(?i)^"
	for i, m := range markers {
		abutsNumber := i+1 < len(markers) && markers[i+1].isNumber()
		pattern += "(" + m.pattern(abutsNumber) + ")"
	}
	matcher, err := regexp.Compile(pattern + "$")
	if err != nil {
		refuse("D3136", "the picture %q cannot be used to read a time", picture)
	}
	parts := matcher.FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}, false
	}
	c := components{}
	for i, m := range markers {
		if m.component != 0 && !m.read(parts[i+1], c) {
			return time.Time{}, false
		}
	}
	if len(c) == 0 {
		return time.Time{}, false
	}
	if !c.complete(now.UTC()) {
		refuse("D3136", "the picture %q lacks components that are needed to tell the time", picture)
	}
	return c.time(), true
}

func (m marker) isNumber() bool {
	return m.integer != nil && m.component != 'Z' && m.component != 'z'
}

// pattern matches the marker's text. Only its width can part it from a number that abuts it.
func (m marker) pattern(abutsNumber bool) string {
	switch {
	case m.component == 0:
		return regexp.QuoteMeta(m.literal)
	case m.names != "":
		return "[a-z]+"
	case m.component == 'f':
		return "[0-9]+"
	case m.isNumber() && abutsNumber:
		return m.integer.pattern(m.integer.mandatory)
	case m.isNumber():
		return m.integer.pattern(0)
	}
	pattern := "[-+][0-9]+"
	if m.component == 'z' {
		pattern = "GMT" + pattern
	}
	if g := m.integer.grouping; g.interval() > 0 {
		pattern += regexp.QuoteMeta(g[0].text) + "[0-9]+"
	}
	if m.zulu {
		pattern += "|Z"
	}
	return pattern
}

// read adds the marker's component to c, and reports whether the text made sense.
func (m marker) read(text string, c components) bool {
	switch {
	case m.component == 'C' || m.component == 'E':
	case m.names != "":
		first, last := 1, 12
		if m.component == 'P' {
			first, last = 0, 1
		}
		for n := first; n <= last; n++ {
			if strings.EqualFold(m.name(n), text) {
				c[m.component] = n
				return true
			}
		}
		return false
	case m.component == 'f':
		c['f'] = millisOf(text)
	case m.isNumber():
		const largest = 275_760 // the last year of JavaScript's dates, and more than any other part needs
		n, ok := m.integer.parse(text)
		c[m.component] = int(min(n, largest))
		return ok && n <= largest
	default:
		c['Z'] = offsetMinutes(text)
	}
	return true
}

func (c components) hasAny(letters string) bool {
	return strings.ContainsFunc(letters, func(letter rune) bool {
		_, ok := c[byte(letter)]
		return ok
	})
}

// complete fills in what the picture leaves out at either end. It reports false for a gap, or a date by weeks.
func (c components) complete(now time.Time) bool {
	if c.hasAny("XxWw") && !c.hasAny("YMDd") {
		return false
	}
	date, clock := "YMD", "Hmsf"
	if c.hasAny("d") && !c.hasAny("MD") {
		date = "Yd"
	}
	if c.hasAny("h") && !c.hasAny("H") {
		c['H'] = c['h']%12 + 12*c['P']
	}
	started, ended := false, false
	for _, component := range []byte(date + clock) {
		switch _, given := c[component]; {
		case given && ended:
			return false
		case given:
			started = true
		case !started:
			c[component] = componentOf(now, component)
		default:
			ended = true
			if strings.IndexByte(date, component) >= 0 {
				c[component] = 1
			}
		}
	}
	c['M'] = cmp.Or(c['M'], 1)
	if date == "Yd" {
		c['D'] = c['d']
	}
	return true
}
