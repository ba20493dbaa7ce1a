package fault

import (
	"cmp"
	"slices"

	"stepback/history/errname"
	"stepback/runtime/asl"
	"stepback/runtime/internal/random"
)

// Replaces reports whether the two strike at the same places, every time.
func (f Fault) Replaces(old Fault) bool { return old.hides(f) && f.hides(old) }

// hides reports whether f strikes wherever other would, every time.
func (f Fault) hides(other Fault) bool {
	alike := f.State == other.State && f.impliedStage() == other.impliedStage() && (f.Slow > 0) == (other.Slow > 0)
	return alike && f.Times == 0 && f.Chance == 0 && len(f.Items) <= len(other.Items) && slices.Equal(f.Items, other.Items[:len(f.Items)])
}

// impliedStage is stageIn for a state that has every stage.
func (f Fault) impliedStage() string {
	return cmp.Or(f.Stage, map[string]string{errname.ItemReaderFailed: StageReader, errname.ResultWriterFailed: StageWriter}[f.Failure.Error])
}

// stageIn is the stage that the fault strikes. The reader's and the writer's errors imply theirs.
func (f *Fault) stageIn(state *asl.State) string {
	switch options := state.Map; {
	case f.Stage != "" || options == nil:
		return f.Stage
	case f.Failure.Error == errname.ItemReaderFailed && options.Reader != nil:
		return StageReader
	case f.Failure.Error == errname.ResultWriterFailed && options.WritesToS3():
		return StageWriter
	}
	return ""
}

// ItemRange is the items that an iteration or a child works on: more than one in a batch.
type ItemRange struct{ First, Count int }

// Set is the faults of a run.
type Set struct {
	Given []Fault // as they were given, spent or not
	Live  []Fault // those that can still strike, each with the Times that it has left
	sizes []Size  // of the Maps, in the order in which they first began
}

// Add puts a fault last, or before any that would always strike in its place.
func (s *Set) Add(f Fault) {
	s.Live, s.Given = slices.DeleteFunc(s.Live, f.Replaces), append(slices.DeleteFunc(s.Given, f.Replaces), f)
	at := slices.IndexFunc(s.Live, func(old Fault) bool { return old.hides(f) })
	if at < 0 {
		at = len(s.Live)
	}
	s.Live = slices.Insert(s.Live, at, f)
}

// Watch marks a fault that has been added, so that it can be told from the others when it strikes.
func (s *Set) Watch(f Fault) {
	s.Live[slices.IndexFunc(s.Live, func(other Fault) bool { return other.String() == f.String() })].watched = true
}

// Site is where a fault may strike.
type Site struct {
	State *asl.State
	Stage string // of a Map Run, or "" for the state itself
	Slow  bool   // a delay is looked for, not a failure
	Items func() []ItemRange
	Draw  random.Place // decides a Chance
}

// Strike uses up the first fault that applies at a site.
func (s *Set) Strike(at Site) (Fault, bool) {
	for i := range s.Live {
		f := &s.Live[i]
		if !f.appliesAt(at) {
			continue
		}
		f.struck = true
		struck := *f
		if f.Times == 1 {
			s.Live = slices.Delete(s.Live, i, i+1)
		} else if f.Times > 1 {
			f.Times--
		}
		return struck, true
	}
	return Fault{}, false
}

func (f *Fault) appliesAt(at Site) bool {
	if f.State != at.State.Name || (f.Slow > 0) != at.Slow || !at.Slow && f.stageIn(at.State) != at.Stage {
		return false
	}
	if len(f.Items) > 0 {
		ranges := at.Items()
		within := func(item int, r ItemRange) bool { return item >= r.First && item < r.First+r.Count }
		if len(ranges) < len(f.Items) || !slices.EqualFunc(f.Items, ranges[:len(f.Items)], within) {
			return false
		}
	}
	return f.Chance == 0 || at.Draw.Named(f.String()).Fraction() < f.Chance
}
