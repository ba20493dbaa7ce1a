package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime/service"
)

// traceHandlers follows an error up from a visit until something handles it.
func (b *past) traceHandlers(n *timeline.Node, trouble *Problem) []Verdict {
	var lines []Verdict
	say := func(depth int, holds bool, format string, args ...any) {
		lines = append(lines, Verdict{depth, fmt.Sprintf(format, args...), holds})
	}
	if trouble.Fatal {
		say(0, false, "%s ends the execution: no Retry or Catch can match it", trouble.Error)
		return lines
	}
	if trouble.Heartbeat {
		say(0, false, "No heartbeat came within HeartbeatSeconds")
	}
	for ; n != nil; n = n.Parent.Visit() {
		v, _ := b.frame(n)
		if v == nil {
			break
		}
		if len(v.state.Retry)+len(v.state.Catch) == 0 {
			say(0, false, "No Retry or Catch on %q", n.Name)
			continue
		}
		say(0, false, "On %q", n.Name)
		heading := len(lines) - 1
		if v.traceOwnHandlers(trouble, say) {
			lines[heading].Holds = true
			return lines
		}
	}
	say(0, false, "Nothing handles it, so the execution fails")
	return lines
}

func (v *visit) traceOwnHandlers(trouble *Problem, say func(int, bool, string, ...any)) (handled bool) {
	for i, retrier := range v.state.Retry {
		name := fmt.Sprintf("Retry[%d] %s", i, strings.Join(retrier.Errors, ", "))
		if !trouble.Matches(retrier.Errors) {
			say(1, false, "%s: %s", name, trouble.mismatch(retrier.Errors))
			continue
		}
		used := v.retriesOf(i)
		if used >= retrier.MaxAttempts {
			say(1, false, "%s matched, used up: %d of %d", name, used, retrier.MaxAttempts)
			break
		}
		delay := (time.Duration(min(v.backoff(i), service.StandardLifetime)) * time.Millisecond).String()
		if retrier.Jitter {
			delay = "up to " + delay + " (jitter)"
		}
		say(1, true, "%s matched: retry %d of %d in %s, then %d left", name, used+1, retrier.MaxAttempts, delay, retrier.MaxAttempts-used-1)
		return true
	}
	for i, catcher := range v.state.Catch {
		name := fmt.Sprintf("Catch[%d] %s", i, strings.Join(catcher.Errors, ", "))
		if trouble.Matches(catcher.Errors) {
			say(1, true, "%s matched → %s", name, nameOf(catcher.Next))
			return true
		}
		say(1, false, "%s: %s", name, trouble.mismatch(catcher.Errors))
	}
	if len(v.state.Catch) == 0 {
		say(1, false, "No Catch")
	}
	return false
}

// mismatch says why an ErrorEquals list does not match.
func (p *Problem) mismatch(names []string) string {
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
