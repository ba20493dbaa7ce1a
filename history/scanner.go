package history

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// scanner checks JSON text and hands out slices of it, which a jsontext.Decoder would copy.
// After its first fault it is at the end of the text, so that every loop over it ends.
type scanner struct {
	text  string
	pos   int
	fault *fault
}

type fault struct {
	at     int
	reason string
	cut    bool // the text stops early, and was sound until then
}

// maxNesting is the depth of arrays and objects past which a value is refused.
const maxNesting = 10_000

func (s *scanner) fail(at int, reason string) {
	if s.fault == nil {
		s.fault = &fault{at: at, reason: reason}
	}
	s.pos = len(s.text)
}

// expected fails at the current position.
func (s *scanner) expected(what string) {
	if s.fault != nil {
		return
	}
	rest := s.text[s.pos:]
	found, _ := utf8.DecodeRuneInString(rest)
	s.fail(s.pos, fmt.Sprintf("found %q in place of %s", found, what))
	// A crash can leave zeros after the last byte that was written. Trimming one byte is much the faster.
	s.fault.cut = strings.TrimLeft(strings.TrimRight(rest, "\x00"), " \t\r\n\x00\uFFFD") == ""
}

// peek passes white space, and gives the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	text, at := s.text, s.pos
	for ; at < len(text); at++ {
		if c := text[at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			s.pos = at
			return c
		}
	}
	s.pos = at
	return 0
}

// enter passes the opening bracket, and reports whether the array or object holds anything:
//
//	for more := s.enter('['); more; more = s.more(']') {
func (s *scanner) enter(bracket byte) bool {
	if s.peek() != bracket {
		s.expected(fmt.Sprintf("%q", bracket))
		return false
	}
	s.pos++
	if s.peek() == bracket+2 { // in ASCII, both closing brackets are two past their opening ones
		s.pos++
		return false
	}
	return true
}

// more passes a comma, or else the closing bracket.
func (s *scanner) more(bracket byte) bool {
	c := s.peek()
	if c != ',' && c != bracket {
		s.expected(fmt.Sprintf("',' or %q", bracket))
		return false
	}
	s.pos++
	return c == ','
}

// key passes a member's key and its colon.
func (s *scanner) key() string {
	if s.peek() != '"' {
		s.expected("a key in double quotes")
		return ""
	}
	start := s.pos
	escaped := s.skipString()
	end := s.pos
	if s.peek() != ':' {
		s.expected("':'")
		return ""
	}
	s.pos++
	if escaped {
		return unquote(s.text[start:end])
	}
	return s.text[start+1 : end-1]
}

// skip passes a value and gives its text, or "null" after a fault.
func (s *scanner) skip() string {
	s.peek()
	start := s.pos
	s.skipValue(0)
	return s.since(start)
}

func (s *scanner) since(start int) string {
	if s.fault != nil {
		return "null"
	}
	return s.text[start:s.pos]
}

func (s *scanner) skipValue(depth int) {
	switch c := s.peek(); c {
	case '"':
		s.skipString()
	case '{', '[':
		if depth >= maxNesting {
			s.fail(s.pos, "the JSON is nested more than 10,000 deep")
			return
		}
		for more := s.enter(c); more; more = s.more(c + 2) {
			if c == '{' {
				s.key()
			}
			s.skipValue(depth + 1)
		}
	case 't':
		s.skipWord("true")
	case 'f':
		s.skipWord("false")
	case 'n':
		s.skipWord("null")
	default:
		s.skipNumber()
	}
}

func (s *scanner) skipWord(word string) {
	if strings.HasPrefix(s.text[s.pos:], word) {
		s.pos += len(word)
		return
	}
	if strings.HasPrefix(word, strings.TrimRight(s.text[s.pos:], "\r\n")) {
		s.pos = len(s.text)
	}
	s.expected("a JSON value")
}

func (s *scanner) skipNumber() {
	s.accept('-', '-')
	if !s.accept('0', '0') {
		s.skipDigits("a JSON value")
	}
	if s.accept('.', '.') {
		s.skipDigits("a digit")
	}
	if s.accept('e', 'E') {
		s.accept('+', '-')
		s.skipDigits("a digit")
	}
}

func (s *scanner) accept(a, b byte) bool {
	if s.pos < len(s.text) && (s.text[s.pos] == a || s.text[s.pos] == b) {
		s.pos++
		return true
	}
	return false
}

func (s *scanner) skipDigits(what string) {
	start := s.pos
	for s.pos < len(s.text) && isDigit(s.text[s.pos]) {
		s.pos++
	}
	if s.pos == start {
		s.expected(what)
	}
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// skipString starts at the opening quote, and reports whether the string has escapes.
func (s *scanner) skipString() (escaped bool) {
	text, at := s.text, s.pos+1
	for at < len(text) {
		c := text[at]
		switch {
		case c > '"' && c != '\\', c == ' ', c == '!':
			at++
			continue
		case c == '"':
			s.pos = at + 1
			return escaped
		case c < ' ':
			s.pos = at
			s.expected("the rest of the string")
			return escaped
		}
		escaped = true
		if at++; at == len(text) {
			break
		}
		switch text[at] {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			at++
		case 'u':
			for range 4 {
				if at++; at == len(text) || !isDigit(text[at]) && text[at]|0x20-'a' > 5 {
					s.pos = at
					s.expected("a hexadecimal digit")
					return escaped
				}
			}
			at++
		default:
			s.pos = at
			s.expected("an escape")
			return escaped
		}
	}
	s.pos = len(text)
	s.expected("the rest of the string")
	return escaped
}

// unquote is the content of a string that was scanned. Null is "", and any other value is its own text.
func unquote(raw string) string {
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
