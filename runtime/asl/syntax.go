package asl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"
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
	s := scanner{report: &c.report, text: text, clean: []byte(text), bare: map[int]string{}}
	if err := s.scan(); err != nil {
		return nil, err
	}
	tree, err := hujson.Parse(s.clean)
	if err != nil {
		s.explain(err)
		return nil, nil
	}
	root := &node{keyAt: tree.StartOffset}
	root.fill(&tree, s.bare)
	return root, nil
}

// scanner goes over the text before the recursive parser does. It enforces the
// limits, and overwrites what is not JSON but leaves the meaning plain (comments,
// trailing commas, unquoted placeholders) with JSON of the same length.
type scanner struct {
	*report
	text  string
	clean []byte
	bare  map[int]string
	open  []int // offsets of the brackets not yet closed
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
			length := placeholderLength(text[i:])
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

// explain reports the parser's error in a user's words.
func (s *scanner) explain(err error) {
	var line, column, at int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // else the start of the text will do
	for ; line > 1; line-- {
		at += bytes.IndexByte(s.clean[at:], '\n') + 1
	}
	at = min(at+max(column-1, 0), len(s.text))
	if at == len(s.text) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.cutShort()
		return
	}
	at, message, suggestion := s.diagnose(at, errors.Unwrap(err).Error())
	// What the scanner saw past this point may be an effect of the mistake.
	s.dropAfter(at)
	s.atOffset(at, "invalid JSON: "+message, suggestion)
}

func (s *scanner) cutShort() {
	suggestion := ""
	if len(s.open) > 0 {
		at := s.open[len(s.open)-1]
		suggestion = fmt.Sprintf("the %q on line %d is never closed", s.text[at:at+1], strings.Count(s.text[:at], "\n")+1)
	}
	s.atOffset(len(strings.TrimRight(s.text, " \t\r\n")), "invalid JSON: the text stops before the definition is complete", suggestion)
}

func (s *scanner) diagnose(at int, reason string) (place int, message, suggestion string) {
	rest := s.text[at:]
	first, size := utf8.DecodeRuneInString(rest)
	found := quote(rest[:size])
	if first == '"' {
		found = "a string"
	}
	before := bytes.TrimRight(s.clean[:at], " \t\r\n")
	switch {
	case first == '\'':
		return at, "a string is in single quotes", `use double quotes: "`
	case strings.ContainsRune("“”„‘’«»", first):
		return at, "a string is in typographic quotes", `use straight double quotes: "`
	case unicode.IsSpace(first) || unicode.Is(unicode.Cf, first):
		return at, fmt.Sprintf("the invisible character %U is not white space in JSON", first), "replace it with a plain space"
	case strings.Contains(reason, "invalid literal") && first == '"':
		return diagnoseString(at, rest)
	case strings.HasSuffix(reason, "after top-level value"):
		return at, "more text follows the end of the definition", `look above for a "}" too many`
	case strings.HasSuffix(reason, "after object name"):
		return at, `expected ":" after the key, not ` + found, ""
	case strings.Contains(reason, "(expecting"):
		return diagnoseAfterValue(at, len(before), first, strings.Contains(reason, "object"))
	case first == ',' && bytes.HasSuffix(before, []byte(",")):
		return at, "there are two commas", "remove one"
	case strings.ContainsRune(",:{}[]", first) && strings.HasSuffix(reason, "object name"):
		return at, "expected a key in double quotes, not " + found, ""
	case strings.ContainsRune(",:{}[]", first):
		return at, "expected a value, not " + found, ""
	}
	word := rest[:wordLength(rest)]
	switch lower := strings.ToLower(word); {
	case len(before) == 0:
		return at, "a definition starts with \"{\", not " + quote(word), ""
	case strings.HasPrefix(word, "${"):
		return at, "the placeholder is empty or never closed", "write it as ${name}"
	case strings.HasPrefix(rest, "%{"):
		return at, "this is a directive of a Terraform template", "give stepback the .tf file that calls templatefile"
	case strings.HasPrefix(strings.TrimLeft(rest[len(word):], " "), ":"):
		return at, "a key is not in double quotes", "write " + quote(word)
	case lower == "true", lower == "false", lower == "null":
		suggestion = "write " + lower
	case lower == "none":
		suggestion = "write null"
	case strings.ContainsRune("+-.0123456789", first):
		return at, quote(word) + " is not a number as JSON spells one", ""
	default:
		suggestion = "put text in double quotes"
	}
	return at, quote(word) + " is not a value", suggestion
}

// diagnoseAfterValue explains the character at an offset, which follows a value that stops at end.
func diagnoseAfterValue(at, end int, found rune, inObject bool) (place int, message, suggestion string) {
	closer := "]"
	if inObject {
		closer = "}"
	}
	message = fmt.Sprintf(`expected "," or %q, not %s`, closer, quote(string(found)))
	switch {
	case found == '}' || found == ']':
		return at, message, "the brackets do not pair up"
	case found == ':':
		return at, message, `a "," or a bracket is missing before this key`
	case at == end && found != '"' && found != '{':
		return at, message, `a double quote inside a string is written \"`
	}
	return end, "a comma is missing", `add "," here`
}

func diagnoseString(at int, text string) (place int, message, suggestion string) {
	for i := 1; i < len(text) && text[i] != '"'; i++ {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			return at, "the string is not closed on its line", `close it with ", and write a line break as \n`
		case c < ' ':
			return at + i, "a string holds a control character", fmt.Sprintf(`write it as \u%04x`, c)
		case c == '\\':
			escape := text[i+1:]
			isUnicode := len(escape) > 4 && escape[0] == 'u' && strings.Trim(escape[1:5], "0123456789abcdefABCDEF") == ""
			if !isUnicode && strings.IndexAny(escape, `"\/bfnrt`) != 0 {
				return at + i, "a backslash starts no valid escape", `write a backslash as \\`
			}
			i++
		}
	}
	return at, "the string is malformed", ""
}
