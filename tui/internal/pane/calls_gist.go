package pane

import (
	"slices"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
)

// A row of Calls has room for a few words, so it leaves out the members that every call of a Task has alike.

// envelope are the members that AWS puts round a service's answer.
var envelope = []string{"StatusCode", "ExecutedVersion", "SdkHttpMetadata", "SdkResponseMetadata", "StatusText", "Headers"}

// addresses are the parameters that say where a call goes.
var addresses = []string{"FunctionName", "TableName", "QueueUrl", "TopicArn", "StateMachineArn", "Bucket", "ApiEndpoint", "ModelId"}

// contents are the members that hold a whole request or answer.
var contents = []string{"Payload", "ResponseBody", "Body", "Input", "Item", "MessageBody", "Message"}

func answerOf(text payload.Text) string  { return without(text, envelope) }
func requestOf(text payload.Text) string { return without(text, addresses) }

// valuesOf is an answer without its keys, which are the same from call to call and would fill a narrow column.
func valuesOf(text payload.Text) string {
	answer := answerOf(text)
	value, _ := payload.Parse(answer)
	if object, ok := value.(*payload.Object); ok && object.Len() > 0 {
		return strings.Join(lists.Map(object.Members(), func(m payload.Member) string { return payload.JSON(m.Value) }), " ")
	}
	return answer
}

func without(text payload.Text, alike []string) string {
	object, ok := text.Value().(*payload.Object)
	if !ok {
		return text.String()
	}
	rest := slices.DeleteFunc(slices.Clone(object.Members()), func(m payload.Member) bool { return slices.Contains(alike, m.Key) })
	switch {
	case len(rest) == 0 || len(rest) == object.Len():
		return text.String()
	case len(rest) == 1 && slices.Contains(contents, rest[0].Key):
		return payload.JSON(rest[0].Value)
	}
	return payload.JSON(payload.NewObject(rest...))
}
