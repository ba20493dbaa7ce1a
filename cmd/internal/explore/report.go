package explore

import (
	"stepback/history"
	"stepback/runtime/fault"
)

// Report is what a search found. It is the same for the same definition and flags.
type Report struct {
	Baseline Trial     `json:"baseline"`
	Trials   []Trial   `json:"failures"`
	Findings []Finding `json:"findings"`
	Notes    []Finding `json:"notes"`
	// Bounds say what cut the search short.
	Bounds []string `json:"bounds"`
	// MadeUp names the states that had a made-up answer in any of the runs and redrives.
	MadeUp []string `json:"madeUp"`
	// Borrowed names those that had another run's answer.
	Borrowed []string `json:"borrowed,omitempty"`
	// MadeUpPlaceholders has the made-up text of each, by name.
	MadeUpPlaceholders map[string]string `json:"madeUpPlaceholders,omitempty"`
}

// Trial is one run, and its redrive.
type Trial struct {
	State string `json:"state,omitempty"`
	Item  string `json:"item,omitempty"`
	// Injected is the error, which strikes once or on every try.
	Injected string `json:"injected,omitempty"`
	Once     bool   `json:"once"`
	// After names the failures that lead to a handler's Task.
	After string `json:"after,omitempty"`

	// Status is Running for a run that could not be taken to its end.
	Status  history.Status `json:"status"`
	Error   string         `json:"error,omitempty"`
	Outcome string         `json:"outcome"`
	Redrive *Redrive       `json:"redrive,omitempty"`
	MadeUp  []string       `json:"madeUp"`
	Command string         `json:"command"`

	borrowed []string
	unended  bool // it never ends, or was not taken to its end
}

// Redrive is what a redrive does once the injected failure is over.
type Redrive struct {
	Summary string         `json:"summary"`
	Plan    []string       `json:"plan,omitempty"`
	Status  history.Status `json:"status,omitempty"`
	Futile  bool           `json:"futile"`
	MadeUp  []string       `json:"madeUp,omitempty"`
}

// Kind tells findings and notes apart.
type Kind string

// The kinds of finding.
const (
	BrokenHandler Kind = "broken-handler"
	RepeatedCall  Kind = "repeated-call"
	DeadHandler   Kind = "never-matches"
)

// The kinds of note.
const (
	failsAsItIs   Kind = "fails-as-it-is"
	madeUpData    Kind = "made-up-data"
	stubbed       Kind = "stubbed"
	futileRedrive Kind = "futile-redrive"
	leftRunning   Kind = "worker-left-running"
	noRetry       Kind = "no-retry"
	neverReached  Kind = "never-reached"
)

// Finding is a defect, or a note.
type Finding struct {
	Kind    Kind     `json:"kind"`
	States  []string `json:"states"`
	Message string   `json:"message"`
	Detail  string   `json:"detail,omitempty"`
	Command string   `json:"command,omitempty"`

	about string // two findings of a kind about the same thing are one
}

func (f Finding) sameAs(other Finding) bool { return f.Kind == other.Kind && f.about == other.about }

// Replay is what a command needs, beside the user's own flags, to make a run again.
type Replay struct {
	Faults []fault.Fault // they go before the user's
	Stub   bool
}
