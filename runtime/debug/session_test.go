package debug_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/tui/wording"
)

// counter is real code for the Tasks that it has a count for. It returns how often it was called.
type counter map[string]int

func (c counter) Takes(call *runtime.Call) bool {
	_, ok := c[call.State.Name]
	return ok
}

func (c counter) Do(_ context.Context, call *runtime.Call) (runtime.Answer, error) {
	c[call.State.Name]++
	return runtime.Answer{Result: payload.Int(c[call.State.Name])}, nil
}

// refusing is real code that fails the Task of that name.
type refusing string

func (r refusing) Takes(call *runtime.Call) bool { return call.State.Name == string(r) }

func (refusing) Do(context.Context, *runtime.Call) (runtime.Answer, error) {
	return runtime.Answer{Failure: &history.Failure{Error: "Refused"}}, nil
}

func machine(t testing.TB, definition string) *asl.Machine {
	t.Helper()
	definition = strings.ReplaceAll(definition, "TASK", `"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f"`)
	m, err := asl.Parse(asl.Source{File: "test", JSON: definition})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func config(t testing.TB, definition string) runtime.Config {
	return runtime.Config{
		Machine: machine(t, definition), Input: payload.Raw(`{"n":0,"items":[{"n":1},{"n":2},{"n":3}]}`),
		Stub: true, Seed: 1, StartTime: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC),
	}
}

// finish breaks a move off after every step, which must not change where it goes.
func finish(s *debug.Session, move debug.Move) error {
	expired, cancel := context.WithCancel(context.Background())
	cancel()
	for ; ; move = debug.Resume {
		switch stop := s.Move(expired, move); stop.Reason {
		case debug.Moving:
		case debug.Calling:
			apply, err := stop.Job(context.Background())
			if err != nil {
				return err
			}
			apply()
		case debug.Asking:
			return stop.Call
		case debug.Stuck:
			return stop.Err
		default:
			return stop.Err
		}
	}
}

// where tells the fork, the child, the selected state and, unless it is an entry, the event at the cursor.
func where(s *debug.Session) string {
	words := append(s.Children().Trail(), s.Selection().State)
	text := strings.Join(words, " > ")
	if visit := s.Selection().Visit; visit != nil {
		for _, item := range visit.Items() {
			text += " #" + strconv.Itoa(item)
		}
	}
	if kind := s.Run().Events[s.Cursor()].Type; !kind.Entered() {
		text += " " + strings.TrimPrefix(string(kind), "LambdaFunction")
	}
	if _, current := s.Forks(); current > 0 {
		text = fmt.Sprintf("[%d] %s", current, text)
	}
	return text
}

func reopen(t *testing.T, s *debug.Session, bare bool) *debug.Session {
	t.Helper()
	var file bytes.Buffer
	if err := s.Root().Write(&file); err != nil {
		t.Fatal(err)
	}
	runs, err := history.Read(file.String())
	if err != nil {
		t.Fatal(err)
	}
	if bare {
		runs[0].Definition, runs[0].Setup = nil, nil
	}
	return debug.Open(runs[0], runtime.Config{})
}

// play follows a script. Each line is an action and, after "=>", where it leads, what it prints, or "error: " and a part of that.
func play(t *testing.T, c runtime.Config, script string) *debug.Session {
	t.Helper()
	s, err := debug.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.TrimSpace(script)) {
		action, want, checked := strings.Cut(strings.TrimSpace(line), " => ")
		if action == "reopen" || action == "reopen bare" {
			s, action = reopen(t, s, action == "reopen bare"), "look"
		}
		got, err := do(t, s, action)
		if part, refused := strings.CutPrefix(want, "error: "); refused && err != nil && strings.Contains(wording.Error(err), part) {
			continue
		}
		if got == "" {
			got = where(s)
		}
		if err != nil || checked && got != want {
			t.Fatalf("%s: got %q, %v", strings.TrimSpace(line), got, err)
		}
	}
	return s
}

