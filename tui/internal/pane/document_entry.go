package pane

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// A long string, and a container with many members, start folded.
const (
	longString  = 1000
	manyMembers = 40
)

// An entry is a section, or a value in one. Entries are made when they come into sight.
type entry struct {
	section  *Section
	parent   *entry
	index    int // among its parent's members, or of the section
	depth    int
	label    string
	value    payload.Value // nil for text
	before   payload.Value
	inner    payload.Value // the value, or the JSON that a string holds
	change   string        // "+", "~", "-" or ""
	removed  []string      // keys or indexes that only before has
	children map[int]*entry
	chosen   bool // the user folded or unfolded it
	folded   bool

	rows    []Line
	rowsFor rowsKey
}

// rowsKey is all that an entry's rows depend on.
type rowsKey struct {
	width          int
	chosen, folded bool
}

func newSection(s *Section, index int, value payload.Value) *entry {
	if value == nil && !s.Payload.IsZero() {
		s.Line = Line{{Text: s.Payload.String()}}
	}
	e := &entry{section: s, index: index, label: s.Title}
	e.hold(value, s.Before)
	return e
}

// hold gives the entry its value, and notes how that differs from the one before.
func (e *entry) hold(value, before payload.Value) {
	e.value, e.inner = value, embedded(value)
	if value == nil || before == nil || payload.Equal(value, before) {
		return
	}
	e.change, e.before = "~", before
	switch was := embedded(before).(type) {
	case *payload.Object:
		if now, ok := e.inner.(*payload.Object); ok {
			for _, member := range was.Members() {
				if now.Get(member.Key) == nil {
					e.removed = append(e.removed, member.Key)
				}
			}
		}
	case *payload.Array:
		if now, ok := e.inner.(*payload.Array); ok && now.Len() < was.Len() {
			e.removed = []string{Count(was.Len()-now.Len(), "item")}
		}
	}
}

// embedded is the object or array that a string holds as JSON, or else the value itself.
func embedded(value payload.Value) payload.Value {
	if text, ok := value.(payload.String); ok && len(text) > 2 && (text[0] == '{' || text[0] == '[') {
		if inner, err := payload.Parse(string(text)); err == nil {
			return inner
		}
	}
	return value
}

func length(value payload.Value) int {
	return len(payload.MembersOf(value)) + len(payload.ItemsOf(value))
}

// member is the ith key and value of a container. An array's keys are empty.
func member(value payload.Value, i int) (string, payload.Value) {
	if object, ok := value.(*payload.Object); ok {
		return object.Members()[i].Key, object.Members()[i].Value
	}
	return "", value.(*payload.Array).Items()[i]
}

// count is how many entries are under this one. The last may name what was removed.
func (e *entry) count() int { return length(e.inner) + min(len(e.removed), 1) }

func (e *entry) child(i int) *entry {
	if child := e.children[i]; child != nil {
		return child
	}
	if e.children == nil {
		e.children = map[int]*entry{}
	}
	child := &entry{section: e.section, parent: e, index: i, depth: e.depth + 1}
	e.children[i] = child
	if i == length(e.inner) {
		child.change = "-"
		return child
	}
	key, value := member(e.inner, i)
	var before payload.Value
	if child.inArray() {
		key = "[" + strconv.Itoa(i) + "]"
		if was := payload.ItemsOf(embedded(e.before)); i < len(was) {
			before = was[i]
		}
	} else {
		before = payload.Field(embedded(e.before), key)
	}
	child.label = key
	child.hold(value, before)
	if before == nil && (e.before != nil || e.change == "+") {
		child.change = "+"
	}
	return child
}

func (e *entry) foldable() bool {
	text, _ := e.value.(payload.String)
	return e.count() > 0 || len(text) > longString
}

func (e *entry) fold(folded bool) { e.chosen, e.folded = true, folded }

func (e *entry) indent(width int) int { return min(2*max(e.depth-1, 0), width/2) }

