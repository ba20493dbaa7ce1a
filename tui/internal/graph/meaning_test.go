package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/pane"
)

func machineOf(t *testing.T, start string, states object) *asl.Machine {
	t.Helper()
	return compile(t, object{"StartAt": start, "States": states})
}

func with(state, more object) object {
	for key, value := range more {
		state[key] = value
	}
	return state
}

func expect(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}

func TestTraits(t *testing.T) {
	const integration = "arn:aws:states:::"
	retry := func(attempts ...int) (list []object) {
		for i, n := range attempts {
			list = append(list, object{"ErrorEquals": []string{fmt.Sprint("E", i)}, "MaxAttempts": n})
		}
		return list
	}
	for _, c := range []struct {
		fields  object
		want    string
		borders []string
	}{
		{object{}, "", []string{"Task"}},
		{object{"Resource": "arn:aws:lambda:us-east-1:123456789012:function:f", "Retry": retry(0, 3, 2)}, "Lambda, retry 3+2", []string{"Lambda", "retry 3+2"}},
		{object{"Resource": integration + "lambda:invoke.waitForTaskToken", "TimeoutSeconds": 3600}, "Lambda callback, timeout 1h", []string{"Lambda", "callback", "timeout 1h"}},
		{object{"Resource": integration + "dynamodb:updateItem", "TimeoutSecondsPath": "$.t"}, "dynamodb:updateItem, timeout $.t", []string{"dynamodb", "updateItem"}},
		{object{"Resource": integration + "aws-sdk:s3:getObject", "Retry": retry(0)}, "s3:getObject", []string{"s3", "getObject"}},
		{object{"Resource": integration + "ecs:runTask.sync"}, "ecs:runTask.sync", []string{"ecs", "runTask.sync"}},
		{
			object{"Resource": "arn:aws:states:us-east-1:123456789012:activity:a", "Retry": retry(1), "TimeoutSeconds": 90, "HeartbeatSeconds": 10},
			"Activity, retry 1, timeout 90s, heartbeat 10s", []string{"Activity", "retry 1", "◷≤90s ♡≤10s"},
		},
	} {
		m := machineOf(t, "A", object{"A": with(task(""), c.fields)})
		phrases := traitsOf(m.Root.Start).phrases()
		if got := strings.Join(phrases, phraseGap); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		expect(t, Plain(m, 80, nil), phrases...)
		expect(t, picture(New(m), Frame{Width: 42, Height: 4}), c.borders...)
		if inferred := traitsOf(asl.Infer(play(t, m, "A")).Root.Start).call(); c.fields["TimeoutSecondsPath"] == nil && c.want != "" && inferred != phrases[0] {
			t.Errorf("the events of %q tell of %q", c.want, inferred)
		}
		if l := layOut(m.Root, form{}, 41); l.h != 4 {
			t.Errorf("%q takes %d rows", c.want, l.h)
		}
	}
}

func TestAnActionThatTheBorderWouldCutHasARow(t *testing.T) {
	m := machineOf(t, "A", object{"A": with(task(""), object{"Resource": "arn:aws:states:::aws-sdk:rekognition:startContentModeration.waitForTaskToken", "TimeoutSeconds": 60})})
	expect(t, picture(New(m), Frame{Width: 42, Height: 5}), "╭ rekognition", "startContentModeration callback", "timeout 1m")
}

func TestANarrowBoxStillNamesItsService(t *testing.T) {
	for resource, want := range map[string]string{"lambda:invoke": "λ", "dynamodb:getItem": "dyna…"} {
		m := machineOf(t, "A", object{"A": with(task(""), object{"Resource": "arn:aws:states:::" + resource})})
		expect(t, picture(New(m), Frame{Width: 14, Height: 4}), want)
	}
}

