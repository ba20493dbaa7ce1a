package history

// Hop leads from a run to one that it started. A list of hops is the way from the root run to any run below it.
type Hop struct {
	Kind   HopKind
	MapRun int // for ToChild, an index into Run.MapRuns
	Index  int // the child's number, or an index into Run.Nested
}

// HopKind says what a Hop leads to.
type HopKind uint8

// The kinds of hop.
const (
	ToChild  HopKind = iota // a child of a Map Run
	ToNested                // an execution that a Task started
)

// ChildHop leads to a child of MapRuns[mapRun].
func ChildHop(mapRun, child int) Hop { return Hop{ToChild, mapRun, child} }

// NestedHop leads to Nested[index].
func NestedHop(index int) Hop { return Hop{Kind: ToNested, Index: index} }

// IsInto reports whether the hop leads to a child of MapRuns[mapRun].
func (h Hop) IsInto(mapRun int) bool { return h.Kind == ToChild && h.MapRun == mapRun }

// StartedBy is the id of the event that started the run to which a hop leads.
func (r *Run) StartedBy(hop Hop) int {
	if hop.Kind == ToNested {
		return r.Nested[hop.Index].Event
	}
	return r.MapRuns[hop.MapRun].Event
}

// At follows hops from r. It is nil if they lead to no run.
func (r *Run) At(hops ...Hop) *Run {
	for _, hop := range hops {
		switch {
		case r == nil:
			return nil
		case hop.Kind == ToNested && hop.Index < len(r.Nested):
			r = r.Nested[hop.Index].Run
		case hop.Kind == ToChild && hop.MapRun < len(r.MapRuns) && hop.Index < r.MapRuns[hop.MapRun].Len():
			r = r.MapRuns[hop.MapRun].Open(hop.Index)
		default:
			return nil
		}
	}
	return r
}
