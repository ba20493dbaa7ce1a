package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const localARN = "arn:aws:states:us-east-1:123456789012"

// TestClients drives `stepback serve` with real clients. Its scripts have what those of TestScripts have, less `aws`, and:
//
//	serve ARGS...            starts the server, and points every client at it
//	call OPERATION JSON      sends it one request, and prints the response
//	await ARN STATUS         waits until an execution has ended, and checks how
func TestClients(t *testing.T) {
	params := scriptParams(t, "testdata/clients")
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, scriptPaths(t)...)
		// A script starts with no AWS settings. These keep a client from looking for any.
		env.Vars = append(env.Vars, "HOME="+env.WorkDir, "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull,
			"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_EC2_METADATA_DISABLED=true",
			"AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1", "AWS_PAGER=", "ARN="+localARN)
		return nil
	}
	params.Cmds = map[string]func(*testscript.TestScript, bool, []string){"exit": exitCommand, "serve": serveScriptCommand, "call": callCommand, "await": awaitCommand}
	testscript.Run(t, params)
}

// startServer starts a command that serves the API, and gives its URL.
func startServer(cmd *exec.Cmd) (url string, stop func(), err error) {
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if _, url, found := strings.Cut(lines.Text(), "API at "); found {
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
			return url, stop, nil
		}
	}
	stop()
	return "", nil, fmt.Errorf("the server ended before it listened: %s", strings.Join(said, "\n"))
}

// post gives the response to a request. A refusal is an error.
func post(client *http.Client, url, operation, body string) (string, error) {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("X-Amz-Target", "AWSStepFunctions."+operation)
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/us-east-1/states/aws4_request") // moto routes by it
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s: %s", operation, response.Status, text)
	}
	return string(text), err
}

func serveScriptCommand(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("stepback", append([]string{"serve", "--port", "0"}, args...)...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "SFN_MOCK_CONFIG", "WAIT_TIME_SCALE"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	url, stop, err := startServer(cmd)
	ts.Check(err)
	ts.Defer(stop)
	ts.Setenv("AWS_ENDPOINT_URL", url)
}

func callCommand(ts *testscript.TestScript, _ bool, args []string) {
	response, err := post(http.DefaultClient, ts.Getenv("AWS_ENDPOINT_URL"), args[0], os.Expand(args[1], ts.Getenv))
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), response)
}

func awaitCommand(ts *testscript.TestScript, _ bool, args []string) {
	response, err := awaitEnd(http.DefaultClient, ts.Getenv("AWS_ENDPOINT_URL"), args[0])
	ts.Check(err)
	if fmt.Fprintln(ts.Stdout(), response); !strings.Contains(response, `"status":"`+args[1]) {
		ts.Fatalf("want %s, got %s", args[1], response)
	}
}

// awaitEnd describes an execution once it has ended.
func awaitEnd(client *http.Client, url, arn string) (string, error) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if response, err := post(client, url, "DescribeExecution", `{"executionArn":"`+arn+`"}`); err != nil || !strings.Contains(response, `"RUNNING"`) {
			return response, err
		}
	}
	return "", fmt.Errorf("%s still runs after a minute", arn)
}
