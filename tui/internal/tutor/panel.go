package tutor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/theme"
)

// readableWidth is the longest line of a lesson's text.
const readableWidth = 110

// editingRoom is the height below which the panel gives way to an exercise's editor.
const editingRoom = 16

// View is the panel: at most height lines of a width.
func (t *Tutor) View(width, height int) []string {
	if t.hidden || height < 3 {
		return []string{" " + theme.Special.Paint(t.Words.SetAside) + "  " + draw.Hints("i", t.Words.Return)}
	}
	if _, editing := t.control().Dialogs.Top().(*dialog.Editor); editing && t.step().Exercise != nil && height < editingRoom {
		return nil
	}
	textWidth := min(width-4, readableWidth)
	text := t.page(t.At, t.Phase, t.Guesses[t.At], textWidth)
	crowded := len(text) > height-2 || t.Phase == Done && t.control().Dialogs.Top() != nil && height < editingRoom
	if crowded && t.step().Exercise != nil && t.Failures == nil {
		text = t.exercisePage(t.At, textWidth, true)
	}
	room := min(max(t.tallestPage(textWidth), len(text)), height-2)
	pairs := t.Hints()
	if len(text) > room && t.hasKeys() {
		pairs = append([]string{"I", t.Words.ReadAll}, pairs...)
	} else if p := t.exercises[t.At]; crowded && p != nil && p.hints > 0 && t.Phase == Doing && len(pairs) >= 4 { // the hint has taken its place
		pairs = slices.Insert(pairs, 4, "I", t.Words.Task)
	}
	edge := theme.Special
	border := func(left, head, tail, right string) string {
		if tail != "" {
			tail = " " + tail + " "
		}
		fill := strings.Repeat("─", max(width-2-ansi.StringWidth(head+tail), 0))
		return edge.Paint(left) + theme.Fit(head+edge.Paint(fill)+tail, width-2) + edge.Paint(right)
	}
	head := edge.With(theme.Strong).Paint(fmt.Sprintf(" "+t.Words.Step+" ", t.At+1, len(t.plan.Steps)))
	for len(pairs) > 2 && ansi.StringWidth(head+draw.Hints(pairs...))+4 > width {
		pairs = pairs[:len(pairs)-2]
	}
	lines := []string{border("╭", head, draw.Hints(pairs...), "╮")}
	for _, line := range draw.FitLines(text, width-4, room) {
		lines = append(lines, edge.Paint("│")+" "+line+" "+edge.Paint("│"))
	}
	foot := theme.Faint.Paint(payload.Printable(t.plan.Title))
	if t.At == 0 && t.Note != "" {
		foot += theme.Faint.Paint(" (" + payload.Printable(t.Note) + ")")
	}
	if t.AtEnd() && t.Phase == Done && t.Next != "" {
		foot = edge.Paint(payload.Printable(fmt.Sprintf(t.Words.NextLesson, t.Next)))
	}
	if t.unmet != "" {
		foot = theme.Warning.Paint(ansi.Truncate(payload.Printable(fmt.Sprintf(t.Words.Waiting, t.unmet)), width-5, "…"))
	}
	lines = append(lines, border("╰", "", foot, "╯"))
	return lines
}

// tallestPage keeps the panel, and so the graph, from changing height between steps.
func (t *Tutor) tallestPage(width int) int {
	return t.tallest.Get(width, func() (lines int) {
		blank := Tutor{Words: t.Words, plan: t.plan, debugger: t.debugger, Guesses: t.Guesses}
		for at := range t.plan.Steps {
			for _, page := range blank.Pages(at, width) {
				lines = max(lines, len(page))
			}
		}
		return lines
	})
}

// Pages are all that a step can show, whatever the learner predicts. An exercise has none that is fixed.
func (t *Tutor) Pages(at, width int) [][]string {
	if t.plan.Steps[at].Exercise != nil {
		return nil
	}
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
	w, forward, exercise := t.Words, "enter", t.step().Exercise
	if !t.takesEnter() {
		forward = "d"
	}
	switch {
	case !t.performing && !t.hasKeys():
		return nil
	case t.Auto:
		return []string{"space", w.Pause, forward, w.GoOn}
	case t.Phase == Asking:
		pairs = []string{strings.Join(t.step().Question.Keys(), " "), w.Predict, "d", w.Skip}
	case t.Phase == Doing && exercise != nil && t.progressAt(t.At).hints < len(exercise.Hints):
		pairs = []string{"e", w.Edit, forward, w.Hint}
	case t.Phase == Doing && exercise != nil:
		pairs = []string{"e", w.Edit, forward, w.ShowSolution}
	case t.Phase == Doing:
		pairs = []string{forward, w.DoIt}
	case t.AtEnd() && t.Next != "":
		pairs = []string{forward, w.ToNextLesson, "q", w.Finish}
	case t.AtEnd():
		pairs = []string{forward, w.Finish}
	default:
		pairs = []string{forward, w.Next}
	}
	switch {
	case exercise != nil && t.Phase == Done:
		pairs = append(pairs, "e", w.Edit, RunsKey, w.Scenarios)
	case exercise != nil && t.progressAt(t.At).attempt.Invalid != nil:
		pairs = append(pairs, "W", w.Copy)
	case exercise != nil:
		pairs = append(pairs, "W", w.Copy, RunsKey, w.Scenarios)
	case t.night() != nil:
		pairs = append(pairs, RunsKey, w.Runs)
	}
	if t.paused {
		pairs = append([]string{"space", w.Resume}, pairs...)
	}
	if t.strayed() {
		pairs = append(pairs, "u", w.Undo)
	}
	if t.At > 0 {
		pairs = append(pairs, "p", w.Previous)
	}
	return append(pairs, "i", w.Hide, "a", w.Auto)
}

