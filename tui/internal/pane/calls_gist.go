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

func requestOf(text payload.Text) string { return jsonOr(without(text.Value(), addresses), text) }

// answerOf also leaves out the HTTP response that many Lambda functions put round their answer, if its status is 200.
func answerOf(text payload.Text) string {
	answer := without(text.Value(), envelope)
	if body := payload.Field(answer, "body"); body != nil && payload.Equal(payload.Field(answer, "statusCode"), payload.Number("200")) {
		if text, ok := body.(payload.String); ok && text != "" {
			return string(text)
		}
		answer = body
	}
	return jsonOr(answer, text)
}

// jsonOr spells a value or, if the text that it should have come from is no JSON, gives that text.
func jsonOr(value payload.Value, text payload.Text) string {
	if value == nil {
		return text.String()
	}
	return payload.JSON(value)
}

// valuesOf is an answer without its keys, which are the same from call to call and would fill a narrow column.
func valuesOf(text payload.Text) string {
	answer := answerOf(text)
	value, _ := payload.Parse(answer)
	if object, ok := value.(*payload.Object); ok && object.Len() > 0 {
		return strings.Join(lists.Map(object.Members(), func(m payload.Member) string { return payload.JSON(m.Value) }), " ")
	}
	return answer
}

func without(value payload.Value, alike []string) payload.Value {
	object, ok := value.(*payload.Object)
	if !ok {
		return value
	}
	rest := slices.DeleteFunc(slices.Clone(object.Members()), func(m payload.Member) bool { return slices.Contains(alike, m.Key) })
	switch {
	case len(rest) == 0 && payload.Field(object, "SdkHttpMetadata") == nil, len(rest) == object.Len():
		return value
	case len(rest) == 1 && slices.Contains(contents, rest[0].Key):
		return rest[0].Value
	}
	return payload.NewObject(rest...)
}
