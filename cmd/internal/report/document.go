// Package report writes an incident, or a triage of many, for someone who has no stepback.
//
// A report is first a Document of blocks that hold plain text. markdown.go and html.go each escape all of it,
// so nothing from a run can become markup.
package report

import "slices"

// Document is a report, in no format yet.
type Document struct {
	Title  string
	Status Mark // zero if there is none
	Lead   string
	Blocks []Block
}

// Block is a part of a Document. Exactly one of its fields is set.
type Block struct {
	Section   string // the heading that begins a section
	Part      string // and a part of one
	Paragraph string
	Note      string // something that the reader must not overlook
	Cause     *Cause
	Facts     []Fact
	Chain     []Link
	Code      *Code
	Table     *Table
	Graph     *Graph
}

// Cause is what went wrong, set off from the rest.
type Cause struct {
	Where, Error, Message string
	Stack                 []string
}

// Fact is a name with a value.
type Fact struct {
	Name, Value string
	IsCode      bool
}

// Link is one step of a chain of causes.
type Link struct {
	Place, Why string
	Event      int
}

// Code is text that keeps its lines. With a title it is folded.
type Code struct{ Title, Language, Text string }

// Table has a head, unless that is nil. With a title it is folded.
type Table struct {
	Title string
	Head  []string
	Rows  []Row
}

// Row is a table's row. Details are what a page shows when it is opened; Markdown has no room for them.
type Row struct {
	Cells   []Cell
	Details []Code
}

// Cell is a table's cell.
type Cell struct {
	Text, Aside string
	Mark        Mark
	Depth       int
	Kind        CellKind
	Bar         *Bar
}

// CellKind says how a cell's text is set.
type CellKind string

// The kinds of cell, besides plain text.
const (
	Figure CellKind = "figure"
	Name   CellKind = "name" // as code
)

// Bar is a stretch of a whole, in percent.
type Bar struct {
	From, Length float64
	Class        string
}

// Mark is a status. Class picks its colour.
type Mark struct{ Glyph, Word, Class string }

// Graph is a machine with a run on it, in both formats, which escape their own text.
type Graph struct{ Mermaid, SVG string }

func (d *Document) add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

func (d *Document) section(title string) { d.add(Block{Section: title}) }

func (d *Document) part(title string) { d.add(Block{Part: title}) }

func (d *Document) notes(texts ...string) {
	for _, text := range texts {
		d.add(Block{Note: text})
	}
}

// facts leaves out those that have no value.
func (d *Document) facts(facts ...Fact) {
	if known := slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" }); len(known) > 0 {
		d.add(Block{Facts: known})
	}
}
