package tutor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/theme"
)

// readableWidth is the longest line of a lesson's text.
const readableWidth = 110

// View is the panel: at most height lines of a width. messageLines is the height of the message under it.
func (t *Tutor) View(width, height, messageLines int) []string {
	if t.hidden || height < 3 {
		return []string{" " + theme.Special.Paint("Lesson set aside.") + "  " + draw.Hints("i", "return to it")}
	}
	textWidth := min(width-4, readableWidth)
	text := t.page(t.At, t.Phase, t.Guesses[t.At], textWidth)
	room := min(max(t.tallestPage(textWidth), len(text)), height-2)
	pairs := t.Hints()
	if len(text) > room && t.hasKeys() {
		pairs = append([]string{"I", "read all"}, pairs...)
	}
	edge := theme.Special
	border := func(left, head, tail, right string) string {
		if tail != "" {
			tail = " " + tail + " "
		}
		fill := strings.Repeat("─", max(width-2-ansi.StringWidth(head+tail), 0))
		return edge.Paint(left) + theme.Fit(head+edge.Paint(fill)+tail, width-2) + edge.Paint(right)
	}
	head := edge.With(theme.Strong).Paint(fmt.Sprintf(" Step %d/%d ", t.At+1, len(t.plan.Steps)))
	for len(pairs) > 2 && ansi.StringWidth(head+draw.Hints(pairs...))+4 > width {
		pairs = pairs[:len(pairs)-2]
	}
	lines := []string{border("╭", head, draw.Hints(pairs...), "╮")}
	for _, line := range draw.FitLines(text, width-4, room) {
		lines = append(lines, edge.Paint("│")+" "+line+" "+edge.Paint("│"))
	}
	foot := theme.Faint.Paint(payload.Printable(t.plan.Title))
	if t.unmet != "" {
		foot = theme.Warning.Paint(ansi.Truncate(payload.Printable("Waiting for "+t.unmet), width-5, "…"))
	}
	lines = append(lines, border("╰", "", foot, "╯"))
	// A long message grows upwards, and would cover the text that explains it.
	for range messageLines - 1 {
		if len(lines) < height {
			lines = append(lines, "")
		}
	}
	return lines
}

// tallestPage keeps the panel, and so the graph, from changing height between steps.
func (t *Tutor) tallestPage(width int) int {
	return t.tallest.Get(width, func() (lines int) {
		blank := Tutor{plan: t.plan, debugger: t.debugger, Guesses: t.Guesses}
		for at := range t.plan.Steps {
			for _, page := range blank.Pages(at, width) {
				lines = max(lines, len(page))
			}
		}
		return lines
	})
}

// Pages are all that a step can show, whatever the learner predicts.
func (t *Tutor) Pages(at, width int) [][]string {
	pages := [][]string{t.page(at, Doing, -1, width), t.page(at, Done, -1, width)}
	if q := t.plan.Steps[at].Question; q != nil {
		pages = append(pages, t.page(at, Asking, -1, width))
		for guess := range q.Choices {
			pages = append(pages, t.page(at, Doing, guess, width), t.page(at, Done, guess, width))
		}
	}
	return pages
}

// Hints are pairs of a key of the lesson and what it does now.
func (t *Tutor) Hints() (pairs []string) {
	forward := "enter"
	if !t.hasEnter() {
		forward = "d"
	}
	switch {
	case !t.performing && !t.hasKeys():
		return nil
	case t.Auto:
		return []string{"space", "pause", forward, "go on"}
	case t.Phase == Asking:
		pairs = []string{strings.Join(t.step().Question.Keys(), " "), "predict", "d", "skip"}
	case t.Phase == Doing:
		pairs = []string{forward, "do it for me"}
	case t.AtEnd():
		pairs = []string{forward, "finish"}
	default:
		pairs = []string{forward, "next"}
	}
	if t.paused {
		pairs = append([]string{"space", "resume"}, pairs...)
	}
	if t.strayed {
		pairs = append(pairs, "u", "undo my keys")
	}
	if t.At > 0 {
		pairs = append(pairs, "p", "previous")
	}
	return append(pairs, "i", "hide", "a", "auto")
}

