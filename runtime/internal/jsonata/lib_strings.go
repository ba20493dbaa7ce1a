package jsonata

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"stepback/history/payload"
)

func (lib library) string(args arguments) value {
	return lib.stringify(args[0], args.at(1) == payload.Bool(true))
}

// stringify casts to a string. Undefined and functions are empty.
func (ev *evaluator) stringify(v value, indent bool) payload.String {
	switch v := v.(type) {
	case nil, *function:
		return ""
	case payload.String:
		return v
	}
	if f, ok := asNumber(v); ok && !isFinite(f) {
		ev.fail("D3001", "%s cannot be made a string", spell(f))
	}
	out := &textBuilder{ev: ev}
	if indent {
		ev.writeJSON(out, v, "\n")
	} else {
		ev.writeJSON(out, v, "")
	}
	return out.value()
}

// writeJSON writes compactly if newline is empty. Otherwise newline ends with v's indentation.
func (ev *evaluator) writeJSON(out *textBuilder, v value, newline string) {
	ev.enter()
	defer ev.leave()
	inner, colon := "", ":"
	if newline != "" {
		inner, colon = newline+"  ", ": "
	}
	container := func(opener, closer string, length int, writeChild func(int)) {
		out.add(opener)
		for i := range length {
			if i > 0 {
				out.add(",")
			}
			out.add(inner)
			writeChild(i)
		}
		if length > 0 {
			out.add(newline)
		}
		out.add(closer)
	}
	switch v := v.(type) {
	case *function:
		out.add(`""`)
	case *number, payload.Number:
		f, _ := ev.float(v)
		ev.spend(containerSteps)
		out.add(spellRounded(f))
	case *list, *payload.Array:
		items := itemsOf(v)
		container("[", "]", len(items), func(i int) { ev.writeJSON(out, items[i], inner) })
	case *payload.Object:
		members := v.Members()
		container("{", "}", len(members), func(i int) {
			out.add(payload.JSON(payload.String(members[i].Key)) + colon)
			ev.writeJSON(out, members[i].Value, inner)
		})
	default:
		out.add(payload.JSON(v))
	}
}

// spellRounded keeps 15 significant digits of a number that is not whole, which hides the noise of binary fractions.
func spellRounded(f float64) string {
	if f != math.Trunc(f) {
		if rounded, err := strconv.ParseFloat(strconv.FormatFloat(f, 'e', 14, 64), 64); err == nil {
			f = rounded
		}
	}
	return spell(f)
}

// scan pays for going through a text a character at a time, which is slower than copying it.
func (ev *evaluator) scan(text string) string {
	ev.spendText(3 * len(text))
	return text
}

func (lib library) length(args arguments) value {
	return integer(utf8.RuneCountInString(args.text(0)))
}

func (lib library) substring(args arguments) value {
	text, start := args.text(0), toInt(args.float(1))
	if start < 0 {
		start = max(utf8.RuneCountInString(text)+start, 0)
	}
	text = text[runeOffset(text, start):]
	if args.has(2) {
		text = text[:runeOffset(text, toInt(args.float(2)))]
	}
	return payload.String(text)
}

func (lib library) substringBefore(args arguments) value {
	if before, _, found := strings.Cut(args.text(0), args.text(1)); found && args.has(1) {
		return payload.String(before)
	}
	return args[0]
}

func (lib library) substringAfter(args arguments) value {
	if _, after, found := strings.Cut(args.text(0), args.text(1)); found {
		return payload.String(after)
	}
	return args[0]
}

func (lib library) uppercase(args arguments) value {
	return lib.recase(cases.Upper(language.Und), args.text(0))
}

func (lib library) lowercase(args arguments) value {
	return lib.recase(cases.Lower(language.Und), args.text(0))
}

func (lib library) recase(caser cases.Caser, text string) value {
	lib.spend(containerSteps + len(text)/4)
	return payload.String(caser.String(text))
}

func (lib library) trim(args arguments) value {
	out := &textBuilder{ev: lib.evaluator}
	for word := range strings.FieldsFuncSeq(lib.scan(args.text(0)), func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' }) {
		if len(out.bytes) > 0 {
			out.add(" ")
		}
		out.add(word)
	}
	return out.value()
}

func (lib library) pad(args arguments) value {
	text, width, filler := args.text(0), toInt(args.float(1)), cmp.Or(args.text(2), " ")
	missing := max(width, -width) - utf8.RuneCountInString(text)
	if missing <= 0 {
		return args[0]
	}
	fillerLength := utf8.RuneCountInString(filler)
	repeats, part := missing/fillerLength, filler[:runeOffset(filler, missing%fillerLength)]
	lib.reserve(len(text) + repeats*len(filler) + len(part))
	padding := strings.Repeat(filler, repeats) + part
	if width < 0 {
		return payload.String(padding + text)
	}
	return payload.String(text + padding)
}

func (lib library) join(args arguments) value {
	out, items := &textBuilder{ev: lib.evaluator}, arguments(args.items(0))
	for i := range items {
		if i > 0 {
			out.add(args.text(1))
		}
		out.add(items.text(i))
	}
	return out.value()
}

func (lib library) base64Encode(args arguments) value {
	lib.reserve(base64.StdEncoding.EncodedLen(len(args.text(0))))
	return payload.String(base64.StdEncoding.EncodeToString([]byte(args.text(0))))
}

// base64Decode takes either alphabet and skips what belongs to neither, as JSONata does.
func (lib library) base64Decode(args arguments) value {
	text, _, _ := strings.Cut(lib.scan(args.text(0)), "=")
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '-' || r == '+':
			return '+'
		case r == '_' || r == '/':
			return '/'
		case r < utf8.RuneSelf && isAlphanumeric(byte(r)):
			return r
		}
		return -1
	}, text)
	if len(text)%4 == 1 {
		text = text[:len(text)-1]
	}
	decoded, _ := base64.RawStdEncoding.DecodeString(text) // valid by now
	return payload.String(strings.ToValidUTF8(string(decoded), "\uFFFD"))
}

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

const (
	urlUnreserved = "-_.!~*'()"
	urlReserved   = ";/?:@&=+$,#"
)

func urlEncoder(spared string) implementation {
	spared += urlUnreserved
	return func(lib library, args arguments) value {
		text := args.text(0)
		if !utf8.ValidString(text) {
			lib.fail("D3140", "%s holds half of a surrogate pair, which a URL cannot", quote(text))
		}
		lib.spend(len(text))
		var out []byte
		for _, c := range []byte(text) {
			if isAlphanumeric(c) || strings.IndexByte(spared, c) >= 0 {
				out = append(out, c)
			} else {
				out = fmt.Appendf(out, "%%%02X", c)
			}
		}
		return payload.String(out)
	}
}

func urlDecoder(spared string) implementation {
	return func(lib library, args arguments) value {
		text := lib.scan(args.text(0))
		out := make([]byte, 0, len(text))
		wellFormed := true
		for i := 0; i < len(text) && wellFormed; i++ {
			c := text[i]
			if c == '%' {
				code, err := strconv.ParseUint(text[i+1:min(i+3, len(text))], 16, 8)
				wellFormed = err == nil && i+3 <= len(text)
				if strings.IndexByte(spared, byte(code)) < 0 {
					c, i = byte(code), i+2
				}
			}
			out = append(out, c)
		}
		if !wellFormed || !utf8.Valid(out) {
			lib.fail("D3140", "%s is a malformed URL", quote(text))
		}
		return payload.String(out)
	}
}
