package history

import "stepback/history/payload"

// Fake is the data that --fake made up for a run. It is saved, so that a fork, a redrive or a restart has the same.
type Fake struct {
	Input        payload.Value   // nil if the run had an input of its own
	Placeholders *payload.Object // the text for each, by name
	// Answers are by machine, where "" is the run's own, and then by state.
	// Each is a mocked response: {"Return": …} or {"Throw": …}. A Map returns the items of its ItemReader.
	Answers *payload.Object
}

// Faked is what --fake made up for the run. It is the zero Fake if there is nothing.
func (r *Run) Faked() Fake {
	if r.Setup == nil || r.Setup.Fake == nil {
		return Fake{}
	}
	return *r.Setup.Fake
}

// PlaceholderNames are those of the placeholders that were made up.
func (f Fake) PlaceholderNames() (names []string) {
	for _, m := range f.Placeholders.Members() {
		names = append(names, m.Key)
	}
	return names
}

func (f *Fake) object() *payload.Object {
	if f == nil {
		return nil
	}
	object := payload.NewObject().With("input", f.Input)
	if f.Placeholders != nil {
		object = object.With("placeholders", f.Placeholders)
	}
	if f.Answers != nil {
		object = object.With("answers", f.Answers)
	}
	return object
}

func fakeOf(v payload.Value) *Fake {
	f := &Fake{Input: payload.Field(v, "input")}
	f.Placeholders, _ = payload.Field(v, "placeholders").(*payload.Object)
	f.Answers, _ = payload.Field(v, "answers").(*payload.Object)
	return f
}
