package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/service"
	"stepback/runtime/tracing"
)

// Verdict is one line of a decision: a Choice rule, a retrier or a catcher.
type Verdict struct {
	Depth int
	Text  string
	Holds bool
}

// ruleVerdicts lists the rules that were tested, then those that were not, and the Default.
func ruleVerdicts(state *asl.State, tested []tracing.Rule) (lines []Verdict) {
	var last tracing.Rule
	tried := 0
	for _, rule := range tested {
		if lines = append(lines, Verdict{rule.Depth, describeRule(rule), rule.Holds}); rule.Depth == 0 {
			last, tried = rule, tried+1
		}
	}
	if tried == 0 || last.Problem != nil {
		return lines
	}
	for _, rule := range state.Choices[tried:] {
		lines = append(lines, Verdict{Text: rule.String() + ": not tried → " + nameOf(rule.Next)})
	}
	if state.Next != nil {
		lines = append(lines, Verdict{Text: "Default → " + state.Next.Name, Holds: !last.Holds})
	} else if !last.Holds {
		lines = append(lines, Verdict{Text: "No rule matched, and there is no Default"})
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

// handlerVerdicts follows an error up from a visit until something handles it.
func handlerVerdicts(f *runtime.Frame, trouble *runtime.Problem) (lines []Verdict) {
	if trouble.Fatal {
		return []Verdict{{Text: trouble.Error + " ends the execution: no Retry or Catch can match it"}}
	}
	if trouble.Heartbeat {
		lines = append(lines, Verdict{Text: "No heartbeat came within HeartbeatSeconds"})
	}
	for ; f != nil; f = f.Outer() {
		if len(f.State.Retry)+len(f.State.Catch) == 0 {
			lines = append(lines, Verdict{Text: fmt.Sprintf("No Retry or Catch on %q", f.State.Name)})
			continue
		}
		own := ownHandlerVerdicts(f, trouble)
		handled := own[len(own)-1].Holds
		if lines = append(append(lines, Verdict{0, fmt.Sprintf("On %q", f.State.Name), handled}), own...); handled {
			return lines
		}
	}
	return append(lines, Verdict{Text: "Nothing handles it, so the execution fails"})
}

// ownHandlerVerdicts tries one state's retriers and catchers. The last verdict holds if one of them takes the error.
func ownHandlerVerdicts(f *runtime.Frame, trouble *runtime.Problem) (lines []Verdict) {
	say := func(holds bool, format string, args ...any) {
		lines = append(lines, Verdict{1, fmt.Sprintf(format, args...), holds})
	}
	for i, retrier := range f.State.Retry {
		name := fmt.Sprintf("Retry[%d] %s", i, strings.Join(retrier.Errors, ", "))
		if !trouble.Matches(retrier.Errors) {
			say(false, "%s: %s", name, whyNoMatch(trouble, retrier.Errors))
			continue
		}
		used, wait := f.Retries(i)
		if used >= retrier.MaxAttempts {
			say(false, "%s matched, used up: %d of %d", name, used, retrier.MaxAttempts)
			break
		}
		delay := (time.Duration(min(wait, service.StandardLifetime)) * time.Millisecond).String()
		if retrier.Jitter {
			delay = "up to " + delay + " (jitter)"
		}
		say(true, "%s matched: retry %d of %d in %s, then %d left", name, used+1, retrier.MaxAttempts, delay, retrier.MaxAttempts-used-1)
		return lines
	}
	for i, catcher := range f.State.Catch {
		name := fmt.Sprintf("Catch[%d] %s", i, strings.Join(catcher.Errors, ", "))
		if trouble.Matches(catcher.Errors) {
			say(true, "%s matched → %s", name, nameOf(catcher.Next))
			return lines
		}
		say(false, "%s: %s", name, whyNoMatch(trouble, catcher.Errors))
	}
	if len(f.State.Catch) == 0 {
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
