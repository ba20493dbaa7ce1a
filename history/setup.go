package history

import (
	"time"

	"stepback/history/payload"
)

// Setup is what a redrive or a fork carries over from the run.
type Setup struct {
	Seed     uint64
	Mocks    payload.Value  // a Step Functions Local mock file, cut down to the case in use
	Used     map[string]int // by state name, how many mocked answers were given
	Stub     bool
	Fake     *Fake
	S3       string
	NoLimits bool
	// StartAt and Variables are set for a run that began midway.
	StartAt   string
	Variables *payload.Object
	Machines  *payload.Object // the definitions of nested machines, by name

	Interruptions []Interruption
}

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

// PlaceholderTexts are the made-up texts, by name.
func (f Fake) PlaceholderTexts() map[string]string {
	texts := map[string]string{}
	for _, m := range f.Placeholders.Members() {
		texts[m.Key] = payload.StringOf(m.Value)
	}
	return texts
}

// Interruption is an abort or a crash that came from outside. The events do not say between which
// two steps of the interpreter it fell, so it is saved for a fork to repeat.
type Interruption struct {
	Kind     InterruptionKind
	Redrives int // how many the run had had
	Step     int // how many steps it had taken since its start or its latest redrive
	Time     time.Time
	After    string // the state that it was set to follow, if any
}

// InterruptionKind tells interruptions apart.
type InterruptionKind string

// The kinds of interruption.
const (
	ByAbort InterruptionKind = "abort"
	ByCrash InterruptionKind = "crash"
)