// layout is the entry's own rows at a width. It also settles whether it starts folded.
func (e *entry) layout(width int) []Line {
	key := rowsKey{width, e.chosen, e.chosen && e.folded}
	if e.rowsFor == key {
		return e.rows
	}
	e.rowsFor = key
	if e.parent == nil && e.value == nil {
		e.rows = e.section.prose(width)
		return e.rows
	}
	line := e.lead(width)
	indent, room := min(line[:3].Width()+2, width/2), width-line.Width()
	if e.change == "-" {
		e.rows = append(line, Span{"removed: " + opening(strings.Join(e.parent.removed, ", "), longString/4), theme.Bad}).wrap(width, indent)
		return e.rows
	}
	_, isString := e.value.(payload.String)
	if !e.chosen {
		e.folded = e.foldable() && e.startsFolded(isString, room)
	}
	if e.foldable() {
		if line[2].Text = "▾ "; e.folded {
			line[2].Text = "▸ "
		}
	}
	switch {
	case e.folded || e.count() == 0 && !isString && e.value.Size() < room:
		e.rows = []Line{append(append(line, inline(nil, e.value, room+1)...), e.was(room)...)}
	case e.count() > 0:
		e.rows = []Line{append(line, Span{e.summary(isString), theme.Faint})}
	default:
		e.rows = append(append(line, scalar(e.value, e.value.Size())), e.was(width)...).wrap(width, indent)
	}
	return e.rows
}

func (e *entry) startsFolded(isString bool, room int) bool {
	switch {
	case e.parent == nil:
		return e.section.Folded || e.count() == 0
	case e.change == "~" && e.count() > 0:
		return false
	case e.change == "" && e.section.Shallow:
		return true
	}
	return isString || e.count() > manyMembers || e.value.Size() <= room && inline(nil, e.value, room+1).Width() <= room
}

var changeStyles = map[string]theme.Style{"": theme.Warning, "~": theme.Warning, "+": theme.Good, "-": theme.Bad}

// lead is a row up to the value: the change, the indentation, the fold's marker and the label.
func (e *entry) lead(width int) Line {
	line := Line{{}, blank(e.indent(width)), {"  ", theme.Faint}}
	if e.parent != nil {
		line[0] = Span{cmp.Or(e.change, " "), changeStyles[e.change].With(theme.Strong)}
	}
	label := draw.Middle(opening(e.label, longString), max(width-line.Width()-4, 3))
	switch {
	case e.change == "-":
	case e.parent == nil:
		if label != "" {
			line = append(line, Span{label + " ", theme.Strong})
		}
		if note := e.section.Note; note != "" {
			line = append(line, Span{payload.Printable(note) + " ", theme.Faint})
		}
	case e.inArray():
		line = append(line, Span{label + " ", theme.Faint})
	default:
		line = append(line, Span{label, theme.Key}, Span{": ", theme.Faint})
	}
	return line
}

// inArray reports whether an entry that is not a section is an item of an array.
func (e *entry) inArray() bool {
	_, ok := e.parent.inner.(*payload.Array)
	return ok
}

func (e *entry) summary(isString bool) string {
	words := "{" + Count(length(e.inner), "key") + "}"
	if _, ok := e.inner.(*payload.Array); ok {
		words = "[" + Count(length(e.inner), "item") + "]"
	}
	if isString {
		words += " in a string"
	}
	if e.value.Size() >= 1024 {
		words += fmt.Sprintf(" %.1f KiB", float64(e.value.Size())/1024)
	}
	return words
}

// was tells the value that a changed scalar had.
func (e *entry) was(width int) Line {
	if e.before == nil || e.count() > 0 {
		return nil
	}
	return Line{{" was " + opening(payload.Brief(e.before, max(width, 8)), width), theme.Faint}}
}

// scalar is a value that is no container, of which about so many bytes at most are wanted.
func scalar(value payload.Value, limit int) Span {
	switch v := value.(type) {
	case payload.String:
		if len(v) > 4*limit+4 {
			v = payload.String(strings.ToValidUTF8(string(v[:max(4*limit, 0)+4]), ""))
		}
		return Span{payload.Printable(payload.JSON(v)), theme.Plain}
	case payload.Number:
		return Span{string(v), theme.Literal}
	case payload.Bool, payload.Null:
		return Span{payload.JSON(v), theme.Literal}
	}
	return Span{payload.JSON(value), theme.Faint}
}

// inline adds a value to a line, until that has more than so many cells.
func inline(line Line, value payload.Value, limit int) Line {
	count := length(value)
	if count == 0 {
		return append(line, scalar(value, limit))
	}
	_, isObject := value.(*payload.Object)
	brackets := "[]"
	if isObject {
		brackets = "{}"
	}
	line = append(line, Span{brackets[:1], theme.Faint})
	for i := 0; i < count && line.Width() <= limit; i++ {
		if i > 0 {
			line = append(line, Span{", ", theme.Faint})
		}
		key, inner := member(value, i)
		if isObject {
			line = append(line, Span{opening(key, limit), theme.Key}, Span{": ", theme.Faint})
		}
		line = inline(line, inner, limit)
	}
	return append(line, Span{brackets[1:], theme.Faint})
}
