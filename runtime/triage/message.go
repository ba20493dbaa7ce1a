package triage

import (
	"bytes"
	"strings"
	"unicode"

	"stepback/history/lazy"
)

// maxPattern is how many bytes of a message tell it from another.
const maxPattern = 400

// pathPattern matches from the first slash of a path that has another slash, or a file's extension.
var pathPattern = lazy.Regexp(`^/[^\s'"/]*(/|\.\w)[^\s'"]*`)

// Pattern is a message without what differs from one occurrence to the next: numbers, ids, times,
// email addresses, the paths of files and URLs, and the data that AWS quotes after a missing path. Each stretch of those becomes one #.
// isData, which may be nil, reports whether a text in quotes, or a name such as acme-eu, is a value of the run's own.
func Pattern(message string, isData func(string) bool) string {
	message, _, _ = strings.Cut(message, " in the input ")
	var out []byte
	masked := -1 // the end of the latest #, until a word follows it
	mask := func() {
		if masked < 0 {
			out = append(out, '#')
			masked = len(out)
		}
		out = out[:masked]
	}
	for message != "" && len(out) < maxPattern {
		n := strings.IndexFunc(message, func(r rune) bool { return !inWord(r) })
		if n < 0 {
			n = len(message)
		}
		quoted, _, closed := "", "", false
		if strings.ContainsRune("'\"`", rune(message[0])) && isData != nil {
			quoted, _, closed = strings.Cut(message[1:], message[:1])
		}
		path := ""
		if message[0] == '/' {
			path = pathPattern().FindString(message)
		}
		switch word := message[:n]; {
		case closed && quoted != "" && isData(quoted):
			out, n = append(out, message[0]), len(quoted)+1
			mask()
		case path != "" && !bytes.HasSuffix(out, []byte(":")) && !bytes.HasSuffix(out, []byte(":/")): // a URL keeps its host
			n = len(path)
			mask()
		case n == 0:
			out, n = append(out, message[0]), 1
			masked = keepsMask(masked, message[0])
		case isID(word), isData != nil && strings.ContainsAny(strings.TrimRight(word, "."), "-_.") && isData(strings.TrimRight(word, ".")):
			mask()
		default:
			out, masked = append(out, word...), -1
		}
		message = message[n:]
	}
	return string(out)
}

// keepsMask ends a stretch of ids at a letter of a script that has no spaces between its words.
func keepsMask(masked int, next byte) int {
	if next > unicode.MaxASCII {
		return -1
	}
	return masked
}

func inWord(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_@.+", r))
}

// isID reports whether a word has a digit or an @, is all hexadecimal, or changes case as often as a random text does.
func isID(word string) bool {
	word = strings.TrimRight(word, ".")
	if strings.ContainsAny(word, "0123456789@") || len(word) >= 6 && strings.Trim(word, "abcdefABCDEF-") == "" {
		return true
	}
	capitals := 0
	for i := 1; i < len(word); i++ {
		if unicode.IsUpper(rune(word[i])) != unicode.IsUpper(rune(word[i-1])) {
			capitals++
		}
	}
	return len(word) >= 16 && capitals*5 > len(word)*2
}
