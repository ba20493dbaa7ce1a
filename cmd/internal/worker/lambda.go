package worker

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/smithy-go"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/sandbox"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// lambdaTimeout is longer than defaultTimeout, since a first call may have to pull an image.
const lambdaTimeout = 2 * time.Minute

type endpoint struct {
	url    string
	client *lambda.Client
}

// Lambda answers function ARNs and lambda:invoke Tasks from Lambda's API at a
// URL. It reads no AWS configuration and signs with dummy credentials.
func Lambda(rawURL string) (runtime.Worker, error) {
	if !isHTTP(rawURL) {
		return nil, fmt.Errorf("--lambda-endpoint %q must be a URL such as http://127.0.0.1:3001", rawURL)
	}
	return &endpoint{url: rawURL, client: lambda.New(lambda.Options{
		BaseEndpoint: &rawURL,
		Region:       "us-east-1",
		Credentials:  credentials.NewStaticCredentialsProvider(sandbox.DummyKey, sandbox.DummyKey, ""),
		Retryer:      aws.NopRetryer{}, // a real call is made once
		HTTPClient:   boundedClient{awshttp.NewBuildableClient()},
	})}, nil
}

func isHTTP(rawURL string) bool {
	u, err := url.Parse(rawURL)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// boundedClient stops a response that is longer than Lambda's can be.
type boundedClient struct{ aws.HTTPClient }

func (c boundedClient) Do(request *http.Request) (*http.Response, error) {
	response, err := c.HTTPClient.Do(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResult)
		response.ContentLength = min(response.ContentLength, maxResult)
	}
	return response, err
}

func (e *endpoint) Takes(call *runtime.Call) bool {
	resource := call.State.Resource
	return resource.Kind == asl.Function || integration.InvokesLambda(integration.Called(resource))
}

func (e *endpoint) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	request := invocation(call)
	if *request.FunctionName == "" {
		return runtime.Answer{}, fmt.Errorf("the Task %q has no FunctionName to invoke", call.State.Name)
	}
	limit := cmp.Or(call.Timeout, lambdaTimeout)
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	response, err := e.client.Invoke(running, request)

	var status *awshttp.ResponseError
	switch {
	case err == nil:
		return invoked(call, response)
	case ctx.Err() != nil:
		return runtime.Answer{}, ctx.Err()
	case running.Err() != nil:
		return timedOut(call, limit, "the call to "+payload.Printable(*request.FunctionName), "")
	case errors.As(err, new(*http.MaxBytesError)):
		return runtime.Answer{}, fmt.Errorf("the function for %q returned more than %d MiB, so stepback stopped reading", call.State.Name, maxResult>>20)
	case errors.As(err, &status) && status.HTTPStatusCode() >= http.StatusBadRequest:
		return runtime.Answer{Failure: refused(status)}, nil
	}
	if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	return runtime.Answer{}, fmt.Errorf("the Task %q got no answer from the Lambda endpoint %s (is `sam local start-lambda` running?): %w", call.State.Name, e.url, err)
}

func invocation(call *runtime.Call) *lambda.InvokeInput {
	// sam local refuses a Qualifier: it has only the function's present code.
	name := load.FunctionName(CalledFunction(call.State.Resource, call.Input))
	request := &lambda.InvokeInput{FunctionName: &name, Payload: payload.Append(nil, event(call))}
	if call.State.Resource.Kind == asl.Integration {
		request.InvocationType = types.InvocationType(payload.StringOf(payload.Field(call.Input, "InvocationType")))
		if clientContext := payload.StringOf(payload.Field(call.Input, "ClientContext")); clientContext != "" {
			request.ClientContext = &clientContext
		}
	}
	return request
}

func invoked(call *runtime.Call, response *lambda.InvokeOutput) (answer runtime.Answer, err error) {
	awaited := integration.Invocation(call.State.Resource, call.Input) == integration.InvokeRequestResponse
	switch body := string(response.Payload); {
	case response.FunctionError != nil:
		answer.Failure = functionError(body)
	case awaited:
		answer, err = returned(call, "the response of the function", body)
	}
	if log, err := base64.StdEncoding.DecodeString(aws.ToString(response.LogResult)); err == nil {
		answer.Log = strings.ToValidUTF8(string(log), "\uFFFD")
	}
	if !awaited {
		answer = unawaited(call, answer.Failure, answer.Log)
	}
	return answer, err
}

// refused words an error of the Lambda service as Step Functions records it.
func refused(response *awshttp.ResponseError) *history.Failure {
	status := response.HTTPStatusCode()
	code, message := "AWSLambdaException", http.StatusText(status)
	if status >= http.StatusInternalServerError {
		code = "ServiceException"
	}
	if named, ok := errors.AsType[smithy.APIError](response); ok && named.ErrorCode() != "UnknownError" {
		// sam local leaves the suffix off.
		code, message = strings.TrimSuffix(named.ErrorCode(), "Exception")+"Exception", named.ErrorMessage()
	}
	return &history.Failure{
		Error: "Lambda." + code,
		Cause: fmt.Sprintf("%s (Service: AWSLambda; Status Code: %d; Error Code: %s; Request ID: %s; Proxy: null)", message, status, code, cmp.Or(response.ServiceRequestID(), "null")),
	}
}
