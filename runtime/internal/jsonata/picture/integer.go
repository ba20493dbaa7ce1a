// Package picture formats and parses numbers and times by the picture strings
// of XPath's Functions and Operators 3.1, as far as JSONata takes them up.
package picture

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Refuse ends the work on a picture that cannot be used, with JSONata's code for the reason. It does not return.
type Refuse func(code, format string, args ...any)

// FormatInteger rounds a finite number down and writes it in digits, letters, Roman numerals or words.
func FormatInteger(f float64, picture string, refuse Refuse) string {
	return parseIntegerFormat(picture, refuse).format(math.Floor(f))
}

// ParseInteger undoes FormatInteger. It reports false for text that does not fit the picture.
func ParseInteger(text, picture string, refuse Refuse) (float64, bool) {
	return parseIntegerFormat(picture, refuse).parse(text)
}

type integerFormat struct {
	style     string // "A", "a", "I", "i", "W", "w", "Ww", or "" for digits
	ordinal   bool
	zero      rune
	mandatory int
	optional  int
	grouping  grouping
}

// grouping is the separators of a run of digits, nearest to the decimal point first.
type grouping []separator

type separator struct {
	after int // digits between it and the decimal point
	text  string
}

// interval is the distance at which the one separator repeats, or 0 if the grouping is irregular.
func (g grouping) interval() int {
	for i, s := range g {
		if s.text != g[0].text || s.after != (i+1)*g[0].after {
			return 0
		}
	}
	if len(g) == 0 {
		return 0
	}
	return g[0].after
}

// at is the separator that follows count digits, going away from the decimal point.
func (g grouping) at(count int) string {
	if i := slices.IndexFunc(g, func(s separator) bool { return s.after == count }); i >= 0 {
		return g[i].text
	}
	return ""
}

// whole writes the ASCII digits of a whole number in another family, with separators.
func (g grouping) whole(digits string, zero rune) string {
	var out strings.Builder
	interval := g.interval()
	for i, digit := range digits {
		out.WriteRune(zero + digit - '0')
		switch left := len(digits) - i - 1; {
		case left == 0:
		case interval == 0:
			out.WriteString(g.at(left))
		case left%interval == 0:
			out.WriteString(g[0].text)
		}
	}
	return out.String()
}

// zeroOf is the zero of a decimal digit's family.
func zeroOf(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) { // some families adjoin
		first--
	}
	return digit - (digit-first)%10
}

func parseIntegerFormat(picture string, refuse Refuse) *integerFormat {
	f := new(integerFormat)
	if at := strings.LastIndexByte(picture, ';'); at >= 0 {
		picture, f.ordinal = picture[:at], strings.HasPrefix(picture[at+1:], "o")
	}
	switch picture {
	case "A", "a", "I", "i", "W", "w", "Ww":
		f.style = picture
		return f
	}
	for _, r := range slices.Backward([]rune(picture)) {
		switch {
		case unicode.IsDigit(r):
			if f.mandatory > 0 && f.zero != zeroOf(r) {
				refuse("D3131", "the digits of the picture %q must be of one family", picture)
			}
			f.zero = zeroOf(r)
			f.mandatory++
		case r == '#':
			f.optional++
		default:
			f.grouping = append(f.grouping, separator{f.mandatory + f.optional, string(r)})
		}
	}
	if f.mandatory == 0 {
		refuse("D3130", "the picture %q names no known way to write an integer", picture)
	}
	return f
}

func padLeft(digits string, width int) string {
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

func (f *integerFormat) format(n float64) string {
	if n < 0 {
		return "-" + f.format(-n)
	}
	var text string
	switch {
	case f.style == "A" || f.style == "a":
		text = toLetters(n)
	case (f.style == "I" || f.style == "i") && n <= maxRoman:
		text = toRoman(int(n))
	case f.style == "W" || f.style == "w" || f.style == "Ww":
		text = toWords(n, f.ordinal)
	default:
		digits := padLeft(strconv.FormatFloat(math.Abs(n), 'f', -1, 64), f.mandatory)
		text = f.grouping.whole(digits, max(f.zero, '0'))
		if f.ordinal {
			text += ordinalSuffix(int(math.Mod(n, 100)))
		}
		return text
	}
	return recase(text, f.style)
}

// recase takes text in title case to the case of a style such as "w", "N" or "Ww".
func recase(text, style string) string {
	switch style {
	case strings.ToLower(style):
		return strings.ToLower(text)
	case strings.ToUpper(style):
		return strings.ToUpper(text)
	}
	return text
}

func ordinalSuffix(n int) string {
	if n/10 == 1 || n%10 > 3 {
		return "th"
	}
	return [...]string{"th", "st", "nd", "rd"}[n%10]
}

func (f *integerFormat) parse(text string) (float64, bool) {
	switch f.style {
	case "A", "a":
		return fromLetters(strings.ToUpper(text))
	case "I", "i":
		return fromRoman(strings.ToUpper(text))
	case "W", "w", "Ww":
		return fromWords(text)
	}
	if f.ordinal {
		text = strings.TrimRightFunc(text, unicode.IsLetter)
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case f.zero <= r && r <= f.zero+9:
			return '0' + r - f.zero
		case slices.ContainsFunc(f.grouping, func(s separator) bool { return s.text == string(r) }):
			return -1
		}
		return r
	}, strings.TrimSpace(text))
	// As in JSONata, whatever follows the digits is ignored.
	rest := strings.TrimLeft(strings.TrimLeft(text, "+-"), "0123456789")
	n, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	return n, err == nil
}

// pattern is a regular expression for the text. A width above 0 fixes the number of digits.
func (f *integerFormat) pattern(width int) string {
	switch f.style {
	case "A", "a":
		return "[a-z]+"
	case "I", "i":
		return "[mdclxvi]+"
	case "W", "w", "Ww":
		return wordsPattern()
	}
	pattern := fmt.Sprintf("[%c-%c]+", f.zero, f.zero+9)
	if width > 0 {
		pattern = fmt.Sprintf("[%c-%c]{%d}", f.zero, f.zero+9, width)
	}
	if f.ordinal {
		pattern += "(?:th|st|nd|rd)"
	}
	return pattern
}
