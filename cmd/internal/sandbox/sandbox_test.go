package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"stepback/cmd/internal/load"
)

// project is the files of testdata/project.txtar, and a pool that ends with the test.
type project struct {
	Pool
	t   *testing.T
	dir string
}

func newProject(t *testing.T) *project {
	if node() == nil || python() == nil {
		t.Skip("it needs node and python3")
	}
	p := &project{t: t, dir: t.TempDir()}
	t.Cleanup(p.Close)
	archive, err := txtar.ParseFile("testdata/project.txtar")
	if err := errors.Join(err, txtar.Write(archive, p.dir), os.Chmod(filepath.Join(p.dir, "custom/bootstrap"), 0o755)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *project) function(folder, handler string) *load.Function {
	return &load.Function{
		ID: handler, Name: "Fn", ARN: "arn:Fn", Handler: handler, Code: filepath.Join(p.dir, folder), Timeout: time.Minute, MemoryMB: 256,
		Runtime:     map[string]string{"node": "nodejs20.x", "python": "python3.12", "custom": "provided.al2023"}[folder],
		Environment: map[string]string{"STAGE": "dev"}, Layers: []load.Layer{{Path: filepath.Join(p.dir, "layer")}},
	}
}

// expect calls a function. In want, … stands for any text, and the log follows a |.
func (p *project) expect(f *load.Function, options Options, want string) string {
	p.t.Helper()
	outcome, err := p.Invoke(p.t.Context(), f, options, Invocation{Event: []byte(`{"n":1}`)})
	got := outcome.Body + "|" + outcome.Log
	if err != nil {
		got = "obstacle: " + err.Error()
	} else if outcome.Failed {
		got = "failed: " + got
	}
	if !regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*")).MatchString(got) {
		p.t.Errorf("%s:\n got %s\nwant %s", f.Handler, got, want)
	}
	return got
}

func TestHandlers(t *testing.T) {
	p := newProject(t)
	for _, c := range [][3]string{
		{"node", "app.context", `[{"n":1},"Fn","arn:Fn","256",36,true,"dev"]`},
		{"node", "app.nested.deep", `null|`},
		{"node", "app.callback", `"é"|…later`},
		{"node", "app.impatient", `1|`},
		{"node", "app.callbackError", `failed: {"errorType":"string","errorMessage":"plain","trace":[]}`},
		{"node", "app.sync", `null|…is not async`},
		{"node", "app.throws", `failed: {"errorType":"Declined","errorMessage":"no funds","trace":[…app.js:9:`},
		{"node", "app.rejection", `failed: {"errorType":"Runtime.UnhandledPromiseRejection","errorMessage":"Error: lost"`},
		{"node", "app.exits", `failed: {"errorType":"Runtime.ExitError",…Runtime exited with error: exit status 3"}`},
		{"node", "app.huge", `failed: {"errorType":"Function.ResponseSizeTooLarge"`},
		{"node", "app.layers", `["shared","util"]`},
		{"node", "app.calls", `{"__type":"StepbackNoEndpoint"…|…stepback keeps handlers from calling AWS`},
		{"node", "app.absent", `failed: {"errorType":"Runtime.HandlerNotFound","errorMessage":"app.absent is undefined or not exported"`},
		{"node", "esm.handler", `["ready","shared","util"]`},
		{"node", "typed/app.handler", `"undefined"`},
		{"node", "untyped.handler", `failed: {"errorType":"Runtime.UserCodeSyntaxError"`},
		{"node", "typo.handler", `failed: {"errorType":"Runtime.ImportModuleError"`},
		{"node", "sdk.handler", `obstacle: it imports @aws-sdk/client-none,`},
		{"node", "source.handler", `obstacle: …source.ts is TypeScript`},
		{"node", "none.handler", `obstacle: its code has no file …none.js`},
		{"node", "app", `obstacle: its Handler is "app"`},
		{"python", "pkg/app.context", "[{\"n\": 1}, \"Fn\", true, \"dev\", \"shared\", 1.5]|…printed\n[WARNING] logged"},
		{"python", "pkg.app.throws", `failed: {"errorMessage": "no funds", "errorType": "Declined", "requestId": "…", "stackTrace": ["  File …line 11, in throws`},
		{"python", "pkg.app.unmarshalable", `failed: …"errorType": "Runtime.MarshalError"`},
		{"python", "typo.handler", `failed: {"errorMessage": "Unable to import module 'typo': No module named 'nothing_at_all'", "errorType": "Runtime.ImportModuleError"`},
		{"python", "needs.handler", `obstacle: it imports not_installed,`},
		{"custom", "any", `{"n":1}|`},
	} {
		p.expect(p.function(c[0], c[1]), Options{}, c[2])
		p.Close()
	}
}

