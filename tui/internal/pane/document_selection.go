package pane

import (
	"cmp"
	"slices"

	"stepback/history/payload"
	"stepback/history/timeline"
)

// Row implements List. A Document's rows stand for nothing in the run.
func (d *Document) Row() Row { return noRow }

// selectedValue is the entry of the selected value, or nil on a row of text. A row that names what was removed stands for its parent.
func (d *Document) selectedValue() *entry {
	e := d.selected.entry
	if e != nil && e.value == nil {
		return e.parent
	}
	return e
}

// Selection implements List.
func (d *Document) Selection() Selection {
	if e := d.selectedValue(); e != nil {
		return Selection{e.value, e.path(), payload.Indented(e.value)}
	}
	text := d.selected.entry
	return Selection{Text: cmp.Or(text.section.Line.text(), text.label)}
}

// path is the entry's JSONPath. JSON inside a string has no path of its own, so it gets the string's.
func (e *entry) path() string {
	for above := e.parent; above != nil; above = above.parent {
		if _, isString := above.value.(payload.String); isString {
			return above.path()
		}
	}
	switch {
	case e.parent == nil:
		return cmp.Or(e.section.Path, "$")
	case e.inArray():
		return e.parent.path() + e.label
	}
	return timeline.MemberPath(e.parent.path(), e.label)
}

// SelectedPart is the section that has the selected value, and the way to that value in it, through strings too.
// The section is nil on a row of text.
func (d *Document) SelectedPart() (section *Section, path payload.Path) {
	e := d.selectedValue()
	if e == nil {
		return nil, nil
	}
	for ; e.parent != nil; e = e.parent {
		if e.inArray() {
			path = path.Index(e.index)
		} else {
			path = path.Key(e.label)
		}
	}
	slices.Reverse(path)
	return e.section, path
}
