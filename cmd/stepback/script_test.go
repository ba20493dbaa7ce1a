package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"stepback/cmd/internal/cloud/cloudtest"
	"stepback/cmd/internal/emulator/emulatortest"
	"stepback/history"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"stepback": main})
}

// TestScripts runs the program as a user would. Beyond testscript's own commands, a script has:
//
//	exit CODE ARGS...        runs stepback, and checks its exit code
//	aws serve ARN HISTORY    serves a saved run from a loopback stand-in for AWS
//	aws fail ACTION HOW N    makes an action fail N times (-1: always): throttled, denied or expired
//	aws redrives N           checks how many redrives took effect
//	night FOLDER N           saves N runs of checkout.asl.json, serves them, and writes that and fixed.asl.json
//	moto                     starts moto_server, or skips the script; $MOTO is its URL
//	[npm:PACKAGE]            holds if Node.js finds the package, as it does on NODE_PATH
//	[python:MODULE]          holds if python3 can import the module
//	[shared]                 holds if ../shared is there; $SHARED is its path
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams(t, "testdata/script")) }

func scriptParams(t *testing.T, dir string) testscript.Params {
	return testscript.Params{
		Dir:           dir,
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			server := cloudtest.New()
			server.SetPageSize(7)
			server.Setenv(env.Setenv) // for every script, so that none can reach AWS
			env.Defer(server.Close)
			env.Values["aws"] = server
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, ".state"))
			env.Vars = append(env.Vars, scriptPaths(t)...)
			env.Values["test"] = env.T()
			return nil
		},
		Condition: func(name string) (bool, error) {
			if npm, ok := strings.CutPrefix(name, "npm:"); ok {
				return exec.Command("node", "-e", "require.resolve(process.argv[1])", npm).Run() == nil, nil
			}
			if module, ok := strings.CutPrefix(name, "python:"); ok {
				return exec.Command("python3", "-c", "import "+module).Run() == nil, nil
			}
			if name != "shared" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := os.Stat("../../../shared")
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exit": exitCommand, "aws": awsCommand, "moto": motoCommand, "night": nightCommand},
	}
}

// scriptPaths are the variables by which a script finds files outside its own folder.
func scriptPaths(t *testing.T) []string {
	samples, err := filepath.Abs("../../samples")
	if err != nil {
		t.Fatal(err)
	}
	return []string{"SAMPLES=" + samples, "SHARED=" + filepath.Join(samples, "../../shared"), "NODE_PATH=" + os.Getenv("NODE_PATH")}
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

func exitCommand(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("stepback", args[1:]...)
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exited.ExitCode(), nil
	}
	ts.Check(err)
	if want := number(ts, args[0]); code != want {
		ts.Fatalf("exit code %d, want %d", code, want)
	}
}

func motoCommand(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("MOTO", emulatortest.Moto(ts.Value("test").(testing.TB)))
}

func awsCommand(ts *testscript.TestScript, _ bool, args []string) {
	server := ts.Value("aws").(*cloudtest.Server)
	switch args[0] {
	case "serve":
		runs, err := history.Read(ts.ReadFile(args[2]))
		ts.Check(err)
		ts.Check(server.Add(args[1], runs[0]))
	case "fail":
		how := map[string]cloudtest.Error{"throttled": cloudtest.Throttled, "denied": cloudtest.Denied, "expired": cloudtest.ExpiredToken}
		server.Fail(args[1], how[args[2]], number(ts, args[3]))
	case "redrives":
		if got, want := server.Redrives(), number(ts, args[1]); got != want {
			ts.Fatalf("%d redrives took effect, want %d", got, want)
		}
	default:
		ts.Fatalf("unknown: aws %s", args[0])
	}
}