func TestCheckFindsMissingPackages(t *testing.T) {
	p := newProject(t)
	for _, c := range [][3]string{
		{"node", "imports.handler", "@aws-sdk/client-none"},
		{"node", "optional.handler", ""},
		{"python", "needs.handler", "not_installed"},
		{"python", "typo.handler", ""}, // it fails on Lambda too
		{"python", "pkg.app.context", ""},
	} {
		got := Check(p.function(c[0], c[1]))
		if want := (Obstacle{MissingPackage, c[2]}); (got == nil) != (c[2] == "") || got != nil && *got != want {
			t.Errorf("%s: got %v, want the missing package %q", c[1], got, c[2])
		}
	}
}

func TestTimeout(t *testing.T) {
	p := newProject(t)
	f := p.function("node", "app.spins")
	if outcome, err := p.Invoke(t.Context(), f, Options{}, Invocation{Event: []byte("{}"), Patience: time.Millisecond}); !outcome.GivenUp {
		t.Errorf("got %+v and %v; want the caller to give up", outcome, err)
	}
	f.Timeout = 250 * time.Millisecond
	p.expect(f, Options{}, `failed: {"errorType":"Sandbox.Timedout",…Task timed out after 0.25 seconds"}`)
}

func TestWarmUntilEdited(t *testing.T) {
	p := newProject(t)
	f := p.function("node", "app.count")
	p.expect(f, Options{}, "1|")
	p.expect(f, Options{}, "2|call 2\n")
	if err := os.WriteFile(filepath.Join(f.Code, "app.js"), []byte(`exports.count = async () => 'edited'`), 0o644); err != nil {
		t.Fatal(err)
	}
	p.warmFor(f, Options{}).code.due = time.Time{} // a person takes longer than this test
	p.expect(f, Options{}, `"edited"`)
}

func TestAProcessEndsWithItsCallIfTheDeclarationHasChanged(t *testing.T) {
	p := newProject(t)
	f := p.function("custom", "any")
	before := p.warmFor(f, Options{})
	f.MemoryMB *= 2
	p.warmFor(f, Options{})
	if _, err := p.invoke(t.Context(), before, Invocation{Event: []byte("{}")}); err != nil || len(p.running) > 0 {
		t.Errorf("got %v, and %d processes that no call can reach", err, len(p.running))
	}
}

func TestProcessThatEndsAfterItsAnswerFailsNoLaterCall(t *testing.T) {
	p := newProject(t)
	for range 2 {
		p.expect(p.function("custom", "once"), Options{}, `{"n":1}|`)
	}
}

func TestUsersAccessStaysOut(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"AWS_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_CONFIG_FILE", "AWS_ENDPOINT_URL_S3", "HOME", "GITHUB_TOKEN"} {
		t.Setenv(name, "users-own")
	}
	f := p.function("node", "app.env")
	f.Environment["AWS_PROFILE"] = "users-own"
	if env := p.expect(f, Options{}, `…"AWS_ENDPOINT_URL":"http://127.0.0.1:`); strings.Contains(env, "users-own") {
		t.Errorf("the handler got %s", env)
	}
	p.expect(f, Options{CallbackEndpoint: "http://127.0.0.1:1"}, `…"AWS_ENDPOINT_URL_SFN":"http://127.0.0.1:1"`)
	if env := p.expect(f, Options{OwnCredentials: true}, `…"AWS_ACCESS_KEY_ID":"users-own"`); strings.Contains(env, "GITHUB_TOKEN") {
		t.Errorf("the handler got %s", env)
	}
}

// No name is really looked up: Node.js has a stand-in for its resolver, and Python only announces the look-up.
func TestAWSHostsAreBarred(t *testing.T) {
	const table = "dynamodb.us-east-1.amazonaws.com"
	for _, c := range []struct {
		host    string
		options Options
		want    string
	}{
		{table, Options{}, `"StepbackNoEndpoint"|…from reaching ` + table},
		{table, Options{OwnCredentials: true}, `"LookedUp"`},
		{table, Options{ServiceEndpoint: "http://" + table + ":5000"}, `"LookedUp"`},
		{"amazonaws.com.example", Options{}, `"LookedUp"`},
	} {
		p := newProject(t)
		c.options.Environment = map[string]string{"HOST": c.host, "NODE_OPTIONS": "--require " + strconv.Quote(filepath.Join(p.dir, "offline.cjs"))}
		p.expect(p.function("node", "app.connects"), c.options, c.want)
		p.expect(p.function("python", "pkg.app.connects"), c.options, c.want)
	}
}

func TestPdbHasNoTimeLimit(t *testing.T) {
	p := newProject(t)
	f := p.function("python", "pkg.app.context")
	if debugger, _ := DebuggerFor(f); debugger != Pdb {
		t.Skip("debugpy is installed, and takes pdb's place")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	go func() {
		for t.Context().Err() == nil {
			time.Sleep(50 * time.Millisecond)
			if conn, err := net.Dial("tcp", free.Addr().String()); err == nil {
				_, _ = bufio.NewReader(conn).ReadString('>')
				fmt.Fprint(conn, "!event['n'] = 2\ncontinue\n")
				t.Cleanup(func() { conn.Close() })
				return
			}
		}
	}()
	f.Timeout = time.Nanosecond
	p.expect(f, Options{Debug: true, DebugPort: free.Addr().(*net.TCPAddr).Port}, `[{"n": 2}`)
}
