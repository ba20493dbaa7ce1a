package asl

import "strings"

// jsonataTwin is the field that does in JSONata what a JSONPath field does.
func jsonataTwin(key string, set fieldSet) (twin, advice string) {
	switch key {
	case "InputPath":
		return "", "select from $states.input in an expression instead"
	case "Parameters":
		for _, twin = range []string{"Arguments", "ItemSelector", "Output"} {
			if set.allows(twin, jsonataLanguage) {
				break
			}
		}
	case "ResultPath":
		return "", `use "Assign" to keep the result in a variable, or "Output" with $merge`
	case "Result", "ResultSelector", "OutputPath":
		twin = "Output"
	default:
		if twin = strings.TrimSuffix(strings.TrimSuffix(key, "Path"), ".$"); !set.allows(twin, jsonataLanguage) {
			twin = "Condition"
		}
		return twin, `use "` + twin + `": "{% … %}"`
	}
	return twin, "use " + quote(twin)
}

// jsonPathTwin is the field that does in JSONPath what a JSONata field does, or "".
func jsonPathTwin(key string, set fieldSet) string {
	twin := key + "Path"
	switch key {
	case "Arguments":
		twin = "Parameters"
	case "Condition":
		twin = "Variable"
	case "Output":
		if !set.allows(twin, jsonPath) {
			twin = "ResultPath"
		}
	}
	if !set.allows(twin, jsonPath) {
		return ""
	}
	return twin
}

// misplacedAdvice says where a field belongs that is real but not allowed in what holds it.
func misplacedAdvice(what string, n *node) string {
	switch isState := n.parent.isState; {
	case n.child("Type").isString() && n.parent.child("States") != nil:
		return `this looks like a state: move it into "States"`
	case n.child("Type").isString() && (n.child("Next") != nil || n.child("End") != nil):
		return `this looks like a state: is a "}" missing before it?`
	case what == innerRule && hasWord("Next Assign", n.key):
		return `only a rule directly in "Choices" has it`
	case !isState:
	case what == "a Choice state" && hasWord("Next End", n.key):
		return `a Choice goes on by the "Next" of a rule, or by "Default"`
	case hasWord("Next End", n.key):
		return "remove it: this type of state always ends its branch"
	case hasWord("Retry Catch ResultSelector", n.key):
		return "only Task, Parallel and Map states have it"
	case hasWord("TimeoutSeconds HeartbeatSeconds Resource Credentials", n.key):
		return "only a Task state has it"
	case n.key == "Result":
		return "only a Pass state has it"
	case n.key == "Assign":
		return "assign the variables in an earlier state"
	case n.key == "Arguments" && what == "a Pass state":
		return `use "Output" in JSONata, or "Parameters" in JSONPath`
	case what == "a Map state" && hasWord("ProcessorConfig StartAt States", n.key):
		return `move it into "ItemProcessor"`
	}
	return ""
}

// examples show how to write a field that is missing.
var examples = map[string]string{
	"StartAt":          `"<the name of a state>"`,
	"Next":             `"<the name of a state>"`,
	"States":           `{"<name>": {"Type": …}}`,
	"Resource":         `"arn:aws:states:::<service>:<action>"`,
	"ErrorEquals":      `["States.ALL"]`,
	"Choices":          `[{…, "Next": …}]`,
	"Branches":         `[{"StartAt": …, "States": …}]`,
	"ItemProcessor":    `{"StartAt": …, "States": …}`,
	"Variable":         `"$.<field>"`,
	"Condition":        `"{% … %}"`,
	"Seconds":          "10",
	"MaxItemsPerBatch": "10",
	"ExecutionType":    `"STANDARD" or "EXPRESS"`,
	"RoleArn":          `"arn:aws:iam::<account>:role/<name>"`,
	"Parameters":       `{"Bucket": …}`,
	"Arguments":        `{"Bucket": …}`,
}

func example(key string) string {
	if examples[key] == "" {
		return ""
	}
	return "add " + quote(key) + ": " + examples[key]
}
