package tui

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

func (t *tutor) lines(width, height int) []string {
	if t.hidden || height < 3 {
		return []string{" " + theme.Special.Paint("Lesson set aside.") + "  " + draw.Hints("i", "return to it")}
	}
	textWidth := min(width-4, readableWidth)
	text := t.page(t.at, t.phase, t.guesses[t.at], textWidth)
	room := min(max(t.tallestPage(textWidth), len(text)), height-2)
	pairs := t.hints()
	if len(text) > room && t.hasKeys(t.screen) {
		pairs = append(keys("I", "read all"), pairs...)
	}
	edge := theme.Special
	border := func(left, head, tail, right string) string {
		if tail != "" {
			tail = " " + tail + " "
		}
		fill := strings.Repeat("─", max(width-2-ansi.StringWidth(head+tail), 0))
		return edge.Paint(left) + theme.Fit(head+edge.Paint(fill)+tail, width-2) + edge.Paint(right)
	}
	head := edge.With(theme.Strong).Paint(fmt.Sprintf(" Step %d/%d ", t.at+1, len(t.plan.Steps)))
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
	for range t.screen.messageLines(height)[1:] {
		if len(lines) < height {
			lines = append(lines, "")
		}
	}
	return lines
}

// tallestPage keeps the panel, and so the graph, from changing height between steps.
func (t *tutor) tallestPage(width int) int {
	if t.tallest.width != width {
		t.tallest.width, t.tallest.lines = width, 0
		blank := tutor{Lesson: t.Lesson, screen: t.screen, guesses: t.guesses}
		for at := range t.plan.Steps {
			for _, page := range blank.pages(at, width) {
				t.tallest.lines = max(t.tallest.lines, len(page))
			}
		}
	}
	return t.tallest.lines
}

// pages are all that a step can show, whatever the learner predicts.
func (t *tutor) pages(at, width int) [][]string {
	pages := [][]string{t.page(at, doing, -1, width), t.page(at, done, -1, width)}
	if q := t.plan.Steps[at].Question; q != nil {
		pages = append(pages, t.page(at, asking, -1, width))
		for guess := range q.Choices {
			pages = append(pages, t.page(at, doing, guess, width), t.page(at, done, guess, width))
		}
	}
	return pages
}

func (t *tutor) hints() (pairs []string) {
	forward := "enter"
	if !t.hasEnter(t.screen) {
		forward = "d"
	}
	switch {
	case !t.performing && !t.hasKeys(t.screen):
		return nil
	case t.auto:
		return keys("space", "pause", forward, "go on")
	case t.phase == asking:
		pairs = keys(strings.Join(t.step().Question.Keys(), " "), "predict", "d", "skip")
	case t.phase == doing:
		pairs = keys(forward, "do it for me")
	case t.atEnd():
		pairs = keys(forward, "finish")
	default:
		pairs = keys(forward, "next")
	}
	if t.held {
		pairs = append(keys("space", "resume"), pairs...)
	}
	if t.strayed {
		pairs = append(pairs, "u", "undo my keys")
	}
	if t.at > 0 {
		pairs = append(pairs, "p", "previous")
	}
	return append(pairs, "i", "hide", "a", "auto")
}

// page is a step's text in one of its phases.
func (t *tutor) page(at int, p phase, guess, width int) []string {
	step := &t.plan.Steps[at]
	q := step.Question
	switch {
	case step.Advice:
		lines := lead("In your own workflow:", theme.Special.With(theme.Strong), step.Say, width)
		return append(lines, draw.Wrap(t.score(), theme.Faint, width)...)
	case p == asking:
		return append(t.opening(step, width), t.choices(q, width)...)
	case p == doing && guess >= 0:
		lines := append(marked(q.Text, theme.Strong, width), lead("You predict:", theme.Faint, q.Choices[guess], width)...)
		return append(lines, t.instruction(step.Do, width)...)
	case p == doing && q != nil:
		return append(marked(q.Text, theme.Strong, width), t.instruction(step.Do, width)...)
	case p == doing:
		return append(t.opening(step, width), t.instruction(step.Do, width)...)
	case t.failures != nil:
		return lead("✗ This step's claim does not hold:", theme.Bad, strings.Join(t.failures, "; "), width)
	}
	return finding(step, guess, width)
}

func (t *tutor) opening(step *lesson.Step, width int) []string {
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

func (t *tutor) score() string {
	made, right := 0, 0
	for at, guess := range t.guesses {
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

func (t *tutor) choices(q *lesson.Question, width int) []string {
	parts, digits := make([]string, len(q.Choices)), q.Keys()
	for i, choice := range q.Choices {
		number, text := "["+digits[i]+"]", " "+payload.Printable(choice)
		if slices.Equal(digits, q.Choices) {
			text = ""
		}
		if i == t.pointed && !t.auto && t.hasEnter(t.screen) {
			parts[i] = "▶" + theme.Selected.Paint(number+text)
		} else {
			parts[i] = " " + theme.Special.Paint(number) + text
		}
	}
	return flow(parts, "  ", width)
}

func (t *tutor) instruction(actions []lesson.Action, width int) []string {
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
