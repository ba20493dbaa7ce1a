package graph

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"stepback/tui/internal/draw"
)

func widest(lines []string) int {
	width := 0
	for _, line := range lines {
		width = max(width, draw.Cells(line))
	}
	return width
}

// words splits text where a line may break: after spaces and joining punctuation, and between the humps of camel case.
func words(text string) []string {
	var list []string
	start, at, before := 0, 0, rune(0)
	for cluster, width := range draw.Graphemes(text) {
		r, _ := utf8.DecodeRuneInString(cluster)
		joint := strings.ContainsRune("-_./:", before) && unicode.IsLetter(r) && at-start > 2
		if at > start && r != ' ' && (before == ' ' || joint || width > 1 && draw.LastBreak(text, at) == at || unicode.IsLower(before) && unicode.IsUpper(r)) {
			list, start = append(list, text[start:at]), at
		}
		at, before = at+len(cluster), r
	}
	return append(list, text[start:])
}

// wrap breaks text into lines of even length. With a limit above 0, what needs more lines is clipped.
func wrap(text string, width, limit int) []string {
	if draw.Cells(text) <= width {
		return []string{text}
	}
	if limit == 1 {
		return []string{draw.Middle(text, width)}
	}
	parts := words(text)
	if spaced := strings.SplitAfter(text, " "); widest(spaced) <= width {
		if n := len(fill(spaced, width)); limit == 0 || n <= limit {
			parts = spaced
		}
	}
	lines := fill(parts, width)
	if limit > 0 && len(lines) > limit {
		last := lines[len(lines)-1]
		if joined := strings.Join(parts[max(len(parts)-2, 0):], ""); draw.Cells(last) < draw.Cells(joined) || draw.Cells(last) >= width {
			last = draw.Ending(text, width-1)
		}
		return append(lines[:limit-1], "…"+last)
	}
	return balance(parts, width)
}

// balance fills as few lines as the width allows, and makes them as even as it can.
func balance(parts []string, width int) []string {
	lines := fill(parts, width)
	for narrower := max(draw.Cells(strings.Join(parts, ""))/len(lines), widest(parts)); narrower < width; narrower++ {
		if even := fill(parts, narrower); len(even) == len(lines) {
			return even
		}
	}
	return lines
}

func fill(parts []string, width int) []string {
	var lines []string
	line := ""
	for _, part := range parts {
		if line != "" && draw.Cells(line)+draw.Cells(strings.TrimRight(part, " ")) > width {
			lines, line = append(lines, strings.TrimRight(line, " ")), ""
		}
		line += part
		for draw.Cells(strings.TrimRight(line, " ")) > width {
			head, _ := draw.Head(line, width)
			if head == "" {
				break
			}
			lines, line = append(lines, head), line[len(head):]
		}
	}
	return append(lines, strings.TrimRight(line, " "))
}

// readable is the least width at which text still reads well on so many lines.
func readable(text string, lines int) int {
	const short, longWord = 10, 18
	total := draw.Cells(text)
	if total <= short {
		return total
	}
	word := 0
	for _, part := range words(text) {
		word = max(word, draw.Cells(strings.TrimRight(part, " ")))
	}
	return min(total, max(short, min(word, longWord), min(total/lines+3, 2*longWord)))
}
