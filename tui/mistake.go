package tui

import (
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// wrapMistakes is wrap for an error that may quote its source. A quoted line is clipped round its caret, and not wrapped.
func wrapMistakes(err error, width int) (lines []string) {
	rest := strings.Split(err.Error(), "\n")
	for len(rest) > 0 {
		if len(rest) < 2 || strings.TrimLeft(rest[1], " ") != "^" {
			lines, rest = append(lines, draw.Wrap(rest[0]+"\n", theme.Bad, width)...), rest[1:]
			continue
		}
		source, caret := payload.Printable(rest[0]), len(rest[1])-1
		if over := min(caret-width*2/3, ansi.StringWidth(source)-width); over > 0 {
			clipped := "…" + ansi.TruncateLeft(source, over+2, "")
			source, caret = clipped, caret-ansi.StringWidth(source)+ansi.StringWidth(clipped)
		}
		lines = append(lines, theme.Bad.Paint(ansi.Truncate(source, width, "…")), theme.Bad.Paint(strings.Repeat(" ", max(caret, 0))+"^"))
		rest = rest[2:]
	}
	return lines
}

// placeOf is the line and the column, from 1, of an error's first mistake. The line is 0 if it has no place.
func placeOf(err error) (line, column int) {
	if syntax, ok := errors.AsType[*payload.SyntaxError](err); ok {
		return syntax.Line, syntax.Column
	}
	if problems, ok := errors.AsType[asl.Problems](err); ok && len(problems) > 0 {
		return problems[0].Line, problems[0].Column
	}
	return 0, 0
}

// parseWithState compiles a machine with other text for one state. Mistakes in that text have their places in it.
func parseWithState(machine *asl.Machine, state *asl.State, text string, workflow history.Workflow) (*asl.Machine, error) {
	const gap = payload.String("\x00the edited state")
	before, after, _ := strings.Cut(payload.JSON(withState(machine, state, gap)), payload.JSON(gap))
	edited, err := asl.Parse(asl.Source{JSON: before + "\n" + text + "\n" + after, Workflow: workflow})
	problems, ok := errors.AsType[asl.Problems](err)
	if !ok {
		return edited, err
	}
	var inside asl.Problems
	var elsewhere []error // in text that the user does not see
	for _, p := range problems {
		if p.Line--; p.Line >= 1 && p.Line <= strings.Count(text, "\n")+1 {
			p.File = state.Name
			inside = append(inside, p)
		} else {
			elsewhere = append(elsewhere, errors.New(strings.TrimSuffix(p.Message+": "+p.Suggestion, ": ")))
		}
	}
	if len(inside) > 0 {
		return nil, errors.Join(append([]error{inside}, elsewhere...)...)
	}
	return nil, errors.Join(elsewhere...)
}
