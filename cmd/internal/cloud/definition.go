package cloud

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// maxAncestors bounds the way up from a child of a child.
const maxAncestors = 20

// addDefinition asks for the definition of the execution, since the machine may have been edited since.
func (c *client) addDefinition(ctx context.Context, run *history.Run) error {
	c.report("the definition")
	text, mapRun, err := c.definition(ctx, run.ARN)
	if err != nil {
		return lacks(run, history.LacksDefinition, "The definition", err)
	}
	if run.Definition, err = payload.Parse(text); err != nil {
		run.Definition = nil
		run.Missing.Add(history.LacksDefinition, "The definition is missing: what AWS sent is not JSON (%v).", err)
		return nil
	}
	processor, isObject := run.Definition.(*payload.Object)
	if !isObject || !c.execution.isChild() || payload.Field(processor, "QueryLanguage") != nil {
		return nil
	}
	// A child's definition is its Map's processor alone, which has the language of the machine around it.
	asJSONata := processor.With("QueryLanguage", payload.String("JSONata"))
	_, notJSONPath := asl.FromValue(processor, run.Workflow)
	if _, notJSONata := asl.FromValue(asJSONata, run.Workflow); notJSONata != nil {
		return nil
	}
	if notJSONPath == nil {
		language, err := c.machineLanguage(ctx, mapRun)
		if err != nil && strings.Contains(text, "{%") {
			return lacks(run, history.LacksDefinition, "The query language, taken here to be JSONPath,", err)
		}
		if language != "JSONata" {
			return ctx.Err()
		}
	}
	run.Definition = asJSONata
	return nil
}

// definition also gives the Map Run of a child.
func (c *client) definition(ctx context.Context, arn string) (text, mapRun string, err error) {
	described, err := c.DescribeStateMachineForExecution(ctx, &sfn.DescribeStateMachineForExecutionInput{ExecutionArn: &arn})
	if err != nil {
		return "", "", c.explain(err, "DescribeStateMachineForExecution")
	}
	return aws.ToString(described.Definition), aws.ToString(described.MapRunArn), nil
}

// machineLanguage is the QueryLanguage of the outermost machine around a Map Run.
func (c *client) machineLanguage(ctx context.Context, mapRun string) (payload.String, error) {
	var text string
	for i := 0; mapRun != "" && i < maxAncestors; i++ {
		described, err := c.DescribeMapRun(ctx, &sfn.DescribeMapRunInput{MapRunArn: &mapRun})
		if err != nil {
			return "", c.explain(err, "DescribeMapRun")
		}
		if text, mapRun, err = c.definition(ctx, aws.ToString(described.ExecutionArn)); err != nil {
			return "", err
		}
	}
	machine, _ := payload.Parse(text) // what is not JSON names no language
	language, _ := payload.Field(machine, "QueryLanguage").(payload.String)
	return cmp.Or(language, "JSONPath"), nil
}
