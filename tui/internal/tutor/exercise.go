package tutor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/theme"
)

// progress is how far the learner has come with an exercise. It outlasts a visit to other steps.
type progress struct {
	draft    string          // the learner's latest text, tried or not
	attempt  *lesson.Attempt // the one in view
	scenario int             // whose run is in view
	hints    int             // how many have been shown
	gaveUp   bool            // the attempt in view is the solution

	copyPath, copyText string // the copy on disk, and what it last held
}

func (t *Tutor) progressAt(at int) *progress {
	if t.exercises[at] == nil {
		e := t.plan.Steps[at].Exercise
		t.exercises[at] = &progress{draft: e.Broken, attempt: e.Try(e.Broken)}
	}
	return t.exercises[at]
}

// pressInExercise acts on a key that only exercises have, and reports whether it was one.
func (t *Tutor) pressInExercise(key string) bool {
	switch key {
	case "e":
		t.halt()
		t.openEditor()
	case "W":
		t.halt()
		t.report(t.editOnDisk())
	case RunsKey:
		if p := t.progressAt(t.At); p.attempt.Invalid == nil {
			t.halt()
			p.scenario = (p.scenario + 1) % len(p.attempt.Outcomes)
			t.report(t.showScenario())
			t.enter(t.Phase)
		}
	default:
		return false
	}
	return true
}

func (t *Tutor) openEditor() {
	p := t.progressAt(t.At)
	editor := dialog.NewEditor(t.Words.EditorTitle, strings.TrimRight(p.draft, "\r\n"), func(text string) error {
		p.draft = text + "\n"
		attempt := t.step().Exercise.Try(p.draft)
		if attempt.Invalid != nil {
			return attempt.Invalid
		}
		return t.show(attempt, false)
	}, func(draft string) { p.draft = draft + "\n" })
	editor.Verb = t.Words.TryAttempt
	t.control().Dialogs.Open(editor)
}

// show puts an attempt on the screen, at the first scenario that does not hold, or else at the one that was in view.
func (t *Tutor) show(attempt *lesson.Attempt, isSolution bool) error {
	p := t.progressAt(t.At)
	p.attempt, p.gaveUp = attempt, isSolution
	if unmet := attempt.FirstUnmet(); unmet >= 0 {
		p.scenario = unmet
	}
	err := t.showScenario()
	if attempt.Passes() {
		t.enter(Done)
	} else {
		t.enter(Doing)
	}
	return err
}

func (t *Tutor) showScenario() error {
	p := t.progressAt(t.At)
	if p.attempt.Invalid == nil && p.attempt.Outcomes[p.scenario].Ended != nil {
		t.debugger.Load(p.attempt.Outcomes[p.scenario].Ended.Open())
		t.control().Message.Say(fmt.Sprintf(t.Words.Showing, t.step().Exercise.Scenarios[p.scenario].Name))
		return nil
	}
	// The screen always has a run, so one that says what is wrong stands in.
	machine, err := asl.Parse(asl.Source{JSON: fmt.Sprintf(`{"StartAt": %[1]s, "States": {%[1]s: {"Type": "Fail"}}}`, payload.JSON(payload.String(t.Words.StandIn)))})
	if err != nil {
		return err
	}
	session, err := debug.Start(runtime.Config{Machine: machine, MachineName: t.Name})
	if err != nil {
		return err
	}
	t.debugger.Load(session)
	if invalid := p.attempt.Invalid; invalid != nil {
		t.control().Dialogs.Open(&dialog.Pager{Heading: t.Words.InvalidTitle, Text: dialog.Mistakes(invalid)})
	}
	return nil
}

// help gives the next hint or, after the last, the solution. The learner's own text is kept.
func (t *Tutor) help() {
	p, e := t.progressAt(t.At), t.step().Exercise
	if p.hints < len(e.Hints) && !t.Auto {
		p.hints++
		return
	}
	solved := e.Try(e.Solution)
	t.report(t.show(solved, true))
	t.control().Dialogs.Open(&dialog.Pager{Heading: t.Words.SolutionTitle, Text: func(width int) []string { return changes(e, width) }})
	t.enter(Done)
	t.Failures = t.flaws(e, e.Try(e.Broken), solved)
	t.Refuted = t.Refuted || t.Failures != nil
}

// flaws are the ways in which an exercise itself is wrong.
func (t *Tutor) flaws(e *lesson.Exercise, given, solved *lesson.Attempt) (flaws []string) {
	if given.Passes() {
		flaws = append(flaws, t.step().Place+": "+t.Words.StartPasses)
	}
	for i, outcome := range solved.Outcomes {
		if outcome.Unmet != nil {
			flaws = append(flaws, e.Scenarios[i].Place+": "+fmt.Sprintf(t.Words.SolutionFails, e.Scenarios[i].Name, t.whyNot(outcome.Unmet)))
		}
	}
	return flaws
}

