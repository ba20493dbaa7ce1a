package graph

import (
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// canvas is a window on a layout. What is painted outside it is dropped.
type canvas struct {
	rect
	cells []cell
}

type weight uint8

const (
	noLine weight = iota
	light
	heavy
)

// The arms of a cell.
const (
	north = iota
	east
	south
	west
)

type cell struct {
	text  string // a grapheme; if empty, the arms are drawn
	style theme.Style
	spill bool // the second half of a wide grapheme

	arms     [4]weight
	solid    [4]weight // of the lines that are not dashed
	families [2]family // of the upright line, and of the level one
}

func say(text string, style theme.Style) pane.Line { return pane.Line{{Text: text, Style: style}} }

// reset makes the canvas a blank window.
func (c *canvas) reset(window rect) {
	c.rect, c.cells = window, append(c.cells[:0], make([]cell, window.w*window.h)...)
}

// at is nil outside the window.
func (c *canvas) at(x, y int) *cell {
	if !c.holds(x, y) {
		return nil
	}
	return &c.cells[(y-c.y)*c.w+x-c.x]
}

// arm is the weight of the line that leaves a cell in a direction.
func (c *canvas) arm(x, y, direction int) weight {
	if at := c.at(x, y); at != nil {
		return at.arms[direction]
	}
	return noLine
}

// put sets a cell, and blanks what is left of a wide grapheme that it overwrites.
func (c *canvas) put(x, y int, text string, style theme.Style) {
	at := c.at(x, y)
	if at == nil {
		return
	}
	if before := c.at(x-1, y); at.spill && before != nil {
		before.text = " "
	}
	if after := c.at(x+1, y); after != nil && after.spill {
		after.spill, after.text = false, " "
	}
	at.text, at.style, at.spill = text, style, false
}

// write gives the column after the text.
func (c *canvas) write(x, y int, text string, style theme.Style) int {
	for cluster, width := range draw.Graphemes(text) {
		for i := range width {
			c.put(x+i, y, " ", style)
		}
		if width > 0 && c.holds(x, y) && c.holds(x+width-1, y) {
			c.at(x, y).text = cluster
			for i := 1; i < width; i++ {
				c.at(x+i, y).spill = true
			}
		}
		x += width
	}
	return x
}

func (c *canvas) say(x, y int, p pane.Line) {
	for _, s := range p {
		x = c.write(x, y, s.Text, s.Style)
	}
}

// fill repeats a glyph over part of a row.
func (c *canvas) fill(x, y, width int, glyph string, style theme.Style) {
	if c.y <= y && y < c.y+c.h {
		for i := max(x, c.x); i < min(x+width, c.x+c.w); i++ {
			c.put(i, y, glyph, style)
		}
	}
}

// stroke adds a wire to the arms of the cells on its way.
func (c *canvas) stroke(w *wire, thick weight) {
	solid := thick
	if w.dashed() {
		solid = noLine
	}
	grow := func(x, y, direction int) {
		if at := c.at(x, y); at != nil {
			at.arms[direction], at.solid[direction] = max(at.arms[direction], thick), max(at.solid[direction], solid)
			at.families[direction%2] = w.family
		}
	}
	for i, b := range w.path[1:] {
		a := w.path[i]
		for x := max(min(a.x, b.x), c.x-1); x < min(max(a.x, b.x), c.x+c.w); x++ {
			grow(x, a.y, east)
			grow(x+1, a.y, west)
		}
		for y := max(min(a.y, b.y), c.y-1); y < min(max(a.y, b.y), c.y+c.h); y++ {
			grow(a.x, y, south)
			grow(a.x, y+1, north)
		}
	}
}

// junctions has a glyph of three bytes for each mix of arms, counted in base 3 from north round to west.
const junctions = "╴╸╷╮┑╻┒┓╶─╾╭┬┭┎┰┱╺╼━┍┮┯┏┲┳╵╯┙│┤┥╽┧┪╰┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋"

// line is the glyph for a cell's arms, and its heaviest arm.
func (at *cell) line() (string, weight) {
	arms := at.arms
	if min(arms[north], arms[east], arms[south], arms[west]) > noLine && at.families[0] != at.families[1] {
		// Unrelated lines cross: one passes under the other, so that it is not taken for a junction.
		if arms[east] > arms[north] {
			arms[north], arms[south] = noLine, noLine
		} else {
			arms[east], arms[west] = noLine, noLine
		}
	}
	index := 0
	for _, arm := range arms {
		index = 3*index + int(arm)
	}
	thick := max(arms[north], arms[east], arms[south], arms[west])
	switch {
	case index == 0:
		return " ", noLine
	case arms == [4]weight{thick, noLine, thick, noLine} && at.solid[north] < thick:
		return [...]string{light: "╎", heavy: "╏"}[thick], thick
	case arms == [4]weight{noLine, thick, noLine, thick} && at.solid[east] < thick:
		return [...]string{light: "╌", heavy: "╍"}[thick], thick
	}
	return junctions[3*(index-1) : 3*index], thick
}

// lines renders the window, with a style for each weight of line; or with nil, as plain text.
func (c *canvas) lines(styles *[heavy + 1]theme.Style) []string {
	lines, row := make([]string, c.h), make(pane.Line, c.w)
	for y := range lines {
		for x := range row {
			at, thick := &c.cells[y*c.w+x], noLine
			span := pane.Span{Text: at.text, Style: at.style}
			if at.spill {
				span.Text = ""
			} else if at.text == "" {
				span.Text, thick = at.line()
			}
			if styles == nil {
				span.Style = theme.Plain
			} else if at.text == "" {
				span.Style = styles[thick]
			}
			row[x] = span
		}
		lines[y] = row.Paint()
	}
	return lines
}
