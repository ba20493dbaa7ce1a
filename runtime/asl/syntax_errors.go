package asl

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// explain reports, in a user's words, what is wrong where the decoder stopped.
func (s *scanner) explain() {
	at := s.nextToken()
	if s.badWord != "" {
		at = len(s.text) - len(s.badWord)
	}
	if rest := strings.TrimRight(s.text[at:], " \t\r\n"); rest == "" || !s.lacksSeparator(at) && isUnclosedString(rest) {
		s.cutShort()
		return
	}
	at, message, suggestion := s.diagnose(at)
	// What the scanner saw past this point may be an effect of the mistake.
	s.dropAfter(at)
	s.atOffset(at, "invalid JSON: "+message, suggestion)
}

// lacksSeparator reports whether the token at an offset follows a key or a value with nothing between them.
func (s *scanner) lacksSeparator(at int) bool {
	_, values := s.decoder.StackIndex(s.decoder.StackDepth())
	return values > 0 && at == s.skipSpace(int(s.decoder.InputOffset()))
}

func isUnclosedString(text string) bool { return text[0] == '"' && stringLength(text+`""`) > len(text) }

func (s *scanner) cutShort() {
	suggestion := ""
	if len(s.open) > 0 {
		at := s.open[len(s.open)-1]
		suggestion = fmt.Sprintf("the %q on line %d is never closed", s.text[at:at+1], strings.Count(s.text[:at], "\n")+1)
	}
	s.atOffset(len(strings.TrimRight(s.text, " \t\r\n")), "invalid JSON: the text stops before the definition is complete", suggestion)
}

func (s *scanner) diagnose(at int) (place int, message, suggestion string) {
	rest := s.text[at:]
	first, size := utf8.DecodeRuneInString(rest)
	found := quote(rest[:size])
	if first == '"' {
		found = "a string"
	}
	before := bytes.TrimRight(s.clean[:at], " \t\r\n")
	container, _ := s.decoder.StackIndex(s.decoder.StackDepth())
	unseparated, wantsColon := s.lacksSeparator(at), s.separator() == ':'
	switch {
	case first == '\'':
		return at, "a string is in single quotes", `use double quotes: "`
	case strings.ContainsRune("“”„‘’«»", first):
		return at, "a string is in typographic quotes", `use straight double quotes: "`
	case unicode.IsSpace(first) || unicode.Is(unicode.Cf, first):
		return at, fmt.Sprintf("the invisible character %U is not white space in JSON", first), "replace it with a plain space"
	case !unseparated && first == '"':
		return diagnoseString(at, rest)
	case unseparated && container == 0:
		return at, "more text follows the end of the definition", `look above for a "}" too many`
	case unseparated && wantsColon:
		return at, `expected ":" after the key, not ` + found, ""
	case unseparated:
		return diagnoseAfterValue(at, len(before), first, container == '{')
	case first == ',' && bytes.HasSuffix(before, []byte(",")):
		return at, "there are two commas", "remove one"
	case strings.ContainsRune(",:{}[]", first) && container == '{' && !wantsColon:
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
