package jsonata

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"stepback/runtime/internal/scan"
)

// Go's syntax has no look-around or back-reference, so each is written as a
// group whose name starts with a marker. A user's own name for a group gets markNamed.
const (
	markAhead     = "A"
	markNotAhead  = "a"
	markBehind    = "B"
	markNotBehind = "b"
	markReference = "R" // followed by the group's number, or by its marked name
	markNamed     = "N"
)

// JavaScript's \s, its complement, and its dot.
const (
	regexSpace    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	regexNonSpace = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	regexDot = `[^\n\r\x{2028}\x{2029}]`
)

// translateRegex rewrites the parts of JavaScript's syntax that Go's reads differently.
func translateRegex(pattern string) string {
	var out strings.Builder
	inClass := false
	for rest := pattern; rest != ""; {
		text, length := rest[:1], 1
		starts := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
		switch {
		case text == `\` && len(rest) > 1:
			text, length = translateEscape(rest, inClass)
		case inClass:
			if inClass = text != "]"; text == "[" {
				text = `\[`
			}
		case starts("[]"):
			text, length = `[^\x00-\x{10ffff}]`, len("[]")
		case starts("[^]"):
			text, length = `(?s:.)`, len("[^]")
		case text == "[":
			inClass = true
		case text == ".":
			text = regexDot
		case starts("(?="):
			text, length = "(?<"+markAhead+">", len("(?=")
		case starts("(?!"):
			text, length = "(?<"+markNotAhead+">", len("(?!")
		case starts("(?<="):
			text, length = "(?<"+markBehind+">", len("(?<=")
		case starts("(?<!"):
			text, length = "(?<"+markNotBehind+">", len("(?<!")
		case starts("(?<"):
			text, length = "(?<"+markNamed, len("(?<")
		case starts("(?P<"):
			text, length = "(?<"+markNamed, len("(?P<")
		}
		out.WriteString(text)
		rest = rest[length:]
	}
	return out.String()
}

func translateEscape(rest string, inClass bool) (text string, length int) {
	code := func(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }
	if r, length := scan.UnicodeEscape(rest); length > 0 {
		return code(r), length
	}
	r, size := utf8.DecodeRuneInString(rest[1:])
	switch {
	case r == 's' || r == 'S':
		if text = regexSpace; r == 'S' {
			text = regexNonSpace
		}
		if !inClass {
			return "[" + text + "]", 2
		}
		if strings.HasPrefix(rest[2:], "-") { // no range can start at a class
			return text + `\-`, 3
		}
		return text, 2
	case '1' <= r && r <= '9' && !inClass:
		length = 1 + digitCount(rest[1:])
		return "(?<" + markReference + rest[1:length] + ">)", length
	case strings.HasPrefix(rest, `\k<`) && strings.Contains(rest, ">") && !inClass:
		length = strings.Index(rest, ">") + 1
		return "(?<" + markReference + markNamed + rest[len(`\k<`):length] + ")", length
	case r == 'b' && inClass:
		return code('\b'), 2
	case r == 'c' && len(rest) > 2:
		return code(rune(rest[2] % 32)), 3
	case strings.ContainsRune("bBdDwWfnrtvx0", r):
		return rest[:2], 2
	}
	return code(r), 1 + size
}