// changes are the lines in which the solution differs from the definition that was given, with one on each side.
func changes(e *lesson.Exercise, width int) (lines []string) {
	const header = 4 // the names of both sides, and the first hunk's place
	ended := func(text string) []byte {
		return []byte(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n")
	}
	all := strings.Split(strings.TrimSuffix(string(diff.Diff("", ended(e.Broken), "", ended(e.Solution))), "\n"), "\n")
	all = all[min(header, len(all)):]
	changed := func(line string) bool { return line[0] == '+' || line[0] == '-' }
	for i, line := range all {
		if line[0] == ' ' && !slices.ContainsFunc(all[max(i-1, 0):min(i+2, len(all))], changed) {
			continue
		}
		style := map[byte]theme.Style{'+': theme.Good, '-': theme.Bad}[line[0]]
		text := payload.Printable(strings.ReplaceAll(line, "\t", "  "))
		if line[0] == '@' {
			text = "…"
		} else if !changed(line) { // it only shows the place
			text = theme.Fit(text, width)
		}
		lines = append(lines, flow([]string{style.Paint(text)}, "", width)...)
	}
	return lines
}

// firstExercise is the index of the first step that is one, or -1.
func (t *Tutor) firstExercise() int {
	return slices.IndexFunc(t.plan.Steps, func(step lesson.Step) bool { return step.Exercise != nil })
}

// whyNot puts an outcome's Unmet into words.
func (t *Tutor) whyNot(err error) string {
	unmet, ok := errors.AsType[*lesson.Mismatch](err)
	if !ok {
		return firstMistake(err)
	}
	format := t.Words.IsNotSo
	want, exact := unmet.Claim.Wanted()
	if exact {
		format = t.Words.IsNot
	}
	got := payload.Brief(unmet.Got, 300)
	text := fmt.Sprintf(format, unmet.Claim.Fact, got, want)
	fact, argument, _ := strings.Cut(unmet.Claim.Fact, " ")
	switch task, _, _ := strings.Cut(argument, " $."); { // these two facts would not explain themselves
	case fact == "effects" && exact:
		text = fmt.Sprintf(t.Words.Effects, task, got, want)
	case fact == "effects":
		text = fmt.Sprintf(t.Words.EffectsAre, task, got)
	case fact == "workersAfter" && got != "[]":
		text = fmt.Sprintf(t.Words.LateWorkers, strings.Trim(got, "[]"), task)
	}
	if unmet.Run != "" {
		text = fmt.Sprintf(t.Words.InRun, unmet.Run, text)
	}
	return text
}

// exercisePage is the task, the hints and each scenario's verdict.
// A brief one has only the latest hint, in place of the task, and only the reason of the scenario in view.
func (t *Tutor) exercisePage(at, width int, brief bool) (lines []string) {
	step, p := &t.plan.Steps[at], t.progressAt(at)
	hints := step.Exercise.Hints
	switch {
	case p.attempt.Passes():
		said := t.Words.AllHold
		if p.gaveUp {
			said = t.Words.Solved
		}
		if lines = append(lead("✓ "+said, theme.Good, step.Then, width), t.inferred(step, width)...); brief {
			return lines
		}
	case !brief || p.hints == 0:
		lines = marked(step.Say, theme.Plain, width)
		fallthrough
	default:
		for i, hint := range hints[:p.hints] {
			if !brief || i == p.hints-1 {
				lines = append(lines, lead(fmt.Sprintf(t.Words.HintLabel, i+1, len(hints)), theme.Special, hint, width)...)
			}
		}
	}
	if p.attempt.Invalid != nil {
		return append(lines, draw.Wrap("✗ "+t.Words.Invalid+" "+firstMistake(p.attempt.Invalid), theme.Bad, width)...)
	}
	for i, outcome := range p.attempt.Outcomes {
		name := payload.Printable(step.Exercise.Scenarios[i].Name)
		if i == p.scenario {
			name += " ◀"
		}
		if outcome.Unmet == nil {
			lines = append(lines, flow([]string{theme.Good.Paint("✓ ") + name}, "", width)...)
			continue
		}
		lines = append(lines, flow([]string{theme.Bad.Paint("✗ " + name)}, "", width)...)
		if !brief || i == p.scenario {
			lines = append(lines, draw.Hang("  ", t.whyNot(outcome.Unmet), theme.Warning, width)...)
		}
	}
	return lines
}

func firstMistake(err error) string {
	if problems, ok := errors.AsType[asl.Problems](err); ok && len(problems) > 0 {
		return fmt.Sprintf("%d:%d: %s", problems[0].Line, problems[0].Column, problems[0].Message)
	}
	return strings.Join(strings.Fields(err.Error()), " ")
}
