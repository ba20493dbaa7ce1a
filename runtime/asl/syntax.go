package asl

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history/payload"
)

// read parses the JSON. The node is nil if a mistake leaves nothing to compile.
func (c *compiler) read(text string) (*node, error) {
	if len(text) > maxBytes {
		return nil, errTooLarge()
	}
	if strings.TrimSpace(text) == "" {
		c.atOffset(0, "the definition is empty", `it must be a JSON object with "StartAt" and "States"`)
		return nil, nil
	}
	defer c.classify(len(c.mistakes), BadJSON)
	s := scanner{report: &c.report, text: text, clean: []byte(text), bare: map[int]string{}}
	if err := s.scan(); err != nil {
		return nil, err
	}
	s.decoder = jsontext.NewDecoder(bytes.NewBuffer(s.clean), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, ok := s.value()
	if !ok || s.skipSpace(int(s.decoder.InputOffset())) < len(text) {
		s.explain()
		return nil, nil
	}
	root.adopt()
	return &root, nil
}

// value reads the next value into a node. It reports false at the first thing that is not JSON.
func (s *scanner) value() (n node, ok bool) {
	at := s.nextToken()
	token, err := s.decoder.ReadToken()
	if err != nil {
		return n, false
	}
	n.keyAt, n.valueAt = at, at
	switch token.Kind() {
	case '{', '[':
		ok = s.container(&n, token.Kind() == '{')
		return n, ok
	case '"':
		n.value = payload.String(cmp.Or(s.bare[at], token.String()))
	case '0':
		n.value = payload.Number(token.String())
	case 'n':
		n.value = payload.Null{}
	case 't', 'f':
		n.value = payload.Bool(token.Bool())
	}
	// The decoder takes the 0 of 01, or the true of trueish, for a whole value.
	if end := int(s.decoder.InputOffset()); token.Kind() != '"' && end < len(s.text) && isWordByte(s.clean[end]) {
		s.badWord = s.text[at:]
		return n, false
	}
	return n, n.value != nil
}

func (s *scanner) container(n *node, isObject bool) bool {
	var members []payload.Member
	var items []payload.Value
	for next := s.decoder.PeekKind(); next != '}' && next != ']'; next = s.decoder.PeekKind() {
		child, ok := s.value()
		if key := child; ok && isObject {
			child, ok = s.value()
			child.key, child.keyAt = key.str(), key.valueAt
			members = append(members, payload.Member{Key: child.key, Value: child.value})
		} else {
			items = append(items, child.value)
		}
		if !ok {
			return false
		}
		n.children = append(n.children, child)
	}
	if isObject {
		n.value = payload.NewObject(members...)
	} else {
		n.value = payload.NewArray(items...)
	}
	_, err := s.decoder.ReadToken()
	return err == nil
}

func isWordByte(c byte) bool {
	return c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) || strings.IndexByte("+-.", c) >= 0)
}

// separator is the comma or colon that must come before the next key or value, or 0.
func (s *scanner) separator() byte {
	switch kind, length := s.decoder.StackIndex(s.decoder.StackDepth()); {
	case kind == 0 || length == 0:
		return 0
	case kind == '{' && length%2 == 1:
		return ':'
	}
	return ','
}

// nextToken is the offset of the next token, or of what stands in place of the separator before it.
func (s *scanner) nextToken() int {
	at := s.skipSpace(int(s.decoder.InputOffset()))
	if want := s.separator(); want != 0 && at < len(s.text) && s.clean[at] == want {
		return s.skipSpace(at + 1)
	}
	return at
}

func (s *scanner) skipSpace(at int) int {
	return len(s.clean) - len(bytes.TrimLeft(s.clean[at:], " \t\r\n"))
}

// scanner goes over the text before the JSON decoder does. It enforces the
// limits, and overwrites what is not JSON but leaves the meaning plain (comments,
// trailing commas, unquoted placeholders) with JSON of the same length.
type scanner struct {
	*report
	text  string
	clean []byte
	bare  map[int]string // the unquoted placeholders, by offset
	open  []int          // offsets of the brackets not yet closed

	decoder *jsontext.Decoder // over clean
	badWord string            // the text from a word on that only starts as a value does
}

func (s *scanner) scan() error {
	values, last := 0, -1 // last is the offset of the latest token
	for at := 0; at < len(s.text); {
		end := at + 1
		switch rest := s.text[at:]; rest[0] {
		case ' ', '\t', '\r', '\n':
			at++
			continue
		case '/', '#':
			if length := commentLength(rest); length > 0 {
				s.atOffset(at, "JSON has no comments, and AWS refuses them", `remove it, or put the text in a "Comment" field`)
				s.overwrite(at, at+length, ' ')
				at += length
				continue
			}
		case '"':
			end = at + stringLength(rest)
		case '{', '[':
			values++
			if s.open = append(s.open, at); len(s.open) > maxDepth {
				return fmt.Errorf("%w: it is nested more than %d deep", ErrLimit, maxDepth)
			}
		case '}', ']':
			s.open = s.open[:max(len(s.open)-1, 0)]
			if last >= 0 && s.text[last] == ',' {
				s.atOffset(last, fmt.Sprintf("JSON allows no comma before %q, and AWS refuses it", rest[:1]), "remove the comma")
				s.overwrite(last, last+1, ' ')
			}
		case ',':
			values++
		case ':':
		default:
			word := rest[:wordLength(rest)]
			if end = at + len(word); findPlaceholder(word) != "" {
				s.bare[at] = word
				s.overwrite(at, end, '_')
				s.clean[at], s.clean[end-1] = '"', '"'
			}
		}
		if values > maxValues {
			return fmt.Errorf("%w: it holds more than %d values", ErrLimit, maxValues)
		}
		last, at = at, end
	}
	return nil
}

func (s *scanner) overwrite(from, to int, with byte) {
	for i := from; i < to; i++ {
		s.clean[i] = with
	}
}

func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
		return len(text)
	case strings.HasPrefix(text, "//"), strings.HasPrefix(text, "# "):
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	return 0
}

func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		case '\n': // never closed; what follows is not part of it
			return i
		}
	}
	return len(text)
}

// wordLength measures an unquoted token, in which a placeholder may hold anything.
func wordLength(text string) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "${") {
			length := PlaceholderLength(text[i:])
			if length == 0 {
				return len(text)
			}
			i += length - 1
		} else if i > 0 && strings.IndexByte(" \t\r\n,:{}[]\"/", text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}