// page is a step's text in one of its phases.
func (t *Tutor) page(at int, p Phase, guess, width int) []string {
	step := &t.plan.Steps[at]
	q := step.Question
	switch {
	case step.Advice:
		lines := lead(t.Words.Advice+":", theme.Special.With(theme.Strong), step.Say, width)
		return append(lines, draw.Wrap(t.score(), theme.Faint, width)...)
	case step.Exercise != nil && t.Failures == nil:
		return t.exercisePage(at, width, false)
	case p == Asking:
		return append(t.opening(step, width), t.choices(q, width)...)
	case p == Doing && guess >= 0:
		lines := append(marked(q.Text, theme.Strong, width), lead(t.Words.YouPredict, theme.Faint, q.Choices[guess], width)...)
		return append(lines, t.instruction(step.Do, width)...)
	case p == Doing && q != nil:
		return append(marked(q.Text, theme.Strong, width), t.instruction(step.Do, width)...)
	case p == Doing:
		return append(t.opening(step, width), t.instruction(step.Do, width)...)
	case t.Failures != nil:
		return lead("✗ "+t.Words.Refuted, theme.Bad, strings.Join(t.Failures, "; "), width)
	}
	return t.finding(step, guess, width)
}

func (t *Tutor) opening(step *lesson.Step, width int) []string {
	lines := marked(step.Say, theme.Plain, width)
	if step.Question != nil {
		lines = append(lines, marked(step.Question.Text, theme.Strong, width)...)
	}
	return lines
}

// finding is what a step says once it is done.
func (t *Tutor) finding(step *lesson.Step, guess, width int) (lines []string) {
	switch q := step.Question; {
	case q != nil && guess >= 0 && guess != q.Answer:
		lines = lead("✗ "+t.verdict(q, guess), theme.Warning, step.Then, width)
	case q != nil:
		lines = lead("✓ "+t.verdict(q, guess), theme.Good, step.Then, width)
	case len(step.Do) > 0:
		lines = lead("✓", theme.Good, cmp.Or(step.Then, step.Say), width)
	default:
		lines = marked(step.Say, theme.Plain, width)
	}
	return append(lines, t.inferred(step, width)...)
}

func (t *Tutor) inferred(step *lesson.Step, width int) []string {
	if step.Inferred == "" {
		return nil
	}
	return lead(t.Words.Inferred, theme.Warning, step.Inferred, width)
}

// verdict tells the learner how their prediction went. A negative choice is none.
func (t *Tutor) verdict(q *lesson.Question, choice int) string {
	switch right := q.Choices[q.Answer]; {
	case choice == q.Answer:
		return fmt.Sprintf(t.Words.Right, right)
	case choice < 0:
		return fmt.Sprintf(t.Words.Answer, right)
	default:
		return fmt.Sprintf(t.Words.Wrong, q.Choices[choice], right)
	}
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
	return fmt.Sprintf(t.Words.Score, right, made)
}

func (t *Tutor) choices(q *lesson.Question, width int) []string {
	var parts []string
	digits := q.Keys()
	ownKeys := slices.Equal(digits, q.Choices) // in brackets, they would look like keys that lack a label
	if ownKeys {
		parts = []string{theme.Special.Paint(t.Words.YourAnswer)}
	}
	for i, choice := range q.Choices {
		number, text := "["+digits[i]+"]", " "+payload.Printable(choice)
		if ownKeys {
			number, text = " "+choice+" ", ""
		}
		if i == t.pointed && !t.Auto && t.takesEnter() {
			parts = append(parts, "▶"+theme.Selected.Paint(number+text))
		} else {
			parts = append(parts, " "+theme.Special.Paint(number)+text)
		}
	}
	return flow(parts, "  ", width)
}

func (t *Tutor) instruction(actions []lesson.Action, width int) []string {
	parts := []string{theme.Special.Paint(t.Words.Press)}
	done, _ := t.followed(actions)
	if t.performing {
		done = t.performed
	}
	for i, action := range actions {
		style := theme.Selected
		if i < done {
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
