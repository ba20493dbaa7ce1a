package debug_test

import (
	"testing"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/asl"
)

const (
	line = `{"StartAt":"A","States":{"A":{TASK,"Next":"B"},
		"B":{TASK,"Retry":[{"ErrorEquals":["Flaky"],"MaxAttempts":2}],"Next":"C"},"C":{TASK,"End":true}}}`
	fan = `{"StartAt":"Both","States":{"Both":{"Type":"Parallel","Next":"After","Branches":[
		{"StartAt":"L1","States":{"L1":{TASK,"Next":"L2"},"L2":{TASK,"End":true}}},
		{"StartAt":"R1","States":{"R1":{TASK,"Next":"R2"},"R2":{TASK,"End":true}}}]},"After":{"Type":"Succeed"}}}`
	inlineMap = `{"StartAt":"Each","States":{"Each":{"Type":"Map","ItemsPath":"$.items","MaxConcurrency":1,"Next":"After",
		"ItemProcessor":{"StartAt":"Pay","States":{"Pay":{TASK,"Next":"Ship"},"Ship":{TASK,"End":true}}}},"After":{"Type":"Succeed"}}}`
	mapRun = `{"StartAt":"Each","States":{"Each":{"Type":"Map","ItemsPath":"$.items","MaxConcurrency":1,"Next":"After",
		"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"},
		"StartAt":"Pay","States":{"Pay":{TASK,"Next":"Ship"},"Ship":{TASK,"End":true}}}},"After":{"Type":"Succeed"}}}`
	loop = `{"StartAt":"Add one","States":{
		"Add one":{"Type":"Pass","Parameters":{"n.$":"States.MathAdd($.n, 1)"},"Assign":{"count.$":"$.n","same":1},"Next":"Again if low"},
		"Again if low":{"Type":"Choice","Choices":[{"Variable":"$.n","NumericLessThan":5,"Next":"Add one"}],"Default":"Done"},"Done":{"Type":"Succeed"}}}`
	badPath = `{"StartAt":"A","States":{"A":{TASK,"Next":"Read"},"Read":{"Type":"Pass","InputPath":"$.gone","End":true}}}`
	caller  = `{"StartAt":"Call","States":{"Call":{"Type":"Task","Resource":"arn:aws:states:::states:startExecution.sync:2",
		"Parameters":{"StateMachineArn":"arn:aws:states:us-east-1:123456789012:stateMachine:inner"},"Next":"After"},"After":{"Type":"Succeed"}}}`
)

