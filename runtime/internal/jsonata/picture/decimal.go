package picture

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Round rounds half to even at a number of decimal places, going by the number as it is written.
func Round(f float64, places int) float64 {
	scaled := shift(f, places)
	if math.IsInf(scaled, 0) {
		return f
	}
	return shift(math.RoundToEven(scaled), -places)
}

// shift multiplies by a power of ten without the error of a multiplication.
func shift(f float64, places int) float64 {
	if places == 0 || math.IsInf(f, 0) || math.IsNaN(f) {
		return f
	}
	digits, exponent := scientific(f)
	shifted, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(exponent+places), 64) // an infinity if out of range
	return shifted
}

func scientific(f float64) (digits string, exponent int) {
	digits, power, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	exponent, _ = strconv.Atoi(power)
	return digits, exponent
}

// symbols are the characters of a decimal format.
type symbols struct {
	point, group, exponent, optional, zero rune
	minus, percent, perMille, infinity     string
}

func (s symbols) isDigit(r rune) bool       { return s.zero <= r && r <= s.zero+9 }
func (s symbols) isPlaceholder(r rune) bool { return s.isDigit(r) || r == s.optional }
func (s symbols) isActive(r rune) bool      { return s.isPlaceholder(r) || r == s.point || r == s.group }

// decimalFormat is one side of a picture.
type decimalFormat struct {
	symbols
	text                              string
	prefix, suffix                    string
	whole, fraction, exponentPart     string
	hasPoint, hasExponent, hasPassive bool
}

// FormatNumber writes a finite number by a decimal picture. Option gives a
// symbol of the decimal format by its XPath name, or "" for the usual one.
func FormatNumber(f float64, picture string, option func(name string) string, refuse Refuse) string {
	text := func(name, usual string) string { return cmp.Or(option(name), usual) }
	char := func(name, usual string) rune { return []rune(text(name, usual))[0] }
	s := symbols{
		point: char("decimal-separator", "."), group: char("grouping-separator", ","),
		exponent: char("exponent-separator", "e"), optional: char("digit", "#"), zero: char("zero-digit", "0"),
		minus: text("minus-sign", "-"), percent: text("percent", "%"), perMille: text("per-mille", "‰"),
		infinity: text("infinity", "Infinity"),
	}
	sides := strings.Split(picture, text("pattern-separator", ";"))
	if len(sides) > 2 {
		refuse("D3080", "the picture %q has more than two sub-pictures", picture)
	}
	var formats []decimalFormat
	for _, side := range sides {
		format := s.split(side)
		if code, fault := format.fault(); code != "" {
			refuse(code, "the picture %q %s", side, fault)
		}
		formats = append(formats, format)
	}
	switch {
	case f >= 0:
		return formats[0].format(f)
	case len(formats) == 2:
		return formats[1].format(-f)
	}
	return s.minus + formats[0].format(-f)
}

func (s symbols) split(text string) decimalFormat {
	d := decimalFormat{symbols: s, text: text}
	passive := func(r rune) bool { return !s.isActive(r) }
	rest := strings.TrimLeftFunc(text, passive)
	active := strings.TrimRightFunc(rest, passive)
	d.prefix, d.suffix = text[:len(text)-len(rest)], rest[len(active):]
	d.hasPassive = strings.ContainsFunc(active, func(r rune) bool { return passive(r) && r != s.exponent })
	var mantissa string
	mantissa, d.exponentPart, d.hasExponent = strings.Cut(active, string(s.exponent))
	d.whole, d.fraction, d.hasPoint = strings.Cut(mantissa, string(s.point))
	return d
}

