package runtime

import (
	"encoding/json"
	"fmt"
	"time"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

type jsonObject = map[string]any

// generator draws valid machines of every state type, with faults and mocks for them.
type generator struct {
	t      *rapid.T
	count  int
	faults []Fault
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
		g.task(name, state, standard)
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
			state["Catch"] = []any{jsonObject{"ErrorEquals": []any{"States.ALL"}, "ResultPath": nil, "Next": later[len(later)-1]}}
		}
	}
	if g.oneIn(4) {
		fault := Fault{State: name, Failure: history.Failure{Error: "Boom"}}
		if maps > 0 && g.oneIn(2) {
			fault.Items = []int{g.upTo(2)}
		}
		if kind == "Task" && g.oneIn(2) {
			fault.Slow = time.Duration(1+g.upTo(3)) * time.Second
		} else if g.oneIn(2) {
			fault.Chance = 0.5
		}
		g.faults = append(g.faults, fault)
	}
	return state
}

func (g *generator) task(name string, state jsonObject, standard bool) {
	state["Resource"], state["TimeoutSeconds"] = "arn:aws:lambda:us-east-1:123456789012:function:f", 2
	if standard && g.oneIn(3) {
		state["Resource"], state["Parameters"] = "arn:aws:states:::sqs:sendMessage.waitForTaskToken", jsonObject{"token.$": "$$.Task.Token"}
	}
	if g.oneIn(3) {
		g.mocked[name] = "Flaky"
	}
}

func (g *generator) mapState(state jsonObject, depth, maps int, standard bool) {
	state["QueryLanguage"], state["Items"], state["Output"] = "JSONata", []any{0, 1, 2}[:g.upTo(3)], "{% {'count': $count($states.result)} %}"
	state["MaxConcurrency"], state["ItemSelector"] = g.upTo(2), jsonObject{"item": "{% $states.context.Map.Item.Value %}"}
	if !standard || !g.oneIn(3) {
		state["ItemProcessor"] = g.scope(depth+1, maps+1, standard)
		return
	}
	kind := rapid.SampledFrom([]string{"STANDARD", "EXPRESS"}).Draw(g.t, "children")
	processor := g.scope(depth+1, maps+1, kind == "STANDARD")
	processor["ProcessorConfig"] = jsonObject{"Mode": "DISTRIBUTED", "ExecutionType": kind}
	state["ItemProcessor"], state["ToleratedFailureCount"] = processor, g.upTo(1)
}

// drawConfig is a machine with all that it needs to run to its end.
func drawConfig(t *rapid.T) Config {
	g := &generator{t: t, mocked: jsonObject{}}
	root := g.scope(0, 0, true)
	for _, state := range allStates(root) {
		if catchers, ok := state["Catch"].([]any); ok && state["QueryLanguage"] == "JSONata" {
			delete(catchers[0].(jsonObject), "ResultPath")
			catchers[0].(jsonObject)["Output"] = "{% $states.input %}"
		}
	}
	text, _ := json.Marshal(root)
	t.Logf("%s\nfaults: %v", text, g.faults)
	machine, err := asl.Parse(asl.Source{File: "generated", JSON: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	states, _ := json.Marshal(g.mocked)
	mocks, err := ParseMocks(payload.Raw(fmt.Sprintf(`{"StateMachines": {"m": {"TestCases": {"c": %s}}}, "MockedResponses": {"Flaky":
		{"0": {"Return": {"n": 0}}, "1": {"Throw": {"Error": "Boom"}}, "2-99999": {"Return": {"n": 2}}}}}`, states)).Value(), "", "")
	if err != nil {
		t.Fatal(err)
	}
	return Config{Machine: machine, Faults: g.faults, Mocks: mocks, Stub: true, Seed: uint64(g.upTo(99)), StartTime: testStart}
}

func allStates(scope jsonObject) []jsonObject {
	var all []jsonObject
	for _, member := range scope["States"].(jsonObject) {
		state := member.(jsonObject)
		all = append(all, state)
		inner, _ := state["Branches"].([]any)
		if processor, ok := state["ItemProcessor"]; ok {
			inner = []any{processor}
		}
		for _, scope := range inner {
			all = append(all, allStates(scope.(jsonObject))...)
		}
	}
	return all
}