// page is a step's text in one of its phases.
func (t *Tutor) page(at int, p Phase, guess, width int) []string {
	step := &t.plan.Steps[at]
	q := step.Question
	switch {
	case step.Advice:
		lines := lead("In your own workflow:", theme.Special.With(theme.Strong), step.Say, width)
		return append(lines, draw.Wrap(t.score(), theme.Faint, width)...)
	case p == Asking:
		return append(t.opening(step, width), t.choices(q, width)...)
	case p == Doing && guess >= 0:
		lines := append(marked(q.Text, theme.Strong, width), lead("You predict:", theme.Faint, q.Choices[guess], width)...)
		return append(lines, t.instruction(step.Do, width)...)
	case p == Doing && q != nil:
		return append(marked(q.Text, theme.Strong, width), t.instruction(step.Do, width)...)
	case p == Doing:
		return append(t.opening(step, width), t.instruction(step.Do, width)...)
	case t.Failures != nil:
		return lead("✗ This step's claim does not hold:", theme.Bad, strings.Join(t.Failures, "; "), width)
	}
	return finding(step, guess, width)
}

func (t *Tutor) opening(step *lesson.Step, width int) []string {
	lines := marked(step.Say, theme.Plain, width)
	if step.Question != nil {
		lines = append(lines, marked(step.Question.Text, theme.Strong, width)...)
	}
	return lines
}

// finding is what a step says once it is done.
func finding(step *lesson.Step, guess, width int) (lines []string) {
	switch q := step.Question; {
	case q != nil && guess >= 0 && guess != q.Answer:
		lines = lead("✗ "+q.Verdict(guess), theme.Warning, step.Then, width)
	case q != nil:
		lines = lead("✓ "+q.Verdict(guess), theme.Good, step.Then, width)
	case len(step.Do) > 0:
		lines = lead("✓", theme.Good, cmp.Or(step.Then, step.Say), width)
	default:
		lines = marked(step.Say, theme.Plain, width)
	}
	if step.Inferred != "" {
		lines = append(lines, lead("Inferred:", theme.Warning, step.Inferred, width)...)
	}
	return lines
}

func (t *Tutor) score() string {
	made, right := 0, 0
	for at, guess := range t.Guesses {
		if guess >= 0 {
			made++
			if guess == t.plan.Steps[at].Question.Answer {
				right++
			}
		}
	}
	if made == 0 {
		return ""
	}
	return fmt.Sprintf("You were right in %d of %s.", right, phrase.Count(made, "prediction"))
}

func (t *Tutor) choices(q *lesson.Question, width int) []string {
	parts, digits := make([]string, len(q.Choices)), q.Keys()
	for i, choice := range q.Choices {
		number, text := "["+digits[i]+"]", " "+payload.Printable(choice)
		if slices.Equal(digits, q.Choices) {
			text = ""
		}
		if i == t.pointed && !t.Auto && t.hasEnter() {
			parts[i] = "▶" + theme.Selected.Paint(number+text)
		} else {
			parts[i] = " " + theme.Special.Paint(number) + text
		}
	}
	return flow(parts, "  ", width)
}

func (t *Tutor) instruction(actions []lesson.Action, width int) []string {
	parts := []string{theme.Special.Paint("Press")}
	for i, action := range actions {
		style := theme.Selected
		if t.performing && i < t.performed {
			style = theme.Faint
		}
		text := style.Paint(" " + payload.Printable(string(action)) + " ")
		if _, ok := action.Command(); ok {
			text += " " + style.Paint(" enter ")
		}
		parts = append(parts, text)
	}
	return flow(parts, " ", width)
}

// flow puts painted parts on as few lines as it can, and breaks only one that is too long for a line.
func flow(parts []string, gap string, width int) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+part) <= width {
			lines[last] += gap + part
		} else {
			lines = append(lines, strings.Split(ansi.Hardwrap(part, max(width, 2), true), "\n")...)
		}
	}
	return lines
}

// words are those of a paragraph, painted. What stands between backticks is a key or code, and is set off.
func words(text string, style theme.Style) (painted []string) {
	code := false
	for word := range strings.FieldsSeq(text) {
		var out strings.Builder
		for i, piece := range strings.Split(word, "`") {
			if code = code != (i > 0); code {
				out.WriteString(style.With(theme.Active).Paint(payload.Printable(piece)))
			} else {
				out.WriteString(style.Paint(payload.Printable(piece)))
			}
		}
		painted = append(painted, out.String())
	}
	return painted
}

func marked(text string, style theme.Style, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		lines = append(lines, flow(words(paragraph, style), " ", width)...)
	}
	return lines
}

// lead is text that begins with a few words in a style of their own.
func lead(first string, style theme.Style, text string, width int) []string {
	paragraph, rest, _ := strings.Cut(text, "\n")
	lines := flow(append(words(first, style), words(paragraph, theme.Plain)...), " ", width)
	return append(lines, marked(rest, theme.Plain, width)...)
}
