// Package debug is the debugger without a screen: a cursor on a live or
// recorded run, with breakpoints, injected faults, redrives and forks.
//
// Behind the run's end, a move only changes the cursor. At the end it runs the
// interpreter. An action taken behind the end forks, and the old run is kept.
package debug

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/history/remedy"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/recording"
	"stepback/runtime/service"
)

// Session is one sitting at the debugger. It is not safe for concurrent use.
type Session struct {
	forks []*fork
	fork  *fork // the one in view

	move        *move
	breakpoints Breakpoints
	watches     Watches
	names       service.Names
	children    Children
	faker       Faker
}

// ErrNoDefinition refuses what can't be done with a graph inferred from the events.
var ErrNoDefinition error = remedy.ReopenWith.Errorf("this needs the definition, which the recording lacks")

// Start begins a run, and pauses it with its first state entered.
func Start(c runtime.Config) (*Session, error) {
	f, err := start(c)
	if err != nil {
		return nil, err
	}
	f.label = "first run"
	return newSession(f), nil
}

// Open puts the cursor on the last event of a recording, which must have one,
// and selects the state that failed. The Config is for carrying on from it, as
// in runtime.Redrive; with no Machine, the run's own definition serves.
func Open(run *history.Run, c runtime.Config) *Session {
	f := &fork{label: "recording", config: c, recording: run, redriveFaults: c.Faults, waited: c.After}
	f.config.Faults, f.config.After = nil, 0
	if c.Machine == nil && run.Definition != nil {
		machine, err := asl.FromValue(run.Definition, run.Workflow)
		if err != nil {
			f.warnings = append(f.warnings, "The saved definition is not valid: "+err.Error())
		} else {
			f.config.Machine = machine
		}
	}
	f.show(run, nil)
	if c.Machine != nil {
		f.warnings, f.misfits = c.Machine.Misfits(f.top().timeline), analysis.Misfits(c.Machine, run)
	}
	return newSession(f)
}

func newSession(first *fork) *Session {
	s := &Session{}
	s.breakpoints.session, s.watches.session, s.children.session = s, s, s
	s.add(first)
	return s
}

func start(c runtime.Config) (*fork, error) {
	x, err := runtime.Start(c)
	if err != nil {
		return nil, err
	}
	// An error here comes again at the first move, where it can be shown.
	for !x.Done() && !x.Run().Last().Type.Entered() && x.Step() == nil {
	}
	f := &fork{config: c}
	f.attach(x, nil)
	return f, nil
}

func (s *Session) level() *level { return s.fork.level() }

// Root is the execution at the top of the fork in view.
func (s *Session) Root() *history.Run { return s.fork.top().run }

// Run is the execution in view: Root, or a child that was opened.
func (s *Session) Run() *history.Run { return s.level().run }

// Timeline is that of Run. It is replaced whenever Run is.
func (s *Session) Timeline() *timeline.Timeline { return s.level().timeline }

// Cursor is the position in Run of the latest event that has happened.
func (s *Session) Cursor() int { return s.level().cursor }

// Now is the time at the cursor. At the end of a live run it is the interpreter's clock, which children may have moved on.
func (s *Session) Now() time.Time {
	if moment := s.level().between(); !moment.IsZero() {
		return moment
	}
	at := s.Run().Events[s.Cursor()].Time
	if s.fork.atLiveEnd() && s.fork.execution.Now().After(at) {
		return s.fork.execution.Now()
	} else if s.fork.atServedEnd() && s.fork.served.now.After(at) {
		return s.fork.served.now
	}
	return at
}

// Machine is what Run is drawn on. The scope is nil, or a Map's processor for a child of a Map Run.
func (s *Session) Machine() (*asl.Machine, *asl.Scope) { return s.level().drawn(), s.level().scope }

// Definition is the machine that Run follows, or nil if Machine is inferred from the events.
func (s *Session) Definition() *asl.Machine { return s.level().machine }

// Unfinished reports whether Run is a recording that stops before its outcome.
func (s *Session) Unfinished() bool { return s.Root() == s.fork.recording && !s.level().ended() }

// Waited is the time that Wait has let pass since the run's end.
func (s *Session) Waited() time.Duration { return s.fork.waited }

// Assumptions are what the live run has taken from the recording that answers it.
func (s *Session) Assumptions() []recording.Assumption {
	if s.fork.execution == nil {
		return nil
	}
	return s.fork.execution.Assumptions()
}

// Version is a key for caches. It changes whenever Root, or what a redrive of it would do, may have changed.
type Version struct {
	run    *history.Run
	steps  int
	waited time.Duration
}

// Version is that of the fork in view.
func (s *Session) Version() Version { return Version{s.Root(), s.fork.steps, s.fork.waited} }

// Warnings say what the recording lacks, and where the definition has other states or transitions.
func (s *Session) Warnings() []string {
	return slices.Concat(s.Run().Missing.Texts(), s.fork.warnings)
}

// Misfits are the states that the definition would have run otherwise than the recording did.
func (s *Session) Misfits() []analysis.Misfit { return s.fork.misfits }

// VisitRef is the selected visit at the cursor, for analysis.Explain.
func (s *Session) VisitRef() runtime.VisitRef {
	l := s.level()
	return runtime.VisitRef{Machine: l.machine, Root: s.Root(), Hops: l.hops, Timeline: l.timeline, Visit: l.selection.Visit, Cursor: l.cursor}
}

// Seek puts the cursor on an event of Run, and selects its visit.
func (s *Session) Seek(position int) {
	s.Pause()
	l := s.level()
	l.cursor, l.moment, l.entered = max(min(position, l.last()), 0), time.Time{}, -1
	l.follow()
}
