package analysis_test

import (
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
)

// The search for a root cause looks into a limited number of Catches and Choices. Each of many searches in one run gets the whole limit.
const manyItems = 50

func runOfManyItems(t *testing.T, states, answers string) *history.Run {
	t.Helper()
	machine, err := asl.FromValue(payload.Raw(shorthand.Replace(`{"StartAt": "S", "States": {`+states+`}}`)).Value(), history.Standard)
	if err != nil {
		t.Fatal(err)
	}
	input := `{"items": [` + strings.Repeat("[1],", manyItems-1) + `[1]]}`
	x, err := runtime.Start(runtime.Config{Machine: machine, Input: payload.Raw(input), Worker: script{payload.Raw(answers).Value(), map[string]int{}}})
	if err == nil {
		err = drive.Finish(t.Context(), x, func() error { return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	return x.Run()
}

func TestEveryIterationIsFoundByTheErrorThatItCaught(t *testing.T) {
	run := runOfManyItems(t, `"S": {"Type": "Map", "ItemsPath": "$.items", "End": true, "ItemProcessor": {"StartAt": "Inner", "States": {
		"Skip": {"Type": "Succeed"},
		"Inner": {"Type": "Map", "End": true, "Catch": [{ALL, "Next": "Skip"}], "ItemProcessor": {"StartAt": "Charge", "States": {
			"Charge": {LAMBDA, "End": true, "Catch": [{ALL, "Next": "Give up"}]},
			"Give up": {"Type": "Fail", "Error": "GaveUp"}}}}}}}`, `{"Charge": [{"throw": "Declined"}]}`)
	works := analysis.ItemsOf(run, nil)[1].Works
	if len(works) != manyItems {
		t.Fatalf("there are %d iterations", len(works))
	}
	for i, work := range works {
		if !work.HasError("Declined") {
			t.Fatalf("iteration %d is not found", i)
		}
	}
}

func TestEveryChildHasTheCauseThatIsInItsParent(t *testing.T) {
	run := runOfManyItems(t, `"S": {LAMBDA, "End": true, "Catch": [{ALL, "ResultPath": null, "Next": "Default"}]},
		"Default": {"Type": "Pass", "Result": "none", "ResultPath": "$.rate", "Next": "Each"},
		"Each": {"Type": "Map", "ItemsPath": "$.items", "ItemSelector": {"rate.$": "$.rate"}, "ToleratedFailurePercentage": 100, "End": true,
			"ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"}, "StartAt": "Priced?", "States": {
				"Priced?": {"Type": "Choice", "Choices": [{"Variable": "$.rate", "StringEquals": "none", "Next": "Unpriced"}], "Default": "Priced"},
				"Priced": {"Type": "Succeed"},
				"Unpriced": {"Type": "Fail", "Error": "Unpriced"}}}}`, `{"S": [{"throw": "RatesDown"}]}`)
	causeOf := analysis.ChildCauses(run, nil, 0)
	for child := range manyItems {
		if cause := causeOf(child); cause.Error != "RatesDown" {
			t.Fatalf("child %d has the cause %s in %s", child, cause.Error, cause.State)
		}
	}
}
