package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"stepback/cmd/internal/emulator"
	"stepback/cmd/internal/sandbox"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

type services struct{ client emulator.Client }

// Services answers DynamoDB, SQS, SNS and EventBridge Tasks from the emulator at a URL, with dummy credentials.
func Services(rawURL, region string) (runtime.Worker, error) {
	if !isHTTP(rawURL) {
		return nil, fmt.Errorf("--service-endpoint %q must be a URL such as http://127.0.0.1:5000", rawURL)
	}
	return services{emulator.Client{URL: rawURL, Region: region, Credentials: aws.Credentials{AccessKeyID: sandbox.DummyKey, SecretAccessKey: sandbox.DummyKey}}}, nil
}

func (s services) Takes(call *runtime.Call) bool { return CallsService(call.State.Resource) }

// CallsService reports whether an emulator can answer a Task.
func CallsService(resource asl.Resource) bool {
	resource = integration.Called(resource)
	return emulator.Serves(resource.Service, resource.Action)
}

func (s services) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	// The emulator's "not found" would go to a Catch, and pass for what AWS does.
	if member, placeholder := unfilledIn("", call.Input); placeholder != "" {
		return runtime.Answer{}, fmt.Errorf("the Task %q can't be sent to the emulator, since its %s holds %s: fill that with --set %s",
			call.State.Name, member, payload.Printable(placeholder), phrase.ShellWord(payload.Printable(placeholder[2:len(placeholder)-1])+"=VALUE"))
	}
	client := s.client
	if topic, ok := history.ParseARN(payload.StringOf(payload.Field(call.Input, "TopicArn"))); ok && topic.Region != "" {
		client.Region = topic.Region
	}
	limit := cmp.Or(call.Timeout, defaultTimeout)
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	result, failure, err := client.Call(running, call.State.Resource.Service, integration.Called(call.State.Resource).Action, call.Input)
	switch {
	case err == nil:
		return runtime.Answer{Result: result, Failure: failure}, nil
	case ctx.Err() != nil:
		return runtime.Answer{}, ctx.Err()
	case running.Err() != nil:
		return timedOut(call, limit, "the emulator", "")
	}
	return runtime.Answer{}, fmt.Errorf("the Task %q got no answer from the emulator at %s: %w", call.State.Name, client.URL, err)
}

// unfilledIn finds a placeholder where a service needs a name or a number, in a value that stands under key.
func unfilledIn(key string, v payload.Value) (member, placeholder string) {
	if slices.Contains([]string{"TableName", "IndexName", "QueueUrl", "TopicArn", "TargetArn", "EventBusName", "N"}, key) {
		for placeholder := range asl.EachPlaceholder(payload.StringOf(v)) {
			return key, placeholder
		}
	}
	inner := lists.Map(payload.ItemsOf(v), func(item payload.Value) payload.Member { return payload.Member{Value: item} })
	for _, m := range payload.MembersOf(v) {
		if inner = append(inner, m); key == "RequestItems" { // its keys are tables
			inner = append(inner, payload.Member{Key: "TableName", Value: payload.String(m.Key)})
		}
	}
	for _, m := range inner {
		if member, placeholder = unfilledIn(m.Key, m.Value); placeholder != "" {
			break
		}
	}
	return member, placeholder
}
