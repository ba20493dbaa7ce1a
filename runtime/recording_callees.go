package runtime

import (
	"slices"
	"strings"
	"unicode"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// The parts of the ARN of a function, an activity or a state machine. A version or an alias may follow.
const arnService, arnAccount, arnKind, arnName = 2, 4, 5, 6

// unqualified is an ARN without its version or alias.
func unqualified(arn string) string {
	parts := strings.Split(arn, ":")
	return strings.Join(parts[:min(len(parts), arnName+1)], ":")
}

// couldDeploy reports whether a deployed ARN can be the one that is written with a made-up account.
func (f filler) couldDeploy(deployed, written string) bool {
	if !strings.HasPrefix(written, "arn:") {
		return false
	}
	a, b := strings.Split(deployed, ":"), strings.Split(written, ":")
	if len(a) <= arnName || len(b) <= arnName || b[arnAccount] != localAccount || a[arnService] != b[arnService] || a[arnKind] != b[arnKind] {
		return false
	}
	if len(b) > arnName+1 && !slices.Equal(a[arnName+1:], b[arnName+1:]) || f.namesAnother(deployed, written) {
		return false
	}
	// A template may give the resource a name that is nothing like its logical ID.
	declared := false
	for _, arn := range f.machine.Declared {
		declared = declared || arn == written
	}
	return declared && a[arnAccount] != localAccount || strings.Contains(a[arnName], b[arnName])
}

// namesAnother reports whether a deployed name is more like that of some other callee than like the written one.
func (f filler) namesAnother(deployed, written string) bool {
	name := letters(calleeName(deployed))
	likeness := func(callee string) int {
		if stem := stemOf(callee); strings.Contains(name, stem) {
			return len(stem)
		}
		return 0
	}
	own := max(likeness(written), likeness(f.machine.Declared[written]))
	var others []string
	for placeholder, arn := range f.machine.Declared {
		switch {
		case arn == written || arn == f.machine.Declared[written]:
			own = max(own, likeness(placeholder))
		case kindOf(arn) == kindOf(deployed):
			others = append(others, arn)
		}
	}
	for _, state := range f.machine.States {
		if callee := calleeOf(state); strings.Contains(callee, "${") && f.machine.Declared[callee] == "" {
			others = append(others, callee)
		}
	}
	// A stack's name comes first in a generated one, and may well be like one of its resources.
	return slices.ContainsFunc(others, func(other string) bool {
		return likeness(other) > own && (own == 0 || strings.Contains(stemOf(other), stemOf(written)))
	})
}

// calleeOf is the function or the machine that a Task calls, as it is written.
func calleeOf(state *asl.State) string {
	if state.Resource.Kind != asl.Integration || state.Parameters == nil {
		return state.Resource.ARN
	}
	return stringOf(payload.Field(state.Parameters.Source, "FunctionName")) + stringOf(payload.Field(state.Parameters.Source, "StateMachineArn"))
}

// kindOf is "function", "activity" or "stateMachine". Only a function goes by a bare name.
func kindOf(callee string) string {
	if parts := strings.Split(callee, ":"); len(parts) > arnName {
		return parts[arnKind]
	}
	return "function"
}

func calleeName(callee string) string {
	if parts := strings.Split(strings.ReplaceAll(callee, "::", "."), ":"); parts[0] == "arn" && len(parts) > arnName {
		return parts[arnName]
	}
	return callee
}

// stemOf is what tells a callee from others: "refund", of ${RefundFunctionArn} or ${aws_lambda_function.refund.arn}.
func stemOf(callee string) string {
	stem := strings.TrimPrefix(strings.TrimPrefix(letters(calleeName(callee)), "awslambdafunction"), "awssfnstatemachine")
	for _, ending := range []string{"arn", "name", "function", "lambda", "statemachine"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	if len(stem) < minStem {
		return ""
	}
	return stem
}

// minStem keeps a name of a letter or two from being found in a random suffix.
const minStem = 3

// letters is a name in lower case, without its punctuation.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