func do(t *testing.T, s *debug.Session, action string) (string, error) {
	moves := map[string]debug.Move{"s": debug.Step, "S": debug.Back, "n": debug.Over, "o": debug.Out, "c": debug.Continue, "C": debug.Rewind, "play": debug.Play}
	if move, ok := moves[action]; ok {
		return "", finish(s, move)
	}
	verb, argument, _ := strings.Cut(action, " ")
	number, _ := strconv.Atoi(argument)
	value, _ := payload.Parse(argument)
	switch verb {
	case "look":
	case "break":
		_, err := s.Breakpoints().Set(argument)
		return "", err
	case "off":
		s.Breakpoints().All()[number].Off = true
	case "fail":
		fault, err := fault.ParseFail(argument)
		if err != nil {
			t.Fatal(err)
		}
		return "", s.Inject(fault)
	case "clear":
		s.ClearFaults()
	case "print":
		value, err := s.Print(argument)
		return payload.JSON(value), err
	case "redrive":
		return "", s.Redrive()
	case "restart":
		return "", s.Restart(argument, debug.Files{})
	case "wait":
		return "", s.Wait(time.Duration(number) * 24 * time.Hour)
	case "abort":
		return "", s.Abort()
	case "crash":
		return "", s.Crash()
	case "!":
		return "", s.Selector().GoToFailure()
	case "item":
		return "", s.Selector().ChooseIteration(number)
	case "shift":
		return "", s.Selector().ShiftIteration(number)
	case "visit":
		return "", s.Selector().ShiftVisit(number)
	case "leave":
		s.Children().Leave()
	case "switch":
		return "", s.Switch(number)
	case "input":
		return "", s.Editor().EditInput(value)
	case "answer":
		return "", s.Editor().EditAnswer(runtime.Answer{Result: value})
	case "define":
		return "", s.Editor().EditDefinition(machine(t, argument))
	case "calls":
		return strconv.Itoa(s.Root().Tally().Calls[argument]), nil
	default:
		t.Fatalf("the script has no action %q", verb)
	}
	return "", nil
}

func TestARealCallIsMadeOnce(t *testing.T) {
	c, calls := config(t, line), counter{"A": 0, "B": 0}
	c.Worker = calls
	s := play(t, c, `
		c => C ExecutionSucceeded
		C => A
		c => C ExecutionSucceeded
		C
		fail C => [1] A
		c => [1] C ExecutionFailed`)
	if calls["A"] != 1 || calls["B"] != 1 {
		t.Errorf("calls: %v", calls)
	}
	if forks, _ := s.Forks(); !forks[0].Unsaved {
		t.Error("real calls are not marked as unsaved")
	}
}

func TestHowTheUserStepsLeavesNoTrace(t *testing.T) {
	for _, definition := range []string{line, fan, inlineMap, mapRun} {
		var straight, wandered bytes.Buffer
		err := errors.Join(
			play(t, config(t, definition), "c").Root().Write(&straight),
			play(t, config(t, definition), "s\ns\nS\nbreak error\nC\nn\nc\nS\nc").Root().Write(&wandered))
		if err != nil || straight.String() != wandered.String() {
			t.Errorf("the histories differ (%v) for %s", err, definition)
		}
	}
}

func TestAStepPastAChildsEndSaysHowItEnded(t *testing.T) {
	s, err := debug.Start(config(t, `{"StartAt":"M","States":{"M":{"Type":"Map","ItemsPath":"$.items","End":true,
		"ItemProcessor":{`+children+`,"StartAt":"P","States":{"P":{"Type":"Pass","End":true}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(finish(s, debug.Continue), s.Children().Enter(history.ChildHop(0, 1))); err != nil {
		t.Fatal(err)
	}
	if got, want := s.Move(t.Context(), debug.Step).Text, "Back in the parent; M #1 is SUCCEEDED."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
