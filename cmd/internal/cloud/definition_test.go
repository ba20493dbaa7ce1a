package cloud

import (
	"fmt"
	"strings"
	"testing"

	"stepback/cmd/internal/cloud/cloudtest"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

func TestFetchedChildHasItsMachinesLanguage(t *testing.T) {
	const either = `"Assign": {"n": "{% 1 %}"}`
	for _, c := range []struct {
		name, language, childType, field, denied string
		want, missing                            string
	}{
		{"only JSONata has the field", "JSONata", "STANDARD", `"Output": 1`, "DescribeMapRun", `"JSONata"`, ""},
		{"the parent is JSONata", "JSONata", "STANDARD", either, "", `"JSONata"`, ""},
		{"the parent is JSONPath", "JSONPath", "STANDARD", either, "", "", ""},
		{"the parent is denied", "JSONata", "STANDARD", either, "DescribeMapRun", "", "The query language"},
		{"Express", "JSONata", "EXPRESS", either, "", `"JSONata"`, "Only the input and the outcome"},
	} {
		t.Run(c.name, func(t *testing.T) {
			machine, err := asl.Parse(asl.Source{JSON: fmt.Sprintf(`{"QueryLanguage": %q, "StartAt": "Each", "States": {"Each": {"Type": "Map", "End": true,
				"ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": %q}, "StartAt": "P", "States": {"P": {"Type": "Pass", %s, "End": true}}}}}}`,
				c.language, c.childType, c.field)})
			if err != nil {
				t.Fatal(err)
			}
			server := serve(t, finish(t)(runtime.Start(runtime.Config{Machine: machine, MachineName: "orders", Input: payload.Raw(`[1]`)})))
			arn := fetch(t).MapRuns[0].ChildARN(0)
			server.Fail(c.denied, cloudtest.Denied, cloudtest.Always)
			child, err := Fetch(t.Context(), arn, nil)
			if err != nil {
				t.Fatal(err)
			}
			got, missing := "", strings.Join(child.Missing.Texts(), "\n")
			if language := payload.Field(child.Definition, "QueryLanguage"); language != nil {
				got = payload.JSON(language)
			}
			if got != c.want || !strings.HasPrefix(missing, c.missing) || (missing == "") != (c.missing == "") {
				t.Errorf("got the language %s, and %q", got, missing)
			}
			if !strings.HasSuffix(arn, ":"+child.Name) || strings.Contains(child.Name, ":") != (c.childType == "EXPRESS") {
				t.Errorf("%s is named %s", arn, child.Name)
			}
		})
	}
}
