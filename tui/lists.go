package tui

import (
	"errors"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

func (m *model) toggleBreakpoint() error {
	state := m.session.Selection().State
	switch {
	case state == "":
		return errors.New("no state is selected")
	case m.session.Toggle(state):
		m.say("Breakpoint on " + state + ". c and C stop there; B lists them.")
	default:
		m.say("No breakpoint on " + state + ".")
	}
	return nil
}

func (m *model) setBreakpoint(spec string) error {
	if spec == "" {
		return m.listBreakpoints()
	}
	b, err := m.session.Break(spec)
	if err != nil {
		return err
	}
	m.say("Breakpoint set: " + b.String())
	if doubt := m.session.Doubt(b); doubt != "" {
		m.warn(doubt)
	}
	return nil
}

func (m *model) listBreakpoints() error {
	s := m.session
	if len(s.Breakpoints()) == 0 {
		return errors.New("there are no breakpoints: b sets one, and :break takes conditions, iterations, errors and variables")
	}
	rows := func() (rows []string) {
		for _, b := range s.Breakpoints() {
			row := theme.Good.Paint("on ") + "  " + payload.Printable(b.String())
			if b.Off {
				row = theme.Faint.Paint("off  " + payload.Printable(b.String()))
			}
			rows = append(rows, row+"  "+theme.Faint.Paint(phrase.Count(b.Hits, "hit")))
		}
		return rows
	}
	m.open(&menu{heading: "Breakpoints", rows: rows, choices: func(row int) []choice {
		b := s.Breakpoints()[row]
		toggle := just(func(*model) { b.Off = !b.Off })
		return []choice{
			{key: "space", label: "on or off", do: toggle, stays: true},
			{key: "enter", do: toggle, stays: true},
			{key: "d", label: "delete", do: just(func(*model) { s.Delete(b) }), stays: true},
		}
	}})
	return nil
}

func (m *model) listForks() error {
	forks, current := m.session.Forks()
	if len(forks) == 1 {
		return errors.New("there is one run so far: an edit, or a fault injected behind the end, forks it")
	}
	rows := make([]string, len(forks))
	for i, fork := range forks {
		word, style := theme.OfRun(fork.Run.Status())
		number, about := fmt.Sprintf(" %d ", i+1), ""
		if i == current {
			number = fmt.Sprintf("[%d]", i+1)
		}
		if fork.From >= 0 {
			about = theme.Faint.Paint(fmt.Sprintf(" (from run %d)", fork.From+1))
		}
		if fork.Unsaved {
			about += theme.Warning.Paint(" unsaved")
		}
		rows[i] = fmt.Sprintf("%s %s %s%s", number, style.Paint(fmt.Sprintf("%-9s", word)), payload.Printable(fork.Label), about)
	}
	m.open(&menu{heading: "Forks", at: current, rows: func() []string { return rows }, choices: func(row int) []choice {
		compare := choice{key: "d", label: "compare with the run in view", stays: true, do: func(m *model) error { return m.diff(row) }}
		if row == current {
			compare.label, compare.do = "compare with its origin", (*model).diffParent
		}
		return []choice{{key: "enter", label: "switch", do: func(m *model) error { return m.switchFork(row) }}, compare}
	}})
	return nil
}

func (m *model) switchFork(index int) error {
	err := m.session.Switch(index)
	m.follow()
	return err
}

func (m *model) diffParent() error {
	forks, current := m.session.Forks()
	if forks[current].From < 0 {
		return errors.New("this run is no fork of another: choose one to compare it with")
	}
	return m.diff(forks[current].From)
}

func (m *model) diff(other int) error {
	forks, current := m.session.Forks()
	if other < 0 || other >= len(forks) || other == current {
		return fmt.Errorf("there is no other run %d: F lists them", other+1)
	}
	a, b := min(other, current), max(other, current)
	m.announce("Comparing…")
	difference := timeline.Diff(forks[a].Run, forks[b].Run)
	var unfinished string
	for _, i := range [...]int{a, b} {
		if run := forks[i].Run; run.Status() == history.Running {
			unfinished += fmt.Sprintf("Run %d is unfinished, so it is compared only as far as its event %d.\n", i+1, run.Last().ID)
		}
	}
	m.open(&pager{
		heading: fmt.Sprintf("Run %d (%s) against run %d (%s)", a+1, forks[a].Label, b+1, forks[b].Label),
		text: func(width int) []string {
			return append(draw.Wrap(unfinished, theme.Warning, width), diffLines(difference, a+1, b+1, width)...)
		},
	})
	return nil
}

func diffLines(difference *timeline.Difference, a, b, width int) []string {
	lines := []string{theme.Bad.Paint(fmt.Sprintf("- run %d", a)) + "  " + theme.Good.Paint(fmt.Sprintf("+ run %d", b)), ""}
	for _, line := range difference.Lines() {
		style := theme.Strong
		switch {
		case strings.HasPrefix(line, "    -"):
			style = theme.Bad
		case strings.HasPrefix(line, "    +"):
			style = theme.Good
		case strings.HasPrefix(line, " "):
			style = theme.Plain
		}
		text := strings.TrimLeft(line, " ")
		indent := line[:len(line)-len(text)]
		for _, part := range draw.Wrap(text+"\n", style, width-len(indent)) {
			lines = append(lines, indent+part)
		}
	}
	return lines
}
