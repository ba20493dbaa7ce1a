package api

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"stepback/history/payload"
	"stepback/runtime/callback"
	"stepback/runtime/service"
)

var token = service.TokenPrefix + strings.Repeat("a", 64)

func serve(t *testing.T) (*callback.Mailbox, string) {
	t.Helper()
	mailbox := callback.NewMailbox()
	mailbox.Open(token)
	server, url, err := Listen(0, TokenOperations(mailbox.Send))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return mailbox, url
}

func TestTheSDKAnswersATokenOnce(t *testing.T) {
	mailbox, url := serve(t)
	client := sfn.New(sfn.Options{BaseEndpoint: &url, Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("a", "b", "")})
	if _, err := client.SendTaskHeartbeat(t.Context(), &sfn.SendTaskHeartbeatInput{TaskToken: &token}); err != nil {
		t.Fatal(err)
	}
	if _, err := client.SendTaskSuccess(t.Context(), &sfn.SendTaskSuccessInput{TaskToken: &token, Output: aws.String("null")}); err != nil {
		t.Fatal(err)
	}
	if _, err := client.SendTaskFailure(t.Context(), &sfn.SendTaskFailureInput{TaskToken: &token}); !errors.As(err, new(*types.TaskTimedOut)) {
		t.Errorf("a second answer got %v", err)
	}
	got := mailbox.Take(func(string) bool { return true })
	if len(got) != 2 || !got[0].IsHeartbeat() || got[1].IsHeartbeat() || payload.JSON(got[1].Output) != "null" {
		t.Errorf("the mailbox has %+v", got)
	}
}

func TestACauseMayEndInHalfACharacter(t *testing.T) {
	mailbox := callback.NewMailbox()
	mailbox.Open(token)
	if _, err := TokenOperations(mailbox.Send)["SendTaskFailure"](t.Context(), []byte(`{"taskToken":"`+token+`","cause":"cut \ud83d"}`)); err != nil {
		t.Fatal(err)
	}
	if got := mailbox.Take(func(string) bool { return true }); len(got) != 1 || got[0].Failure.Cause != "cut \uFFFD" {
		t.Errorf("the mailbox has %+v", got)
	}
}

func TestRefusals(t *testing.T) {
	mailbox, url := serve(t)
	with := func(members string) string { return `{"taskToken":"` + token + `"` + members + `}` }
	for _, c := range []struct{ operation, body, host, origin, want string }{
		{operation: "SendTaskSuccess", body: `{"taskToken":"not-a-token","output":"1"}`, want: "InvalidToken"},
		{operation: "SendTaskSuccess", body: `{"output":"1"}`, want: "'taskToken' failed to satisfy constraint: Member must not be null"},
		{operation: "SendTaskSuccess", body: with(""), want: "'output' failed"},
		{operation: "SendTaskSuccess", body: with(`,"output":"{oops"`), want: "InvalidOutput"},
		{operation: "SendTaskSuccess", body: with(`,"output":"` + strings.Repeat("1", service.MaxPayload+1) + `"`), want: "less than or equal to 262144"},
		{operation: "SendTaskSuccess", body: with(`,"output":{}`), want: "SerializationException"},
		{operation: "SendTaskFailure", body: with(`,"error":"` + strings.Repeat("é", 257) + `"`), want: "less than or equal to 256"},
		{operation: "SendTaskFailure", body: strings.Repeat(" ", MaxRequest+1), want: "RequestEntityTooLargeException"},
		{operation: "StartExecution", body: "{}", want: "UnknownOperationException"},
		{operation: "SendTaskFailure", body: with(""), host: "example.com", want: "whose Host"},
		{operation: "SendTaskFailure", body: with(""), host: "127.0.0.1.example.com:80", want: "whose Host"},
		{operation: "SendTaskFailure", body: with(""), host: "sync-localhost.example.com", want: "--allow-host"},
		{operation: "StartExecution", body: "{}", host: "sync-localhost:8083", want: "UnknownOperationException"}, // past the guard
		{operation: "SendTaskFailure", body: with(""), origin: "https://example.com", want: "whose Origin"},
		{operation: "SendTaskFailure", body: with(""), origin: "null", want: "whose Origin"},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(c.body))
		request.Host = c.host
		request.Header.Set("X-Amz-Target", targetPrefix+c.operation)
		request.Header.Set("Origin", c.origin)
		request.Header.Set("Expect", "100-continue")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode/100 != 4 || !strings.Contains(string(body), c.want) {
			t.Errorf("want %s, got %d %s", c.want, response.StatusCode, body)
		}
	}
	if !mailbox.Close(token) {
		t.Error("a refused request closed the token")
	}
}
