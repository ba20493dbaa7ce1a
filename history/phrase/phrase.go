// Package phrase has the bits of wording that every layer needs: plurals, shortened texts and lists, and words quoted for a shell.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/history/payload"
)

// Count is "1 state" or "2 states".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Plural(n, noun) }

// Plural is the form of a noun that follows the number n.
func Plural(n int, noun string) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "child"):
		return noun + "ren"
	case strings.HasSuffix(noun, "ry"):
		return strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "ch"):
		return noun + "es"
	}
	return noun + "s"
}

// HasWords reports whether a text holds every one of some words, which are in lower case.
func HasWords(text string, words []string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// Agree picks the words that go with n things, such as "is" or "are".
func Agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Clip is the first letters of a text, and "…" if there are more.
func Clip(text string, letters int) string {
	if start := fmt.Sprintf("%.*s", letters, text); start != text {
		return start + "…"
	}
	return text
}

// FirstFew joins the first parts and counts the rest: "a, b, and 3 more".
func FirstFew(parts []string, most int) string {
	if len(parts) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(parts[:most], ", "), len(parts)-most)
	}
	return strings.Join(parts, ", ")
}

// ShellWord makes a word safe to paste into a shell.
func ShellWord(word string) string {
	plain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("_-./:=@+,", r)
	}
	if word != "" && strings.TrimFunc(word, plain) == "" {
		return word
	}
	if payload.Printable(word) == word {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var quoted strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return "$'" + quoted.String() + "'"
}
