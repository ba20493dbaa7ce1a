package tutor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/theme"
)

// Print plays the lesson with no terminal and writes it out, with each claim and
// whether it held. It returns those that did not, each with its place in the file.
// It stops at a step that can't be done as written, which is an error unless a false claim may have led to it.
func (t *Tutor) Print(ctx context.Context, w io.Writer) (refuted []string, err error) {
	var out transcript
	out.add("", t.plan.Title)
	claims := 0
	for at := range t.plan.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step := &t.plan.Steps[at]
		if t.At, t.Phase = at, Doing; step.Start == nil {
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
		refuted = append(refuted, out.step(at, step, t.debugger.Scene())...)
	}
	out.WriteString("\n")
	if out.add("", fmt.Sprintf("%d of %s held.", claims-len(refuted), phrase.Count(claims, "claim"))); len(refuted) > 0 {
		out.add("", "The lesson's text is not borne out where a claim is marked ✗.")
	}
	_, err = io.WriteString(w, out.String())
	return refuted, err
}

type transcript struct{ strings.Builder }

// add writes text whose later lines hang under its first.
func (out *transcript) add(label, text string) {
	indent := strings.Repeat(" ", len([]rune(label)))
	for _, line := range draw.Wrap(text, theme.Plain, Width-len(indent)) {
		out.WriteString(label + line + "\n")
		label = indent
	}
}

func (out *transcript) step(at int, step *lesson.Step, scene lesson.Scene) (refuted []string) {
	const margin = "    "
	out.WriteString("\n")
	if step.Advice {
		out.add("", "In your own workflow")
		out.add(margin, step.Say)
		return nil
	}
	if run := scene.Session.Root(); step.Start != nil {
		out.add("", fmt.Sprintf("── A new run: %s (%s)", run.Machine, draw.WorkflowName(run.Workflow)))
		out.WriteString("\n")
	}
	q, opening := step.Question, step.Say
	if q != nil {
		opening = strings.TrimSpace(opening + "\nPredict: " + q.Text + " (" + strings.Join(q.Choices, " | ") + ")")
	}
	out.add(fmt.Sprintf("%2d. ", at+1), opening)
	if len(step.Do) > 0 {
		out.WriteString(margin + "Press:")
		for _, action := range step.Do {
			out.WriteString("  " + payload.Printable(string(action)))
		}
		out.WriteString("\n")
	}
	for _, claim := range step.Claims {
		if err := claim.Check(scene); err != nil {
			finding := fmt.Sprintf("%s, but %v", claim, err)
			out.add(margin+"  ✗ ", finding)
			refuted = append(refuted, claim.Place+": "+finding)
		} else {
			out.add(margin+"  ✓ ", claim.String())
		}
	}
	if refuted != nil && scene.Message != "" {
		out.add(margin+"  ", "The debugger said: "+scene.Message)
	}
	if q != nil {
		out.add(margin, q.Verdict(-1)+" "+step.Then)
	} else {
		out.add(margin, step.Then)
	}
	if step.Inferred != "" {
		out.add(margin, "Inferred: "+step.Inferred)
	}
	return refuted
}
