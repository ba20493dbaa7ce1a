package server

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/app"
)

func TestEveryOperationOfTheSDKIsServed(t *testing.T) {
	operations := newClient(t, app.Spec{}, Options{}).operations
	for method := range reflect.TypeFor[*sfn.Client]().Methods() {
		if method.Name != "Options" && operations[method.Name] == nil {
			t.Errorf("%s is not served", method.Name)
		}
	}
}

// Clients start, stop, redrive and read executions, while workers answer them and another execution never pauses.
func TestConcurrentClients(t *testing.T) {
	const clients, rounds, workers = 6, 5, 3
	c := newClient(t, app.Spec{}, Options{})
	web, url, err := api.Listen(0, c.operations)
	if err != nil {
		t.Fatal(err)
	}
	defer web.Close()
	sdk := sfn.New(sfn.Options{BaseEndpoint: &url, Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("a", "b", "")})
	c.call("CreateActivity", object{"name": "work"})
	m := c.create("m", distributed("", activityState("B", "")))
	loop := `"B":{"Type":"Pass","Next":"C"},"C":{"Type":"Choice","Choices":[{"Variable":"$","IsNull":true,"Next":"D"}],"Default":"B"},"D":{"Type":"Succeed"}`
	endless := c.start(c.create("endless", distributed(`"MaxConcurrency":1,"ToleratedFailurePercentage":100,`, loop)), "["+strings.Repeat("1,", 9999)+"1]")

	ctx, stop := context.WithCancel(t.Context())
	var working, asking sync.WaitGroup
	for range workers {
		working.Go(func() {
			for ctx.Err() == nil {
				if task, err := sdk.GetActivityTask(ctx, &sfn.GetActivityTaskInput{ActivityArn: aws.String(prefix + "activity:work")}); err == nil && task.TaskToken != nil {
					_, _ = sdk.SendTaskSuccess(ctx, &sfn.SendTaskSuccessInput{TaskToken: task.TaskToken, Output: task.Input}) // it may have been stopped
				}
			}
		})
	}
	for i := range clients {
		asking.Go(func() {
			for round := range rounds {
				if err := journey(ctx, sdk, m, fmt.Sprintf("[%d,%d,7]", i, round)); err != nil {
					t.Error(err)
				}
				for _, summary := range c.server.Executions()[:2] {
					if summary.Execution.ARN != endless && len(summary.Execution.Snapshot().Events) == 0 {
						t.Error("a copy has no events")
					}
				}
			}
		})
	}
	asking.Wait()
	stop()
	working.Wait()
	c.call("StopExecution", object{"executionArn": endless})
}

func journey(ctx context.Context, sdk *sfn.Client, machine, input string) error {
	started, err := sdk.StartExecution(ctx, &sfn.StartExecutionInput{StateMachineArn: &machine, Input: &input})
	if err != nil {
		return err
	}
	arn := started.ExecutionArn
	if _, err := sdk.StopExecution(ctx, &sfn.StopExecutionInput{ExecutionArn: arn}); err != nil {
		return err
	}
	for ; ; time.Sleep(2 * time.Millisecond) {
		got, err := sdk.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: arn})
		switch {
		case err != nil:
		case got.Status == types.ExecutionStatusAborted:
			_, err = sdk.RedriveExecution(ctx, &sfn.RedriveExecutionInput{ExecutionArn: arn})
		case got.Status == types.ExecutionStatusRunning:
			if _, err = sdk.GetExecutionHistory(ctx, &sfn.GetExecutionHistoryInput{ExecutionArn: arn}); err == nil {
				_, err = sdk.ListExecutions(ctx, &sfn.ListExecutionsInput{StateMachineArn: &machine})
			}
		case aws.ToString(got.Output) == input:
			return nil
		default:
			err = fmt.Errorf("%s ended %s with %s%s", input, got.Status, aws.ToString(got.Output), aws.ToString(got.Cause))
		}
		if err != nil {
			return err
		}
	}
}
