package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"stepback/history/payload"
)

func TestReadGivesBackWhatWasWritten(t *testing.T) {
	for kind, run := range kinds() {
		text := written(t, run)
		back := readOne(t, text)
		if got, want := dump(back), dump(run); got != want {
			t.Errorf("%s came back as\n%s\nand was\n%s", kind, got, want)
		}
		if !reflect.DeepEqual(back.Tally(), run.Tally()) {
			t.Errorf("%s tallies %v, and did %v", kind, back.Tally(), run.Tally())
		}
		if written(t, back) != text || written(t, run) != text {
			t.Errorf("%s is written differently once it has been read, or its children opened", kind)
		}
	}
}

// The files in testdata/v1 are never refreshed: they must open for as long as stepback exists.
func TestVersion1FilesOpen(t *testing.T) {
	for kind, want := range kinds() {
		text, err := os.ReadFile("testdata/v1/" + kind + ".json")
		if err != nil {
			t.Fatal(err)
		}
		if got := dump(readOne(t, string(text))); got != dump(want) {
			t.Errorf("%s opens as\n%s", kind, got)
		}
	}
}

func TestFilesSurviveOtherTools(t *testing.T) {
	for kind, run := range kinds() {
		var doubles any
		if err := json.Unmarshal([]byte(written(t, run)), &doubles); err != nil {
			t.Fatal(err)
		}
		sorted, _ := json.MarshalIndent(doubles, "", " ")
		back := readOne(t, string(bytes.ReplaceAll(sorted, []byte("\n"), []byte("\r\n"))))
		if !reflect.DeepEqual(back.Tally(), run.Tally()) || run.Setup != nil && back.Setup.Seed != run.Setup.Seed {
			t.Errorf("%s has the tally %v and the setup %v", kind, back.Tally(), back.Setup)
		}
		if kind == "maprun" && back.MapRuns[0].Child(0).Input.String() != `{"count":2,"id":1000000,"sku":"A-1204"}` {
			t.Errorf("a child's input is %s", back.MapRuns[0].Child(0).Input)
		}
	}
}

func TestDetailsAreAsOnAWS(t *testing.T) {
	all := &Details{Resource: "r", ResourceType: "t", Region: "g", Timeout: 9, Heartbeat: 3, RoleARN: "role", MapRunARN: "m", Location: "Output"}
	for typ, want := range map[Type]string{
		"TaskScheduled":           `{"resourceType":"t","resource":"r","region":"g","parameters":"1","timeoutInSeconds":9,"heartbeatInSeconds":3,"taskCredentials":{"roleArn":"role"}}`,
		"LambdaFunctionScheduled": `{"resource":"r","input":"1","inputDetails":{"truncated":false},"timeoutInSeconds":9,"taskCredentials":{"roleArn":"role"}}`,
		"TaskStarted":             `{"resourceType":"t","resource":"r"}`,
		"ActivityStarted":         `{}`,
		ExecutionAborted:          `{}`,
		EvaluationFailed:          `{"state":"S","location":"Output"}`,
		MapIterationAborted:       `{"name":"S","index":0}`,
		MapRunRedriven:            `{"mapRunArn":"m","redriveCount":0}`,
		"LambdaFunctionStarted":   "",
		MapRunAborted:             "",
	} {
		ev, got := Event{Type: typ, Name: "S", Payload: data("1"), Details: all}, ""
		if details := ev.describe(); details != nil {
			got = payload.JSON(details)
		}
		if got != want {
			t.Errorf("%s has %s, want %s", typ, got, want)
		}
	}
}

func TestUnknownThingsSurvive(t *testing.T) {
	text := `{"events":[
{"type":"ExecutionStarted","id":1,"previousEventId":0,"executionStartedEventDetails":{"input":"{}","inputDetails":{"truncated":false},"stateMachineAliasArn":"a"},"new_member":[1.0]},
{"type":"AgentStateEntered","id":2,"previousEventId":0,"stateEnteredEventDetails":{"name":"A","input":"1","inputDetails":{"truncated":false}}},
{"type":"AgentThought","id":3,"previousEventId":2,"agentThoughtEventDetails":{"name":"n","output":"{}","Tokens":3}},
{"type":"AgentRested","id":4,"previousEventId":3,"for":2},
{"type":"AgentWoke","id":5,"previousEventId":4,"agentEventDetails":{}},
{"type":"MapStateFailed","id":6,"previousEventId":5,"mapStateFailedEventDetails":{"error":"E"}},
{"type":"ExecutionFailed","id":7,"previousEventId":6,"executionFailedEventDetails":{"error":"E","cause":""}}],
"stepback":{"type":"standard"}}`
	if got := written(t, readOne(t, text)); strings.Replace(got, `"version":1,`, "", 1) != text+"\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestIndex(t *testing.T) {
	run := &Run{Events: []Event{{ID: 3}, {ID: 4}, {ID: 9}}}
	for id, want := range map[int]int{0: -1, 3: 0, 4: 1, 5: -1, 9: 2, 10: -1} {
		if at, ok := run.Index(id); ok != (want >= 0) || ok && at != want {
			t.Errorf("id %d is at %d, %t", id, at, ok)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrInvalid }

func TestWriteReportsFailure(t *testing.T) {
	if err := kinds()["plain"].Write(fullDisk{}); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

// describe is the event's details member as AWS gives it, with the members that
// stepback does not know. Payloads are JSON text in strings. It is nil if there is no such member.
func (ev *Event) describe() *payload.Object {
	l := layoutOf(ev.Type)
	if ev.detailsKey(l) == "" {
		return nil
	}
	var e encoder
	e.details(ev, l)
	v, _ := payload.Parse(string(e.Buf)) // our own text
	object, _ := v.(*payload.Object)
	return object
}
