// Package capture writes frames of the screen for use elsewhere: one as an SVG, or many as an asciicast.
package capture

import (
	"encoding/xml"
	"fmt"
	"image/color"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// In pixels. A cell is a little lower than a line of the usual fonts at this size, so that the sides of a box join up.
const fontSize, cellWidth, cellHeight, baseline, margin = 15, 9, 17, 13, 12

// The screen leaves its 16 colours to the terminal. A picture has to bring its own.
const ink, paper = "#d8dee9", "#1a1d23"

var palette = [16]string{
	"#2b303b", "#f2707a", "#8fce72", "#e8c266", "#5c9cf5", "#c990e8", "#5ac8d2", ink,
	"#6b7385", "#ff8f97", "#a9e58e", "#f7d98b", "#7db4ff", "#dcaef5", "#84dfe7", "#ffffff",
}

// SVG draws painted lines as a terminal of a width would. The picture refers to nothing outside itself.
func SVG(lines []string, width int) string {
	screen := uv.NewScreenBuffer(width, len(lines))
	screen.Method = ansi.GraphemeWidth
	uv.NewStyledString(strings.Join(lines, "\n")).Draw(screen, screen.Bounds())
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="A screen of stepback" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" `+
		`font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" font-size="%d" fill="%s">`+"\n",
		width*cellWidth+2*margin, len(lines)*cellHeight+2*margin, fontSize, ink)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for y := range lines {
		var grounds, texts strings.Builder
		for _, s := range spans(screen.Line(y)) {
			s.draw(&grounds, &texts, margin+y*cellHeight)
		}
		out.WriteString(grounds.String() + texts.String() + "\n")
	}
	return out.String() + "</svg>\n"
}

// span is one piece of text in the SVG. A character that may come from a fallback font gets a
// span of its own, since its width may differ.
type span struct {
	column, cells int
	text          string
	style         uv.Style
}

func spans(line uv.Line) (all []span) {
	previous := ""
	for x, cell := range line {
		if cell.Width == 0 { // the second half of a wide character
			continue
		}
		alike := isWord(previous) && isWord(cell.Content) || cell.Content == previous && cell.Width == 1
		if last := len(all) - 1; alike && all[last].style.Equal(&cell.Style) {
			all[last].text += cell.Content
			all[last].cells++
		} else {
			all = append(all, span{x, cell.Width, cell.Content, cell.Style})
		}
		previous = cell.Content
	}
	return all
}

func isWord(character string) bool { return len(character) == 1 && character != " " }

func (s span) draw(grounds, texts *strings.Builder, top int) {
	left, width := margin+s.column*cellWidth, s.cells*cellWidth
	fore, back := hex(s.style.Fg, ink), hex(s.style.Bg, paper)
	if s.style.Attrs&uv.AttrReverse != 0 {
		fore, back = back, fore
	}
	fill := func(y, height int, colour string) {
		fmt.Fprintf(grounds, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, left, y, width, height, colour)
	}
	if back != paper {
		fill(top, cellHeight, back)
	}
	if s.style.Underline != uv.UnderlineNone {
		fill(top+baseline+2, 1, fore)
	}
	if strings.TrimSpace(s.text) == "" {
		return
	}
	if utf8.RuneCountInString(s.text) == 1 {
		fmt.Fprintf(texts, `<text x="%g" y="%d" text-anchor="middle"`, float64(left)+float64(width)/2, top+baseline)
	} else {
		fmt.Fprintf(texts, `<text x="%d" y="%d" textLength="%d" lengthAdjust="spacingAndGlyphs"`, left, top+baseline, width)
	}
	if fore != ink {
		fmt.Fprintf(texts, ` fill="%s"`, fore)
	}
	if s.style.Attrs&uv.AttrBold != 0 {
		texts.WriteString(` font-weight="bold"`)
	}
	if s.style.Attrs&uv.AttrFaint != 0 {
		texts.WriteString(` opacity=".6"`)
	}
	texts.WriteString(">")
	_ = xml.EscapeText(texts, []byte(s.text)) // a Builder never fails
	texts.WriteString("</text>")
}

func hex(c color.Color, otherwise string) string {
	switch c := c.(type) {
	case nil:
		return otherwise
	case ansi.BasicColor:
		return palette[c]
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
