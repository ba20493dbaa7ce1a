package tutor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/theme"
)

// Print plays the lesson with no terminal and writes it out, with each claim and
// whether it held. It returns those that did not, each with its place in the file.
// It stops at a step that can't be done as written, which is an error unless a false claim may have led to it.
func (t *Tutor) Print(ctx context.Context, w io.Writer) (refuted []string, err error) {
	out := transcript{t: t}
	out.add("", t.plan.Title)
	out.add("", t.Note)
	claims := 0
	for at := range t.plan.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step := &t.plan.Steps[at]
		if t.At, t.Phase = at, Doing; step.Exercise != nil {
			claims += 1 + len(step.Exercise.Scenarios)
			refuted = append(refuted, out.exercise(at, step)...)
			continue
		}
		if step.Start == nil && t.plan.Steps[at-1].Exercise == nil {
			t.play(step, true)
		} else if err := t.replay(true); err != nil {
			return nil, err
		}
		if mistake := t.mistake(); mistake != nil {
			mistake = fmt.Errorf("%s: step %d: %w", step.Place, at+1, mistake)
			if refuted == nil {
				return nil, mistake
			}
			_, err = io.WriteString(w, out.String())
			return append(refuted, mistake.Error()), err
		}
		claims += len(step.Claims)
		refuted = append(refuted, out.step(at, step, t.scene())...)
	}
	out.WriteString("\n")
	if out.add("", fmt.Sprintf(t.Words.ClaimsHeld, claims-len(refuted), claims)); len(refuted) > 0 {
		out.add("", t.Words.NotBorneOut)
	}
	_, err = io.WriteString(w, out.String())
	return refuted, err
}

type transcript struct {
	strings.Builder
	t *Tutor
}

const margin = "    "

// add writes text whose later lines hang under its first.
func (out *transcript) add(label, text string) {
	for _, line := range draw.Hang(label, text, theme.Plain, Width) {
		out.WriteString(line + "\n")
	}
}

func (out *transcript) step(at int, step *lesson.Step, scene lesson.Scene) (refuted []string) {
	w := out.t.Words
	out.WriteString("\n")
	if step.Advice {
		out.add("", w.Advice)
		out.add(margin, step.Say)
		return nil
	}
	if run := scene.Session.Root(); step.Start != nil {
		out.add("", fmt.Sprintf("── "+w.NewRun, run.Machine, draw.WorkflowName(run.Workflow)))
		out.WriteString("\n")
	}
	q, opening := step.Question, step.Say
	if q != nil {
		opening = strings.TrimSpace(opening + "\n" + w.PredictLabel + " " + q.Text + " (" + strings.Join(q.Choices, " | ") + ")")
	}
	out.add(fmt.Sprintf("%2d. ", at+1), opening)
	if len(step.Do) > 0 {
		out.WriteString(margin + w.PressLabel)
		for _, action := range step.Do {
			out.WriteString("  " + payload.Printable(string(action)))
		}
		out.WriteString("\n")
	}
	for _, claim := range step.Claims {
		if err := claim.Check(scene); err != nil {
			finding := fmt.Sprintf(w.But, claim, out.t.found(err))
			out.add(margin+"  ✗ ", finding)
			refuted = append(refuted, claim.Place+": "+finding)
		} else {
			out.add(margin+"  ✓ ", claim.String())
		}
	}
	if refuted != nil && scene.Message != "" {
		out.add(margin+"  ", fmt.Sprintf(w.DebuggerSaid, scene.Message))
	}
	out.finding(step)
	return refuted
}

func (out *transcript) finding(step *lesson.Step) {
	if q := step.Question; q != nil {
		verdict := out.t.verdict(q, -1)
		out.add(margin, verdict+gapAfter(verdict)+step.Then)
	} else {
		out.add(margin, step.Then)
	}
	if step.Inferred != "" {
		out.add(margin, out.t.Words.Inferred+" "+step.Inferred)
	}
}

// exercise proves that the definition as given fails, and that the solution passes.
func (out *transcript) exercise(at int, step *lesson.Step) (refuted []string) {
	w, e := out.t.Words, step.Exercise
	given, solved := e.Try(e.Broken), e.Try(e.Solution)
	out.WriteString("\n")
	out.add(fmt.Sprintf("%2d. ", at+1), step.Say)
	out.add(margin, w.AsGiven)
	if out.attempt(e, given, "–"); given.Passes() {
		out.add(margin+"  ✗ ", w.StartPasses)
	} else {
		out.add(margin+"  ✓ ", w.StartFails)
	}
	for i, hint := range e.Hints {
		out.add(margin, fmt.Sprintf(w.HintLabel, i+1, len(e.Hints))+" "+hint)
	}
	out.add(margin, w.WithSolution)
	out.attempt(e, solved, "✗")
	out.finding(step)
	return out.t.flaws(e, given, solved)
}

func (out *transcript) attempt(e *lesson.Exercise, a *lesson.Attempt, unmetMark string) {
	if a.Invalid != nil {
		out.add(margin+"  "+unmetMark+" ", out.t.Words.Invalid+" "+firstMistake(a.Invalid))
	}
	for i, outcome := range a.Outcomes {
		if outcome.Unmet == nil {
			out.add(margin+"  ✓ ", e.Scenarios[i].Name)
		} else {
			out.add(margin+"  "+unmetMark+" ", e.Scenarios[i].Name+": "+out.t.whyNot(outcome.Unmet))
		}
		// On the screen, the debugger shows why a run ended as it did.
		if unmet, ok := errors.AsType[*lesson.Mismatch](outcome.Unmet); ok && (unmet.Claim.Fact == "status" || unmet.Claim.Fact == "error") {
			if failure := outcome.Ended.Run.Last().Failure; failure != nil {
				out.add(margin+"    ", strings.Trim(failure.Error+": "+failure.Cause, ": "))
			}
		}
	}
}

// PrintAttempt judges a definition as an answer to the lesson's first exercise, and reports whether it passes.
func (t *Tutor) PrintAttempt(w io.Writer, text string) (passes bool, err error) {
	at := t.firstExercise()
	if at < 0 {
		return false, errors.New("the lesson has no exercise")
	}
	out, e := transcript{t: t}, t.plan.Steps[at].Exercise
	attempt := e.Try(text)
	out.add("", t.plan.Title)
	if out.attempt(e, attempt, "✗"); attempt.Passes() {
		out.add("", t.Words.AllHold)
	}
	_, err = io.WriteString(w, out.String())
	return attempt.Passes(), err
}
