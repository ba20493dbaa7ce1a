package history

import (
	"sort"
	"time"

	"stepback/history/payload"
	"stepback/history/remedy"
)

// Run is one execution: its events, and all else that replay and redrive need.
// A live Run only grows. What is not known is left zero.
type Run struct {
	Events []Event // in order of id, with gaps if the source had them

	Name, ARN  string
	Machine    string        // the state machine's name
	Definition payload.Value // nil for a Map Run's child, which runs its Map's processor
	Workflow   Workflow
	// Setup is how stepback ran it. It is nil for a child, and for a run that only AWS has touched.
	Setup *Setup

	MapRuns []*MapRun // in order of their start
	Nested  []Nested
	Notes   []Note
	// Earlier are the attempts of an Express run before it was started again, oldest first.
	Earlier []*Run

	// Missing is what the source of the run did not have.
	Missing Lacks
}

// Nested is an execution that a Task started.
type Nested struct {
	Event int // the id of the Task's TaskStarted
	Run   *Run
}

// Note is something that stepback knows and AWS's events do not say.
type Note struct {
	Kind    NoteKind
	Event   int       // the id of the event that it is about
	After   int       // the id of the last event when it became known
	Time    time.Time // when it happens, which may be after the run's end
	Text    string
	Remedy  remedy.Kind // what the user could do about it, or ""
	Failure *Failure
}

// NoteKind tells notes apart.
type NoteKind string

// The kinds of note.
const (
	// NoteError is an error that a state raised with no event to carry it. Event is the …StateEntered.
	NoteError NoteKind = "error"
	// NoteInjected is a failure injected into a state that is not a Task. Event is the …StateEntered.
	NoteInjected NoteKind = "injected"
	// NoteAbandoned is a worker still running after its Task was stopped. Event is
	// the …Started; Time is the worker's end, and Text says what became of its answer.
	NoteAbandoned NoteKind = "abandoned"
	// NoteCrash is an interruption of the service after Event.
	NoteCrash NoteKind = "crash"
	// NoteLog is what a real handler wrote to stderr. Event is the …Started.
	NoteLog NoteKind = "log"
	// NoteEdit is an edit that the user made at Event.
	NoteEdit NoteKind = "edit"
	// NoteDeparture is a place where a rerun departs from its recording.
	NoteDeparture NoteKind = "departure"
)

// NoteInjectedAt is the kind of a failure injected into one stage of a Map Run, such as its reader. With no stage it is NoteInjected.
func NoteInjectedAt(stage string) NoteKind {
	if stage == "" {
		return NoteInjected
	}
	return NoteInjected + "-" + NoteKind(stage)
}

// Last is the latest event. The run must have one.
func (r *Run) Last() *Event { return &r.Events[len(r.Events)-1] }

// Index is the position of the event with an id or, if there is none, of the next one.
func (r *Run) Index(id int) (int, bool) {
	events := r.Events
	if len(events) > 0 {
		if at := id - events[0].ID; at >= 0 && at < len(events) && events[at].ID == id {
			return at, true
		}
	}
	at := sort.Search(len(events), func(i int) bool { return events[i].ID >= id })
	return at, at < len(events) && events[at].ID == id
}

// Status is what the latest event makes of the run.
func (r *Run) Status() Status {
	if len(r.Events) == 0 {
		return Running
	}
	return r.Last().Type.Outcome()
}

// Redrives is how often the run was redriven.
func (r *Run) Redrives() int {
	for i := len(r.Events) - 1; i >= 0; i-- {
		if r.Events[i].Type == ExecutionRedriven {
			return max(r.Events[i].Number, 1)
		}
	}
	return 0
}
