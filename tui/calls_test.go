package tui

import (
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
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
	begin(t, c, Options{}).do("c").sees("States.DataLimitExceeded").do("R", "enter", "c", "4").sees("2 Map Runs  ↻ 3 children ran again", "↻ 3 again")
}
