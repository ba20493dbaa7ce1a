// Package facts answers the questions about a session that several components ask, and remembers the slow answers.
package facts

import (
	"cmp"
	"errors"
	"time"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/memo"
	"stepback/tui/internal/pane"
	"stepback/tui/wording"
)

// Session is a debug session, with the answers that more than one component needs.
type Session struct {
	*debug.Session
	title    string
	warnings []string
	levels   []*level // one for each execution from the root to the one in view
}

// level is what has been worked out about one execution.
type level struct {
	timeline *timeline.Timeline
	notices  Notices
	output   memo.Last[debug.Version, string]
	madeUp   memo.Last[debug.Version, []string]
}

// New adds to a session the title and the warnings that the program gave it. Both may be empty.
// A run that has failed opens on its root cause.
func New(session *debug.Session, title string, warnings []string) *Session {
	session.Selector().SelectRootCause()
	return &Session{Session: session, title: title, warnings: warnings}
}

func (s *Session) level() *level {
	depth := len(s.Children().Trail())
	for len(s.levels) <= depth {
		s.levels = append(s.levels, &level{})
	}
	if s.levels[depth].timeline != s.Timeline() {
		s.levels[depth] = &level{timeline: s.Timeline()}
	}
	return s.levels[depth]
}

// Output is the output of the execution in view, as text.
func (s *Session) Output() string {
	return s.level().output.Get(s.Version(), s.Run().Last().Payload.String)
}

// Title names the run in the header.
func (s *Session) Title() string {
	return cmp.Or(s.title, s.Root().Machine, s.Root().Name, "stepback")
}

// AllWarnings are the program's and the session's, as sentences.
func (s *Session) AllWarnings() (all []string) {
	for _, list := range [][]string{s.warnings, s.Warnings(), lists.Map(s.Misfits(), wording.Misfit)} {
		for _, warning := range list {
			all = append(all, draw.Sentence(warning))
		}
	}
	if s.Definition() == nil {
		all = append(all, "The graph is inferred from the events; --definition FILE draws all of it.")
	}
	return all
}

// Ended reports whether the top execution is over.
func (s *Session) Ended() bool { return s.Root().Status() != history.Running }

// Redrivable reports whether to offer a redrive. AWS may still refuse it.
func (s *Session) Redrivable() bool {
	root := s.Root()
	return s.Ended() && root.Status() != history.Succeeded && !root.Workflow.IsExpress() && s.NeedsDefinition() == nil
}

// NeedsDefinition is an error if the recording has no definition.
func (s *Session) NeedsDefinition() error {
	if s.Definition() == nil {
		return debug.ErrNoDefinition
	}
	return nil
}

// SelectedState is the selected state in the definition, or nil.
func (s *Session) SelectedState() *asl.State {
	machine, _ := s.Machine()
	return machine.State(s.Selection().State)
}

// ErrInChildren is why a state in a Distributed Map has no visit in the parent.
var ErrInChildren = errors.New("this state runs in the children of a Map Run: m lists them, and enter opens one")

// Variables are those in scope at the selection.
func (s *Session) Variables() []timeline.Variable {
	t := s.Timeline()
	return t.Variables(cmp.Or(s.Selection().Visit, t.Root()), s.Cursor())
}

// MadeUp names the states of the run in view whose answers were made up.
func (s *Session) MadeUp() []string {
	return s.level().madeUp.Get(s.Version(), s.Run().MadeUp)
}

// SinceStart spells a time as "t+1.50s".
func (s *Session) SinceStart(when time.Time) string {
	return "t+" + pane.Duration(when.Sub(s.Run().Events[0].Time))
}

// ForkCount is how many runs there are.
func (s *Session) ForkCount() int {
	forks, _ := s.Forks()
	return len(forks)
}

// AtContainer reports whether the selected visit is of a Map or a Parallel.
func (s *Session) AtContainer() bool {
	visit := s.Selection().Visit
	return visit != nil && (visit.Type == "Map" || visit.Type == "Parallel")
}

// AwayFromFailure reports whether the run in view failed because of another visit than the selected one.
func (s *Session) AwayFromFailure() bool {
	t, status := s.Timeline(), s.Run().Status()
	if n := s.Selector().CauseInView(s.Selector().RootCause()); n != nil {
		return n != s.Selection().Visit
	}
	return (status == history.Failed || status == history.TimedOut) && t.FailedVisit(t.Len()-1) != s.Selection().Visit
}

// NeedsMapRun is an error if the execution in view has no Map Run.
func (s *Session) NeedsMapRun() error {
	if len(s.Run().MapRuns) == 0 {
		return cmp.Or(s.Children().MissingChildren(), errors.New("this execution has no Map Run"))
	}
	return nil
}

// NeedsVisits is an error if the selected state's visits are in a Map Run's children.
func (s *Session) NeedsVisits() error {
	if s.Selector().InChildren() {
		return ErrInChildren
	}
	return nil
}

// VariableNames are those of Variables, each after a $.
func (s *Session) VariableNames() (names []string) {
	for _, v := range s.Variables() {
		names = append(names, "$"+v.Name)
	}
	return names
}
