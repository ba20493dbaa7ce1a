package fake

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"stepback/cmd/internal/probe"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Each expression stands in a machine that succeeds only if the input fits it. A condition has to come out either way.
func TestInputsFitExpressions(t *testing.T) {
	const jsonata = `{"QueryLanguage": "JSONata", "StartAt": "A", "States": {"Done": {"Type": "Succeed"}, %s}}`
	const choice = `"A": {"Type": "Choice", "Choices": [{"Condition": %%s, "Next": %q}], "Default": %q}, "No": {"Type": "Fail"}`
	machines := map[string][]string{
		"values":     {fmt.Sprintf(jsonata, `"A": {"Type": "Pass", "Output": %s, "Next": "Done"}`)},
		"arrays":     {fmt.Sprintf(jsonata, `"A": {"Type": "Map", "Items": %s, "Next": "Done", "ItemProcessor": {"StartAt": "B", "States": {"B": {"Type": "Succeed"}}}}`)},
		"conditions": {fmt.Sprintf(jsonata, fmt.Sprintf(choice, "Done", "No")), fmt.Sprintf(jsonata, fmt.Sprintf(choice, "No", "Done"))},
		"rules":      {`{"StartAt": "A", "States": {"A": {"Type": "Choice", "Choices": [{"And": [%s], "Next": "Done"}]}, "Done": {"Type": "Succeed"}}}`},
		"paths":      {`{"StartAt": "A", "States": {"A": {"Type": "Pass", "Parameters": {"x.$": %s}, "End": true}}}`},
	}
	archive, err := txtar.ParseFile("testdata/expressions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		for line := range strings.Lines(string(file.Data)) {
			expression := strings.TrimSpace(line)
			switch file.Name {
			case "rules":
			case "paths":
				expression = strconv.Quote(expression)
			default:
				expression = strconv.Quote("{% " + strings.ReplaceAll(expression, "$in", "$states.input") + " %}")
			}
			for i, template := range machines[file.Name] {
				machine, err := asl.Parse(asl.Source{JSON: fmt.Sprintf(template, expression)})
				if err != nil {
					t.Errorf("%s%v", line, err)
					continue
				}
				for seed := range uint64(3) {
					c := runtime.Config{Machine: machine, Seed: seed, StartTime: time.Unix(1e9, 0)}
					if c.Fake = Happy(t.Context(), c).Saved(); !succeeds(t, c) {
						t.Errorf("in machine %d of %s, %s does not fit %s", i, file.Name, payload.Brief(c.Fake.Input, 200), line)
						break
					}
				}
			}
		}
	}
}

func TestAPlaceholderThatMachinesShareAlwaysGetsTheSameValue(t *testing.T) {
	machineWith := func(field string) *asl.Machine {
		machine, err := asl.Parse(asl.Source{JSON: `{"StartAt": "A", "States": {"A": {"Type": "Task", "Resource": "arn:aws:states:::sns:publish", "End": true, ` + field + `}}}`})
		if err != nil {
			t.Fatal(err)
		}
		return machine
	}
	c := runtime.Config{Machine: machineWith(`"Comment": ""`), Machines: map[string]*asl.Machine{
		"a": machineWith(`"TimeoutSeconds": "${Limit}"`), "b": machineWith(`"HeartbeatSeconds": "${Limit}"`),
	}}
	for range 100 {
		if got := Placeholders(c)["Limit"]; got != "600" {
			t.Fatalf("got %q", got)
		}
	}
}

func succeeds(t *testing.T, c runtime.Config) bool {
	x, err := runtime.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	return probe.Finish(t.Context(), x, TrialEvents) == nil && x.Run().Last().Failure == nil
}
