package analysis

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// MapItems is what became of the items of one Map state, in all its visits. Of each visit it has the last attempt.
type MapItems struct {
	State  string
	Within []string // the Maps around it
	Works  []Work
	// Unlisted is how many children or iterations the run says nothing of, such as those that never started.
	Unlisted int

	state *asl.State // nil without a definition
}

// Work is an iteration, or a Map Run's child.
type Work struct {
	Status  history.Status
	Input   payload.Text // zero if it is not known
	Failure *history.Failure
}

var workStatuses = map[timeline.Status]history.Status{
	timeline.Running: history.Running, timeline.Succeeded: history.Succeeded,
	timeline.Failed: history.Failed, timeline.TimedOut: history.TimedOut, timeline.Aborted: history.Aborted,
}

// ItemsOf lists the Maps that started in a run, in its children and in its nested executions, outer ones first. The machine may be nil.
func ItemsOf(run *history.Run, machine *asl.Machine) (all []*MapItems) {
	var walk func(l *level)
	walk = func(l *level) {
		for visit := range l.Root().AllVisits() {
			attempt := l.attempt(visit)
			if attempt == nil || visit.IsSuperseded() {
				continue
			}
			if inner := l.nested(attempt); inner != nil {
				walk(inner)
			}
			if visit.Type != string(asl.Map) {
				continue
			}
			at := slices.IndexFunc(all, func(m *MapItems) bool { return m.State == visit.Name })
			if at < 0 {
				at, all = len(all), append(all, &MapItems{State: visit.Name, Within: l.mapsAround(visit), state: l.state(visit)})
			}
			items, index := all[at], l.MapRun(attempt)
			if index < 0 {
				items.addIterations(l, attempt)
				continue
			}
			record := l.Run().MapRuns[index]
			items.AddChildren(record)
			for i := 0; i < record.Len() && mayHoldMaps(items.state); i++ {
				if inner := l.down(history.ChildHop(index, i)); inner != nil {
					walk(inner)
				}
				clear(l.below)
			}
		}
	}
	walk(topLevel(run, machine))
	return all
}

func (l *level) mapsAround(visit *timeline.Node) (names []string) {
	for n := visit.Parent; l != nil; n, l = l.starter, l.above {
		for ; n != nil; n = n.Parent {
			if n.Kind == timeline.Visit && n.Type == string(asl.Map) {
				names = append(names, n.Name)
			}
		}
	}
	return names
}

// Define finds the Map in a machine, by its name or its label. A machine's only Map with a ResultWriter needs neither.
func (m *MapItems) Define(machine *asl.Machine) bool {
	var writers []*asl.State
	for _, s := range machine.States {
		if s.Map != nil && (s.Name == m.State || s.Map.Label == m.State && m.State != "") {
			writers = []*asl.State{s}
			break
		} else if s.Map != nil && s.Map.Writer != nil {
			writers = append(writers, s)
		}
	}
	if len(writers) == 1 {
		m.State, m.state = writers[0].Name, writers[0]
	}
	return m.state != nil
}

func mayHoldMaps(container *asl.State) bool {
	return container == nil || slices.ContainsFunc(container.Branches, func(scope *asl.Scope) bool {
		return slices.ContainsFunc(scope.States, func(s *asl.State) bool { return s.Type == asl.Map || mayHoldMaps(s) })
	})
}

func (m *MapItems) addIterations(l *level, attempt *timeline.Node) {
	for _, n := range slices.SortedFunc(slices.Values(attempt.Children), func(a, b *timeline.Node) int { return a.Index - b.Index }) {
		m.Works = append(m.Works, Work{workStatuses[n.StatusAt(l.cursor)], l.Input(n), l.Failure(n, l.cursor)})
	}
	if started := l.Find(attempt, l.cursor, timeline.Is("MapStateStarted")); started >= 0 {
		m.Unlisted += max(l.event(started).Number-len(attempt.Children), 0)
		if l.Find(attempt, l.cursor, timeline.Is(history.MapRunStarted)) >= 0 {
			m.Unlisted = max(m.Unlisted, 1) // the history lacks the Map Run, and may not tell its size
		}
	}
}

// AddChildren appends the children of a Map Run.
func (m *MapItems) AddChildren(record *history.MapRun) {
	for i := range record.Len() {
		child := record.Child(i)
		if child.Input.IsZero() && child.Events > 0 {
			child.Input = record.Load(i).Events[0].Payload
		}
		m.Works = append(m.Works, Work{child.Status, child.Input, child.Failure})
	}
	m.Unlisted += max(record.Executions.Total-record.Len(), 0)
}

// HasError reports whether the work failed with an error of this name, outermost or wrapped.
func (w Work) HasError(name string) bool {
	if w.Failure == nil {
		return false
	}
	inner := Unwrap(*w.Failure)
	return inner.Error == name || slices.Contains(inner.Within, name)
}

// ItemForm says how close the values that Items gives are to the Map's own items.
type ItemForm int

// The forms.
const (
	OwnItems      ItemForm = iota // the Map has no ItemSelector, or the items could be taken out of what it made
	ItemsInPart                   // only the fields that the ItemSelector passed on
	SelectedItems                 // what the ItemSelector made: it can't be undone
	MaybeSelected                 // there is no definition to tell
)

// Items takes the inputs of some of the works apart again: out of their batches, and back through the ItemSelector.
// Every work must have its input.
func (m *MapItems) Items(works []Work) (items []payload.Value, form ItemForm) {
	batched := m.state != nil && m.state.Map.Batcher != nil ||
		m.state == nil && !slices.ContainsFunc(works, func(w Work) bool { return batchIn(w.Input.Value()) == nil })
	for _, w := range works {
		if batch := batchIn(w.Input.Value()); batched && batch != nil {
			items = append(items, batch.Items()...)
		} else {
			items = append(items, w.Input.Value())
		}
	}
	if m.state == nil {
		return items, MaybeSelected
	} else if m.state.Map.ItemSelector == nil {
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

var plainItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\$\$|\{%\s*\$states\.context)\.Map\.Item\.Value((?:\.\w+)*)(?:\s*%\})?$`)
})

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