// fault finds a rule that the picture breaks. Of several, it gives the one that JSONata reports.
func (d decimalFormat) fault() (code, reason string) {
	group, optional := string(d.group), string(d.optional)
	percents, perMilles := strings.Count(d.text, d.percent), strings.Count(d.text, d.perMille)
	_, afterOptional, _ := strings.Cut(d.fraction, optional)
	beforeOptional := d.whole[:max(strings.LastIndex(d.whole, optional), 0)]
	switch {
	case d.hasExponent && (d.exponentPart == "" || count(d.exponentPart, d.isDigit) != len([]rune(d.exponentPart))):
		return "D3093", "must have only digits in its exponent"
	case d.hasExponent && percents+perMilles > 0:
		return "D3092", "has both an exponent and a percent or per-mille sign"
	case strings.ContainsFunc(afterOptional, d.isDigit):
		return "D3091", "has a mandatory digit after an optional one in its fraction"
	case strings.ContainsFunc(beforeOptional, d.isDigit):
		return "D3090", "has a mandatory digit before an optional one in its integer part"
	case strings.Contains(d.text, group+group):
		return "D3089", "has two grouping separators in a row"
	case !d.hasPoint && strings.HasSuffix(d.whole, group):
		return "D3088", "ends its integer part with a grouping separator"
	case strings.HasSuffix(d.whole, group) || strings.HasPrefix(d.fraction, group):
		return "D3087", "has a grouping separator next to the decimal separator"
	case d.hasPassive:
		return "D3086", "has other text between its digits"
	case !strings.ContainsFunc(d.whole+d.fraction, d.isPlaceholder):
		return "D3085", "has no digit"
	case percents > 0 && perMilles > 0:
		return "D3084", "has both a percent and a per-mille sign"
	case perMilles > 1:
		return "D3083", "has more than one per-mille sign"
	case percents > 1:
		return "D3082", "has more than one percent sign"
	case strings.ContainsRune(d.fraction, d.point):
		return "D3081", "has more than one decimal separator"
	}
	return "", ""
}

func count(text string, matches func(rune) bool) (n int) {
	for _, r := range text {
		if matches(r) {
			n++
		}
	}
	return n
}

// groupingOf reads placeholders that are ordered away from the decimal point.
func (d decimalFormat) groupingOf(part []rune) (g grouping) {
	for i, r := range part {
		if r == d.group {
			g = append(g, separator{i - len(g), string(r)})
		}
	}
	return g
}

// sizes are the least digits before the point, and the least and most after it.
func (d decimalFormat) sizes() (minWhole, minFraction, maxFraction int) {
	minWhole, minFraction, maxFraction = count(d.whole, d.isDigit), count(d.fraction, d.isDigit), count(d.fraction, d.isPlaceholder)
	if minWhole == 0 && maxFraction == 0 {
		if d.hasExponent {
			minFraction, maxFraction = 1, 1
		} else {
			minWhole = 1
		}
	}
	if minWhole == 0 && d.hasExponent && strings.ContainsRune(d.whole, d.optional) {
		minWhole = 1
	}
	if minWhole == 0 && minFraction == 0 {
		minFraction = 1
	}
	return minWhole, minFraction, maxFraction
}

func (d decimalFormat) format(f float64) string {
	if strings.Contains(d.text, d.percent) {
		f *= 100
	} else if strings.Contains(d.text, d.perMille) {
		f *= 1000
	}
	exponent := 0
	if d.hasExponent && f != 0 {
		_, exponent = scientific(f)
		exponent -= count(d.whole, d.isDigit) - 1
		f = shift(f, -exponent)
	}
	if math.IsInf(f, 0) {
		return d.prefix + d.infinity + d.suffix
	}
	text := d.mantissa(math.Abs(f))
	if d.hasExponent {
		if text += string(d.exponent); exponent < 0 {
			text += d.minus
		}
		digits := padLeft(strconv.Itoa(max(exponent, -exponent)), count(d.exponentPart, d.isDigit))
		text += grouping(nil).whole(digits, d.zero)
	}
	return d.prefix + text + d.suffix
}

func (d decimalFormat) mantissa(f float64) string {
	minWhole, minFraction, maxFraction := d.sizes()
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(Round(f, maxFraction), 'f', maxFraction, 64), ".")
	fraction = fraction[:max(len(strings.TrimRight(fraction, "0")), minFraction)]

	placeholders := []rune(d.whole)
	slices.Reverse(placeholders)
	var out strings.Builder
	out.WriteString(d.groupingOf(placeholders).whole(padLeft(strings.TrimLeft(whole, "0"), minWhole), d.zero))
	if fraction != "" {
		out.WriteRune(d.point)
	}
	separators := d.groupingOf([]rune(d.fraction))
	for i, digit := range fraction {
		out.WriteString(separators.at(i))
		out.WriteRune(d.zero + digit - '0')
	}
	return out.String()
}
