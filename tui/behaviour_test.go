package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/picker"
)

const assigning = `{"StartAt":"Price","States":{"Price":{"Type":"Task","Resource":"arn:aws:states:::lambda:invoke",
	"Parameters":{"FunctionName":"f","Payload.$":"$"},"ResultPath":null,"Assign":{"total.$":"$.Payload.n"},"End":true}}}`

func inlineMap(concurrency string) runtime.Config {
	return configOf(`{"StartAt":"Each","States":{"Each":{"Type":"Map","MaxConcurrency":`+concurrency+`,"End":true,"ItemProcessor":`+twoTasks+`}}}`, "[1,2,3]")
}

func TestStepOverGoesOnToTheNextIteration(t *testing.T) {
	begin(t, inlineMap("1"), Options{}).do("s", "n").sees("● Email #0").do("n").sees("PAUSED", "● Bill #1").
		do("n", "n", "n", "n").sees("SUCCEEDED")
	begin(t, inlineMap("0"), Options{}).do("s", "n").sees("● Email #0")
}

func TestFaultsThatNeverStruckAreTold(t *testing.T) {
	begin(t, shop(), Options{}).do(":fail Charge card#7", ":slow Load cart,seconds=1", "c").sees("SUCCEEDED", "1 fault never struck", "item=7", "has 3 items")
	begin(t, shop(), Options{}).do(declined, "c").sees("FAILED", "not never struck")
	// The fork keeps the events in which the first fault struck.
	begin(t, configOf(twoTasks, "{}"), Options{}).do(":slow Bill,seconds=5", "c", ":fail Email", "c").sees("FAILED", "not never struck")
}

func TestTheLaterOfTwoFaultsWins(t *testing.T) {
	begin(t, configOf(twoTasks, "{}"), Options{}).do(":fail Email,error=One", "c").sees("Email: One").
		do(":fail Email,error=Two", "c").sees("Email: Two", "not One").do("r").sees("with 1 injected fault").do("c").sees("Email: Two")
}

func TestTheGraphShowsAChildOfAMapRun(t *testing.T) {
	j := begin(t, eachOf("STANDARD", "[0,1,2]"), Options{}).sees("· Bill")
	j.do(":fail Email,item=1", "c").sees("child #1 of 3", "✓ Bill", "✗ Email").do("R", "enter", "c").sees("child #0 of 3", "✓ Email")
	run, _ := onAWS(t)
	replay(t, run, Options{}).sees("Charge card", "not · Charge card", "not child #")
}

func TestAMapRunsRowsTellOfCrashesAndWorkers(t *testing.T) {
	c := eachOf("EXPRESS", "[0,1]")
	c.CrashAt = "Bill"
	j := begin(t, c, Options{}).do("c", "m").sees("A crash restarted it")
	if n := strings.Count(j.screen(), "↻ crash"); n != 1 {
		t.Errorf("%d children are marked:\n%s", n, j.screen())
	}
	begin(t, eachOf("STANDARD", "[0,1]"), Options{}).do(":slow Bill,item=1,seconds=60", ":fail Bill,item=0", "c", "m", "j").
		sees("░ worker", "It left a worker running")
}

func TestACaretStaysUnderItsMistake(t *testing.T) {
	text := strings.Repeat("失敗", 30) + "X" + strings.Repeat("x", 70)
	err := asl.Problems{asl.ProblemAt("a.json", text, strings.Index(text, "X"), "wrong", "mend it")}
	for width := 26; width < 200; width++ {
		lines := dialog.Mistakes(fmt.Errorf("wrapped: %w", err))(width)
		source, caret := ansi.Strip(lines[1]), ansi.Strip(lines[2])
		before, _, found := strings.Cut(source, "X")
		if !found || ansi.StringWidth(source) > width || caret != strings.Repeat(" ", ansi.StringWidth(before))+"^" {
			t.Fatalf("in %d columns:\n%s\n%s", width, source, caret)
		}
	}
	begin(t, shop(), Options{Reload: func(*history.Run) (debug.Files, []string, error) { return debug.Files{}, nil, err }}).do("ctrl+r").sees("敗Xxx", "mend it")
}

func TestOnlyAMistakeHasACaret(t *testing.T) {
	text := strings.Repeat("word ", 20) + "end\n^"
	if got := ansi.Strip(strings.Join(dialog.Mistakes(errors.New(text))(40), " ")); got != strings.ReplaceAll(text, "\n", " ") {
		t.Errorf("the error was not shown whole: %s", got)
	}
}

func TestAnEditOfAStateTellsOfMistakesElsewhere(t *testing.T) {
	j := begin(t, configOf(twoTasks, "{}"), Options{}).do("e", "s")
	e, _ := j.dialogs.Top().(*dialog.Editor)
	e.SetText(strings.Replace(e.Text(), `"Next": "Email"`, `"End": true`, 1))
	j.do("ctrl+s").sees(`"Email"`, "not ^", "not 0:0")
}

