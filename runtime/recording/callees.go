package recording

import (
	"slices"
	"strings"
	"unicode"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/service"
)

// unqualified is an ARN without its version or alias.
func unqualified(text string) string {
	if arn, _ := history.ParseARN(text); arn.Name() != "" {
		return arn.With(arn.Kind(), arn.Name()).String()
	}
	return text
}

// couldDeploy reports whether a deployed ARN can be the one that is written with a made-up account.
func (f Filler) couldDeploy(deployed, written string) bool {
	a, _ := history.ParseARN(deployed)
	b, _ := history.ParseARN(written)
	if a.Name() == "" || b.Name() == "" || b.Account != service.LocalAccount || a.Service != b.Service || a.Kind() != b.Kind() {
		return false
	}
	if len(b.Resource) > 2 && !slices.Equal(a.Resource[2:], b.Resource[2:]) || f.namesAnother(deployed, written) {
		return false
	}
	// A template may give the resource a name that is nothing like its logical ID.
	declared := false
	for _, arn := range f.machine.Declared {
		declared = declared || arn == written
	}
	return declared && a.Account != service.LocalAccount || strings.Contains(a.Name(), b.Name())
}

// namesAnother reports whether a deployed name is more like that of some other callee than like the written one.
func (f Filler) namesAnother(deployed, written string) bool {
	name := letters(history.ResourceName(deployed))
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
	return payload.StringOf(payload.Field(state.Parameters.Source, "FunctionName")) + payload.StringOf(payload.Field(state.Parameters.Source, "StateMachineArn"))
}

// kindOf is "function", "activity" or "stateMachine". Only a function goes by a bare name.
func kindOf(callee string) string {
	if arn, _ := history.ParseARN(callee); arn.Name() != "" {
		return arn.Kind()
	}
	return "function"
}

// stemOf is what tells a callee from others: "refund", of ${RefundFunctionArn} or ${aws_lambda_function.refund.arn}.
func stemOf(callee string) string {
	stem := strings.TrimPrefix(strings.TrimPrefix(letters(history.ResourceName(callee)), "awslambdafunction"), "awssfnstatemachine")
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
