package redact

import (
	"index/suffixarray"
	"sort"
	"strings"
	"unicode/utf8"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// How many bytes of a masked value count as a piece of it, not a coincidence.
const (
	distinctAtCut   = 4 // next to the mark of a cut
	distinctStretch = 8 // anywhere in a message
)

// corpus finds pieces of texts, as they are or quoted. It is indexed when it is first searched.
type corpus struct {
	texts []byte
	index *suffixarray.Index
}

func (c *corpus) add(text string) {
	for range 3 {
		c.texts = append(append(c.texts, text...), 0)
		quoted := payload.JSON(payload.String(text))
		if len(quoted) == len(text)+len(`""`) {
			return
		}
		text = quoted[1 : len(quoted)-1]
	}
}

func (c *corpus) has(piece string) bool {
	if c.index == nil {
		c.index = suffixarray.New(c.texts)
	}
	return len(c.index.Lookup([]byte(piece), 1)) > 0
}

// longest is the greatest n, up to most, for which the corpus has piece(n).
func (c *corpus) longest(most int, piece func(n int) string) int {
	bound := 16
	for bound < most && c.has(piece(bound)) {
		bound *= 2
	}
	return sort.Search(min(bound, most), func(n int) bool { return !c.has(piece(n + 1)) })
}

// starting is the length of the longest piece with which text starts.
func (c *corpus) starting(text string) int {
	n := c.longest(len(text), func(n int) string { return text[:n] })
	for n > 0 && n < len(text) && !utf8.RuneStart(text[n]) {
		n--
	}
	return n
}

// ending is the length of the longest piece with which text ends.
func (c *corpus) ending(text string) int {
	n := c.longest(len(text), func(n int) string { return text[len(text)-n:] })
	for n > 0 && !utf8.RuneStart(text[len(text)-n]) {
		n--
	}
	return n
}

// scrubCuts masks what is left of a value on either side of the mark where it was shortened.
func (s *secrets) scrubCuts(text string) string {
	// Three dots also end ordinary sentences.
	return s.scrubAround(s.scrubAround(text, "…", distinctAtCut), "...", distinctStretch)
}

func (s *secrets) scrubAround(text, mark string, least int) string {
	if !s.sealed || !strings.Contains(text, mark) {
		return text
	}
	parts := strings.Split(text, mark)
	for i, part := range parts {
		if i < len(parts)-1 {
			part = s.scrubEnd(part, least)
		}
		if n := max(s.pieces.starting(part), s.containerPieces.starting(part)); i > 0 && n >= least {
			part = s.marker + part[n:]
		}
		parts[i] = part
	}
	return strings.Join(parts, mark)
}

func (s *secrets) scrubEnd(text string, least int) string {
	if at := len(text) - s.containerPieces.ending(text); len(text)-at >= least {
		// A container's text starts at its bracket. What matches before that is the JSON around it.
		if open := strings.IndexAny(text[at:], "{["); open >= 0 && !strings.ContainsFunc(text[at:at+open], isWordPart) {
			return text[:at+open] + `"` + s.marker + `"`
		}
	}
	at := len(text) - s.pieces.ending(text)
	if n := len(text) - at; n >= least || n > 0 && strings.HasSuffix(text[:at], `"`) {
		return text[:at] + s.marker
	}
	return text
}

// scrubMessage is stricter than scrub, since a message quotes values in any way, and no state depends on its words.
// It masks any stretch of a value, and a short value where it stands alone.
func (s *secrets) scrubMessage(text string) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		rest, n := text[at:], 0
		if strings.HasPrefix(rest, s.marker) {
			n = len(s.marker)
		} else if len(rest) >= distinctStretch && s.pieces.has(rest[:distinctStretch]) {
			n = s.pieces.starting(rest)
		} else {
			n = s.shortAt(text, at)
		}
		if n > 0 {
			out.WriteString(s.marker)
		} else {
			_, n = utf8.DecodeRuneInString(rest)
			out.WriteString(rest[:n])
		}
		at += n
	}
	return out.String()
}

// shortAt is the length of the short value that stands alone at an offset, or 0. One or two letters count only in quotes.
func (s *secrets) shortAt(text string, at int) int {
	if at > 0 && isWordPart(rune(text[at-1])) {
		return 0
	}
	for end := min(at+utf8.UTFMax*distinctInside, len(text)); end > at && len(s.short) > 0; end-- {
		word := text[at:end]
		if !s.short[word] || end < len(text) && isWordPart(rune(text[end])) {
			continue
		}
		if quoted := at > 0 && strings.ContainsRune(`"'`, rune(text[at-1])); quoted || len(word) > 2 || jsonio.IsDigit(word[len(word)-1]) {
			return len(word)
		}
	}
	return 0
}

func isWordPart(c rune) bool { return c < utf8.RuneSelf && isNamePart(byte(c)) }
