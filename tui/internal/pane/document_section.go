package pane

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Section is a part of a Document: a heading, text, or a JSON value. The zero Section is a blank line.
type Section struct {
	// Title alone makes a heading. With a value, it labels the value's top row.
	Title string
	// Line is text. It wraps under its own indentation, and line breaks in it are obeyed.
	Line Line
	// Value is shown as a tree. So is Payload, which is parsed once however often
	// it is set, and is shown as text if it is not JSON.
	Value   payload.Value
	Payload payload.Text
	// Before, if set, is what the value was: what is new is marked +, what changed ~, and what is gone is named.
	Before payload.Value
	Path   string // of the value, for copying; "$" if empty
	Note   string // faint words after the title
	Folded bool   // the value starts folded
	// Shallow has the value's members start folded, but for those that changed.
	Shallow bool

	hanging int // cells by which the later rows of Line are indented, if not by its own indentation
}

// Heading is a section of a title alone.
func Heading(title string) Section { return Section{Title: title} }

// Text is a section of text in one style.
func Text(style theme.Style, text string) Section { return Section{Line: Line{{text, style}}} }

// Then is the section with more text, in another style.
func (s Section) Then(style theme.Style, text string) Section {
	s.Line = append(slices.Clip(s.Line), Span{text, style})
	return s
}

// Item is a section of text that wraps clear of its label.
func Item(label Span, text string) Section {
	return Section{Line: Line{label, {Text: text}}, hanging: draw.Cells(label.Text)}
}

// JSON is a section of a value under a title, which may be empty.
func JSON(title string, value payload.Value) Section { return Section{Title: title, Value: value} }

// paragraphs splits text at its line breaks and makes it safe.
func (l Line) paragraphs() []Line {
	found := []Line{nil}
	for _, span := range l {
		for i, text := range strings.Split(span.Text, "\n") {
			if i > 0 {
				found = append(found, nil)
			}
			text = strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\t", "    ")
			found[len(found)-1] = append(found[len(found)-1], Span{payload.Printable(text), span.Style})
		}
	}
	return found
}

// prose is the rows of a heading or of text.
func (s *Section) prose(width int) []Line {
	var rows []Line
	if s.Title != "" {
		title := Line{{payload.Printable(s.Title), theme.Strong}}
		if s.Note != "" {
			title = append(title, Span{"  " + payload.Printable(s.Note), theme.Faint})
		}
		if rows = title.wrap(width, 0); s.Line == nil {
			return rows
		}
	}
	for _, paragraph := range s.Line.paragraphs() {
		text := paragraph.text()
		indent := min(max(len(text)-len(strings.TrimLeft(text, " ")), s.hanging), width/2)
		rows = append(rows, paragraph.wrap(width, indent)...)
	}
	return rows
}
