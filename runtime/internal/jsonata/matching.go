package jsonata

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
)

// match is one find of a regular expression, or of a user's function that stands in for one.
type match struct {
	text       string
	start, end int // byte offsets
	index      int // the start in UTF-16 units, as JSONata reports it
	groups     []value
	next       func() *match
}

func (ev *evaluator) regexFunction(r *regex) value {
	ev.spend(containerSteps + ev.program(r).size)
	f := newFunction(2, func(ev *evaluator, args arguments) value {
		text := args.text(0)
		ev.spendText(len(text))
		from := byteOffset(text, toInt(args.float(1)))
		return ev.matchObject(ev.regexMatch(r, text, from, awsfunc.UTF16Length(text[:from])))
	})
	f.regex = r
	return f
}

// byteOffset converts an offset in UTF-16 units.
func byteOffset(text string, units int) int {
	for offset, r := range text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}

// regexMatch searches from a byte offset, which is the given number of UTF-16 units into the text.
func (ev *evaluator) regexMatch(r *regex, text string, from, units int) *match {
	offsets := ev.search(r, text, from)
	if offsets == nil {
		return nil
	}
	ev.spend(containerSteps)
	start, end := offsets[0], offsets[1]
	m := &match{text: text[start:end], start: start, end: end, index: units + awsfunc.UTF16Length(text[from:start])}
	for i := 2; i < len(offsets); i += 2 {
		if offsets[i] < 0 {
			m.groups = append(m.groups, payload.Null{})
		} else {
			m.groups = append(m.groups, payload.String(text[offsets[i]:offsets[i+1]]))
		}
	}
	m.next = func() *match {
		if end >= len(text) {
			return nil
		}
		next := ev.regexMatch(r, text, end, m.index+awsfunc.UTF16Length(m.text))
		if next != nil && next.text == "" {
			ev.fail("D1004", "the regular expression %s matches an empty string, so it would never move on", quote(r.source))
		}
		return next
	}
	return m
}

// matchObject is a match as a matcher function returns it.
func (ev *evaluator) matchObject(m *match) value {
	if m == nil {
		return nil
	}
	return ev.newObject(
		member("match", payload.String(m.text)),
		member("start", integer(m.index)),
		member("end", integer(m.index+awsfunc.UTF16Length(m.text))),
		member("groups", arrayOf(m.groups)),
		member("next", newFunction(0, func(ev *evaluator, _ arguments) value { return ev.matchObject(m.next()) })),
	)
}

// customMatch reads what a user's matcher returned.
func (lib library) customMatch(result value, text string) *match {
	if result == nil {
		return nil
	}
	start, hasStart := asNumber(payload.Field(result, "start"))
	end, hasEnd := asNumber(payload.Field(result, "end"))
	next, hasNext := payload.Field(result, "next").(*function)
	if !hasStart || !hasEnd || !hasNext {
		lib.fail("T1010", "a matcher must return an object with match, start, end, groups and next, not %s", describe(result))
	}
	lib.spend(len(text) / 8)
	return &match{
		text: payload.StringOf(payload.Field(result, "match")), index: toInt(start), groups: itemsOf(payload.Field(result, "groups")),
		start: byteOffset(text, toInt(start)), end: byteOffset(text, toInt(end)),
		next: func() *match { return lib.customMatch(lib.invoke(next), text) },
	}
}

func (lib library) literalMatch(wanted, text string, from int) *match {
	lib.spend(containerSteps)
	at := strings.Index(text[from:], wanted)
	if at < 0 {
		return nil
	}
	end := from + at + len(wanted)
	return &match{start: from + at, end: end, next: func() *match { return lib.literalMatch(wanted, text, end) }}
}