func TestScripts(t *testing.T) {
	express := func(c *runtime.Config) { c.Workflow = history.Express }
	named := func(c *runtime.Config) { c.Name = "order-1" }
	nesting := func(inner string) func(*runtime.Config) {
		return func(c *runtime.Config) { c.Machines = map[string]*asl.Machine{"inner": machine(t, inner)} }
	}
	nested := nesting(line)
	cases := []struct {
		name, definition string
		setup            func(*runtime.Config)
		script           string
	}{
		{"steps both ways", line, nil, `
			look => A
			S => error: start of the run
			s => B
			s => C
			S => B
			s => C
			s => C ExecutionSucceeded
			s => error: has ended
			C => A
			calls A => 1`},
		{"a step stops at each failed attempt, and a step over does not", line, nil, `
			fail state=B,error=Flaky,times=2
			s => B
			s => B Failed
			s => B Failed
			S
			S => B
			n => C`},
		{"over and out of a Parallel", fan, nil, `
			n => After
			C => Both
			o => error: not inside
			s => L1
			n => L2
			o => After`},
		{"iterations", inlineMap, nil, `
			break Ship #1
			c => Ship #1
			shift -1 => Ship #0
			item 2 => error: no iteration #2
			break Each #2
			c => Pay #2
			C => Ship #1
			off 0
			off 1
			c => After ExecutionSucceeded`},
		{"conditions", loop, nil, `
			break Add one if $.n > 2
			c
			print $.n => 3
			off 0
			break Again if low if $.n == 2 || $.n == 5
			c => Again if low
			print $.n => 5
			C
			print States.MathAdd($.n, 10) => 12
			print $count + 1 => 3
			print $states.input.n * 2 => 4
			print $$.State.Name == 'Again if low' => true
			print States.MathAdd($.n, 1) >= 3 => true
			visit -1
			print $.n => 1
			break Add on => error: Add one
			break Done if => error: give a path
			break Done #x => error: no iteration`},
		{"a variable's change", loop, nil, `
			break $same
			c => Add one PassStateExited
			c => Done ExecutionSucceeded
			break $count
			C
			print $count => 5`},
		{"errors", line, nil, `
			fail state=B,error=Flaky,times=1
			fail state=C,error=Boom
			break error Boom
			c => C Failed
			break error
			C => B Failed`},
		{"an error with no event of its own", badPath, nil, `
			break error
			c => Read ExecutionFailed`},
		{"a redrive drops the fault, and a restart brings it back", line, nil, `
			fail B
			c => B ExecutionFailed
			redrive => B ExecutionRedriven
			c => C ExecutionSucceeded
			calls A => 1
			calls B => 2
			redrive => error: SUCCEEDED
			restart => [1] A
			c => [1] B ExecutionFailed
			clear
			restart
			c => [2] C ExecutionSucceeded
			switch 0 => C ExecutionSucceeded`},
		{"a restart runs the saved nested machine, not the saved stub", caller, nesting(`{"StartAt":"No","States":{"No":{"Type":"Fail"}}}`), `
			c => Call ExecutionFailed
			reopen
			restart
			c => [1] Call ExecutionFailed`},
		{"a restart keeps what real code answered in a nested run", caller, func(c *runtime.Config) { nested(c); c.Worker = refusing("B") }, `
			c => Call ExecutionFailed
			reopen
			restart
			c => [1] Call ExecutionFailed`},
		{"a restart keeps what real code answered in a child", mapRun, func(c *runtime.Config) { c.Worker = refusing("Ship") }, `
			c => Each ExecutionFailed
			reopen
			restart
			c => [1] Each ExecutionFailed`},
		{"a fault in a state that only the redrive reached forks at the redrive", line, nil, `
			fail B
			c
			redrive
			S => B ExecutionFailed
			fail C => [1] B ExecutionRedriven
			c => [1] C ExecutionFailed
			calls B => 2`},
		{"a saved run knows the states of its nested machine", caller, nested, `
			c
			reopen
			break B
			C => inner > B`},
		{"a redrive comes too late", line, nil, `
			abort => A ExecutionAborted
			wait 15
			redrive => error: period exceeded`},
		{"a fault behind the end forks, and the old run stays", line, nil, `
			c
			S => C
			fail C => [1] C
			c => [1] C ExecutionFailed
			switch 0 => C
			c => C ExecutionSucceeded
			fail B => [2] B`},
		{"a fault that has struck does not strike again in a fork", line, nil, `
			fail state=B,error=Flaky,times=1
			c
			S => C
			S => B Failed
			fail C
			c => [1] C ExecutionFailed
			calls B => 2`},
		{"edits", line, nil, `
			s
			input {"n":7} => [1] B
			c
			print $.n => 7
			answer {"n":8}
			c => [2] C ExecutionSucceeded
			print $.n => 8`},
		{"a mended definition carries on from the failed state", badPath, nil, `
			c => Read ExecutionFailed
			define {"StartAt":"A","States":{"A":{TASK,"Next":"Read"},"Read":{"Type":"Pass","End":true}}} => [1] Read
			c => [1] Read ExecutionSucceeded
			calls A => 1`},
		{"a recording", line, nil, `
			fail B
			c
			reopen => B ExecutionFailed
			S => B Failed
			S => B
			S => A
			! => B ExecutionFailed
			redrive
			c => C ExecutionSucceeded
			restart => [1] A
			c => [1] C ExecutionSucceeded`},
		{"a recording that has not ended", line, nil, `
			s
			reopen => B
			c => [1] C ExecutionSucceeded`},
		{"a recording with no definition", line, nil, `
			fail B
			c
			reopen bare => B ExecutionFailed
			break A
			C => A
			fail A => error: --definition
			redrive => error: --definition
			restart => error: --definition`},
		{"a Task with no answer", line, func(c *runtime.Config) { c.Stub = false }, `
			c => error: has no answer
			s => error: has no answer
			fail A
			c => A ExecutionFailed`},
		{"steps go into live children", mapRun, nil, `
			s => Each MapRunStarted
			s => Each #0 > Pay
			s => Each #0 > Ship
			s => Each #0 > Ship ExecutionSucceeded
			s => Each MapRunStarted
			s => Each #1 > Pay
			fail state=Ship,item=1
			o => Each ExecutionFailed
			! => Each #1 > Ship ExecutionFailed
			shift -1 => Each #0 > Ship ExecutionSucceeded
			item 2 => error: not started
			leave => Each ExecutionFailed
			redrive
			c => After ExecutionSucceeded
			calls Pay => 3`},
		{"breakpoints in children, live, backwards and recorded", mapRun, nil, `
			break Ship if $.n != 2
			c => Each #0 > Ship
			c => Each #2 > Ship
			c => After ExecutionSucceeded
			C => Each #2 > Ship
			C => Each #0 > Ship
			C => Each
			c => Each #0 > Ship
			c => Each #2 > Ship
			c => After ExecutionSucceeded
			reopen
			break Each #1
			C => Each #1 > Pay
			S => Each MapRunStarted
			s => Each #0 > Pay`},
		{"a fork inside a child that has ended", mapRun, nil, `
			c
			break Ship #1
			C => Each #1 > Ship
			fail state=Ship,item=1 => [1] Each #1 > Ship
			c => [1] Each ExecutionFailed
			calls Pay => 2`},
		{"play stays outside a Map Run", mapRun, nil, `
			play => Each MapRunStarted
			play => Each MapRunStarted
			calls Ship => 1`},
		{"a nested machine", caller, nested, `
			s => inner > A
			break C
			c => inner > C
			o => After
			C => inner > C
			fail C => [1] inner > C
			c => [1] Call ExecutionFailed
			! => [1] inner > C ExecutionFailed`},
		{"Standard carries on after a crash", line, nil, `
			s
			crash
			c => C ExecutionSucceeded
			calls A => 1`},
		{"Express starts again after a crash", line, express, `
			s
			crash
			c => C ExecutionSucceeded
			calls A => 2
			switch 1 => [1] B`},
		{"Express starts again in the middle of a move", line, func(c *runtime.Config) { express(c); c.CrashAt = "B" }, `
			break A
			c => A
			c => C ExecutionSucceeded
			calls B => 2`},
		{"a name is taken for 90 days", line, named, `
			restart => error: is running
			c
			restart => error: ExecutionAlreadyExists
			wait 90
			restart => [1] A
			restart order-2 => [2] A`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			config := config(t, c.definition)
			if c.setup != nil {
				c.setup(&config)
			}
			play(t, config, c.script)
		})
	}
}
