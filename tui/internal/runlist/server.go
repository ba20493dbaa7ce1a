package runlist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/runtime/triage"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// Server is where a live list gets its executions. It is called on several goroutines.
type Server interface {
	// Findings has one for each execution, whose Place is its ARN.
	Findings() []triage.Finding
	// Target is nil if the server no longer keeps the execution.
	Target(arn string) *debug.Target
	// Machines has a Config for each that it has now.
	Machines() []runtime.Config
}

// live is the part of the list that only a server's has.
type live struct {
	Server
	traps  *debug.Traps
	prompt prompt.Prompt
	held   map[string]bool // by ARN, as of the latest poll
	warned bool            // the last key asked to quit, and was told what that would abort
}

// NewLive lists a server's executions as they come and go, and has commands that change its traps.
func NewLive(title string, server Server, traps *debug.Traps) *Model {
	m := New(title, nil)
	m.live = &live{Server: server, traps: traps}
	m.live.prompt.Commands = m.commands()
	return m
}

// groups has the executions that are held, by state, then those that run, and then the rest as a triage does.
func (l *live) groups() []Group {
	var ended triage.Report
	open := map[string]Group{}
	for _, f := range l.Findings() {
		if f.Status != history.Running {
			ended.Add(f)
			continue
		}
		machine, run := history.ResourceName(f.Place), Run{Run: f.Run, label: f.Name}
		g := Group{Title: "running: " + machine}
		if target := l.Target(f.Place); target == nil {
			continue
		} else if halt := target.Halt(); halt != nil {
			g.Title, run.held = fmt.Sprintf("held at %s: %s", cmp.Or(halt.State, "the start"), machine), true
			g.Notes = []string{"Its clock stands still, and clients see it RUNNING."}
		}
		g.Runs = append(open[g.Title].Runs, run)
		open[g.Title] = g
	}
	return append(slices.SortedFunc(maps.Values(open), func(a, b Group) int { return strings.Compare(a.Title, b.Title) }), GroupsOf(&ended)...)
}

type polled []Group

func (m *Model) poll(after time.Duration) tea.Cmd {
	if m.live == nil {
		return nil
	}
	return tea.Tick(after, func(time.Time) tea.Msg { return polled(m.live.groups()) })
}

// refresh shows the latest groups. A run that has just been held is selected, unless a held one is already.
func (m *Model) refresh(groups []Group) {
	before := m.live.held
	m.groups, m.live.held = groups, map[string]bool{}
	for _, g := range groups {
		for _, run := range g.Runs {
			if run.held {
				m.live.held[run.Place] = true
			}
		}
	}
	m.arrange()
	if run := m.selected().run; run != nil && run.held {
		return
	}
	for at, item := range m.list.Items() {
		if run := item.(row).run; run != nil && run.held && !before[run.Place] {
			m.moveTo(at)
			return
		}
	}
}

// pressLive takes the keys that only a live list has, and reports whether it took this one.
func (m *Model) pressLive(msg tea.Msg) bool {
	l, key, run := m.live, draw.KeyName(msg), m.selected().run
	if l == nil {
		return false
	}
	warned := l.warned
	l.warned = false
	switch pasted, isPaste := msg.(tea.PasteMsg); {
	case l.prompt.IsOpen() && isPaste:
		l.prompt.Insert(pasted.Content)
	case l.prompt.IsOpen():
		if kind, line := l.prompt.Press(msg.(tea.KeyPressMsg)); kind == prompt.ForCommand {
			m.execute(line)
		}
	case key == "ctrl+c", key == "q" && !m.searching:
		return !warned && m.WarnOfQuitting()
	case m.searching:
		return false
	case key == ":":
		l.prompt.Open(prompt.ForCommand, "")
	case key == "c" && run != nil && run.held:
		if target := l.Target(run.Place); target != nil {
			target.Release()
		}
	default:
		return false
	}
	return true
}

// WarnOfQuitting says what the end of the server would abort, if anything. The next q then quits.
func (m *Model) WarnOfQuitting() bool {
	running := lists.Count(m.live.Findings(), func(f triage.Finding) bool { return f.Status == history.Running })
	if m.live.warned = running > 0; m.live.warned {
		m.Message = "Quitting ends the server, and aborts " + phrase.Count(running, "execution") + ". Press q again to quit."
	}
	return m.live.warned
}

func (m *Model) execute(line string) {
	command, argument, err := m.live.prompt.Commands.Parse(line)
	if err == nil {
		err = command.Run(argument)
	}
	if err != nil {
		m.Message = draw.Sentence(wording.Error(err))
	}
}

func (m *Model) commands() prompt.Commands {
	l := m.live
	states := func(before string) func() []string {
		return func() (names []string) {
			for _, c := range l.Machines() {
				for _, state := range c.Machine.States {
					names = append(names, before+state.Name)
				}
			}
			slices.Sort(names)
			return slices.Compact(names)
		}
	}
	inject := func(parse func(string) (fault.Fault, error)) func(string) error {
		return func(spec string) error {
			f, err := parse(spec)
			if err != nil {
				return err
			}
			l.traps.Inject(f)
			return l.fitsAny(func(c runtime.Config) error { return f.In(c.Machine).Check(c.Machine) })
		}
	}
	return prompt.Commands{
		{Name: "break", Usage: debug.BreakpointKinds + " [if EXPR]", Help: "Hold every execution that gets there", Complete: prompt.Words(states("")), Run: func(spec string) error {
			return cmp.Or(l.traps.Break(spec), l.fitsAny(func(c runtime.Config) error { return debug.CheckBreakpoint(spec, c) }))
		}},
		{Name: "fail", Usage: "SPEC", Help: "Make a state fail in the executions to come", Complete: prompt.Words(states("state=")), Run: inject(fault.ParseFail)},
		{Name: "slow", Usage: "SPEC", Help: "Make a Task take longer in the executions to come", Complete: prompt.Words(states("state=")), Run: inject(fault.ParseSlow)},
		{Name: "clear", Help: "Lift the faults of the executions to come", Run: func(string) error {
			l.traps.ClearFaults()
			return nil
		}},
		{Name: "unbreak", Help: "Remove every breakpoint", Run: func(string) error {
			l.traps.ClearBreakpoints()
			return nil
		}},
	}
}

// fitsAny warns of a trap that has been set, but that none of the server's machines has the state for.
func (l *live) fitsAny(check func(runtime.Config) error) error {
	errs := lists.Map(l.Machines(), check)
	if len(errs) == 0 || slices.Contains(errs, nil) {
		return nil
	}
	return fmt.Errorf("set, but it fits no machine yet: %w", errs[0])
}

// trapLine names the breakpoints and faults in force.
func (l *live) trapLine() string {
	var parts, specs []string
	for _, trap := range l.traps.Breakpoints() {
		if !trap.Off {
			specs = append(specs, trap.Spec)
		}
	}
	if specs != nil {
		parts = append(parts, theme.Faint.Paint("Break at ")+theme.Accent.Paint(payload.Printable(strings.Join(specs, "; "))))
	}
	if specs = lists.Map(l.traps.Faults(), fault.Fault.String); len(specs) > 0 {
		parts = append(parts, theme.Faint.Paint("Injected: ")+theme.Warning.Paint(payload.Printable(strings.Join(specs, "; "))))
	}
	return cmp.Or(strings.Join(parts, "   "), theme.Faint.Paint(":break STATE holds the executions that get there; :fail STATE makes it fail."))
}
