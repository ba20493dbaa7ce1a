package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history/lazy"
	"stepback/history/payload"
)

// ItemForm says how close the values that Items gives are to the Map's own items.
type ItemForm int

// The forms.
const (
	OwnItems      ItemForm = iota // the Map has no ItemSelector, or the items could be taken out of what it made
	ItemsInPart                   // only the fields that the ItemSelector passed on
	SelectedItems                 // what the ItemSelector made: it can't be undone
	MaybeSelected                 // there is no definition to tell
	MaybeBatches                  // as MaybeSelected, and the inputs were taken for batches because of their shape
)

// Items recovers the Map's items from the inputs of its iterations or children: it splits batches, and undoes the ItemSelector.
// Each Work must have its input.
func (m *MapItems) Items(works []Work) (items []payload.Value, form ItemForm) {
	batched := m.state != nil && m.state.Map.Batcher != nil ||
		m.state == nil && m.distributed && !slices.ContainsFunc(works, func(w Work) bool { return batchIn(w.Input.Value()) == nil })
	for _, w := range works {
		if batch := batchIn(w.Input.Value()); batched && batch != nil {
			items = append(items, batch.Items()...)
		} else {
			items = append(items, w.Input.Value())
		}
	}
	switch {
	case m.state == nil && batched:
		return items, MaybeBatches
	case m.state == nil:
		return items, MaybeSelected
	case m.state.Map.ItemSelector == nil:
		return items, OwnItems
	}
	copies, computed := copiesOfItem(m.state.Map.ItemSelector.Source, nil)
	if whole := slices.IndexFunc(copies, func(c itemCopy) bool { return len(c.from) == 0 }); whole >= 0 {
		copies = copies[whole : whole+1]
	} else if form = ItemsInPart; computed || len(copies) == 0 {
		return items, SelectedItems
	}
	undone := make([]payload.Value, len(items))
	for i, selected := range items {
		for _, c := range copies {
			undone[i] = withField(undone[i], c.from, c.to.In(selected))
		}
		if undone[i] == nil { // this definition did not make these inputs
			return items, SelectedItems
		}
	}
	return undone, form
}

// batchIn is the items of an input that has the shape which an ItemBatcher gives, or nil.
func batchIn(input payload.Value) *payload.Array {
	object, _ := input.(*payload.Object)
	items, _ := object.Get("Items").(*payload.Array)
	if object.Len() == 1 || object.Len() == 2 && object.Get("BatchInput") != nil {
		return items
	}
	return nil
}

// An itemCopy is a place in an ItemSelector that gets the item, or one of its fields, unchanged.
type itemCopy struct {
	from []string
	to   payload.Path
}

var plainItem = lazy.Regexp(`^(?:\$\$|\{%\s*\$states\.context)\.Map\.Item\.Value((?:\.\w+)*)(?:\s*%\})?$`)

// copiesOfItem also reports whether the template uses the item in any other way.
func copiesOfItem(template payload.Value, at payload.Path) (copies []itemCopy, computed bool) {
	if object, ok := template.(*payload.Object); ok {
		for _, member := range object.Members() {
			more, uses := copiesOfItem(member.Value, at.Key(strings.TrimSuffix(member.Key, ".$")))
			copies, computed = append(copies, more...), computed || uses
		}
		return copies, computed
	}
	if found := plainItem().FindStringSubmatch(payload.StringOf(template)); found != nil {
		return []itemCopy{{strings.Split(found[1], ".")[1:], at}}, false
	}
	return nil, strings.Contains(strings.ReplaceAll(payload.JSON(template), "Map.Item.Index", ""), "Map.Item")
}

func withField(in payload.Value, keys []string, v payload.Value) payload.Value {
	if len(keys) == 0 || v == nil {
		return cmp.Or(v, in)
	}
	object, _ := in.(*payload.Object)
	return object.With(keys[0], withField(object.Get(keys[0]), keys[1:], v))
}
