package asl_test

import (
	"strings"
	"testing"

	"stepback/runtime/asl"
)

func TestWarningsOfExpressions(t *testing.T) {
	path := func(text string) string { return `"Type": "Pass", "Parameters": {"v.$": "` + text + `"}` }
	query := func(text string) string {
		return `"Type": "Pass", "QueryLanguage": "JSONata", "Output": "{% ` + text + ` %}"`
	}
	each := func(config string) string {
		return `"Type": "Map", "ItemProcessor": {` + config + `"StartAt": "In", "States": {"In": {` + path("$total") + `, "End": true}}}`
	}
	for state, want := range map[string]string{
		path("$total.net"):                           "",
		path("$totl"):                                `nothing assigns the variable $totl; did you mean "$total"?`,
		path("States.Array($order, $order.id)"):      `nothing assigns the variable $order; set it in an earlier state's "Assign", or write $.order for a field of the input`,
		path("$states.input"):                        "only JSONata has it",
		query("$state.input"):                        `did you mean "$states"?`,
		query("$lengtx('a')"):                        `did you mean "$length"?`,
		query("($n := $total; $map([$n], $string))"): "",
		each(""): "",
		each(`"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"}, `): `$total is out of reach here: "Set" assigns it at the top level`,
		path("$other") + `, "Assign": {"${Name}": 1}`:                                     "",

		path("$.a.length()"):                         `no functions, and reads "length()" as a key; write States.ArrayLength($.a)`,
		path("$.a[?(@.b.length() > 1)]"):             "filter in a JSONata state",
		path("States.Array($.a[-1].b)"):              "no negative index; write $.a[(@.length-1)]",
		path("$.a[-1:]"):                             "",
		path("$.price(usd)"):                         "",
		path("States.Array(States.JsonMerge($, $))"): "States.JsonMerge takes 3 arguments (two objects and false), but has 2",
		path("States.JsonMerge($, $, true)"):         "argument 3 must be false",
		path("States.JsonMerge($, $, $.deep)"):       "",
		path("States.Format('{} {}', $.a)"):          "the template has 2 {}",
		path("States.Format($.template, $.a)"):       "",
		path("States.ArrayRange(1, 5000, 1)"):        "the limit is 1000",
	} {
		source := asl.Source{JSON: `{"StartAt": "Set", "States": {"Set": {"Type": "Pass", "Assign": {"total": 1}, "Next": "Use"}, "Use": {` + state + `, "End": true}}}`}
		if _, err := asl.Parse(source); err != nil {
			t.Fatal(err)
		}
		warnings := asl.Warnings(source)
		if len(warnings) != min(len(want), 1) || want != "" && !strings.Contains(warnings[0].Message+"; "+warnings[0].Suggestion, want) {
			t.Errorf("%s\n got %v\nwant %s", state, warnings, want)
		}
	}
}