func TestTheEditorGoesToAMistake(t *testing.T) {
	for _, c := range []struct{ key, place string }{{"s", "Bill:4:11"}, {"d", "definition:7:15"}} {
		j := begin(t, configOf(twoTasks, "{}"), Options{}).do("e", c.key)
		e, _ := j.dialogs.Top().(*dialog.Editor)
		e.SetText(strings.Replace(e.Text(), `"Next": "Email"`, `"Next": "Nowhere"`, 1))
		j.do("ctrl+s").sees(c.place).do("§").sees(`"Next": §"Nowhere"`)
	}
	j := begin(t, shop(), Options{}).do("e", "d")
	e, _ := j.dialogs.Top().(*dialog.Editor)
	e.SetText(strings.TrimSuffix(e.Text(), "}") + "]")
	j.do("ctrl+s", "§").sees("§]")
}

func TestAChildsHeaderKeepsItsNumber(t *testing.T) {
	j := begin(t, distributedShop(), Options{}).do(declined, "c")
	j.session.Root().MapRuns[0].State = strings.Repeat("長い名前", 12)
	j.do("!").sees("… #1  ")
}

func TestADiffSaysThatAForkIsUnfinished(t *testing.T) {
	begin(t, shop(), Options{}).do("c", declined, ":diff").sees("Run 2 is unfinished", "not Run 1 is").do("esc", "c", ":diff").sees("not unfinished")
}

func TestWhyShowsAnAssignAsWritten(t *testing.T) {
	j := begin(t, configOf(assigning, `{"n":3}`), Options{})
	j.feed(tea.WindowSizeMsg{Width: 160, Height: 60})
	j.do("c", "w").sees("total.$", "Assign's $ is the raw result, from before ResultPath.")
}

func TestSlipsGetAHint(t *testing.T) {
	begin(t, configOf(assigning, "{}"), Options{}).do(":break $totl").sees("No state assigns $totl", "Did you mean $total?").
		do(":break $total").sees("Breakpoint set", "not No state").do(":brek Price").sees("did you mean :break?")
}

func TestTheResultFormSaysWhatToType(t *testing.T) {
	for definition, note := range map[string]string{assigning: "Type only what the function returns", twoTasks: "Type the Task's whole result"} {
		c := configOf(definition, "{}")
		c.Stub = false
		begin(t, c, Options{}).do("c", "r").sees(note)
	}
}

func TestANarrowDistributedMapIsNamedSo(t *testing.T) {
	j := begin(t, eachOf("STANDARD", "[0]"), Options{})
	j.feed(tea.WindowSizeMsg{Width: 30, Height: 24})
	j.sees("Dist. Map")
}

func TestThePickerCutsNoPartMidway(t *testing.T) {
	p := picker.New("Open", []Entry{{Group: "Runs", Name: strings.Repeat("a", 70) + "-end", Detail: "SUCCEEDED, Dec 26 08:59:06Z, 1234 events"}})
	p.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	if screen := ansi.Strip(p.View().Content); !strings.Contains(screen, "a-end") || !strings.Contains(screen, "SUCCEEDED, Dec 26 08:59:06Z… ") {
		t.Errorf("the picker is\n%s", screen)
	}
}

func TestACutOffRecording(t *testing.T) {
	whole := begin(t, inlineMap("1"), Options{}).do("c").session.Root()
	run := &history.Run{Events: whole.Events[:5], Missing: history.Lacks{{Text: "One."}, {Text: "Two."}, {Text: "Three."}, {Text: "Four."}}}
	j := replay(t, run, Options{}).sees("PAUSED  (recording ends)", "█┄┄┄", "One.", "Four.")
	j.do(":state Each").sees("Iteration #0, running", "Item 1")
	j.do("9").sees("The recording ends at event 5")
	replay(t, whole, Options{}).sees("not recording ends")
}

// None of these commands moves the cursor or the selection.
func TestTheInspectorFollowsWhatItDependsOn(t *testing.T) {
	j := begin(t, configOf(twoTasks, `{"n":4}`), Options{})
	j.feed(tea.WindowSizeMsg{Width: 160, Height: 50})
	j.do("9").sees("not fault   ").do(":fail Email,error=One").sees("fault   state=Email,error=One").
		do(":fail Email,error=Two").sees("fault   state=Email,error=Two").do(":clear").sees("not fault   ")
	j.do(":watch $.n").sees("$.n = 4").do(":unwatch", ":watch $.n + 1").sees("= 5", "not $.n = 4")
	j.do(":abort", ":wait 2d").sees("waited  2 days")
}
