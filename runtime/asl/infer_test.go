package asl_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// events reads a history written as "id previous Type [name or error]", with semicolons between.
func events(script string) *history.Run {
	run := &history.Run{}
	for entry := range strings.SplitSeq(script, ";") {
		words := append(strings.Fields(entry), "")
		e := history.Event{Type: history.Type(words[2]), Name: words[3]}
		e.ID, _ = strconv.Atoi(words[0])
		e.Previous, _ = strconv.Atoi(words[1])
		if strings.HasSuffix(words[2], "Failed") {
			e.Name, e.Failure = "", &history.Failure{Error: words[3]}
		}
		run.Events = append(run.Events, e)
	}
	return run
}

const (
	loopThenCatch = `1 0 ExecutionStarted; 2 0 ChoiceStateEntered C; 3 2 ChoiceStateExited C; 4 3 WaitStateEntered W; 5 4 WaitStateExited W;
		6 5 ChoiceStateEntered C; 7 6 ChoiceStateExited C; 8 7 TaskStateEntered T; 9 8 TaskScheduled; 10 9 TaskStarted; 11 10 TaskFailed Boom;
		12 11 TaskStateExited T; 13 12 PassStateEntered Z; 14 13 PassStateExited Z; 15 14 ExecutionSucceeded`
	retriedParallel = `1 0 ExecutionStarted; 2 0 ParallelStateEntered P; 3 2 ParallelStateStarted; 4 3 PassStateEntered A; 5 3 FailStateEntered F;
		6 5 ParallelStateStarted; 7 6 FailStateEntered F; 8 6 PassStateEntered A; 9 8 PassStateExited A; 10 9 WaitStateEntered B`
	inlineMap = `1 0 ExecutionStarted; 2 0 MapStateEntered M; 3 2 MapStateStarted; 4 3 MapIterationStarted M; 5 4 PassStateEntered I`
	mapRun    = `1 0 ExecutionStarted; 2 0 MapStateEntered M; 3 2 MapStateStarted; 4 3 MapRunStarted`
	withGap   = `1 0 ExecutionStarted; 2 0 PassStateEntered A; 3 2 PassStateExited A; 8 7 PassStateEntered Z`
)

func TestInfer(t *testing.T) {
	for script, want := range map[string]string{
		loopThenCatch:          "C:Choice ?>W ?>T; W:Wait ->C; T:Task !Boom>Z; Z:Pass",
		retriedParallel:        "P:Parallel{A:Pass ->B; B:Wait}{F:Fail}",
		inlineMap:              "M:Map{I:Pass}",
		mapRun:                 "M:Map{(not recorded):Pass}",
		withGap:                "A:Pass; Z:Pass",
		"1 0 ExecutionStarted": "(not recorded):Pass",
	} {
		if got := outline(asl.Infer(timeline.New(events(script))).Root); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestInferDrawsAProcessorFromAChild(t *testing.T) {
	run, children := events(mapRun), &history.MapRun{State: "M", Event: 4}
	children.Add(payload.Raw("{}"), 1)
	children.Attach(0, events(loopThenCatch))
	children.SetStatus(0, history.Succeeded)
	run.MapRuns = []*history.MapRun{children}
	m := asl.Infer(timeline.New(run))
	if got := outline(m.Root); got != "M:Map{C:Choice ?>W ?>T; W:Wait ->C; T:Task !Boom>Z; Z:Pass}" || !m.State("M").Map.Distributed {
		t.Errorf("got %s", got)
	}
}

func TestMisfits(t *testing.T) {
	const loop = `{"StartAt": "C", "States": {
		"C": {"Type": "Choice", "Choices": [{"Variable": "$.a", "IsNull": true, "Next": "W"}], "Default": "T"},
		"W": {"Type": "Wait", "Seconds": 1, "Next": "C"},
		"T": {"Type": "Task", "Resource": "${f}", "Catch": [{"ErrorEquals": ["Boom"], "Next": "Z"}], "End": true},
		"Z": {"Type": "Pass", "End": true}}}`
	const distributed = `{"StartAt": "M", "States": {"M": {"Type": "Map", "End": true, "ItemProcessor":
		{"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"}, "StartAt": "I", "States": {"I": {"Type": "Pass", "End": true}}}}}}`
	edit := func(old, edited string) string { return strings.ReplaceAll(loop, old, edited) }
	inline, child := strings.Replace(distributed, "DISTRIBUTED", "INLINE", 1), "1 0 ExecutionStarted; 2 0 PassStateEntered I"
	for _, c := range [][3]string{
		{loop, loopThenCatch, ""},
		{edit(`"Next": "C"`, `"Next": "${c}"`), loopThenCatch, ""},
		{edit(`"W"`, `"w"`), loopThenCatch, `the run enters "W", which the definition lacks (it has "w")`},
		{edit(`"Wait", "Seconds": 1`, `"Pass"`), loopThenCatch, `"W" is a Wait in the run, but a Pass in the definition`},
		{edit(`"StartAt": "C"`, `"StartAt": "W"`), loopThenCatch, `the run starts at "C", but the definition at "W"`},
		{edit(`"Next": "C"`, `"Next": "T"`), loopThenCatch, `the run goes from "W" to "C", but the definition has no such transition`},
		{edit(`"Pass", "End": true`, `"Pass", "Next": "T"`), loopThenCatch, `the run ends after "Z", but the definition goes on to "T"`},
		{strings.Replace(edit(`"Pass", "End": true`, `"Succeed"`), `"Next": "Z"}], "End": true`, `"Next": "W"}], "Next": "Z"`, 1), strings.ReplaceAll(loopThenCatch, "PassState", "SucceedState"),
			`the run catches Boom in "T" and goes to "Z", but no catcher in the definition does`},
		{distributed, mapRun, ""},
		{distributed, child, ""},
		{distributed, inlineMap, `"M" is an inline Map in the run, but distributed in the definition`},
		{inline, mapRun, `"M" is a Distributed Map in the run, but inline in the definition`},
		{inline, child, `"I" is at the top level in the run, but inside "M" in the definition`},
	} {
		if got := strings.Join(parse(t, c[0]).Misfits(timeline.New(events(c[1]))), "\n"); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}

func TestRecordingsFitTheirDefinitions(t *testing.T) {
	recordings(t, func(recording payload.Value, source asl.Source) {
		if text(recording, "compare") != "history" {
			return
		}
		runs, err := history.Read(payload.JSON(payload.Field(recording, "events")))
		m, invalid := asl.Parse(source)
		if err != nil || invalid != nil {
			t.Fatal(source.File, err, invalid)
		}
		folded := timeline.New(runs[0])
		if misfits := m.Misfits(folded); misfits != nil {
			t.Errorf("%s: %q", source.File, misfits)
		}
		inferred := asl.Infer(folded)
		for _, e := range runs[0].Events {
			if e.Type.Entered() && inferred.State(e.Name) == nil {
				t.Errorf("%s: %s is not drawn", source.File, e.Name)
			}
		}
		for _, s := range inferred.States {
			leadsHere := func(from *asl.State) bool {
				return slices.ContainsFunc(from.Edges(), func(e asl.Edge) bool { return e.To == s })
			}
			if s != s.Scope.Start && !slices.ContainsFunc(s.Scope.States, leadsHere) {
				t.Errorf("%s: no edge leads to %s", source.File, s.Name)
			}
		}
	})
}
