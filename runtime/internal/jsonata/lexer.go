package jsonata

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"stepback/history/payload"
	"stepback/runtime/internal/scan"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenOperator
	tokenName
	tokenVariable
	tokenLiteral
)

type token struct {
	kind     tokenKind
	text     string
	literal  value
	position int
}

const (
	whitespace    = " \t\n\r\v"
	operatorChars = ".[]{}(),@#;:?+-*/%|=<>^&!~"
)

type lexer struct {
	source string
	offset int
}

func (l *lexer) next() token {
	l.skipBlank()
	start := l.offset
	rest := l.source[start:]
	if rest == "" {
		return token{position: start}
	}
	switch c := rest[0]; {
	case strings.IndexByte(operatorChars, c) >= 0:
		return l.operator()
	case c == '"' || c == '\'':
		text := l.quoted()
		return token{tokenLiteral, l.source[start:l.offset], payload.String(text), start}
	case isDigit(c):
		return l.number()
	case c == '`':
		name, _, closed := strings.Cut(rest[1:], "`")
		if !closed {
			failAt(start, "S0105", "the quoted field name has no closing backquote")
		}
		l.offset += len(name) + len("``")
		return token{kind: tokenName, text: name, position: start}
	}
	return l.word()
}

func (l *lexer) skipBlank() {
	for {
		rest := strings.TrimLeft(l.source[l.offset:], whitespace)
		l.offset = len(l.source) - len(rest)
		if !strings.HasPrefix(rest, "/*") {
			return
		}
		length := strings.Index(rest[2:], "*/")
		if length < 0 {
			failAt(l.offset, "S0106", "the comment has no closing */")
		}
		l.offset += length + len("/**/")
	}
}

func (l *lexer) operator() token {
	start := l.offset
	text := l.source[start:min(start+2, len(l.source))]
	switch text {
	case "..", ":=", "!=", ">=", "<=", "**", "~>":
	default:
		if text = text[:1]; text == "!" || text == "~" {
			failAt(start, "S0204", "%q is not an operator", text)
		}
	}
	l.offset += len(text)
	return token{kind: tokenOperator, text: text, position: start}
}

func (l *lexer) word() token {
	t := token{kind: tokenName, text: l.source[l.offset:], position: l.offset}
	if end := strings.IndexAny(t.text, whitespace+operatorChars); end >= 0 {
		t.text = t.text[:end]
	}
	l.offset += len(t.text)
	switch t.text {
	case "and", "or", "in":
		t.kind = tokenOperator
	case "true", "false":
		t.kind, t.literal = tokenLiteral, payload.Bool(t.text == "true")
	case "null":
		t.kind, t.literal = tokenLiteral, payload.Null{}
	default:
		if t.text[0] == '$' {
			t.kind = tokenVariable
		}
	}
	return t
}

func (l *lexer) number() token {
	start := l.offset
	text := l.source[start:]
	if len(text) > 1 && text[0] == '0' && isDigit(text[1]) {
		text = "0"
	}
	text = text[:decimalLength(text)]
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		failAt(start, "S0102", "the number %s is out of range", quote(text))
	}
	l.offset += len(text)
	return token{tokenLiteral, text, numberOf(f), start}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func digitCount(text string) int {
	return len(text) - len(strings.TrimLeft(text, "0123456789"))
}

// decimalLength measures the unsigned number, with any fraction and exponent, that starts text.
func decimalLength(text string) int {
	end := digitCount(text)
	if end == 0 {
		return 0
	}
	if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		end += 1 + digitCount(text[end+1:])
	}
	if end+1 < len(text) && (text[end] == 'e' || text[end] == 'E') {
		at := end + 1
		if text[at] == '+' || text[at] == '-' {
			at++
		}
		if count := digitCount(text[at:]); count > 0 {
			end = at + count
		}
	}
	return end
}

func (l *lexer) quoted() string {
	start := l.offset
	var text []byte
	for l.offset++; l.offset < len(l.source); {
		c := l.source[l.offset]
		l.offset++
		switch {
		case c == l.source[start]:
			return string(text)
		case c == '\\' && l.offset < len(l.source):
			text = l.escape(text)
		default:
			text = append(text, c)
		}
	}
	failAt(start, "S0101", "the string has no closing quote")
	return ""
}

// escape reads what follows a backslash.
func (l *lexer) escape(text []byte) []byte {
	start := l.offset - 1
	if at := strings.IndexByte(`"\/bfnrt`, l.source[l.offset]); at >= 0 {
		l.offset++
		return append(text, "\"\\/\b\f\n\r\t"[at])
	}
	if letter, _ := utf8.DecodeRuneInString(l.source[l.offset:]); letter != 'u' {
		failAt(start, "S0103", `a string cannot hold the escape \%c`, letter)
	}
	r, length := scan.UnicodeEscape(l.source[start:])
	if length == 0 {
		failAt(start, "S0104", `the escape \u needs four hexadecimal digits`)
	}
	l.offset = start + length
	if utf16.IsSurrogate(r) { // kept as invalid UTF-8, which $encodeUrl must refuse
		return append(text, 0xFF)
	}
	return utf8.AppendRune(text, r)
}

// regex reads on from just after an opening slash.
func (l *lexer) regex() (pattern, flags string) {
	start, depth, inClass := l.offset, 0, false
	for ; l.offset < len(l.source); l.offset++ {
		switch c := l.source[l.offset]; {
		case c == '\\':
			l.offset++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '/' && depth == 0:
			if l.offset == start {
				failAt(start-1, "S0301", "the regular expression is empty")
			}
			pattern, rest := l.source[start:l.offset], l.source[l.offset+1:]
			flags = rest[:len(rest)-len(strings.TrimLeft(rest, "im"))]
			l.offset += 1 + len(flags)
			return pattern, flags
		}
	}
	failAt(start-1, "S0302", "the regular expression has no closing /")
	return "", ""
}

// signature reads on from just after an opening angle bracket, and gives what the brackets enclose.
func (l *lexer) signature() string {
	rest := l.source[l.offset-1:]
	length := bracketedLength(rest)
	if length < 0 {
		failAt(l.offset-1, "S0203", "the function's signature has no closing >")
	}
	l.offset += length - 1
	return rest[1 : length-1]
}
