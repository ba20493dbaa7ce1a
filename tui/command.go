package tui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/clock"
	"stepback/runtime/debug"
	"stepback/tui/internal/draw"
)

// command is something to type after a colon. The table of them drives completion, the help and the manual.
type command struct {
	name, usage, help string // an optional argument is in brackets
	run               func(m *model, argument string) error
	complete          completer
	looks             bool // it can be given while the run is moving
	whole             bool // it needs the children that are still on AWS
}

func (c *command) synopsis() string { return strings.TrimSpace(":" + c.name + " " + c.usage) }

var commandTable func() []command

func init() { commandTable = sync.OnceValue(commands) } // as for keyTable

// commands come in the order in which they claim an abbreviation.
func commands() []command {
	plain := func(do func(*model) error) func(*model, string) error {
		return func(m *model, _ string) error { return do(m) }
	}
	return []command{
		{name: "fail", whole: true, usage: "SPEC", help: "Inject a failure: state=NAME and any of error=, cause=, item=, times=, chance=, with commas between", complete: completeFault("error=", "cause=", "item=", "times=", "chance=", "stage="),
			run: func(m *model, spec string) error { return m.inject(runtime.ParseFail(spec)) }},
		{name: "break", usage: "[STATE [#ITEM] | error [NAME] | $variable] [if EXPR]", help: "Set a breakpoint; alone, list them", complete: completeBreak, run: (*model).setBreakpoint, looks: true},
		{name: "print", usage: "EXPR", help: "Evaluate a path, an intrinsic or JSONata at the cursor", complete: completeVariable, run: (*model).print, looks: true},
		{name: "save", whole: true, usage: "FILE", help: "Write the run's history", complete: completeFile, run: (*model).save},
		{name: "slow", whole: true, usage: "SPEC", help: "Make a Task take longer: state=NAME,seconds=N", complete: completeFault("seconds=", "item=", "times="),
			run: func(m *model, spec string) error { return m.inject(runtime.ParseSlow(spec)) }},
		{name: "clear", help: "Lift every injected fault", run: plain((*model).clearFaults)},
		{name: "watch", usage: "EXPR", help: "Keep an expression's value in view", complete: completeVariable, looks: true,
			run: func(m *model, text string) error { return m.session.Watch(text) }},
		{name: "unwatch", usage: "[EXPR]", help: "Remove a watch, or all", complete: completeWatch, looks: true,
			run: func(m *model, text string) error { return m.session.Unwatch(text) }},
		{name: "abort", whole: true, help: "Stop the execution", run: plain((*model).abort)},
		{name: "crash", whole: true, help: "Interrupt the service", run: plain((*model).crash)},
		{name: "wait", usage: "TIME", help: "Let time pass before a redrive or a restart: 15d, 2h30m", run: (*model).wait},
		{name: "redrive", help: "Show the redrive's plan, to confirm", run: plain((*model).offerRedrive)},
		{name: "restart", whole: true, usage: "[NAME]", help: "Start again, under an execution name if one is given", run: func(m *model, name string) error { return m.restart(name, nil) }},
		{name: "reload", whole: true, help: "Read the definition's file again", run: plain((*model).offerReload)},
		{name: "export", usage: "FILE", help: "Write the definition, with its edits, as JSON", complete: completeFile, run: (*model).export},
		{name: "forks", usage: "[N]", help: "List the forks, or switch to one", run: numbered((*model).listForks, func(m *model, n int) error { return m.switchFork(n - 1) })},
		{name: "diff", usage: "[N]", help: "Compare this run with the one it forked from, or with fork N", run: numbered((*model).diffParent, func(m *model, n int) error { return m.diff(n - 1) })},
		{name: "item", usage: "N", help: "Choose an iteration, or open a child of a Map Run", run: numbered(nil, (*model).chooseItem)},
		{name: "event", usage: "ID", help: "Move the cursor to an event", run: numbered(nil, (*model).seekEvent)},
		{name: "state", usage: "STATE", help: "Select a state", complete: completeState, run: (*model).goToState},
		{name: "mouse", help: "Let go of the mouse, so that the terminal selects text, or take it again", run: plain(just((*model).toggleMouse)), looks: true},
		{name: "help", help: "Show the keys and commands", run: plain(just(func(m *model) { m.open(helpDialog()) })), looks: true},
		{name: "quit", help: "Quit; :quit! does not ask", run: plain(just((*model).quit)), looks: true},
	}
}

