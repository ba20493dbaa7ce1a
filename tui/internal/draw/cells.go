package draw

import (
	"iter"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Graphemes yields each user-perceived character with its width in cells.
func Graphemes(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest := text; rest != ""; {
			cluster, width := rest[:1], 1
			if rest[0] >= utf8.RuneSelf || len(rest) > 1 && rest[1] >= utf8.RuneSelf {
				cluster, width = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			}
			if !yield(cluster, width) {
				return
			}
			rest = rest[len(cluster):]
		}
	}
}

// Cells is the width of unstyled text.
func Cells(text string) (total int) {
	for _, width := range Graphemes(text) {
		total += width
	}
	return total
}

// Head is as much of a text as fits in a width, and its cells.
func Head(text string, width int) (head string, used int) {
	end := 0
	for cluster, w := range Graphemes(text) {
		if used+w > width {
			break
		}
		end, used = end+len(cluster), used+w
	}
	return text[:end], used
}

// Ending is the last width cells of text, or a cell less.
func Ending(text string, width int) string {
	extra := Cells(text) - width
	for cluster, w := range Graphemes(text) {
		if extra <= 0 {
			break
		}
		text, extra = text[len(cluster):], extra-w
	}
	return text
}

// Middle shortens a name in the middle, since its ending often tells it from its siblings.
func Middle(name string, width int) string {
	if Cells(name) <= width {
		return name
	}
	if width <= 0 {
		return ""
	}
	head, used := Head(name, width/2)
	return head + "…" + Ending(name, width-1-used)
}
