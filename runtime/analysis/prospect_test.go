package analysis_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
)

func TestRedriveVerdicts(t *testing.T) {
	const task = `{"Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:f"`
	parallel := func(a, more string) string {
		return `{"Type": "Parallel", "End": true, ` + more + ` "Branches": [{"StartAt": "A", "States": {"A": ` + a + `}}, {"StartAt": "B", "States": {"B": ` + task + `, "End": true}}}]}`
	}
	distributed := func(tolerated int) string {
		return fmt.Sprintf(`{"Type": "Map", "End": true, "ToleratedFailureCount": %d, "MaxConcurrency": 1, "ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"},
			"StartAt": "A", "States": {"A": `, tolerated) + task + `, "InputPath": "$.n", "End": true}}}}`
	}
	for name, c := range map[string]struct{ state, fail, slow, with, without string }{
		"a success":                   {task + `, "End": true}`, "", "", "refused []", "refused []"},
		"a failed call":               {task + `, "End": true}`, "state=S", "", "useful []", "useful []"},
		"a timeout":                   {task + `, "TimeoutSeconds": 1, "End": true}`, "", "state=S,seconds=9", "useful [S]", "useful [S]"},
		"a lost result":               {task + `, "OutputPath": "$.absent", "End": true}`, "", "", "useful [S]", "useful [S]"},
		"a lost JSONata result":       {task + `, "QueryLanguage": "JSONata", "Output": "{% $states.result.absent %}", "End": true}`, "", "", "useful [S]", "useful [S]"},
		"input read after the call":   {task + `, "QueryLanguage": "JSONata", "Assign": {"a": "{% $states.input.absent %}"}, "End": true}`, "", "", "futile [S]", "futile [S]"},
		"context read after the call": {task + `, "ResultSelector": {"a.$": "$$.Execution.Input.absent"}, "End": true}`, "", "", "futile [S]", "futile [S]"},
		"no place for the result":     {task + `, "ResultPath": "$.a", "End": true}`, "", "", "futile [S]", "futile [S]"},
		"output from a lost result":   {task + `, "ResultSelector": {}, "ResultPath": "$", "OutputPath": "$.absent", "End": true}`, "", "", "useful [S]", "useful [S]"},
		"output with no result":       {task + `, "ResultPath": null, "OutputPath": "$.absent", "End": true}`, "", "", "futile [S]", "useful [S]"},
		"a missing path":              {task + `, "InputPath": "$.absent", "End": true}`, "", "", "futile []", "futile []"},
		"an undefined value":          {`{"Type": "Pass", "QueryLanguage": "JSONata", "Output": "{% $states.input.absent %}", "End": true}`, "", "", "futile []", "futile []"},
		"on the way to a Fail state":  {task + `, "Next": "End"}, "End": {"Type": "Fail"}`, "state=S", "", "futile []", "useful []"},
		"a Fail state":                {`{"Type": "Fail"}`, "", "", "futile []", "futile []"},
		"a stopped sibling":           {parallel(task+`, "End": true}`, ""), "state=A", "state=B,seconds=9", "useful [B]", "useful [B]"},
		"a retried Fail":              {parallel(`{"Type": "Fail", "Error": "E"}`, `"Retry": [{"ErrorEquals": ["E"]}],`), "", "", "partly []", "unknown []"},
		"some children":               {distributed(1), "state=A,item=1", "", "partly []", "unknown []"},
		"too many children":           {distributed(0), "", "", "futile []", "unknown []"},
	} {
		t.Run(name, func(t *testing.T) {
			machine, err := asl.FromValue(payload.Raw(`{"StartAt": "S", "States": {"S": `+c.state+`}}`).Value(), history.Standard)
			if err != nil {
				t.Fatal(err)
			}
			config := runtime.Config{Machine: machine, Stub: true, Input: payload.Raw(`[{}, {"n": 1}]`), StartTime: time.Now()}
			if f, err := fault.ParseFail(c.fail); err == nil {
				config.Faults = append(config.Faults, f)
			}
			if f, err := fault.ParseSlow(c.slow); err == nil {
				config.Faults = append(config.Faults, f)
			}
			x, err := runtime.Start(config)
			if err == nil {
				err = drive.Finish(t.Context(), x, func() error { return nil })
			}
			if err != nil {
				t.Fatal(err)
			}
			for want, run := range map[*string]*history.Run{&c.with: x.Run(), &c.without: {Events: x.Run().Events}} {
				if p := analysis.JudgeRedrive(run, runtime.Config{}, time.Now()); fmt.Sprint(p.Worth, " ", p.Repeats) != *want {
					t.Errorf("with a definition: %v. Got %s %v, want %s", run.Definition != nil, p.Worth, p.Repeats, *want)
				}
			}
		})
	}
}

func TestAFutileVerdictNamesTheStateThatEndsTheRun(t *testing.T) {
	const wait = `{"StartAt": "W%d", "States": {"W%[1]d": {"Type": "Wait", "Seconds": 99, "End": true}}}`
	var waits []string
	for i := range 20 { // more than a plan lists
		waits = append(waits, fmt.Sprintf(wait, i))
	}
	run := runOfManyItems(t, `"S": {"Type": "Parallel", "End": true, "Branches": [`+strings.Join(waits, ",")+`,
		{"StartAt": "Stop", "States": {"Stop": {"Type": "Fail", "Error": "E"}}}]}`, `{}`)
	if p := analysis.JudgeRedrive(run, runtime.Config{}, time.Time{}); p.Worth != analysis.Futile || p.Grounds != analysis.EndsInFailState || p.State != "Stop" {
		t.Errorf("got %s on the grounds %d at %s", p.Worth, p.Grounds, p.State)
	}
}
