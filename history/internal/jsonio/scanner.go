// Package jsonio reads and writes the JSON text of history files.
// It stands in for jsontext there because it is faster: see "Code of our own" in docs/speed.md.
package jsonio

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Scanner checks JSON text and hands out slices of it.
// After its first fault it is at the end of the text, so that every loop over it ends.
type Scanner struct {
	Text  string
	Pos   int
	Fault *Fault
}

// Fault is the first place where the text is not JSON.
type Fault struct {
	At     int
	Reason string
	Cut    bool // the text stops early, and was valid until then
}

// maxNesting is the depth of arrays and objects past which a value is refused.
const maxNesting = 10_000

// Fail records a fault, unless there is one already, and moves to the end of the text.
func (s *Scanner) Fail(at int, reason string) {
	if s.Fault == nil {
		s.Fault = &Fault{At: at, Reason: reason}
	}
	s.Pos = len(s.Text)
}

// expected fails at the current position.
func (s *Scanner) expected(what string) {
	if s.Fault != nil {
		return
	}
	rest := s.Text[s.Pos:]
	found, _ := utf8.DecodeRuneInString(rest)
	s.Fail(s.Pos, fmt.Sprintf("found %q in place of %s", found, what))
	// A crash can leave zeros after the last byte that was written. Trimming one byte is much the faster.
	s.Fault.Cut = strings.TrimLeft(strings.TrimRight(rest, "\x00"), " \t\r\n\x00\uFFFD") == ""
}

// Peek passes white space, and gives the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	text, at := s.Text, s.Pos
	for ; at < len(text); at++ {
		if c := text[at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			s.Pos = at
			return c
		}
	}
	s.Pos = at
	return 0
}

// Enter passes the opening bracket, and reports whether the array or object holds anything:
//
//	for more := s.Enter('['); more; more = s.More(']') {
func (s *Scanner) Enter(bracket byte) bool {
	if s.Peek() != bracket {
		s.expected(fmt.Sprintf("%q", bracket))
		return false
	}
	s.Pos++
	if s.Peek() == bracket+2 { // in ASCII, both closing brackets are two past their opening ones
		s.Pos++
		return false
	}
	return true
}

// More passes a comma, or else the closing bracket.
func (s *Scanner) More(bracket byte) bool {
	c := s.Peek()
	if c != ',' && c != bracket {
		s.expected(fmt.Sprintf("',' or %q", bracket))
		return false
	}
	s.Pos++
	return c == ','
}

// Key passes a member's key and its colon.
func (s *Scanner) Key() string {
	if s.Peek() != '"' {
		s.expected("a key in double quotes")
		return ""
	}
	start := s.Pos
	escaped := s.skipString()
	end := s.Pos
	if s.Peek() != ':' {
		s.expected("':'")
		return ""
	}
	s.Pos++
	if escaped {
		return Unquote(s.Text[start:end])
	}
	return s.Text[start+1 : end-1]
}

// Skip passes a value and gives its text, or "null" after a fault.
func (s *Scanner) Skip() string {
	s.Peek()
	start := s.Pos
	s.skipValue(0)
	return s.Since(start)
}

// Since is the text from an offset up to the position, or "null" after a fault.
func (s *Scanner) Since(start int) string {
	if s.Fault != nil {
		return "null"
	}
	return s.Text[start:s.Pos]
}

func (s *Scanner) skipValue(depth int) {
	switch c := s.Peek(); c {
	case '"':
		s.skipString()
	case '{', '[':
		if depth >= maxNesting {
			s.Fail(s.Pos, "the JSON is nested more than 10,000 deep")
			return
		}
		for more := s.Enter(c); more; more = s.More(c + 2) {
			if c == '{' {
				s.Key()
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

func (s *Scanner) skipWord(word string) {
	if strings.HasPrefix(s.Text[s.Pos:], word) {
		s.Pos += len(word)
		return
	}
	if strings.HasPrefix(word, strings.TrimRight(s.Text[s.Pos:], "\r\n")) {
		s.Pos = len(s.Text)
	}
	s.expected("a JSON value")
}

func (s *Scanner) skipNumber() {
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

func (s *Scanner) accept(a, b byte) bool {
	if s.Pos < len(s.Text) && (s.Text[s.Pos] == a || s.Text[s.Pos] == b) {
		s.Pos++
		return true
	}
	return false
}

func (s *Scanner) skipDigits(what string) {
	start := s.Pos
	for s.Pos < len(s.Text) && IsDigit(s.Text[s.Pos]) {
		s.Pos++
	}
	if s.Pos == start {
		s.expected(what)
	}
}

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// skipString starts at the opening quote, and reports whether the string has escapes.
func (s *Scanner) skipString() (escaped bool) {
	text, at := s.Text, s.Pos+1
	for at < len(text) {
		c := text[at]
		switch {
		case c > '"' && c != '\\', c == ' ', c == '!':
			at++
			continue
		case c == '"':
			s.Pos = at + 1
			return escaped
		case c < ' ':
			s.Pos = at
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
				if at++; at == len(text) || !IsDigit(text[at]) && text[at]|0x20-'a' > 5 {
					s.Pos = at
					s.expected("a hexadecimal digit")
					return escaped
				}
			}
			at++
		default:
			s.Pos = at
			s.expected("an escape")
			return escaped
		}
	}
	s.Pos = len(text)
	s.expected("the rest of the string")
	return escaped
}
