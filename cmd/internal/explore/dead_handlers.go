package explore

import (
	"fmt"
	"slices"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/history/errname"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
)

// impossible says why no state's error matches a name, or is "".
func impossible(name string) string {
	switch {
	case strings.Contains(name, "${"):
	case name == errname.Runtime:
		return "it ends the execution, whatever names it"
	case strings.HasSuffix(name, "*"):
		return "names are compared whole, and * is no wildcard"
	case strings.HasPrefix(name, "States.") && !slices.Contains(errname.Predefined, name) && !strings.HasPrefix(name, "States.Http."):
		if at := slices.IndexFunc(errname.Predefined, func(p string) bool { return strings.EqualFold(p, name) }); at >= 0 {
			return "names are case-sensitive, and AWS's is " + errname.Predefined[at]
		}
		return "AWS has no such error"
	}
	return ""
}

// raisesItself reports whether the state itself, not one inside it, may raise the error. When in doubt, it may.
func raisesItself(state *asl.State, name string) bool {
	task, options := state.Type == asl.Task, state.Map
	switch {
	case state.Unfilled != "" || strings.Contains(name, "${"):
		return true
	case state.Type == asl.Fail && state.Error != nil && (state.Error.Literal == nil || state.Error.Literal == payload.String(name)):
		return true
	}
	switch name {
	case errname.QueryEvaluation:
		return state.JSONata
	case errname.HeartbeatTimeout:
		return state.Heartbeat != nil
	case errname.Timeout:
		return task
	case errname.ToleratedFailureThreshold:
		return options != nil && options.Distributed
	case errname.ItemReaderFailed:
		return options != nil && options.Reader != nil
	case errname.ResultWriterFailed:
		return options != nil && options.Writer != nil && options.Writer.Parameters != nil
	}
	if r := state.Resource; strings.HasPrefix(name, "Lambda.") && task && r.Kind == asl.Integration && !r.Callback && !r.Sync {
		return strings.HasSuffix(r.Service, "lambda") || strings.Contains(r.ARN, "${")
	}
	return task && probe.Accepted(state) == nil || strings.HasPrefix(name, "States.")
}

// whyNever says why a name in a state's handler never matches, given the entries before it, or is "".
// shadowed means that the error can occur, but an earlier entry takes it.
func whyNever(state *asl.State, name, field string, earlier [][]string) (why string, shadowed bool) {
	raises := func(s *asl.State) bool { return raisesItself(s, name) }
	thrown := func(s *asl.State) bool {
		return s.Type == asl.Fail && s.Error != nil && s.Error.Literal == payload.String(name)
	}
	inside := probe.Inside(state)
	switch why := impossible(name); {
	case name == errname.All:
		return "", false
	case why != "" && (name == errname.Runtime || !slices.ContainsFunc(inside, thrown)):
		return why, false
	case !raises(state) && !slices.ContainsFunc(inside, raises):
		return whyNotRaised(state, name), false
	}
	// Whether States.TaskFailed matches the service's other errors is not established.
	sure := !strings.HasPrefix(name, "States.") || name == errname.HeartbeatTimeout || name == errname.Permissions
	for i, names := range earlier {
		if slices.Contains(names, name) || sure && runtime.ErrorMatches(names, name) {
			return fmt.Sprintf("%s[%d] (%s) comes first and takes it", field, i, strings.Join(names, ", ")), true
		}
	}
	return "", false
}

// whyNotRaised says what a state lacks that could raise the error.
func whyNotRaised(state *asl.State, name string) string {
	switch name {
	case errname.QueryEvaluation:
		return "only JSONata raises it, and there is none here"
	case errname.HeartbeatTimeout:
		return "no HeartbeatSeconds is set"
	case errname.ToleratedFailureThreshold:
		return "only a Distributed Map raises it"
	case errname.ItemReaderFailed:
		return "there is no ItemReader here"
	case errname.ResultWriterFailed:
		return "there is no ResultWriter here that writes to S3"
	}
	if state.Type == asl.Task && probe.Accepted(state) != nil {
		return "with this InvocationType, the function's own errors never reach the Task"
	}
	if state.Type == asl.Task {
		return "the Task calls " + state.Resource.Service + ", not Lambda"
	}
	return "no state inside raises it"
}

func (s *search) deadHandlers() []Finding {
	runsTo := map[*asl.State]*result{}
	for _, r := range slices.Backward(s.results) {
		for _, state := range r.reached {
			runsTo[state] = r
		}
	}
	var findings []Finding
	for _, state := range s.machine.States {
		retriers := lists.Map(state.Retry, func(r asl.Retrier) []string { return r.Errors })
		catchers := lists.Map(state.Catch, func(c asl.Catcher) []string { return c.Errors })
		findings = append(findings, s.deadEntries(state, "Retry", retriers, runsTo[state])...)
		findings = append(findings, s.deadEntries(state, "Catch", catchers, runsTo[state])...)
	}
	return findings
}

// deadEntries checks one list of handlers. reaching is a run that reaches the state, or nil.
func (s *search) deadEntries(state *asl.State, field string, entries [][]string, reaching *result) []Finding {
	var findings []Finding
entries:
	for i, names := range entries {
		var reasons []string
		var replay Replay
		for _, name := range names {
			why, shadowed := whyNever(state, name, field, entries[:i])
			if why == "" {
				continue entries
			}
			if last := len(reasons) - 1; last >= 0 && strings.HasSuffix(reasons[last], ": "+why) {
				reasons[last] = strings.TrimSuffix(reasons[last], ": "+why) + ", " + name + ": " + why
			} else {
				reasons = append(reasons, name+": "+why)
			}
			if replay.Faults == nil && (shadowed || name == errname.Runtime) {
				// An error that can't occur is not injected, since it would then match.
				replay = Replay{[]fault.Fault{faultAt(state, name)}, true}
			}
		}
		if reaching != nil {
			replay = Replay{append(replay.Faults, reaching.faults...), replay.Stub || reaching.needsStub}
		}
		findings = append(findings, Finding{
			Kind: DeadHandler, States: []string{state.Name}, Command: s.Command(replay),
			Message: fmt.Sprintf(`%s[%d] of "%s" can never match.`, field, i, state.Name), Detail: strings.Join(reasons, "; ") + ".",
		})
	}
	return findings
}
