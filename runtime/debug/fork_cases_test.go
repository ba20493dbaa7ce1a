package debug_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/runtime/mock"
)

const (
	children  = `"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"}`
	mapOfW    = `{"StartAt":"M","States":{"M":{"Type":"Map","ItemProcessor":{` + children + `,"StartAt":"P","States":{"P":{"Type":"Pass","Next":"W"},"W":{TASK,"End":true}}},"Retry":[{"ErrorEquals":["States.ALL"],"MaxAttempts":1}],"Next":"Last"},"Last":{TASK,"End":true}}}`
	abortsMap = `{"StartAt":"P","States":{"P":{"Type":"Parallel","Branches":[{"StartAt":"M","States":{"M":{"Type":"Map","ToleratedFailureCount":5,"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"EXPRESS"},"StartAt":"W","States":{"W":{TASK,"End":true}}},"End":true}}},{"StartAt":"B","States":{"B":{TASK,"End":true}}}],"Catch":[{"ErrorEquals":["States.ALL"],"Next":"H"}],"End":true},"H":{TASK,"End":true}}}`
)

// With a comment added, the definition is another one, and gives the same run.
func TestADefinitionThatGivesTheSameRunForksToIt(t *testing.T) {
	mocks, err := mock.Parse(payload.Raw(`{"StateMachines":{"m":{"TestCases":{"c":{"W":"r"}}}},
		"MockedResponses":{"r":{"0":{"Return":"first"},"1":{"Return":"second"},"2-9":{"Return":"third"}}}}`).Value(), "", "")
	check(t, err)
	for _, test := range []struct{ definition, fail string }{{mapOfW, "state=W,times=1"}, {abortsMap, "B"}} {
		injected, err := fault.ParseFail(test.fail)
		check(t, err)
		c := config(t, test.definition)
		c.Input, c.Mocks, c.Faults = payload.Raw("[0,1,2]"), mocks, []fault.Fault{injected}
		commented := machine(t, `{"Comment":"new",`+test.definition[1:])
		s := play(t, c, "c")
		want := *s.Root()
		want.Definition = commented.Source
		eachRun(s.Root(), nil, func(run *history.Run, hops []history.Hop) {
			for cursor := range run.Events {
				check(t, s.Switch(0))
				goTo(t, s, hops)
				s.Seek(cursor)
				check(t, s.Editor().Reload(debug.Files{Machine: commented}))
				runOut(t, s)
				sameLines(t, whole(t, &want), whole(t, s.Root()))
			}
		})
	}
}

func TestAnEditedAnswerStaysInItsFork(t *testing.T) {
	c, calls := config(t, line), counter{"A": 0, "B": 0, "C": 0}
	c.Worker = calls
	s := play(t, c, `
		c
		answer 7
		c => [1] C ExecutionSucceeded
		print $ => 7
		switch 0
		C
		fail state=A,times=1,chance=0.000001
		c => [2] C ExecutionSucceeded
		print $ => 1`)
	if forks, _ := s.Forks(); calls["A"]+calls["B"]+calls["C"] != 3 {
		t.Errorf("calls: %v, in %d forks", calls, len(forks))
	}
}

func TestAForkLeavesTheS3FolderAloneForItsPast(t *testing.T) {
	c := config(t, `{"StartAt":"M","States":{"M":{"Type":"Map",
		"ItemReader":{"Resource":"arn:aws:states:::s3:getObject","Parameters":{"Bucket":"b","Key":"items.json"},"ReaderConfig":{"InputType":"JSON"}},
		"ResultWriter":{"Resource":"arn:aws:states:::s3:putObject","Parameters":{"Bucket":"b","Prefix":"out"}},
		"ItemProcessor":{`+children+`,"StartAt":"W","States":{"W":{TASK,"End":true}}},"Next":"Last"},"Last":{TASK,"End":true}}}`)
	c.S3 = t.TempDir()
	bucket := filepath.Join(c.S3, "b")
	check(t, os.Mkdir(bucket, 0o700))
	check(t, os.WriteFile(filepath.Join(bucket, "items.json"), []byte("[1,2,3]"), 0o600))
	s := play(t, c, "c")
	want := whole(t, s.Root())
	check(t, os.RemoveAll(bucket))
	check(t, s.Editor().Reload(debug.Files{Machine: c.Machine}))
	check(t, finish(s, debug.Continue))
	sameLines(t, want, whole(t, s.Root()))
	if _, err := os.Stat(bucket); err == nil || !strings.Contains(strings.Join(want, ""), "manifest.json") {
		t.Error("the results were written again, or never")
	}
}
