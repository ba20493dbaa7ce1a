package server

import (
	"strings"
	"testing"

	"stepback/cmd/internal/app"
	"stepback/history/payload"
)

func TestDiagnostics(t *testing.T) {
	c := newClient(t, app.Spec{}, Options{})
	for states, want := range map[string]string{
		`"A":{"Type":"Pass","Next":"Nowhere"}`:                                      "MISSING_TRANSITION_TARGET /States/A/Next, MISSING_END_STATE ",
		`"A":{"Catch":[{"ErrorEquals":["E"],"Next":"Nowhere"}],` + lambdaTask + `}`: "MISSING_TRANSITION_TARGET /States/A/Catch[0]/Next",
		parallel(`"A":{"Type":"Succeed"}`):                                          "DUPLICATE_STATE_NAME /States/A/Branches[0]/States/A",
		`"A":{"Type":"Pass","Result":"${kept}","End":true}`:                         "",

		`"A":{"Type":"Pass","Parameters":{"a":[{"b":"$.b"}],"c":"States.UUID()"},"End":true}`: "NO_DOLLAR /States/A/Parameters/a[0]/b, NO_DOLLAR /States/A/Parameters/c",
		`"A":{"Type":"Pass","Parameters":{"a":"$","b":"$5","InputPath":"$.b"},"End":true}`:    "",
		`"A":{"Type":"Pass","Result":{"a.$":"$$.State"},"End":true}`:                          "PASS_RESULT_IS_STATIC /States/A/Result/a.$",
		`"A":{"Type":"Fail","Error":"States.Timeout","Cause":"$.why"}`:                        "NO_PATH /States/A/Cause",
		`"A":{"Type":"Pass","InputPath":"$unset","End":true}`:                                 "STEPBACK_WARNING /States/A/InputPath",
	} {
		var got []string
		for _, d := range items(c.call("ValidateStateMachineDefinition", object{"definition": `{"StartAt":"A","States":{` + states + `}}`, "severity": "WARNING"}), "diagnostics") {
			got = append(got, text(d, "code")+" "+text(d, "location"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: want %s, got %q", states, want, got)
		}
	}
}

func TestAPlaceholderIsOnlyText(t *testing.T) {
	c := newClient(t, app.Spec{}, Options{})
	m := c.create("m", `"A":{"Type":"Choice","Choices":[{"Variable":"$","StringEquals":"${x}","Next":"B"}]},"B":{"Type":"Succeed"}`)
	c.expect(c.start(m, `"${x}"`), "SUCCEEDED")
}

func TestTestState(t *testing.T) {
	c := newClient(t, app.Spec{}, Options{})
	reader := `"ItemReader":{"Resource":"arn:aws:states:::s3:getObject","ReaderConfig":{"InputType":"CSV","CSVHeaderLocation":"FIRST_ROW"},"Parameters":{"Bucket":"b","Key":"k"}},
		"ItemSelector":{"n.$":"$$.Map.Item.Value.n"},"ItemBatcher":{"MaxItemsPerBatch":2},"ToleratedFailurePercentage":50,`
	batched := strings.TrimPrefix(distributed(reader, `"B":{"Type":"Succeed"}`), `"A":`)
	for _, test := range []struct {
		request object
		want    string
	}{
		{object{"definition": batched, "mock": object{"result": "[1,2]"}, "stateConfiguration": object{"mapItemReaderData": "n\n1\n2\n3"}},
			`"afterItemBatcher":"[{\"Items\":[{\"n\":\"1\"},{\"n\":\"2\"}]},{\"Items\":[{\"n\":\"3\"}]}]"`},
		{object{"definition": batched, "mock": object{"result": "[1,2]"}, "stateConfiguration": object{"mapItemReaderData": "n\n1\n2\n3", "mapIterationFailureCount": 2}},
			`"status":"FAILED","error":"States.ExceedToleratedFailureThreshold"`},
		{object{"definition": `{"Type":"Pass","Assign":{"b.$":"$a"},"Next":"N"}`, "variables": `{"a":1}`}, `"variables":"{\"a\":1,\"b\":1}"`},
		{object{"definition": `{"Type":"Wait","Seconds":301,"End":true}`}, `"error":"States.Timeout"`},
		{object{"definition": `{"Type":"Wait","Seconds":5,"Next":"N"}`}, `"nextState":"N"`},
		{object{"definition": `{` + lambdaTask + `}`}, `Give the request a mock`},
	} {
		test.request["inspectionLevel"] = "DEBUG"
		c.contains(payload.JSON(c.call("TestState", test.request)), test.want)
	}
	message, _ := c.try("TestState", object{"definition": `{"StartAt":"A","States":{"A":{"Type":"Succeed"}}}`})
	c.contains(text(message), "name the state to test in stateName")
}

func TestAConflictNamesBothRevisions(t *testing.T) {
	c := newClient(t, app.Spec{}, Options{})
	message, _ := c.try("PublishStateMachineVersion", object{"stateMachineArn": c.create("m", `"A":{"Type":"Succeed"}`), "revisionId": "stale"})
	c.contains(text(message), "for revision stale. The current State Machine revision is INITIAL.")
}
