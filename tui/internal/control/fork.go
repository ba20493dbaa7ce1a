package control

import (
	"errors"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// forkedBy tells the user that an action has made a fork. If the action failed, it only returns err.
func (c *Controller) forkedBy(what string, err error) error {
	if err == nil {
		c.Views.Follow()
		c.Message.Say(fmt.Sprintf("%s forks the run at event %d. c runs on; F has the old run.", what, c.Session.Run().Last().ID))
	}
	return err
}

// ListForks opens the menu that switches between runs, or compares them.
func (c *Controller) ListForks() error {
	forks, current := c.Session.Forks()
	if len(forks) == 1 {
		return errors.New("there is one run so far: an edit, or a fault injected behind the end, forks it")
	}
	rows := make([]string, len(forks))
	for i, fork := range forks {
		word, style := theme.OfRun(fork.Run.Status())
		if i == 0 && c.Session.IsAttached() && fork.Run.Status() == history.Running {
			word, style = "LIVE", theme.Active // it may have gone on since it was in view
		}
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
	c.Dialogs.Open(&dialog.Menu{Heading: "Forks", At: current, Rows: func() []string { return rows }, Choices: func(row int) []dialog.Choice {
		compare := dialog.Choice{Key: "d", Label: "compare with the run in view", Stays: true, Do: func() error { return c.Diff(row) }}
		if row == current {
			compare.Label, compare.Do = "compare with its origin", c.DiffParent
		}
		return []dialog.Choice{{Key: "enter", Label: "switch", Do: func() error { return c.SwitchFork(row) }}, compare}
	}})
	return nil
}

// SwitchFork shows another run, counted from 0.
func (c *Controller) SwitchFork(index int) error {
	err := c.Session.Switch(index)
	c.Views.Follow()
	return err
}

// DiffParent compares the run in view with the one that it forked from.
func (c *Controller) DiffParent() error {
	forks, current := c.Session.Forks()
	if forks[current].From < 0 {
		return errors.New("this run is no fork of another: choose one to compare it with")
	}
	return c.Diff(forks[current].From)
}

// Diff compares the run in view with another, counted from 0.
func (c *Controller) Diff(other int) error {
	forks, current := c.Session.Forks()
	if other < 0 || other >= len(forks) || other == current {
		return fmt.Errorf("there is no other run %d: F lists them", other+1)
	}
	a, b := min(other, current), max(other, current)
	c.Jobs.Announce("Comparing…")
	difference := timeline.Diff(forks[a].Run, forks[b].Run)
	var unfinished string
	for _, i := range [...]int{a, b} {
		if run := forks[i].Run; run.Status() == history.Running {
			unfinished += fmt.Sprintf("Run %d is unfinished, so it is compared only as far as its event %d.\n", i+1, run.Last().ID)
		}
	}
	c.Dialogs.Open(&dialog.Pager{
		Heading: fmt.Sprintf("Run %d (%s) against run %d (%s)", a+1, forks[a].Label, b+1, forks[b].Label),
		Text:    dialog.Join(dialog.Styled(theme.Warning, unfinished), func(width int) []string { return diffLines(difference, a+1, b+1, width) }),
	})
	return nil
}

func diffLines(difference *timeline.Difference, a, b, width int) []string {
	lines := []string{theme.Bad.Paint(fmt.Sprintf("- run %d", a)) + "  " + theme.Good.Paint(fmt.Sprintf("+ run %d", b)), ""}
	styles := map[timeline.LineKind]theme.Style{timeline.Heading: theme.Strong, timeline.InFirst: theme.Bad, timeline.InSecond: theme.Good}
	for _, line := range difference.Lines() {
		text := strings.TrimLeft(line.Text, " ")
		indent := line.Text[:len(line.Text)-len(text)]
		lines = append(lines, draw.Hang(indent, text+"\n", styles[line.Kind], width)...)
	}
	return lines
}
