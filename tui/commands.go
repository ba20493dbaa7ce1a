package tui

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"

	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/tui/internal/capture"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/save"
)

// commandTable says what each command does. An abbreviation means the first command that begins with it.
func (m *model) commandTable() prompt.Commands {
	s, c := m.session, m.control
	plain := func(do func() error) func(string) error {
		return func(_ string) error { return do() }
	}
	return prompt.Commands{
		{Name: "fail", NeedsChildren: true, Usage: "SPEC", Help: "Inject a failure: state=NAME and any of error=, cause=, item=, times=, chance=, with commas between", Complete: c.CompleteFault("error=", "cause=", "item=", "times=", "chance=", "stage="),
			Run: func(spec string) error { return c.Inject(fault.ParseFail(spec)) }},
		{Name: "break", Usage: "[" + debug.BreakpointKinds + "] [if EXPR]", Help: "Set a breakpoint; alone, list them", Complete: prompt.Words(s.States, func() []string { return []string{"error"} }, s.VariableNames), Run: c.SetBreakpoint, WhileMoving: true},
		{Name: "print", Usage: "EXPR", Help: "Evaluate a path, an intrinsic or JSONata at the cursor", Complete: prompt.Words(s.VariableNames), Run: func(text string) error { return c.Print(text, m.width) }, WhileMoving: true},
		{Name: "save", NeedsChildren: true, Usage: "FILE", Help: "Write the run's history", Complete: save.CompletePath, Run: m.saver.History},
		{Name: "slow", NeedsChildren: true, Usage: "SPEC", Help: "Make a Task take longer: state=NAME,seconds=N", Complete: c.CompleteFault("seconds=", "heartbeat=", "item=", "times="),
			Run: func(spec string) error { return c.Inject(fault.ParseSlow(spec)) }},
		{Name: "clear", Help: "Lift every injected fault", Run: plain(c.ClearFaults)},
		{Name: "watch", Usage: "EXPR", Help: "Keep an expression's value in view", Complete: prompt.Words(s.VariableNames), WhileMoving: true, Run: s.Watches().Add},
		{Name: "unwatch", Usage: "[EXPR]", Help: "Remove a watch, or all", Complete: prompt.Words(s.Watches().Texts), WhileMoving: true, Run: s.Watches().Remove},
		{Name: "abort", NeedsChildren: true, Help: "Stop the execution", Run: plain(c.Abort)},
		{Name: "crash", NeedsChildren: true, Help: "Interrupt the service", Run: plain(c.Crash)},
		{Name: "wait", Usage: "TIME", Help: "Let time pass before a redrive or a restart: 15d, 2h30m", Run: c.Wait},
		{Name: "redrive", Help: "Show the redrive's plan, to confirm", Run: plain(c.OfferRedrive)},
		{Name: "restart", NeedsChildren: true, Usage: "[NAME]", Help: "Start again, under an execution name if one is given", Run: func(name string) error { return c.Restart(name, debug.Files{}) }},
		{Name: "forget", NeedsChildren: true, Help: "Restart, and ask again for the answers that you gave", Run: plain(c.Forget)},
		{Name: "fake", NeedsChildren: true, Help: "Restart, with made-up data for all that is missing", Run: plain(c.RestartFaked)},
		{Name: "reload", NeedsChildren: true, Help: "Read the definition, the mocks and the input again", Run: plain(c.OfferReload)},
		{Name: "export", Usage: "FILE", Help: "Write the definition, with its edits, as JSON", Complete: save.CompletePath, Run: m.saver.Definition},
		{Name: "forks", Usage: "[N]", Help: "List the forks, or switch to one", Run: numbered(c.ListForks, func(n int) error { return c.SwitchFork(n - 1) })},
		{Name: "diff", Usage: "[N]", Help: "Compare this run with the one it forked from, or with fork N", Run: numbered(c.DiffParent, func(n int) error { return c.Diff(n - 1) })},
		{Name: "item", Usage: "N", Help: "Choose an iteration, or open a child of a Map Run", Run: numbered(nil, func(n int) error { return m.followed(s.Selector().ChooseIteration(n)) })},
		{Name: "event", Usage: "ID", Help: "Move the cursor to an event", Run: numbered(nil, c.SeekEvent)},
		{Name: "state", Usage: "STATE", Help: "Select a state", Complete: prompt.Words(s.States), Run: m.views.GoToState},
		{Name: "screenshot", Usage: "FILE.svg", Help: "Save the screen as a picture, in colour", Complete: save.CompletePath, Run: m.screenshot, WhileMoving: true},
		{Name: "mouse", Help: "Let go of the mouse, so that the terminal selects text, or take it again", Run: plain(just(m.toggleMouse)), WhileMoving: true},
		{Name: "message", Help: "Show the whole of the last message", Run: plain(m.showMessage), WhileMoving: true},
		{Name: "help", Usage: "[COMMAND | WORDS]", Help: "Show the help, explain a command, or search for words", Complete: prompt.Words(m.commandNames), Run: m.showHelp, WhileMoving: true},
		{Name: "legend", Help: "Explain the glyphs", Run: func(string) error { return m.showHelp("legend:") }, WhileMoving: true},
		{Name: "quit", Help: "Quit; :quit! does not ask", Run: plain(just(c.Quit)), WhileMoving: true},
	}
}

func (m *model) commandNames() []string { return m.prompt.Commands.Names() }

// numbered is a command that takes a number or, if alone is not nil, nothing.
func numbered(alone func() error, with func(int) error) func(string) error {
	return func(argument string) error {
		if argument == "" {
			return alone()
		}
		n, err := strconv.Atoi(strings.TrimPrefix(width.Fold.String(argument), "#"))
		if err != nil {
			return fmt.Errorf("%q is not a number", argument)
		}
		return with(n)
	}
}

func (m *model) execute(line string) error {
	line, m.query = prompt.Narrowed(strings.TrimPrefix(line, ":")), ""
	if name, _, _ := strings.Cut(line, " "); name == "q!" || name == "quit!" {
		m.jobs.Send(tea.Quit)
		return nil
	}
	command, argument, err := m.prompt.Commands.Parse(line)
	if err == nil && !command.WhileMoving {
		err = m.control.MakeWay()
	}
	if err != nil {
		return err
	}
	if command.NeedsChildren {
		return m.control.WithChildren(func() error { return command.Run(argument) })()
	}
	return command.Run(argument)
}

func (m *model) screenshot(path string) error {
	return m.saver.Screenshot(path, capture.SVG(m.frame().lines(), m.width))
}

func (m *model) toggleMouse() {
	if m.mouse = !m.mouse; m.mouse {
		m.message.Say("The mouse selects and scrolls.")
	} else {
		m.message.Say("The mouse is the terminal's again.")
	}
}
