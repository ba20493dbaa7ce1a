package analysis_test

import (
	"fmt"
	"strconv"
	"testing"

	"stepback/history"
	"stepback/runtime/analysis"
)

func TestUnwrap(t *testing.T) {
	python := `{"errorMessage": "no such row", "errorType": "KeyError", "stackTrace": ["  File \"a.py\", line 3\n    go()\n"]}`
	nested := `{"ExecutionArn": "arn:child", "Input": "{\"error\": \"old\"}", "Status": "FAILED", "Error": "Wrapped", "Cause": ` + strconv.Quote(python) + `}`
	for _, c := range []struct{ name, error, cause, want string }{
		{"plain", "Boom", "disk full", `Boom | disk full | [] | []`},
		{"nothing", "States.Timeout", "", `States.Timeout |  | [] | []`},
		{"Python", "KeyError", python, `KeyError | no such row | ["File \"a.py\", line 3" "go()"] | []`},
		{"a nested execution", "States.TaskFailed", nested, `KeyError | no such row | ["File \"a.py\", line 3" "go()"] | [Wrapped States.TaskFailed]`},
		{"Java", "RuntimeException", `{"errorMessage": "outer", "errorType": "RuntimeException", "cause": {"errorMessage": "refused", "errorType": "java.net.ConnectException"}}`,
			`java.net.ConnectException | refused | [] | [RuntimeException]`},
		{"JSON as the message", "Error", `{"errorType": "Error", "errorMessage": "{\"code\": \"Quota\", \"message\": \"too many\"}"}`, `Quota | too many | [] | [Error]`},
		{"a stack in the text", "Bad", "TypeError: x is null\n    at f (a.js:1)\n    at g (a.js:2)", `TypeError | x is null | ["at f (a.js:1)" "at g (a.js:2)"] | [Bad]`},
		{"a traceback", "Bad", "Traceback (most recent call last):\n  File \"a.py\"\nValueError: no", `ValueError | no | ["File \"a.py\""] | [Bad]`},
		{"boto3", "ClientError", "An error occurred (SlowDown) when calling Put: wait", `SlowDown | An error occurred (SlowDown) when calling Put: wait | [] | [ClientError]`},
		{"ECS", "States.TaskFailed", `{"Containers": [{"ExitCode": 137, "Reason": "OutOfMemoryError: killed"}], "StoppedReason": "exited"}`, `OutOfMemoryError | killed | [] | [States.TaskFailed]`},
		{"unknown JSON", "Odd", `{"a": "{\"b\": 1}"}`, `Odd | {"a":{"b":1}} | [] | []`},
		{"JSON that was cut short", "Odd", `{"errorMessage": "ab`, `Odd | {"errorMessage": "ab | [] | []`},
	} {
		u := analysis.Unwrap(history.Failure{Error: c.error, Cause: c.cause})
		if got := fmt.Sprintf("%s | %s | %q | %s", u.Error, u.Message, u.Stack, u.Within); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}
