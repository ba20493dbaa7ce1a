package asl_test

import (
	"slices"
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// variants are the copies of v in which one value, at any depth, is replaced by those that with gives for it.
func variants(v payload.Value, with func(payload.Value) []payload.Value) []payload.Value {
	var all []payload.Value
	switch v := v.(type) {
	case *payload.Object:
		for _, m := range v.Members() {
			for _, changed := range append(with(m.Value), variants(m.Value, with)...) {
				all = append(all, v.With(m.Key, changed))
			}
		}
	case *payload.Array:
		for i, item := range v.Items() {
			for _, changed := range append(with(item), variants(item, with)...) {
				items := slices.Clone(v.Items())
				items[i] = changed
				all = append(all, payload.NewArray(items...))
			}
		}
	}
	return all
}

func TestAPlaceholderIsNoMistakeAnywhere(t *testing.T) {
	const placeholder = "${AWS::Some.thing}"
	with := func(v payload.Value) []payload.Value {
		all := []payload.Value{payload.String(placeholder)}
		if s, ok := v.(payload.String); ok {
			all = append(all, s[:len(s)/2]+placeholder+s[len(s)/2:])
		}
		return all
	}
	for _, name := range []string{"jsonpath", "jsonata"} {
		for _, definition := range variants(valid(t, name).Source, with) {
			bare := strings.ReplaceAll(payload.JSON(definition), `"`+placeholder+`"`, placeholder)
			m, err := asl.Parse(asl.Source{JSON: bare})
			if err != nil {
				t.Error(err)
				continue
			}
			if checkWhole(t, m); !payload.Equal(m.Source, definition) {
				t.Errorf("%s is saved as %s", bare, payload.JSON(m.Source))
			}
		}
	}
}

func TestAWrongValueAnywhereIsRefusedOrCompiledWhole(t *testing.T) {
	wrong := []payload.Value{payload.Null{}, payload.Number("-1"), payload.String(""), payload.NewArray(), payload.NewObject()}
	for _, name := range []string{"jsonpath", "jsonata"} {
		for _, definition := range variants(valid(t, name).Source, func(payload.Value) []payload.Value { return wrong }) {
			checkAnyText(t, payload.JSON(definition))
		}
	}
}

func TestWhatAPlaceholderLeavesUnfilled(t *testing.T) {
	m := parse(t, `{"StartAt": "A", "States": {
		"A": {"Type": "Task", "Resource": "${fn}", "TimeoutSeconds": ${ var.limits["a"] }, "InputPath": "${in}", "Next": "B",
			"Parameters": {"name": "${env}-a", "n": ${n}, "text.$": "States.Format('${env}')"},
			"Retry": [{"ErrorEquals": ["E"], "MaxAttempts": ${tries}}]},
		"B": {"Type": "Task", "QueryLanguage": "JSONata", "Resource": "arn:${AWS::Partition}:states:::sns:publish", "Next": "${next}",
			"Arguments": "{% '${topic}' %}", "Output": "{% 1 + ${n} %}"},
		"C": {"Type": "${type}", "End": true}}}`)
	a, b := m.State("A"), m.State("B")
	got := []string{
		a.Unfilled, a.Timeout.Unfilled, a.InputPath.Unfilled, a.Retry[0].Unfilled, payload.JSON(a.Parameters.Fields[1].Value.Literal), a.Parameters.Fields[2].Value.Unfilled,
		b.Unfilled, b.Resource.Service, b.Parameters.Unfilled, b.Output.Unfilled, b.Next.Unfilled, m.State("C").Unfilled,
	}
	want := []string{"", `${ var.limits["a"] }`, "${in}", "${tries}", `"${n}"`, "", "", "sns", "", "${n}", "${next}", "${type}"}
	if !slices.Equal(got, want) || a.Resource.Kind != asl.Function {
		t.Errorf("got %q and kind %d, want %q", got, a.Resource.Kind, want)
	}
}
