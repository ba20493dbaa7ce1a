package timeline

import (
	"fmt"
	"strings"

	"stepback/history/payload"
	"stepback/history/phrase"
)

// Difference is how two runs differ.
type Difference struct {
	// changes are in the order in which they happen in the first run, so the first is where the runs part.
	changes []*mismatch
	// omitted counts the changes beyond those that are kept.
	omitted int
	// uncompared counts the payloads and children that one run has and the other's history lacks.
	uncompared int
}

// mismatch is one thing that is not the same in two runs.
type mismatch struct {
	Where string // such as `Each item #1 › Charge card, try 2`
	What  string // such as "input", "result", "status", "error", "attempts" or "next state"
	Path  string // for a payload, the JSONPath of the field
	A, B  string // the two values, in brief
	// Again counts the later places with the same change, such as the states that pass a field on.
	Again int
	at    int // its position in the first run
}

// Same reports whether nothing differs.
func (d *Difference) Same() bool { return len(d.changes) == 0 }

// Line is a line of a difference. Its text is safe for a terminal.
type Line struct {
	Kind LineKind
	Text string
}

// LineKind is what a Line tells.
type LineKind uint8

// The kinds of Line.
const (
	Heading  LineKind = iota
	Subject           // what differs, such as "input $.total"
	InFirst           // its value in the first run, after "-"
	InSecond          // and in the second, after "+"
)

// Lines tell the difference to people.
func (d *Difference) Lines() []Line {
	var lines []Line
	add := func(kind LineKind, format string, args ...any) {
		lines = append(lines, Line{kind, payload.Printable(fmt.Sprintf(format, args...))})
	}
	if d.Same() {
		add(Heading, "The runs are the same.")
	}
	parted := false
	for i, c := range d.changes {
		switch {
		case i == 0:
			add(Heading, "The runs part at %s", c.Where)
		case c.Where == d.changes[i-1].Where:
		case !parted:
			parted = true
			add(Heading, "")
			add(Heading, "After that:")
			fallthrough
		default:
			add(Heading, "")
			add(Heading, "%s", c.Where)
		}
		title := strings.TrimSpace(c.What + " " + c.Path)
		if c.Again > 0 {
			title += "  (and in " + phrase.Count(c.Again, "later place") + ")"
		}
		add(Subject, "  %s", title)
		add(InFirst, "    - %s", c.A)
		add(InSecond, "    + %s", c.B)
	}
	if d.omitted > 0 {
		add(Heading, "")
		add(Heading, "And %s.", phrase.Count(d.omitted, "more difference"))
	}
	if d.uncompared > 0 {
		add(Heading, "Not compared: %s that only one history holds.", phrase.Count(d.uncompared, "payload"))
	}
	return lines
}

func (d *Difference) String() string {
	var text strings.Builder
	for _, line := range d.Lines() {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}
