package pane

import (
	"slices"

	"stepback/history/payload"
)

// SelectedPart is the section that has the selected value, and the path to that value in it. The section is nil on a row of text.
func (d *Document) SelectedPart(f Frame) (section *Section, path payload.Path) {
	if !d.sync(f) {
		return nil, nil
	}
	e := d.selected.entry
	if e.value == nil {
		e = e.parent
	}
	if e == nil {
		return nil, nil
	}
	for ; e.parent != nil; e = e.parent {
		if _, inArray := e.parent.inner.(*payload.Array); inArray {
			path = path.Index(e.index)
		} else {
			path = path.Key(e.label)
		}
	}
	slices.Reverse(path)
	return e.section, path
}