func TestRetryOnAMapIsNotRetryOnItsTask(t *testing.T) {
	retry := object{"Retry": []object{{"ErrorEquals": []string{"States.ALL"}, "MaxAttempts": 2}}}
	each := func(inner object) object {
		return object{"Type": "Map", "MaxConcurrency": 1, "End": true, "ItemProcessor": object{"StartAt": "Work", "States": object{"Work": inner}}}
	}
	onMap, onTask := machineOf(t, "Each", object{"Each": with(each(task("")), retry)}), machineOf(t, "Each", object{"Each": each(with(task(""), retry))})
	f := Frame{Width: 42, Height: 8}
	expect(t, picture(New(onMap), f), "Each  retry 2, concurrency 1")
	expect(t, picture(New(onTask), f), "╰ retry 2 ■")
	expect(t, Mermaid(onMap), `"Each (Map, retry 2, concurrency 1)"`, `["Work"]`)
	expect(t, Mermaid(onTask), `"Each (Map, concurrency 1)"`, `["Work<br>retry 2"]`)
}

func TestTheMachinesTimeout(t *testing.T) {
	m := compile(t, object{"TimeoutSeconds": 300, "StartAt": "A", "States": object{"A": task("")}})
	expect(t, Plain(m, 80, nil), "start, timeout 5m")
	expect(t, Mermaid(m), "Start<br>timeout 5m")
}

func TestOnlyTheWinnerIsLit(t *testing.T) {
	choosing := func(kind int) *asl.Machine {
		return machineOf(t, "Set", object{
			"Set":  object{"Type": "Pass", "Result": object{"job": object{"kind": kind}}, "Next": "Pick"},
			"Pick": object{"Type": "Choice", "Choices": []object{rule(1, "Work"), rule(2, "Work"), rule(3, "Work"), rule(4, "Work")}, "Default": "Work"},
			"Work": with(task(""), object{"Catch": []object{catcher("Busy", "Done"), catcher("States.ALL", "Done")}}),
			"Done": object{"Type": "Succeed"},
		})
	}
	for kind, want := range [][]string{
		{"· $.job.kind == 1", "· $.job.kind == 2", "✓ default"},
		{"✓ $.job.kind == 1", "· $.job.kind == 2", "· default"},
		{"· $.job.kind == 1", "✓ $.job.kind == 2", "· default"},
		{"✓ $.job.kind == 3", "· $.job.kind == 4", "· default"},
	} {
		m := choosing(kind)
		expect(t, picture(New(m), atEnd(play(t, m), 80, 40)), want...)
	}
	m := choosing(2)
	tl := play(t, m, "state=Work,error=Other")
	expect(t, picture(New(m), atEnd(tl, 80, 40)), "· Busy", "✓ States.ALL")

	withoutData := &history.Run{Events: slices.Clone(tl.Run().Events)}
	for i := range withoutData.Events {
		withoutData.Events[i].Payload = history.Event{}.Payload
	}
	expect(t, picture(New(m), atEnd(timeline.New(withoutData), 80, 40)), "? $.job.kind == 1", "? default")
}

func TestAStateIsDrawnFailedFromItsError(t *testing.T) {
	m := machineOf(t, "Work", object{
		"Work": with(task(""), object{"Retry": []object{{"ErrorEquals": []string{"Busy"}, "MaxAttempts": 1}}, "Catch": []object{catcher("Busy", "Stop")}}),
		"Stop": object{"Type": "Fail"},
	})
	tl := play(t, m, "state=Work,error=Busy")
	for at, e := range tl.Run().Events {
		f := Frame{Timeline: tl, Cursor: at, Width: 60, Height: 30}
		switch kind := string(e.Type); {
		case kind == "FailStateEntered":
			expect(t, picture(New(m), f), "! Work", "✗ Stop")
		case kind == "LambdaFunctionFailed":
			expect(t, picture(New(m), f), "✗ Work")
		case strings.HasPrefix(kind, "LambdaFunction"):
			expect(t, picture(New(m), f), "● Work")
		}
	}
}

func TestDownFollowsNext(t *testing.T) {
	m := machineOf(t, "Work", object{
		"Work":   with(task("Done"), object{"Catch": []object{catcher("States.ALL", "Repair")}}),
		"Repair": task("Done"),
		"Done":   object{"Type": "Succeed"},
	})
	if got := New(m).Neighbour(Frame{Width: 42, Height: 18, Selected: "Work"}, pane.Down); got != "Done" {
		t.Errorf("down leads to %q", got)
	}
}

