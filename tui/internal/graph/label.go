package graph

import (
	"fmt"
	"slices"
	"strings"

	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Where rules or catchers share a line, each has a mark before it.
const (
	idleMark   = "·"
	wonMark    = "✓"
	doubtMark  = "?"
	jumpMark   = "→"
	markIndent = "  "
)

// edgeText is an edge's label, with a long rule's ending kept, since that often tells it from the others.
func edgeText(from *asl.State, e asl.Edge) string {
	const longest = 160
	if e.Kind != asl.ChoiceEdge || !strings.HasSuffix(e.Label, "…") {
		return e.Label
	}
	text := from.Choices[e.Index].String()
	if draw.Cells(text) > longest {
		text = draw.Middle(abridge(text), longest)
	}
	return text
}

// caption is a line for each of a link's rules or catchers.
func (f *form) caption(l *link) {
	const most = 8
	l.listed = f.coverage != nil || len(l.edges) > 1 && !f.plain
	add := func(mark, text string) {
		if l.listed {
			text = mark + " " + text
		}
		l.text = append(l.text, text)
	}
	for i, e := range l.edges {
		switch text := edgeText(l.from.state, e); {
		case text == "":
		case f.coverage != nil:
			add(coverageGlyph(f.coverage.Edge(l.from.state, e.Kind, e.Index)), text)
		case i == most-1 && len(l.edges) > most:
			add(idleMark, fmt.Sprintf("+%d more", len(l.edges)-i))
			return
		default:
			add(idleMark, text)
		}
	}
}

// cutMark parts a line of a link's caption into its mark, with the blank after it, and its text.
func (l *link) cutMark(line string) (mark, text string) {
	if l.listed {
		mark, _ = draw.Head(line, len(markIndent))
	}
	return mark, line[len(mark):]
}

// hang puts a mark before the first line, and indents the rest.
func hang(mark string, lines []string) []string {
	for i := range lines {
		if lines[i] = mark + lines[i]; mark != "" {
			mark = markIndent
		}
	}
	return lines
}

// measureLabel is snug at a width where no word is broken.
func measureLabel(lines []string) extent {
	const longWord = 18
	if len(lines) == 0 {
		return thin
	}
	width, snug := min(widest(lines), fullLabel), snugLabel
	for _, line := range lines {
		snug = max(snug, min(widest(unbroken(abridge(line))), longWord))
	}
	return extent{min(width, 5), min(width, snug), width}.grown(2)
}

// unbroken splits a label into pieces that are never wrapped: a condition at its spaces, and an
// error's name also between the words of its camel case.
func unbroken(label string) []string {
	if strings.ContainsAny(label, `$"'=<>`) {
		return strings.SplitAfter(label, " ")
	}
	return words(label)
}

// fitLabel wraps a label to a width. loss is 0 if that took no more than abridging, and grows with what was given up.
func (f *form) fitLabel(l *link, lines []string, width int) (fitted []string, loss int) {
	const comfortable = 40 // on a screen, a longer label only gets in the way
	limit := 3
	if len(lines) > 1 {
		limit = 2
	}
	if f.plain {
		limit++
	} else if f.compact {
		limit--
	}
	for _, line := range lines {
		mark, text := l.cutMark(line)
		room := max(width-draw.Cells(mark), 1)
		wordings := []string{text, abridge(text), clipPaths(text, room), clipPaths(text, 0)}
		first := 0
		if n := draw.Cells(text); n > room && (!f.plain || n > 3*room/2) || n > comfortable && !f.plain {
			first = 1
		}
		fits := slices.IndexFunc(wordings[first:], func(wording string) bool {
			parts := unbroken(wording)
			return len(fill(parts, room)) <= limit && !slices.ContainsFunc(parts, func(part string) bool { return draw.Cells(strings.TrimRight(part, " ")) > room })
		})
		if fits < 0 {
			fitted, loss = append(fitted, hang(mark, wrap(wordings[1], room, limit))...), loss+len(wordings)
			continue
		}
		wording := wordings[first+fits]
		fitted, loss = append(fitted, hang(mark, balance(unbroken(wording), room))...), loss+max(first+fits-1, 0)
	}
	return fitted, loss
}

// abridge cuts each long path in a condition, or dotted name of an error, down to its ending.
func abridge(label string) string {
	const short = 3
	parts := strings.Split(label, " ")
	for i, part := range parts {
		root, dot := strings.LastIndexByte(part, '$'), strings.LastIndexByte(part, '.')
		if dot > 0 && len(part)-dot <= short {
			dot = strings.LastIndexByte(part[:dot], '.')
		}
		isError := root < 0 && dot > 0 && len(part) > 24
		if (root >= 0 || isError) && dot > root+2 && !strings.ContainsAny(part, `"'`) {
			parts[i] = strings.TrimRight(part[:max(root, 0)], "$") + "…" + part[dot+1:]
		}
	}
	return strings.Join(parts, " ")
}

// clipPaths cuts each path in a condition to a width, or leaves it out. The operator and the value stay, since they tell rules apart.
func clipPaths(label string, width int) string {
	const least = 7
	parts := strings.Split(label, " ")
	for i, part := range parts {
		if !strings.HasPrefix(part, "$") || strings.ContainsAny(part, `"'=<>`) {
			continue
		}
		if parts[i] = abridge(part); width < least {
			parts[i] = "…"
		} else if draw.Cells(parts[i]) > width {
			head, _ := draw.Head(parts[i], width-1)
			parts[i] = head + "…"
		}
	}
	return strings.Join(parts, " ")
}

// label paints a link's caption. Of rules that share the link, only the one that won is lit.
func (p *painter) label(l *label) {
	idle, taken := p.lineStyles()[light], p.took(l.link)
	style, listed := idle, l.link.listed && p.coverage == nil
	if taken {
		style = theme.Plain
	}
	rule, won := -1, -1
	if taken && listed {
		won = min(p.winner(l.link), len(l.link.text)-1) // the last line may stand for several
	}
	for row, line := range l.lines {
		if l.covers {
			p.fill(l.x, l.y+row, l.w, " ", theme.Plain)
		}
		if taken && listed && strings.HasPrefix(line[l.margin:], idleMark) {
			switch rule++; {
			case won < 0:
				line = strings.Replace(line, idleMark, doubtMark, 1)
			case won == rule:
				line, style = strings.Replace(line, idleMark, wonMark, 1), theme.Strong
			default:
				style = idle
			}
		}
		p.write(l.x, l.y+row, line, style)
	}
}
