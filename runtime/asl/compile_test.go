package asl_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

func valid(t testing.TB, name string) *asl.Machine {
	t.Helper()
	return parse(t, read(t, "testdata/valid/"+name+".json"))
}

func parse(t testing.TB, definition string) *asl.Machine {
	t.Helper()
	m, err := asl.Parse(asl.Source{JSON: definition})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// outline writes a scope's states, nesting and edges on one line.
func outline(scope *asl.Scope) string {
	var states []string
	for _, s := range scope.States {
		line := s.Name + ":" + string(s.Type)
		for _, branch := range s.Branches {
			line += "{" + outline(branch) + "}"
		}
		for _, edge := range s.Edges() {
			line += fmt.Sprintf(" %c%s>%s", "-?=!"[edge.Kind], edge.Label, edge.To.Name)
		}
		states = append(states, line)
	}
	return strings.Join(states, "; ")
}

func TestCompiledModel(t *testing.T) {
	m, q := valid(t, "jsonpath"), valid(t, "jsonata")
	checkWhole(t, m)
	checkWhole(t, q)
	charge, each, lookUp := m.State("Charge"), m.State("Each").Map, q.State("Look up")
	for _, c := range []struct{ got, want any }{
		{charge.Resource, asl.Resource{ARN: charge.Resource.ARN, Service: "aws-sdk:sqs", Action: "sendMessage.waitForTaskToken", Callback: true}},
		{lookUp.Resource, asl.Resource{ARN: lookUp.Resource.ARN, Service: "states", Action: "startExecution.sync:2", Sync: true}},
		{m.State("Left").Resource.Kind, asl.Activity},
		{m.State("Row").Resource.Kind, asl.Function},
		{charge.Retry, []asl.Retrier{
			{Errors: []string{"Busy"}, Interval: 2, MaxDelay: 9, Backoff: 1.5, Jitter: true},
			{Errors: []string{"States.ALL"}, Interval: 1, MaxAttempts: 3, Backoff: 2},
		}},
		{payload.JSON(charge.Parameters.Fields[0].Value.Literal), `{"list":["$.text"]}`},
		{charge.Parameters.Fields[1].Value.Items[1].Fields[0].Name, "id"},
		{charge.Parameters.Fields[1].Value.Items[1].Fields[0].Value.Call.String(), "States.Format('${}', $.id)"},
		{charge.Heartbeat.Location, "HeartbeatSecondsPath"},
		{payload.JSON(m.State("Prepare").Result.Literal), `{"a.$":1}`},
		{m.State("Prepare").ResultPath.Literal, payload.Null{}},
		{m.State("Route").Choices[3].Operator, "NumericEquals"},
		{m.State("Old").Map.ItemSelector.Fields[0].Name, "n"},
		{m.State("Old").Scope.Index, 1},
		{[]any{each.Distributed, each.ExpressChildren, each.Label, each.Writer.OutputType}, []any{true, true, "Rows", "JSONL"}},
		{[]any{each.Reader.List, each.Reader.InputType, each.Reader.CSVHeaders}, []any{false, "CSV", []string{"id"}}},
		{lookUp.Parameters.Fields[0].Value.Fields[0].Value.Items[1].Location, "Arguments/Input/ids[1]"},
		{lookUp.Parameters.Fields[1].Value.Literal, payload.String(" {% not one %} ")},
		{lookUp.Parameters.Fields[2].Name, "key.$"},
		{lookUp.Assign[0].Value.Location, "Assign/found"},
		{lookUp.Catch[0].Output.Fields[0].Value.Location, "Catch[0]/Output/why"},
		{q.State("Any?").Choices[1].Operand.Location, "Choices[1]/Condition"},
		{outline(m.State("Each").Branches[0]), "Row:Task"},
		{outline(q.Root), "Look up:Task ->Any? !States.ALL>Give up; Any?:Choice ?false>Give up ?$count($found) > 0>Each =default>Pause; " +
			"Pause:Wait ->Look up; Each:Map{One:Pass} !States.ALL>Give up; Give up:Fail"},
		{fmt.Sprint(m.State("Route").Choices), `[$.total > 100 and not $.vip is present not ($.a matches "x*" or $.b is not null) ` +
			`$.at <= "2030-01-31T09:00:00+01:00" $total == $limit]`},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got %+v, want %+v", c.got, c.want)
		}
	}
}

func TestParseExpr(t *testing.T) {
	for input, want := range map[string]string{
		"$.a[0]": "path", " $$.State.Name ": "path", "$total": "path", "States.Array($.a)": "call",
		"{% $total %}": "JSONata", "$.a > 1": "JSONata", "$count($.items)": "JSONata", "total + 1": "JSONata", "$n = 3": "JSONata",
		"": "error", "$.a[": "error", "States.Nope()": "error", "{% 1 + %}": "error",
	} {
		got := "error"
		switch e, err := asl.ParseExpr(input); {
		case err != nil:
		case e.Path != nil:
			got = "path"
		case e.Call != nil:
			got = "call"
		case e.JSONata != nil:
			got = "JSONata"
		}
		if got != want {
			t.Errorf("%q is %s, want %s", input, got, want)
		}
	}
}

func TestJSONataThatNeedsNoInputIsAccepted(t *testing.T) {
	for _, expr := range []string{
		`$states.input.items.{'id': id, 'all': $}`, `$states.input.a[$ > 1]^(>$)`, `$states.input.a{kind: $sum(price)}`,
		`$map($a, function($v) { $v.(x + y) })`, `$a ~> |b|{'c': d}, ['e']|`, `($f := function($states) { $states.result }; $f(1))`,
		`$a.b#$i.{'i': $i, 'up': %.name}`, `{'a': true, 'b': null}`, `$a.$string()`,
	} {
		parse(t, `{"QueryLanguage": "JSONata", "StartAt": "A", "States": {"A": {"Type": "Succeed", "Output": "{% `+expr+` %}"}}}`)
	}
}

func TestProblemsPointIntoTheTemplate(t *testing.T) {
	const file = "Definition:\n  StartAt: A\n  States:\n    A:\n      Type: Pass\n      Retry:\n        - 1\n      Next: B\n"
	_, err := asl.Parse(asl.Source{
		File: "t.yaml", Text: file, JSON: `{"StartAt":"A","States":{"A":{"Type":"Pass","Retry":[1],"Next":"B"}}}`,
		Locate: func(path []string, key bool) int {
			last := path[len(path)-1]
			if key {
				return strings.Index(file, last)
			}
			return strings.Index(file, last) + len(last+": ")
		},
	})
	var problems asl.Problems
	errors.As(err, &problems)
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%s:%d:%d %s", p.File, p.Line, p.Column, strings.TrimSpace(p.SourceLine)))
	}
	if want := []string{"t.yaml:6:7 Retry:", "t.yaml:8:13 Next: B"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
