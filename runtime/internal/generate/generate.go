// Package generate draws valid machines of every state type, with faults and mocks for them, for property tests.
package generate

import (
	"encoding/json"
	"fmt"

	"pgregory.net/rapid"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Case is a machine with all that it needs to run to its end, once its other Tasks are stubbed.
type Case struct {
	Machine *asl.Machine
	Nested  map[string]*asl.Machine
	Fail    []string // as --fail takes them
	Slow    []string // as --slow takes them
	Mocks   payload.Value
	Seed    uint64
}

type jsonObject = map[string]any

type generator struct {
	Case
	t      *rapid.T
	count  int
	mocked jsonObject
}

func (g *generator) upTo(n int) int { return rapid.IntRange(0, n).Draw(g.t, "n") }

func (g *generator) oneIn(n int) bool { return g.upTo(n-1) == n-1 }

// scope is a chain of states. Choices and catchers only jump forward, so every run ends.
func (g *generator) scope(depth, maps int, standard bool) jsonObject {
	names := make([]string, 1+g.upTo(2))
	for i := range names {
		g.count++
		names[i] = fmt.Sprintf("S%d", g.count)
	}
	states := jsonObject{}
	for i, name := range names {
		state := g.state(name, names[i+1:], depth, maps, standard)
		if kind := state["Type"]; kind != "Choice" && kind != "Fail" && kind != "Succeed" {
			if i+1 < len(names) {
				state["Next"] = names[i+1]
			} else {
				state["End"] = true
			}
		}
		states[name] = state
	}
	return jsonObject{"StartAt": names[0], "States": states}
}

func (g *generator) state(name string, later []string, depth, maps int, standard bool) jsonObject {
	kinds := []string{"Task", "Task", "Task", "Pass", "Wait"}
	if depth < 3 {
		kinds = append(kinds, "Parallel", "Map", "Map")
	}
	if len(later) > 0 {
		kinds = append(kinds, "Choice")
	} else if g.oneIn(5) {
		kinds = []string{"Fail", "Succeed"}
	}
	kind := rapid.SampledFrom(kinds).Draw(g.t, "kind")
	state := jsonObject{"Type": kind}
	switch kind {
	case "Task":
		g.task(name, state, depth, standard)
	case "Pass":
		state["Parameters"] = jsonObject{"die.$": "States.MathRandom(0, 2)"}
		state["Assign"] = jsonObject{"v" + name + ".$": "$.die"}
	case "Wait":
		state["Seconds"] = g.upTo(2)
	case "Fail":
		state["Error"] = "Boom"
	case "Choice":
		state["Choices"] = []any{jsonObject{"Variable": "$.die", "IsPresent": true, "Next": later[len(later)-1]}}
		state["Default"] = later[0]
	case "Parallel":
		branches := make([]any, 1+g.upTo(2))
		for i := range branches {
			branches[i] = g.scope(depth+1, maps, standard)
		}
		state["Branches"], state["ResultSelector"] = branches, jsonObject{"first.$": "$[0]"}
	case "Map":
		g.mapState(state, depth, maps, standard)
	}
	if kind == "Task" || kind == "Parallel" || kind == "Map" {
		if g.oneIn(3) {
			state["Retry"] = []any{jsonObject{"ErrorEquals": []any{"Boom", "States.Timeout"}, "MaxAttempts": 1 + g.upTo(1), "JitterStrategy": "FULL"}}
		}
		if len(later) > 0 && g.oneIn(3) {
			keepsInput, value := "ResultPath", any(nil)
			if state["QueryLanguage"] == "JSONata" {
				keepsInput, value = "Output", "{% $states.input %}"
			}
			state["Catch"] = []any{jsonObject{"ErrorEquals": []any{"States.ALL"}, keepsInput: value, "Next": later[len(later)-1]}}
		}
	}
	if g.oneIn(4) {
		g.fault(name, kind == "Task", maps > 0)
	}
	return state
}

func (g *generator) fault(spec string, isTask, inMap bool) {
	if inMap && g.oneIn(2) {
		spec += fmt.Sprintf(",item=%d", g.upTo(2))
	}
	if g.oneIn(3) {
		spec += fmt.Sprintf(",times=%d", 1+g.upTo(2))
	}
	if isTask && g.oneIn(3) {
		g.Slow = append(g.Slow, fmt.Sprintf("%s,seconds=%d", spec, 1+g.upTo(3)))
		return
	}
	if g.oneIn(3) {
		spec += ",chance=0.5"
	}
	g.Fail = append(g.Fail, spec+",error=Boom")
}

func (g *generator) task(name string, state jsonObject, depth int, standard bool) {
	state["Resource"], state["TimeoutSeconds"] = "arn:aws:lambda:us-east-1:123456789012:function:f", 2
	switch {
	case depth < 3 && g.oneIn(6):
		state["Resource"] = "arn:aws:states:::states:startExecution"
		if standard && g.oneIn(2) {
			state["Resource"] = "arn:aws:states:::states:startExecution.sync:2"
		}
		state["Parameters"] = jsonObject{"StateMachineArn": "arn:aws:states:us-east-1:123456789012:stateMachine:" + name}
		g.Nested[name] = g.machine(depth + 1)
		return
	case standard && g.oneIn(3):
		state["Resource"], state["Parameters"] = "arn:aws:states:::sqs:sendMessage.waitForTaskToken", jsonObject{"token.$": "$$.Task.Token"}
	}
	if g.oneIn(2) {
		g.mocked[name] = "Flaky"
	}
}

func (g *generator) mapState(state jsonObject, depth, maps int, standard bool) {
	state["QueryLanguage"], state["Items"], state["Output"] = "JSONata", []any{0, 1, 2, 3}[:g.upTo(4)], "{% {'count': $count($states.result)} %}"
	state["MaxConcurrency"], state["ItemSelector"] = g.upTo(2), jsonObject{"item": "{% $states.context.Map.Item.Value %}"}
	if !standard || g.oneIn(2) {
		state["ItemProcessor"] = g.scope(depth+1, maps+1, standard)
		return
	}
	kind := rapid.SampledFrom([]string{"STANDARD", "EXPRESS"}).Draw(g.t, "children")
	processor := g.scope(depth+1, maps+1, kind == "STANDARD")
	processor["ProcessorConfig"] = jsonObject{"Mode": "DISTRIBUTED", "ExecutionType": kind}
	state["ItemProcessor"], state["ToleratedFailureCount"] = processor, g.upTo(2)
	if g.oneIn(3) {
		state["ItemBatcher"] = jsonObject{"MaxItemsPerBatch": 2}
	}
}

func (g *generator) machine(depth int) *asl.Machine {
	text, _ := json.Marshal(g.scope(depth, 0, true))
	g.t.Logf("%s", text)
	machine, err := asl.Parse(asl.Source{File: "generated", JSON: string(text)})
	if err != nil {
		g.t.Fatal(err)
	}
	return machine
}

// Draw draws a Case.
func Draw(t *rapid.T) Case {
	g := &generator{Case: Case{Nested: map[string]*asl.Machine{}}, t: t, mocked: jsonObject{}}
	g.Machine, g.Seed = g.machine(0), uint64(g.upTo(99))
	states, _ := json.Marshal(g.mocked)
	g.Mocks = payload.Raw(fmt.Sprintf(`{"StateMachines": {"m": {"TestCases": {"c": %s}}}, "MockedResponses": {"Flaky":
		{"0": {"Return": {"n": 0}}, "1": {"Throw": {"Error": "Boom"}}, "2": {"Return": {"n": 2}}, "3": {"Return": {"n": 3}}, "4-99999": {"Return": {"n": 4}}}}}`, states)).Value()
	t.Logf("fail: %v, slow: %v, mocked: %s", g.Fail, g.Slow, states)
	return g.Case
}
