package redact

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"stepback/history"
	"stepback/history/payload"
)

// How long a masked value must be before a match counts as a copy of it, not a coincidence.
const (
	distinctWhole     = 4 // a string, as a whole value
	distinctInside    = 6 // a string inside a longer one, and a number anywhere
	distinctContainer = 8 // an object or an array, in bytes of JSON
)

// secrets are the values that the mask hid. The first pass collects them, and seal prepares them for replacing.
type secrets struct {
	texts      map[string]bool          // strings, and the digits of numbers
	containers map[string]payload.Value // by JSON text, what the mask made of each
	sizes      map[int]bool             // of the containers
	short      map[string]bool          // the strings and numbers that are too short to be chased through data
	marker     string

	sealed bool
	// words replaces the secrets that are plain words. It is used in data only, since a key or an ARN may have the same word.
	// tokens replaces all other secrets, everywhere.
	words, tokens *strings.Replacer
	// These find what is left of a text or a container that was shortened.
	pieces, containerPieces corpus
}

// learnInside collects the values in which a container differs from its masked form.
func (s *secrets) learnInside(before, after payload.Value) {
	payload.MapChildren(before, func(i int, key string, inner payload.Value) payload.Value {
		s.learn(inner, counterpart(after, i, key))
		return inner
	})
}

// counterpart is the item of an array at an index, or else the member of an object under a key.
func counterpart(container payload.Value, index int, key string) payload.Value {
	if items := payload.ItemsOf(container); index < len(items) {
		return items[index]
	}
	return payload.Field(container, key)
}

func (s *secrets) learn(before, after payload.Value) {
	if before == after {
		return
	}
	if marker, ok := after.(payload.String); ok && s.marker == "" {
		s.marker = string(marker)
	}
	switch v := before.(type) {
	case payload.String:
		if utf8.RuneCountInString(string(v)) < distinctInside && v != "" {
			s.short[string(v)] = true
		}
		if utf8.RuneCountInString(string(v)) >= distinctWhole {
			s.texts[string(v)] = true
		}
		if strings.HasPrefix(string(v), "{") || strings.HasPrefix(string(v), "[") {
			inner, _ := payload.Parse(string(v)) // nil if it only looks like JSON
			s.learn(inner, nil)
		}
	case payload.Number:
		if len(v) >= distinctInside {
			s.texts[string(v)] = true
		} else {
			s.short[string(v)] = true
		}
	case *payload.Object, *payload.Array:
		if after != nil && payload.Equal(before, after) {
			return
		}
		if after != nil && v.Size() >= distinctContainer {
			s.containers[payload.JSON(v)] = after
			s.sizes[v.Size()] = true
		}
		s.learnInside(v, after)
	}
}

func (s *secrets) seal() {
	s.sealed, s.marker = true, cmp.Or(s.marker, Masked)
	var words, tokens []string
	for text := range s.containers {
		s.containerPieces.add(text)
	}
	for _, text := range slices.SortedFunc(maps.Keys(s.texts), longestFirst) {
		if text != s.marker {
			s.pieces.add(text)
		}
		switch {
		case utf8.RuneCountInString(text) < distinctInside || strings.Contains(s.marker, text):
		case isWord(text):
			words = append(words, text, s.marker)
		default:
			tokens = append(tokens, text, s.marker)
			if escaped := strconv.Quote(text); len(escaped) > len(text)+len(`""`) {
				tokens = append(tokens, escaped[1:len(escaped)-1], s.marker)
			}
		}
	}
	s.words, s.tokens = strings.NewReplacer(words...), strings.NewReplacer(tokens...)
}

// longestFirst is the order in which to replace texts, so that one that starts with another goes whole.
func longestFirst(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) }

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c > unicode.MaxASCII || !unicode.IsLetter(c) && c != '_' })
}

// replacement is what to write for a value that is a whole copy of a secret. It is nil for any other value.
func (s *secrets) replacement(v payload.Value) payload.Value {
	if !s.sealed {
		return nil
	}
	switch v := v.(type) {
	case payload.String:
		if s.texts[string(v)] {
			return payload.String(s.marker)
		}
	case payload.Number:
		if len(v) >= distinctInside && s.texts[string(v)] {
			return payload.String(s.marker)
		}
	case *payload.Object, *payload.Array:
		if s.sizes[v.Size()] {
			return s.containers[payload.JSON(v)]
		}
	}
	return nil
}

func (s *secrets) scrub(text string) string {
	if !s.sealed || len(text) < distinctInside {
		return text
	}
	return s.words.Replace(s.tokens.Replace(text))
}

// scrubName masks secrets in a name or other text that is not data. It leaves plain words.
func (s *secrets) scrubName(text string) string {
	if !s.sealed || len(text) < distinctInside {
		return text
	}
	return s.tokens.Replace(text)
}

// scrubKey leaves a key that is a plain word, since paths depend on it.
func (s *secrets) scrubKey(key string) string {
	if isWord(key) {
		return key
	}
	return s.scrubName(key)
}

// scrubError leaves what looks like an error's name, since Retry and Catch depend on it.
func (s *secrets) scrubError(name string) string {
	if isWord(strings.ReplaceAll(name, ".", "")) {
		return name
	}
	return s.scrubName(name)
}

// scrubARN keeps an ARN well formed: its service and its region stay.
func (s *secrets) scrubARN(text string) string {
	arn, ok := history.ParseARN(text)
	if !ok || arn.Service == "states" && arn.Account == "" {
		return text
	}
	if s.scrubName(arn.Account) != arn.Account {
		arn.Account = "000000000000"
	}
	for i, part := range arn.Resource {
		if scrubbed := s.scrubName(part); scrubbed != part {
			arn.Resource[i] = strings.ReplaceAll(scrubbed, s.marker, "redacted")
		}
	}
	return arn.String()
}
