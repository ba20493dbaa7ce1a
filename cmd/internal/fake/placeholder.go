package fake

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"stepback/cmd/internal/shape"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// fieldValues are for a placeholder that stands for one of these fields. None of them makes a run fail.
var fieldValues = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"TimeoutSeconds": "86400", "HeartbeatSeconds": "600", "IntervalSeconds": "1", "MaxAttempts": "3", "BackoffRate": "2", "MaxDelaySeconds": "60",
		"JitterStrategy": "NONE", "MaxConcurrency": "10", "ExecutionType": "STANDARD", "Mode": "DISTRIBUTED", "End": "true", "InputType": "JSON",
		"CSVHeaderLocation": "FIRST_ROW", "CSVDelimiter": "COMMA", "Label": "Example", "Variable": "$.example",
	}
})

// What stands for the parts of an ARN.
const partition, region, account = "aws", "us-east-1", "123456789012"

// callbacks tell, by one of its arguments, which integration a Task that sends a task token must be.
var callbacks = [][2]string{
	{"QueueUrl", "sqs:sendMessage"}, {"TopicArn", "sns:publish"}, {"Entries", "events:putEvents"},
	{"StateMachineArn", "states:startExecution"}, {"TaskDefinition", "ecs:runTask"}, {"", "lambda:invoke"},
}

// Placeholders makes up the values that c's machines still lack, by name. A template's open conditions are taken to hold.
// Once they are filled in, there may be more.
// It leaves those that name a function or a machine, since real code is found by them and no run stops at them.
func Placeholders(c runtime.Config) map[string]string {
	p := placeholders{values: map[string]string{}, kept: map[string]bool{}, inCode: map[string]bool{}}
	shapes := map[string]*shape.Shape{}
	nested := lists.Map(slices.Sorted(maps.Keys(c.Machines)), func(name string) *asl.Machine { return c.Machines[name] })
	for _, machine := range slices.Insert(nested, 0, c.Machine) {
		for _, open := range machine.Undecided {
			if p.values[open.Key] = "true"; !open.Condition {
				p.values[open.Key] = "example"
			}
		}
		for _, written := range machine.Placeholders {
			shapes[written] = shape.Like(nameOf(written), nil)
		}
		p.readFields("", machine.Source, false)
	}
	maps.DeleteFunc(shapes, func(written string, _ *shape.Shape) bool { return p.kept[nameOf(written)] })
	maps.DeleteFunc(p.inCode, func(name string, _ bool) bool { return p.kept[name] })
	maps.DeleteFunc(p.values, func(name, _ string) bool { return p.kept[name] || name == "" })
	if len(shapes) == 0 || len(p.inCode) > 0 { // what an expression asks of the others shows only once it is whole
		return p.values
	}
	s := newSketch(c, newRoute(), ways{}, shapes)
	for written, asked := range shapes {
		name, example := nameOf(written), s.Example(asked)
		text := cmp.Or(payload.StringOf(example), payload.JSON(example))
		if payload.Kind(example) == "string" && shape.HoldsExample(example) {
			text = cmp.Or(valueByName(name), shape.Named(text, name))
		}
		p.values[name] = cmp.Or(p.values[name], text)
	}
	return p.values
}

func nameOf(written string) string { return written[len("${") : len(written)-1] }

// valueByName is for a placeholder whose name ends in a word that tells its value.
func valueByName(name string) string {
	plain := strings.NewReplacer("_", "", "-", "", ".name", "").Replace(strings.ToLower(name))
	for ending, value := range map[string]string{"partition": partition, "region": region, "accountid": account, "account": account, "urlsuffix": "amazonaws.com"} {
		if strings.HasSuffix(plain, ending) {
			return value
		}
	}
	return ""
}

type placeholders struct {
	values map[string]string
	kept   map[string]bool
	inCode map[string]bool
}

// readFields settles the placeholders whose place in the definition says what they must be.
func (p placeholders) readFields(key string, v payload.Value, isData bool) {
	switch v := v.(type) {
	case *payload.Array:
		for _, item := range v.Items() {
			p.readFields(key, item, isData)
		}
	case *payload.Object:
		for _, m := range v.Members() {
			if m.Key == "Resource" && !isData && p.readResource(v) {
				continue
			}
			p.readFields(m.Key, m.Value, isData || key != "States" && slices.Contains([]string{"Parameters", "Arguments", "Result", "ResultSelector", "ItemSelector", "Output", "Assign"}, m.Key))
		}
	case payload.String:
		text := string(v)
		for written := range asl.EachPlaceholder(text) {
			before, _, _ := strings.Cut(text, written)
			name, whole := nameOf(written), written == text
			isPath := strings.HasSuffix(key, ".$") || !isData && strings.HasSuffix(key, "Path")
			switch {
			case key == "Comment":
			case strings.HasPrefix(text, "arn:") && strings.HasSuffix(before, ":") && arnPart(text, written) != "":
				p.values[name] = arnPart(text, written)
			case key == "FunctionName" || key == "StateMachineArn" || !isData && slices.Contains([]string{"Resource", "Next", "Default", "StartAt", "Type"}, key):
				p.kept[name] = valueByName(name) == ""
			case whole && !isData && fieldValues()[key] != "":
				p.values[name] = fieldValues()[key]
			case whole && isPath:
				p.values[name] = "$.example"
			case (strings.HasPrefix(text, "{%") || isPath && strings.HasPrefix(text, "States.")) && (strings.Count(before, "'")+strings.Count(before, `"`))%2 == 0:
				p.values[name], p.inCode[name] = "2", true // it is part of the expression, and most likely a limit
			}
		}
	}
}

// arnPart is the value of a placeholder that stands for an ARN's partition, region or account, or else "".
func arnPart(arn, written string) string {
	before, _, _ := strings.Cut(arn, written)
	for earlier := range asl.EachPlaceholder(before) {
		before = strings.Replace(before, earlier, "", 1) // its name may have colons
	}
	return map[int]string{1: partition, 3: region, 4: account}[strings.Count(before, ":")]
}

// readResource makes a Task whose Resource is a placeholder wait for the task token that it sends, and reports whether it did.
func (p placeholders) readResource(task *payload.Object) bool {
	resource, arguments := payload.StringOf(task.Get("Resource")), cmp.Or(task.Get("Parameters"), task.Get("Arguments"))
	if !slices.Contains(slices.Collect(asl.EachPlaceholder(resource)), resource) || !strings.Contains(payload.JSON(arguments), ".Task.Token") {
		return false
	}
	at := slices.IndexFunc(callbacks, func(c [2]string) bool {
		return c[0] == "" || cmp.Or(payload.Field(arguments, c[0]), payload.Field(arguments, c[0]+".$")) != nil
	})
	p.values[nameOf(resource)] = "arn:aws:states:::" + callbacks[at][1] + ".waitForTaskToken"
	return true
}