// commandNamed is the command of that name, or the first whose name begins so.
func commandNamed(name string) (*command, error) {
	table := commandTable()
	at := slices.IndexFunc(table, func(c command) bool { return strings.HasPrefix(c.name, name) })
	if name == "w" { // as in vi
		return commandNamed("save")
	}
	if at >= 0 && name != "" {
		return &table[at], nil
	}
	names := make([]string, len(table))
	for i, c := range table {
		names[i] = c.name
	}
	if near := debug.Nearest(name, names); near != "" {
		return nil, fmt.Errorf("there is no command :%s; did you mean :%s?", name, near)
	}
	return nil, fmt.Errorf("there is no command :%s; tab lists them", name)
}

func (m *model) execute(line string) error {
	name, argument, _ := strings.Cut(strings.TrimPrefix(line, ":"), " ")
	if name == "q!" || name == "quit!" {
		m.send(tea.Quit)
		return nil
	}
	c, err := commandNamed(name)
	if err != nil {
		return err
	}
	if argument = strings.TrimSpace(argument); argument == "" && c.usage != "" && c.usage[0] != '[' || argument != "" && c.usage == "" {
		return fmt.Errorf("usage: %s", c.synopsis())
	}
	if !c.looks {
		if err := m.settleJob(); err != nil {
			return err
		}
	}
	if c.whole {
		return withChildren(func(m *model) error { return c.run(m, argument) })(m)
	}
	return c.run(m, argument)
}

// numbered is a command that takes a number or, if alone is not nil, nothing.
func numbered(alone func(*model) error, with func(*model, int) error) func(*model, string) error {
	return func(m *model, argument string) error {
		if argument == "" {
			return alone(m)
		}
		n, err := strconv.Atoi(strings.TrimPrefix(argument, "#"))
		if err != nil {
			return fmt.Errorf("%q is not a number", argument)
		}
		return with(m, n)
	}
}

func (m *model) print(text string) error {
	value, err := m.session.Print(text)
	switch {
	case err != nil:
		return err
	case value == nil:
		m.say(text + " has no value here.")
	case value.Size()+len(text) < 2*m.width-10:
		m.say(text + " = " + payload.JSON(value))
	default:
		m.open(newViewer(text, value))
	}
	return nil
}

func (m *model) wait(text string) error {
	d, err := clock.ParseDuration(text)
	if err == nil {
		err = m.session.Wait(d)
	}
	if err == nil {
		m.say(fmt.Sprintf("A redrive or restart now comes %s after the run's last event.", draw.LongDuration(m.session.Waited())))
	}
	return err
}

func (m *model) chooseItem(index int) error {
	return then(func(s *debug.Session) error { return s.ChooseIteration(index) })(m)
}

func (m *model) seekEvent(id int) error {
	position, ok := m.session.Run().Index(id)
	if !ok {
		return fmt.Errorf("there is no event %d; the last is %d", id, m.session.Run().Last().ID)
	}
	m.session.Seek(position)
	m.follow()
	return nil
}

func (m *model) goToState(name string) error {
	machine, scope := m.session.Machine()
	if err := (runtime.Fault{State: name}).Check(machine); err != nil {
		return err
	}
	if !within(machine.State(name), scope) {
		return errors.New("that state is outside this child: esc goes back")
	}
	m.selectState(name)
	m.follow()
	return nil
}

func (m *model) toggleMouse() {
	if m.mouse = !m.mouse; m.mouse {
		m.say("The mouse selects and scrolls.")
	} else {
		m.say("The mouse is the terminal's again.")
	}
}
