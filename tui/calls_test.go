package tui

import (
	"path/filepath"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

const twoTasks = `{"StartAt":"Bill","States":{
	"Bill":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","Next":"Email"},
	"Email":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","End":true}}}`

// eachOf runs twoTasks for each item, in children of a type.
func eachOf(childType, input string) runtime.Config {
	processor := `{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"` + childType + `"},` + twoTasks[1:]
	return configOf(`{"StartAt":"Each","States":{"Each":{"Type":"Map","End":true,"ItemProcessor":`+processor+`}}}`, input)
}

func TestCallsListsThoseBeforeAnExpressRestart(t *testing.T) {
	c := configOf(twoTasks, `{"order":17}`)
	c.Workflow = history.Express
	j := begin(t, c, Options{}).do("s", ":crash", "4").sees("1 call", "✓ Bill", "started again")
	j.do("s", "s", ":crash", "c").sees("4 calls", "↻ 2 repeated after success")
	j.do("g").sees("Before the restart", "Bill, succeeded", "order: 17").do("enter").sees("F opens the earlier attempt")
	j.do("j").sees("are not undone").do("/Email").sees("not Before the restart")
}

func TestCallsListsThoseOfAnExpressChildBeforeItsRedrive(t *testing.T) {
	begin(t, eachOf("EXPRESS", "[0,1]"), Options{}).do(":fail Email,item=1,error=Mail.Down", "c", "R", "enter", "c", ":item 1", "4").
		sees("4 calls", "↻ 1 repeated after success", "Mail.Down", "started again")
}

func TestCallsCountsTheChildrenThatRanAgain(t *testing.T) {
	c := eachOf("STANDARD", "[0,1,2]")
	c.Machine = configOf(strings.Replace(payload.JSON(c.Machine.Source), `"End":true}}}`, `"ResultSelector":{"pad":"`+strings.Repeat("x", 100_000)+`"},"End":true}}}`, 1), "{}").Machine
	begin(t, c, Options{}).do("c").sees("States.DataLimitExceeded").do("R", "enter", "c", "4").sees("2 Map Runs  ↻ 3 children ran again", "↻ 3 again").
		do(":item 1", "4").sees("↻ 2 repeated after success", "↻ redrive")
}

func callsAnother() runtime.Config {
	c := configOf(`{"StartAt":"Call","States":{"Call":{"Type":"Task","Resource":"arn:aws:states:::states:startExecution.sync:2","End":true,
		"Retry":[{"ErrorEquals":["States.ALL"],"MaxAttempts":1}],"Parameters":{"StateMachineArn":"arn:aws:states:us-east-1:123456789012:stateMachine:inner"}}}}`, "{}")
	c.Machines = map[string]*asl.Machine{"inner": configOf(twoTasks, "{}").Machine}
	return c
}

func TestCallsMarksWhatANestedMachineRepeats(t *testing.T) {
	j := begin(t, callsAnother(), Options{}).do(":fail Email", "c", "4", "z").sees("2 calls", "↻ 1 again", "The Task retry started")
	j.do("R", "enter", "c", "4").sees("3 calls", "↻ 1 again (redrive)", "repeats 1 call")
	j.do("enter", "4", "g").sees("↻ 1 repeated after success", "the redrive in the parent")
}

func TestCallsMarksAChildThatACrashRestarted(t *testing.T) {
	c := eachOf("EXPRESS", "[0,1]")
	c.CrashAt = "Bill"
	j := begin(t, c, Options{}).do("c", "4", "z").sees("↻ Express restart", "1 Express child started again", "not never struck")
	replay(t, reopened(j), Options{}).do("4", "z").sees("↻ Express restart", "1 Express child started again")
}

func reopened(j journey) *history.Run {
	path := filepath.Join(j.t.TempDir(), "run.json")
	if _, err := (plainFiles{}).Save(j.session.Root(), path, false); err != nil {
		j.t.Fatal(err)
	}
	return readRun(path)
}
