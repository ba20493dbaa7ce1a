package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
)

// Decision is one line of how a state decided: a Choice rule, a retrier or a catcher.
type Decision struct {
	Depth int
	Text  string
	Holds bool
}

// Rules lists the Choice rules that were tested, then those that were not, and the Default.
func Rules(why analysis.Explanation) (lines []Decision) {
	var last tracing.Rule
	tried := 0
	for _, rule := range why.Rules {
		if lines = append(lines, Decision{rule.Depth, describeRule(rule), rule.Holds}); rule.Depth == 0 {
			last, tried = rule, tried+1
		}
	}
	if tried == 0 || last.Problem != nil {
		return lines
	}
	for _, rule := range why.State.Choices[tried:] {
		lines = append(lines, Decision{Text: rule.String() + ": not tried → " + nameOf(rule.Next)})
	}
	if next := why.State.Next; next != nil {
		lines = append(lines, Decision{Text: "Default → " + next.Name, Holds: !last.Holds})
	} else if !last.Holds {
		lines = append(lines, Decision{Text: "No rule matched, and there is no Default"})
	}
	return lines
}

func describeRule(r tracing.Rule) string {
	const length = 100
	brief := func(v payload.Value) string { return cmp.Or(payload.Brief(v, length), "absent") }
	text := r.String()
	switch {
	case len(r.Rules) > 0:
		text = r.Operator
	case r.Problem != nil:
		text += ": " + r.Problem.Reason
	case r.Variable == nil:
		text += ": it is " + brief(r.Left) + r.Readings
	default:
		text += fmt.Sprintf(": %s is %s", payload.StringOf(r.Variable.Source), brief(r.Left))
		if r.Operand.Literal == nil {
			text += fmt.Sprintf(", %s is %s", payload.StringOf(r.Operand.Source), brief(r.Right))
		}
		if !strings.HasPrefix(r.Operator, "Is") && payload.Kind(r.Left) != payload.Kind(r.Right) {
			text += fmt.Sprintf(" (a %s is never compared with a %s)", payload.Kind(r.Left), payload.Kind(r.Right))
		}
	}
	if r.Next != nil {
		text += " → " + r.Next.Name
	}
	return text
}

func nameOf(state *asl.State) string {
	if state == nil {
		return "an unfilled placeholder"
	}
	return state.Name
}

// Handlers lists the retriers and catchers that a visit's latest error met.
func Handlers(why analysis.Explanation) (lines []Decision) {
	switch {
	case why.Error == nil:
		return nil
	case why.Error.Fatal:
		return []Decision{{Text: why.Error.Error + " ends the execution: no Retry or Catch can match it"}}
	case why.Error.Heartbeat:
		lines = append(lines, Decision{Text: "No heartbeat came within HeartbeatSeconds"})
	}
	for _, h := range why.Handlers {
		if len(h.State.Retry)+len(h.State.Catch) == 0 {
			lines = append(lines, Decision{Text: fmt.Sprintf("No Retry or Catch on %q", h.State.Name)})
			continue
		}
		lines = append(lines, Decision{Text: fmt.Sprintf("On %q", h.State.Name), Holds: h.Handles()})
		if lines = append(lines, ownHandlers(h, why.Error)...); h.Handles() {
			return lines
		}
	}
	return append(lines, Decision{Text: "Nothing handles it, so the execution fails"})
}

// ownHandlers lists one state's retriers and catchers, as far as they were tried.
func ownHandlers(h analysis.Handling, trouble *runtime.Problem) (lines []Decision) {
	say := func(holds bool, format string, args ...any) {
		lines = append(lines, Decision{1, fmt.Sprintf(format, args...), holds})
	}
	for i, retrier := range h.State.Retry {
		name := fmt.Sprintf("Retry[%d] %s", i, strings.Join(retrier.Errors, ", "))
		if i != h.Retrier {
			say(false, "%s: %s", name, whyNoMatch(trouble, retrier.Errors))
			continue
		}
		if !h.Retries() {
			say(false, "%s matched, used up: %d of %d", name, h.Used, retrier.MaxAttempts)
			break
		}
		delay := h.Wait.String()
		if retrier.Jitter {
			delay = "up to " + delay + " (jitter)"
		}
		say(true, "%s matched: retry %d of %d in %s, then %d left", name, h.Used+1, retrier.MaxAttempts, delay, retrier.MaxAttempts-h.Used-1)
		return lines
	}
	for i, catcher := range h.State.Catch {
		name := fmt.Sprintf("Catch[%d] %s", i, strings.Join(catcher.Errors, ", "))
		if i == h.Catcher {
			say(true, "%s matched → %s", name, nameOf(catcher.Next))
			return lines
		}
		say(false, "%s: %s", name, whyNoMatch(trouble, catcher.Errors))
	}
	if len(h.State.Catch) == 0 {
		say(false, "No Catch")
	}
	return lines
}

// whyNoMatch says why an ErrorEquals list does not match an error.
func whyNoMatch(p *runtime.Problem, names []string) string {
	switch {
	case p.ByName && (slices.Contains(names, errname.All) || slices.Contains(names, errname.TaskFailed)):
		return "only its own name matches " + p.Error
	case slices.Contains(names, errname.TaskFailed):
		return errname.TaskFailed + " matches all but " + errname.Timeout
	case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, p.Error) }):
		return "names are case-sensitive, and the error is " + p.Error
	}
	return "does not name " + cmp.Or(p.Error, "an error with no name")
}
