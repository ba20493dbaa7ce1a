package draw

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"stepback/history"
	"stepback/history/phrase"
)

// Sentence makes an error's text fit to stand alone.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size == 0 || strings.ContainsAny(word, "./") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func ItemLabel(items history.ItemPath) string {
	if len(items) == 0 {
		return ""
	}
	return " #" + items.String()
}

// WorkflowName is a workflow's type, as the header shows it.
func WorkflowName(w history.Workflow) string {
	switch w {
	case history.Express:
		return "Express"
	case history.ExpressSync:
		return "Express sync"
	}
	return "Standard"
}

// LongDuration spells a length of time that may be days.
func LongDuration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < day:
		return d.String()
	case d%day == 0:
		return phrase.Count(int(d/day), "day")
	}
	return phrase.Count(int(d/day), "day") + " and " + (d % day).String()
}
