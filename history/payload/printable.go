package payload

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes users' text safe for one line of a terminal: control
// characters, line breaks and direction overrides become visible escapes.
func Printable(text string) string {
	if !strings.ContainsFunc(text, actsOnTerminal) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if actsOnTerminal(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func actsOnTerminal(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && (r == utf8.RuneError || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}