// matches yields up to limit finds of a pattern, which is a matcher or a string that is not empty.
func (lib library) matches(pattern value, text string, limit int) iter.Seq[*match] {
	return func(yield func(*match) bool) {
		if limit == 0 {
			return
		}
		var m *match
		switch f, ok := pattern.(*function); {
		case !ok:
			m = lib.literalMatch(string(pattern.(payload.String)), text, 0)
		case f.regex != nil:
			m = lib.regexMatch(f.regex, text, 0, 0)
		default:
			m = lib.customMatch(lib.invoke(f, payload.String(text)), text)
		}
		for count := 1; m != nil && yield(m) && count < limit; count++ {
			m = m.next()
		}
	}
}

// limitArgument reads the optional limit of $match, $replace or $split.
func (lib library) limitArgument(args arguments, i int, code string) int {
	if !args.has(i) {
		return math.MaxInt
	}
	if args.float(i) < 0 {
		lib.fail(code, "the limit cannot be negative, but is %s", describe(args[i]))
	}
	return toInt(args.float(i))
}

func (lib library) contains(args arguments) value {
	if args.function(1) == nil {
		return payload.Bool(args.has(1) && strings.Contains(args.text(0), args.text(1)))
	}
	for range lib.matches(args[1], args.text(0), 1) {
		return payload.Bool(true)
	}
	return payload.Bool(false)
}

func (lib library) match(args arguments) value {
	var found []value
	for m := range lib.matches(args[1], args.text(0), lib.limitArgument(args, 2, "D3040")) {
		found = append(found, lib.newObject(
			member("match", payload.String(m.text)), member("index", integer(m.index)), member("groups", arrayOf(m.groups))))
	}
	return sequenceOf(found)
}

func (lib library) split(args arguments) value {
	text, limit := args.text(0), lib.limitArgument(args, 2, "D3020")
	var pieces []value
	switch {
	case !args.has(1):
		pieces = append(pieces, args[0])
	case args[1] == payload.String(""):
		lib.spend(2 * len(text))
		pieces = make([]value, 0, len(text))
		for character := range strings.SplitSeq(text, "") {
			pieces = append(pieces, payload.String(character))
		}
	default:
		done := 0
		for m := range lib.matches(args[1], text, limit) {
			pieces = append(pieces, payload.String(text[done:max(done, m.start)]))
			done = m.end
		}
		pieces = append(pieces, payload.String(text[done:]))
	}
	return arrayOf(pieces[:min(limit, len(pieces))])
}

func (lib library) replace(args arguments) value {
	if !args.has(1) || args[1] == payload.String("") {
		lib.fail("D3010", "the pattern of $replace cannot be %s", describe(args[1]))
	}
	text, done := args.text(0), 0
	out := &textBuilder{ev: lib.evaluator}
	for m := range lib.matches(args[1], text, lib.limitArgument(args, 3, "D3011")) {
		out.add(text[done:max(done, m.start)])
		done = m.end
		replacement := args[2]
		if f := args.function(2); f != nil && args.function(1) != nil {
			replacement = lib.invoke(f, lib.matchObject(m))
		}
		template, ok := replacement.(payload.String)
		switch {
		case !ok:
			lib.fail("D3012", "the replacement in $replace must be a string, but is %s", describe(replacement))
		case args.function(1) != nil && args.function(2) == nil:
			expandTemplate(out, string(template), m)
		default:
			out.add(string(template))
		}
	}
	out.add(text[done:])
	return out.value()
}

// expandTemplate fills in $0, $1 and so on. It reads as many digits as can name a group.
func expandTemplate(out *textBuilder, template string, m *match) {
	for {
		before, rest, found := strings.Cut(template, "$")
		if out.add(before); !found {
			return
		}
		digits := digitCount(rest[:min(len(rest), len(strconv.Itoa(len(m.groups))))])
		switch {
		case digits == 0:
			out.add("$")
			template = strings.TrimPrefix(rest, "$")
		case rest[0] == '0':
			out.add(m.text)
			template = rest[1:]
		default:
			group, _ := strconv.Atoi(rest[:digits])
			if group > len(m.groups) && digits > 1 {
				group, digits = group/10, digits-1
			}
			out.add(arguments(m.groups).text(group - 1))
			template = rest[digits:]
		}
	}
}
