// Package scan has what the parsers of paths, intrinsic calls and JSONata share.
package scan

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Blanks may stand between tokens.
const Blanks = " \t\r\n"

// SyntaxError says where the text of a path or an intrinsic call goes wrong.
type SyntaxError struct {
	Character int // counted from 1
	Reason    string
	PastLimit bool // the text may be sound, but is too long or deep for stepback
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s (at character %d)", e.Reason, e.Character)
}

// Scanner keeps its first error and then skips to the end of the text, where every loop stops.
type Scanner struct {
	Noun string // what errors call the text
	Text string
	At   int
	Err  *SyntaxError
}

// FailAt ends the scan with an error at a byte offset.
func (s *Scanner) FailAt(offset int, format string, args ...any) {
	if s.Err == nil {
		s.Err = &SyntaxError{Character: utf8.RuneCountInString(s.Text[:offset]) + 1, Reason: fmt.Sprintf(format, args...)}
	}
	s.At = len(s.Text)
}

// Expected fails at the next character.
func (s *Scanner) Expected(what string) {
	if r, size := utf8.DecodeRuneInString(s.Rest()); size > 0 {
		s.FailAt(s.At, "expected %s, but found %q", what, r)
	} else {
		s.FailAt(s.At, "expected %s, but the %s ends", what, s.Noun)
	}
}

// Done reports whether nothing is left to read.
func (s *Scanner) Done() bool { return s.At == len(s.Text) }

// Rest is what is left to read.
func (s *Scanner) Rest() string { return s.Text[s.At:] }

// Sees reports whether the next character is one of these.
func (s *Scanner) Sees(characters string) bool {
	return !s.Done() && strings.IndexByte(characters, s.Text[s.At]) >= 0
}

// Take reads a token, if it is next.
func (s *Scanner) Take(token string) bool {
	found := strings.HasPrefix(s.Rest(), token)
	if found {
		s.At += len(token)
	}
	return found
}

// TakeWhile reads as many characters as are accepted.
func (s *Scanner) TakeWhile(accept func(rune) bool) string {
	start := s.At
	s.At = len(s.Text) - len(strings.TrimLeftFunc(s.Rest(), accept))
	return s.Text[start:s.At]
}

// SkipBlanks moves on to the next token.
func (s *Scanner) SkipBlanks() { s.At = len(s.Text) - len(strings.TrimLeft(s.Rest(), Blanks)) }

// Token takes a token that blanks may precede.
func (s *Scanner) Token(token string) bool {
	s.SkipBlanks()
	return s.Take(token)
}

// Require takes a token that must be next.
func (s *Scanner) Require(token string) {
	if !s.Token(token) {
		s.Expected("'" + token + "'")
	}
}

// UnicodeEscape reads \uXXXX, or two that are a surrogate pair. The length is 0 if text starts with neither.
func UnicodeEscape(text string) (r rune, length int) {
	const width = len(`\u0000`)
	unit := func(text string) (rune, bool) {
		if len(text) < width || !strings.HasPrefix(text, `\u`) {
			return 0, false
		}
		code, err := strconv.ParseUint(text[2:width], 16, 16)
		return rune(code), err == nil
	}
	first, ok := unit(text)
	if !ok {
		return 0, 0
	}
	second, _ := unit(text[width:])
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		return pair, 2 * width
	}
	return first, width
}
