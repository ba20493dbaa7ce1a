package main

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestServeSavesEveryExecutionAndReplacesNoFile(t *testing.T) {
	for _, name := range []string{"AWS_ACCOUNT_ID", "AWS_DEFAULT_REGION", "WAIT_TIME_SCALE", "SFN_MOCK_CONFIG"} {
		t.Setenv(name, "")
	}
	dir := t.TempDir()
	definition, taken := filepath.Join(dir, "waits.json"), filepath.Join(dir, "waits.ended.json")
	for path, text := range map[string]string{definition: `{"StartAt":"W","States":{"W":{"Type":"Wait","SecondsPath":"$","End":true}}}`, taken: "mine"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || free.Close() != nil {
		t.Fatal(err)
	}
	root := rootCommand()
	root.SetArgs([]string{"serve", definition, "--save", dir, "--account", "42", "--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port)})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error, 1)
	go func() { ended <- root.ExecuteContext(ctx) }()

	for name, seconds := range map[string]string{"ended": "0", "running": "3600"} {
		for started := false; !started; time.Sleep(5 * time.Millisecond) {
			body := `{"stateMachineArn":"arn:aws:states:us-east-1:42:stateMachine:waits","name":"` + name + `","input":"` + seconds + `"}`
			request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+free.Addr().String(), strings.NewReader(body))
			request.Header.Set("X-Amz-Target", "AWSStepFunctions.StartExecution")
			response, err := http.DefaultClient.Do(request)
			if started = err == nil; started && (response.Body.Close() != nil || response.StatusCode != http.StatusOK) {
				t.Fatal(response.Status)
			} else if len(ended) > 0 {
				t.Fatal(<-ended)
			}
		}
	}
	interrupt()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{"waits.ended.json": "mine", "waits.ended-*.json": "ExecutionStarted", "waits.running.json": "ExecutionAborted"} {
		paths, _ := filepath.Glob(filepath.Join(dir, pattern))
		if text, err := os.ReadFile(strings.Join(paths, "")); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s: %v", pattern, want, err)
		}
	}
}
