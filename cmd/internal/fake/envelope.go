package fake

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/shape"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

const (
	sdkMetadata = `"SdkHttpMetadata": {"AllHttpHeaders": {}, "HttpHeaders": {}, "HttpStatusCode": 200}, "SdkResponseMetadata": {"RequestId": "example"}`
	execution   = `"ExecutionArn": "arn:aws:states:us-east-1:123456789012:execution:example:example"`
	described   = execution + `, "InputDetails": {"Included": true}, "Name": "example", "OutputDetails": {"Included": true},
		"StateMachineArn": "arn:aws:states:us-east-1:123456789012:stateMachine:example", "Status": "SUCCEEDED"`
	redrives = `"RedriveCount": 0, "RedriveStatus": "NOT_REDRIVABLE", "RedriveStatusReason": "Execution is SUCCEEDED and cannot be redriven"`
	millis   = `"StartDate": 1767225600000, "StopDate": 1767225600000`
)

// envelope is the members of a result as JSON, and the names of those that can be made up.
type envelope struct{ members, open string }

// envelopes are results whose members are all known. Only those that are named can be made up:
// a machine that reads any other member has a fault, which made-up data must not hide.
var envelopes = sync.OnceValue(func() map[string]envelope {
	return map[string]envelope{
		"lambda:invoke":                  {`"ExecutedVersion": "$LATEST", "Payload": {}, ` + sdkMetadata + `, "StatusCode": 200`, "Payload SdkHttpMetadata"},
		"http:invoke":                    {`"Headers": {}, "ResponseBody": {}, "StatusCode": 200, "StatusText": "OK"`, "Headers ResponseBody StatusCode"},
		"apigateway:invoke":              {`"Headers": {}, "ResponseBody": {}, "StatusCode": 200, "StatusText": "OK"`, "Headers ResponseBody StatusCode"},
		"states:startExecution":          {execution + ", " + sdkMetadata + `, "StartDate": 1767225600000`, "SdkHttpMetadata"},
		"states:startExecution.sync":     {described + `, "Input": "{}", "Output": "{}", ` + redrives + ", " + millis, "Input Output"},
		"states:startExecution.sync:2":   {described + `, "Input": {}, "Output": {}, ` + redrives + ", " + millis, "Input Output"},
		"aws-sdk:sfn:startExecution":     {execution + `, "StartDate": "2026-01-01T00:00:00Z"`, ""},
		"aws-sdk:sfn:startSyncExecution": {described + `, "BillingDetails": {}, "Input": "{}", "Output": "{}", "StartDate": "2026-01-01T00:00:00Z", "StopDate": "2026-01-01T00:00:00Z"`, "BillingDetails Input Output"},
	}
})

// usualMembers are those that a service always returns. The machine may read others too.
var usualMembers = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"lambda:invoke":                   `"ExecutedVersion": "$LATEST", "Payload": "{}", "StatusCode": 200`, // through the SDK
		"sns:publish":                     `"MessageId": "example"`,
		"sqs:sendMessage":                 `"MessageId": "example"`,
		"sqs:receiveMessage":              `"Messages": [{"Body": "{}", "MessageId": "example", "ReceiptHandle": "example"}]`,
		"events:putEvents":                `"Entries": [{"EventId": "example"}], "FailedEntryCount": 0`,
		"eventbridge:putEvents":           `"Entries": [{"EventId": "example"}], "FailedEntryCount": 0`,
		"dynamodb:getItem":                `"Item": {}`,
		"dynamodb:query":                  `"Count": 2, "Items": [{}], "ScannedCount": 2`,
		"dynamodb:scan":                   `"Count": 2, "Items": [{}], "ScannedCount": 2`,
		"s3:getObject":                    `"Body": "{}", "ContentLength": 2, "ContentType": "application/json"`,
		"s3:putObject":                    `"ETag": "example"`,
		"s3:listObjectsV2":                `"Contents": [{"Key": "example", "Size": 2}], "IsTruncated": false, "KeyCount": 2`,
		"ssm:getParameter":                `"Parameter": {"Name": "example", "Type": "String", "Value": "example"}`,
		"secretsmanager:getSecretValue":   `"Name": "example", "SecretString": "{}"`,
		"bedrock:invokeModel":             `"Body": {}, "ContentType": "application/json"`,
		"bedrockruntime:converse":         `"Output": {"Message": {"Content": [{"Text": "example"}], "Role": "assistant"}}, "StopReason": "end_turn"`,
		"athena:startQueryExecution":      `"QueryExecutionId": "example"`,
		"athena:startQueryExecution.sync": `"QueryExecution": {"QueryExecutionId": "example", "Status": {"State": "SUCCEEDED"}}`,
		"batch:submitJob":                 `"JobId": "example", "JobName": "example"`,
		"batch:submitJob.sync":            `"JobId": "example", "JobName": "example", "Status": "SUCCEEDED"`,
		"codebuild:startBuild.sync":       `"Build": {"BuildStatus": "SUCCEEDED", "Id": "example"}`,
		"ecs:runTask":                     `"Failures": [], "Tasks": [{"LastStatus": "PROVISIONING"}]`,
		"ecs:runTask.sync":                `"Containers": [{"ExitCode": 0}], "LastStatus": "STOPPED"`,
		"glue:startJobRun":                `"JobRunId": "example"`,
		"glue:startJobRun.sync":           `"Id": "example", "JobRunState": "SUCCEEDED"`,
	}
})

func objectOf(members string) *payload.Object {
	return payload.Raw("{" + members + "}").Value().(*payload.Object)
}

// resultOf is a Task's result to make up, in its integration's envelope. A callback has none: its worker sends what it likes.
func resultOf(task *asl.State) *shape.Shape {
	if accepted := probe.Accepted(task); accepted != nil {
		return shape.Envelope(task.Name, payload.NewObject(slices.Concat(accepted.(*payload.Object).Members(), objectOf(sdkMetadata).Members())...))
	}
	call := task.Resource.Service + ":" + task.Resource.Action
	if envelope, ok := envelopes()[call]; ok {
		return shape.Envelope(task.Name, objectOf(envelope.members), strings.Fields(envelope.open)...)
	}
	return shape.Like(task.Name, objectOf(usualMembers()[strings.TrimPrefix(call, "aws-sdk:")]))
}

// UsualResult is a result of a Task in which nothing is made up but its envelope.
func UsualResult(task *asl.State) payload.Value {
	return shape.NewStudy(0, time.Time{}).Example(resultOf(task))
}

// readerItems are those to make up for a Map's ItemReader.
func readerItems(state *asl.State) *shape.Shape {
	switch reader := state.Map.Reader; {
	case reader.List && cmp.Or(reader.Transformation, "NONE") == "NONE":
		return shape.Like(state.Name, payload.NewArray(objectOf(`"Etag": "example", "Key": "example", "LastModified": 1767225600, "Size": 2, "StorageClass": "STANDARD"`)))
	case reader.InputType == "CSV":
		return shape.Rows(state.Name, reader.CSVHeaders)
	case reader.InputType == "MANIFEST" || reader.ManifestType == "S3_INVENTORY":
		return shape.Rows(state.Name, []string{"Bucket", "Key"})
	}
	return shape.Like(state.Name, payload.NewArray(payload.NewObject()))
}
