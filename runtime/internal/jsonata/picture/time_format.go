package picture

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// maxWidth bounds the padding that a marker can ask for.
const maxWidth = 100

// marker is a bracketed component of a time picture, or literal text if component is 0.
type marker struct {
	literal   string
	source    string // between the brackets, until it is parsed
	component byte
	names     string // "n", "N" or "Nn" if it is written as a name
	integer   *integerFormat
	maxWidth  int  // 0 for any
	zulu      bool // a zero offset is written Z
}

func parseTimePicture(picture string, refuse Refuse) []marker {
	var markers []marker
	for rest := picture; rest != ""; {
		literal, text, found := strings.Cut(rest, "[")
		if literal != "" {
			markers = append(markers, marker{literal: strings.ReplaceAll(literal, "]]", "]")})
		}
		if !found {
			break
		}
		if rest, found = strings.CutPrefix(text, "["); found {
			markers = append(markers, marker{literal: "["})
			continue
		}
		if text, rest, found = strings.Cut(text, "]"); !found {
			refuse("D3135", "the picture %q lacks a closing ]", picture)
		}
		markers = append(markers, marker{source: text})
	}
	for i, m := range markers { // only now, since unbalanced brackets are reported first
		if m.literal == "" {
			markers[i] = parseMarker(strings.Join(strings.Fields(m.source), ""), refuse)
		}
	}
	return markers
}

func usualPresentation(component byte) string {
	switch component {
	case 'Y', 'M', 'D', 'd', 'W', 'w', 'X', 'x', 'H', 'h', 'f':
		return "1"
	case 'F', 'P', 'C', 'E':
		return "n"
	case 'm', 's':
		return "01"
	case 'Z', 'z':
		return "01:01"
	}
	return ""
}

func parseWidth(text string) int {
	width, _ := strconv.Atoi(text) // 0 for "*"
	return min(max(width, 0), maxWidth)
}

func parseMarker(text string, refuse Refuse) (m marker) {
	if text == "" || usualPresentation(text[0]) == "" {
		refuse("D3132", "%q is not a component of a date or time", "["+text+"]")
	}
	m.component = text[0]
	presentation, minWidth, modifier := text[1:], 0, byte(0)
	if at := strings.LastIndexByte(presentation, ','); at >= 0 {
		least, most, _ := strings.Cut(presentation[at+1:], "-")
		presentation, minWidth, m.maxWidth = presentation[:at], parseWidth(least), parseWidth(most)
	}
	if last := len(presentation) - 1; last > 0 && strings.IndexByte("atco", presentation[last]) >= 0 {
		presentation, modifier = presentation[:last], presentation[last]
	}
	presentation = cmp.Or(presentation, usualPresentation(m.component))
	m.zulu = modifier == 't'
	isName := presentation[0] == 'n' || presentation[0] == 'N'
	switch {
	case isName && strings.IndexByte("MxFPCE", m.component) < 0:
		refuse("D3133", "the component %c has no names: only months and days do", m.component)
	case isName:
		m.names = presentation
		return m
	case strings.IndexByte("PCE", m.component) >= 0:
		m.names = "n"
		return m
	}
	m.integer = parseIntegerFormat(presentation, refuse)
	m.integer.ordinal = modifier == 'o'
	m.integer.mandatory = max(m.integer.mandatory, minWidth)
	if m.component == 'Y' && m.maxWidth > 0 {
		m.integer.mandatory = m.maxWidth
	}
	return m
}

// FormatTime writes a time, in its own zone, by a picture.
func FormatTime(t time.Time, picture string, refuse Refuse) string {
	var out strings.Builder
	for _, m := range parseTimePicture(picture, refuse) {
		switch {
		case m.component == 0:
			out.WriteString(m.literal)
		case m.names != "":
			out.WriteString(m.name(componentOf(t, m.component)))
		case m.component == 'Z' || m.component == 'z':
			out.WriteString(m.zone(t, refuse))
		default:
			out.WriteString(m.number(componentOf(t, m.component)))
		}
	}
	return out.String()
}

func componentOf(t time.Time, component byte) int {
	weekday := (int(t.Weekday())+6)%7 + 1
	// A week belongs to the month and the year of its Thursday.
	thursday := t.AddDate(0, 0, int(time.Thursday)-weekday)
	switch component {
	case 'Y':
		return t.Year()
	case 'M':
		return int(t.Month())
	case 'D':
		return t.Day()
	case 'd':
		return t.YearDay()
	case 'F':
		return weekday
	case 'X':
		return thursday.Year()
	case 'x':
		return int(thursday.Month())
	case 'W':
		return (thursday.YearDay()-1)/7 + 1
	case 'w':
		return (thursday.Day()-1)/7 + 1
	case 'H':
		return t.Hour()
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'P':
		return t.Hour() / 12
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	case 'f':
		return t.Nanosecond() / int(time.Millisecond)
	}
	return 0
}

func (m marker) name(n int) string {
	var name string
	switch m.component {
	case 'C', 'E':
		return "ISO"
	case 'P':
		return recase([...]string{"am", "pm"}[n], m.names)
	case 'F':
		name = time.Weekday(n % 7).String()
	default:
		name = time.Month(n).String()
	}
	if m.maxWidth > 0 {
		name = name[:min(len(name), m.maxWidth)]
	}
	return recase(name, m.names)
}

func (m marker) number(n int) string {
	f := float64(n)
	if m.component == 'Y' {
		if digits := cmp.Or(m.maxWidth, m.integer.mandatory+m.integer.optional); digits > 1 || m.maxWidth > 0 {
			f = math.Mod(f, math.Pow10(digits))
		}
	}
	return m.integer.format(f)
}

func (m marker) zone(t time.Time, refuse Refuse) string {
	_, seconds := t.Zone()
	sign := "+"
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	if m.component == 'z' {
		sign = "GMT" + sign
	}
	hours, minutes := seconds/3600, seconds/60%60
	var text string
	switch digits := m.integer.mandatory; {
	case m.integer.grouping.interval() > 0 || digits == 3 || digits == 4:
		text = m.number(hours*100 + minutes)
	case digits == 1 || digits == 2:
		if text = m.number(hours); minutes != 0 {
			text += fmt.Sprintf(":%02d", minutes)
		}
	default:
		refuse("D3134", "a time zone is written with one to four digits, not %d", digits)
	}
	if seconds == 0 && m.zulu {
		return "Z"
	}
	return sign + text
}
