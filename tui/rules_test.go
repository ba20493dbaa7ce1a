package tui

import (
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// These journeys hold that AWS's less obvious rules can be seen on the screen.

func TestChildrenArePendingRightAfterARedrive(t *testing.T) {
	c := configOf(`{"StartAt":"Each","QueryLanguage":"JSONata","States":{"Each":{"Type":"Map","Items":"{% [1..60] %}",
		"MaxConcurrency":30,"ToleratedFailureCount":59,"End":true,
		"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"},"StartAt":"Work","States":{
			"Work":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","End":true}}}}}}`, `{}`)
	begin(t, c, Options{}).do(":fail Work", "c").sees("60 failed").
		do("R", "enter").sees("PAUSED", "● 30 running", "↻ 30 PENDING_REDRIVE", "0 failed").
		do("m").sees("30 PENDING_REDRIVE").
		do("c").sees("SUCCEEDED", "60 succeeded", "not PENDING_REDRIVE")
}

func TestAStepGoesIntoAChildThatResumes(t *testing.T) {
	begin(t, distributedShop(), Options{}).do(declined, "c", "R", "enter", "s").sees("Each item #1", "since redrive 1", "● Charge card", "┄ ExecutionRedriven")
}

func TestACleanUpRacesWithAnAbandonedWorker(t *testing.T) {
	config := func(seconds string) runtime.Config {
		const task = `"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","End":true`
		return configOf(`{"StartAt":"Both","States":{"Both":{"Type":"Parallel","End":true,"Catch":[{"ErrorEquals":["States.ALL"],"Next":"Settle"}],
			"Branches":[{"StartAt":"Check","States":{"Check":{`+task+`}}},{"StartAt":"Upload","States":{"Upload":{`+task+`}}}]},
			"Settle":{"Type":"Wait","Seconds":`+seconds+`,"Next":"Clean up"},"Clean up":{`+task+`}}}`, `{}`)
	}
	faults := keys(":fail Check", ":slow state=Upload,seconds=5", ":break Clean up", "c", "5")
	begin(t, config("0"), Options{}).do(faults...).sees("It races with", "worker of Upload runs for 4.").
		do("c", "9").sees("ends at t+5.00s", "discarded")
	begin(t, config("6"), Options{}).do(faults...).sees("● Clean up", "not races", "not abandoned")
}

func TestACrashIsToldUnderEachType(t *testing.T) {
	for workflow, words := range map[history.Workflow]string{history.Standard: "nothing twice", history.Express: "began again", history.ExpressSync: "is lost"} {
		c := shop()
		c.Workflow, c.CrashAt = workflow, "Load cart"
		begin(t, c, Options{}).do("s").sees(words)
	}
}

func TestATimeoutIsNotBlamedOnTheAnswer(t *testing.T) {
	c := configOf(`{"StartAt":"A","States":{"A":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","TimeoutSeconds":1,"End":true}}}`, `{}`)
	begin(t, c, Options{}).do(":slow state=A,seconds=2", "c").sees("States.Timeout", "not (stubbed)")
}

func TestViewsSayWhatARecordingLacks(t *testing.T) {
	run := &history.Run{Events: begin(t, shop(), Options{}).do(declined, "c").session.Root().Events, Missing: history.Lacks{{Text: "Data is missing."}}}
	for i := range run.Events {
		run.Events[i].Payload, run.Events[i].Details = payload.Text{}, nil
	}
	replay(t, run, Options{}).do(":print $").sees("does not hold the data of Charge card").
		do("7").sees("may lack", "not No variables").
		do("4").sees("sent not in the recording")
}

func TestOnlyAMoveIsRunning(t *testing.T) {
	j := begin(t, shop(), Options{})
	j.jobs.After(0, "Searching…", func() {})
	j.sees("PAUSED", "Searching…")
}