func TestWrappedBranchesSaySo(t *testing.T) {
	var branches []object
	for i := range 4 {
		name := fmt.Sprint("AVeryLongNameIndeed", i)
		branches = append(branches, object{"StartAt": name, "States": object{name: task("")}})
	}
	m := machineOf(t, "All", object{"All": object{"Type": "Parallel", "Branches": branches, "End": true}})
	g := New(m)
	expect(t, picture(g, Frame{Width: 42, Height: 40, Selected: "AVeryLongNameIndeed1"}), "branches 1-2 of 4", "branches 3-4 of 4")
	expect(t, g.caption, "branch 2 of 4")
	expect(t, picture(g, Frame{Width: 34, Height: 40}), "branch 1 of 4", "branch 2 of 4")
	if got := picture(g, Frame{Width: 160, Height: 40}); strings.Contains(got, " of 4") {
		t.Errorf("branches side by side are numbered:\n%s", got)
	}
	if narrow, wide := g.Width(42, 160), New(shaped(t, "chain", 30)).Width(42, 160); narrow <= 42 || wide != 42 {
		t.Errorf("four branches ask for %d columns, and a chain for %d", narrow, wide)
	}
}

func TestNarrowLabelsKeepTheirValues(t *testing.T) {
	const condition = `$.record.Item.executionstatus.S == "IN_PROGRESS"`
	for width, want := range map[int]string{
		60: `…executionstatus.S == "IN_PROGRESS"`, 20: `…executionstatus.S|== "IN_PROGRESS"`, 16: `…executionstatu…|== "IN_PROGRESS"`,
	} {
		if lines, _ := new(form).fitLabel(&link{}, []string{condition}, width); strings.Join(lines, "|") != want {
			t.Errorf("at %d: %q", width, lines)
		}
	}
}

func TestScrollbar(t *testing.T) {
	m := shaped(t, "chain", 30)
	tl := play(t, m, "Step 0020")
	g, f := New(m), atEnd(tl, 42, 10)
	bar := func() string {
		g.View(f)
		return ansi.Strip(strings.Join(g.scrollbar, ""))
	}
	if f.Selected = "Step 0000"; bar() != "█││││▶✗│││" {
		t.Errorf("at the failure, it is %s", bar())
	}
	f.Cursor = tl.Visits("Step 0010")[0].First()
	if g.ScrollTo(9); bar() != "│││▶││││██" {
		t.Errorf("before the failure, it is %s", bar())
	}
	if f.Height = 200; bar() != "" {
		t.Errorf("with all in view, it is %s", bar())
	}
}

func TestOutline(t *testing.T) {
	order := load(t, "order")
	g := New(order)
	g.ToggleOutline()
	golden(t, "order-outline", picture(g, atEnd(play(t, order, "state=Charge card,error=Card.Declined,item=1"), 60, 12)))

	for _, n := range []int{30, 100} {
		m := shaped(t, "chain", n)
		g, f := New(m), Frame{Width: 42, Height: 16}
		g.ToggleOutline()
		for i, s := range m.States {
			if f.Selected = g.Neighbour(f, pane.Down); f.Selected != s.Name {
				t.Fatalf("line %d is %q", i, f.Selected)
			}
			if expect(t, picture(g, f), s.Name); g.Overflows() != (n > 30) {
				t.Fatalf("%d states overflow: %v", n, g.Overflows())
			}
		}
	}
}

func TestAPlaceholderNeitherMakesNorHidesAnEnd(t *testing.T) {
	m := machineOf(t, "A", object{
		"A": object{"Type": "Choice", "Choices": []object{rule(1, "B")}, "Default": "${After}"},
		"B": object{"Type": "${Kind}", "End": true},
	})
	if got := Mermaid(m); !strings.Contains(got, "s1 --> finish") || strings.Contains(got, "s2 --> finish") {
		t.Errorf("B is an end, and what follows ${After} is not known:\n%s", got)
	}
	if got := Plain(m, 80, nil); strings.Count(got, endMark) != 1 {
		t.Errorf("B alone should be marked as an end:\n%s", got)
	}
}
