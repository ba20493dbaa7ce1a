package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/mock"
	"stepback/tui/internal/picker"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readFile(path string) string { return string(must(os.ReadFile(path))) }

func configOf(definition, input string) runtime.Config {
	return runtime.Config{
		Machine: must(asl.Parse(asl.Source{File: "test", JSON: definition})), MachineName: "shop", Input: payload.Raw(input),
		Stub: true, Seed: 7, StartTime: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC),
	}
}

const shopInput = `{"customer":"c-7","total":30,"items":[{"sku":"mug"},{"sku":"tea"},{"sku":"pot"}]}`

func shop() runtime.Config { return configOf(readFile("testdata/shop.asl.json"), shopInput) }

// distributedShop runs its items as a Map Run, one at a time.
func distributedShop() runtime.Config {
	return configOf(strings.NewReplacer(
		`"ItemProcessor": {`, `"MaxConcurrency": 1, "ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"},`,
	).Replace(readFile("testdata/shop.asl.json")), shopInput)
}

const declined = ":fail state=Charge card,item=1,error=Card.Declined,cause=No funds"

type journey struct {
	*driver
	t *testing.T
}

func begin(t *testing.T, c runtime.Config, options Options) journey {
	options.Files = cmp.Or[Files](options.Files, plainFiles{})
	return journey{drive(newModel(must(debug.Start(c)), options), 80, 24), t}
}

func replay(t *testing.T, run *history.Run, options Options) journey {
	options.Files = plainFiles{}
	return journey{drive(newModel(debug.Open(run, runtime.Config{}), options), 80, 24), t}
}

func readRun(path string) *history.Run { return must(history.Read(readFile(path)))[0] }

func (j journey) do(names ...string) journey {
	j.keys(names...)
	return j
}

// sees checks that the screen has each text, and none of those that begin with "not ".
func (j journey) sees(texts ...string) journey {
	j.t.Helper()
	screen := j.screen()
	for _, text := range texts {
		if wanted, absent := strings.CutPrefix(text, "not "); strings.Contains(screen, wanted) == absent {
			j.t.Fatalf("want %q on the screen:\n%s", text, screen)
		}
	}
	return j
}

func shared(t *testing.T, path string) string {
	path = filepath.Join("../../shared/real", path)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the outside data is absent: %v", err)
	}
	return path
}

func TestInjectSaveRedriveAndReplayOnAWSsSample(t *testing.T) {
	folder, saved := shared(t, "mock-config"), filepath.Join(t.TempDir(), "run.json")
	c := configOf(readFile(folder+"/machine.asl.json"), readFile(folder+"/input.json"))
	c.Stub, c.Mocks = false, must(mock.Parse(must(payload.Parse(readFile(folder+"/MockConfigFile.json"))), "", "HappyPathTest"))
	j := begin(t, c, Options{}).sees("PAUSED")
	j.do("s", "s").sees("● Check Address")
	j.do(":fail state=Add to FollowUp,error=Boom", "c").sees("FAILED", "Boom")
	j.do(":save " + saved).sees("Saved")
	j.do("R").sees("resume  Add to FollowUp", "old definition")
	j.do("enter").sees("PAUSED", "since redrive 1").do("c").sees("SUCCEEDED")
	for state, calls := range j.session.Root().Tally().Calls {
		if (calls == 2) != (state == "Add to FollowUp") {
			t.Errorf("%s was called %d times", state, calls)
		}
	}
	replay(t, readRun(saved), Options{}).sees("FAILED", "Boom").
		do("S", "S", "S").sees("not Boom").do("s", "s").sees("Boom").
		do("R", "enter", "c").sees("SUCCEEDED")
}

func TestAWSsOwnHistories(t *testing.T) {
	replay(t, readRun(shared(t, "histories/redriven-task.json")), Options{}).sees("SUCCEEDED", "since redrive 1", "inferred").
		do("!").sees("attempt 1 of 2").do("f").sees("--definition")
	replay(t, readRun(shared(t, "histories/map-fails-fast.json")), Options{}).sees("FAILED", "not inferred").
		do("R").sees("Redrive would", "resume")
}

func TestJourneys(t *testing.T) {
	unanswered := shop()
	unanswered.Stub = false
	type step struct{ keys, sees []string }
	cases := []struct {
		name   string
		config runtime.Config
		steps  []step
	}{
		{"the form offers the errors that Retry names", shop(), []step{
			{keys("s", "s", "s", "f"), keys("Make Charge card fail", "Card.Declined  Gateway.Busy")},
			{keys("right", "down", "a, b", "down", "down", "x", "enter"), keys("whole number")},
			{keys("backspace", "enter", "c"), keys("FAILED", "Gateway.Busy (injected)", "a, b", "#0 attempt 3")},
		}},
		{"why", shop(), []step{
			{keys(declined, "c", "w"), keys("2 of 2", "Redrive would")},
			{keys(":state Anything?"), keys("✓ ", "$.total")},
			{keys("7"), keys("$customer", "set by Load cart")},
			{keys("8"), keys("Choices")},
			{keys("9"), keys("as Express")},
		}},
		{"iterations", shop(), []step{
			{keys(declined, "c"), keys("Charge card #1", "No funds")},
			{keys("]"), keys("Charge card #2", `"pot"`)},
			{keys("]"), keys("has no iteration #3")},
			{keys("!"), keys("Charge card #1", `"tea"`)},
		}},
		{"a Task with no answer asks", unanswered, []step{
			{keys("c"), keys("Load cart has no answer")},
			{keys("esc"), keys("PAUSED", "not no answer")},
			{keys("c", "r", "{", "enter"), keys("is not JSON")},
			{keys(`"customer":1,"total":1,"items":[{"sku":1},{"sku":2}]}`, "enter"), keys("Charge card #0 has no answer")},
			{keys("t", "enter"), keys("Charge card #1 has no answer")},
			{keys("a"), keys("SUCCEEDED")},
			{keys("q"), keys("Quit without saving?")},
		}},
		{"an invalid edit is kept, and a valid one forks", shop(), []step{
			{keys("c", "C", "e", "i", "x", "ctrl+s"), keys("this is not JSON", "x{")},
			{keys("esc", "e", "i"), keys("x{")},
			{keys("right", "backspace", "down", "down", "end", "left", "backspace", "backspace", "0", "ctrl+s", "c"), keys("SUCCEEDED", "fork 2/2", "event 11/11")},
			{keys("F"), keys("input of Load cart edited", "unsaved")},
			{keys("d"), keys("The runs part at Load cart", "- 30", "+ 0")},
			{keys("esc", "up", "enter"), keys("fork 1/2")},
		}},
		{"a state's definition is edited in its Map", shop(), []step{
			{keys(":break 在庫を確保", "c", "e", "s", "right", `"Next":"Nowhere",`, "ctrl+s"), keys("Nowhere", "Definition of")},
			{keys("ctrl+u", "ctrl+k", `{"OutputPath":"$.gone",`, "ctrl+s", "B", "d", "c"), keys("FAILED", "States.Runtime")},
			{keys("w"), keys("OutputPath failed")},
		}},
		{"breakpoints and watches", shop(), []step{
			{keys(`:break Charge card if $.sku == "tea"`, ":watch $.sku", "c"), keys("Breakpoint: Charge card if", `$.sku = "tea"`)},
			{keys("S"), keys(`$.sku = "mug"`)},
			{keys("B"), keys("on ", "1 hit")},
			{keys("space", "esc", ":unwatch", "c"), keys("SUCCEEDED", "not Watches")},
			{keys(":print $.total + 1"), keys("= 31")},
		}},
		{"a watch says why it has no value", shop(), []step{
			{keys(`:watch $ < 1`), keys("$ < 1 = < can't compare")},
		}},
		{"completion and history", shop(), []step{
			{keys(":", "fa", "tab", "state=cha", "tab", ",e", "tab", "tab", "tab"), keys(":fail state=Charge card,error=Gateway.Busy")},
			{keys("enter", ":clear", ":", "up", "up"), keys(":fail state=Charge card")},
			{keys("esc", ":fail state=Charge cart"), keys(`"Charge card"`)},
			{keys(":nope"), keys("no command :nope")},
		}},
		{"search", shop(), []step{
			{keys("c", "/charge"), keys("✓ Charge card #", "n next")},
			{keys("/reserved"), keys("PassStateExited", "reserved")},
			{keys("/nowhere"), keys("No match", "not n next")},
		}},
		{"a Map Run and its children", distributedShop(), []step{
			{keys(declined, "c", "enter"), keys("1 failed", "Child #1")},
			{keys("enter"), keys("Each item #1", "FAILED", "No funds")},
			{keys("["), keys("Each item #0", "SUCCEEDED")},
			{keys("esc"), keys("Child #0")},
			{keys("esc", "R"), keys("keep    1 child", "resume  1 child")},
			{keys("enter", "c"), keys("SUCCEEDED")},
		}},
		{"a state that was not reached shows its definition", shop(), []step{
			{keys(":state Charge card"), keys("Not reached", "Resource")},
		}},
		{"going to the failure undoes a pan", shop(), []step{
			{keys(":fail Load cart", "c", "J", "J"), keys("not │   ✗ Load cart   │")},
			{keys("!"), keys("│   ✗ Load cart   │")},
		}},
		{"a breakpoint on errors stops at a failed state", shop(), []step{
			{keys(":fail Load cart", ":break error", "c"), keys("│   ✗ Load cart   │", "╭ ✗ Load cart", "Task, failed")},
		}},
		{"the outline has a line for each state", shop(), []step{
			{keys("V"), keys("▶● Load cart  Lambda", "╭· Charge card  Lambda  retry 2")},
			{keys("j", "j", "V"), keys("╭ · Each item", "╔ Map")},
		}},
		{"the panes are resized", shop(), []step{
			{keys("+"), keys("4 Calls ────────╮")},
			{keys("+"), keys("not Data")},
			{keys("_", "_", "_", "_"), keys("Data", "not 4 Calls")},
			{keys("_"), keys("at its narrowest")},
		}},
		{"the inspector is titled by the event", shop(), []step{{keys(declined, "c", "3"), keys("╭ Event 43 ─")}}},
		{"play runs to the end", shop(), []step{{keys("space"), keys("SUCCEEDED")}}},
		{"refusals say why", shop(), []step{
			{keys("R"), keys("RUNNING and cannot be redriven")},
			{keys("o"), keys("is not inside a Map")},
			{keys(":abort"), keys("ABORTED")},
			{keys("s"), keys("The run has ended")},
			{keys(":wait 15d", "R"), keys("period exceeded")},
			{keys(":save /no/such/folder/x.json"), keys("Not saved")},
		}},
		{"escapes stay text", shop(), []step{
			{keys(`:print "a\u001b[2Jb"`), keys(`a\u001b[2Jb`)},
		}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			j := begin(t, c.config, Options{})
			for _, step := range c.steps {
				j.do(step.keys...).sees(step.sees...)
			}
		})
	}
}

func TestPastedCommands(t *testing.T) {
	j := begin(t, shop(), Options{})
	j.feed(tea.PasteMsg{Content: ":break Done\r" + declined + "\n"})
	j.do(":").feed(tea.PasteMsg{Content: "watch $.sku\n"})
	j.do("c").sees("FAILED", "Watches")
}

func TestQuitAsksOnlyWhenWorkIsUnsaved(t *testing.T) {
	if j := begin(t, shop(), Options{}).do(declined, "c", "q"); !j.exited {
		t.Error("q asked, with nothing to lose")
	}
	j := begin(t, shop(), Options{}).do("e", "i", "ctrl+s", "q")
	if j.exited {
		t.Error("q lost an edit")
	}
	if j.do("s", filepath.Join(t.TempDir(), "run.json"), "enter", "q"); !j.exited {
		t.Error("q asked, after a save")
	}
}

func TestAChangedFileIsOfferedForReload(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.json")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(readFile("testdata/shop.asl.json"))
	reload := func(*history.Run) (debug.Files, []string, error) {
		machine, err := asl.Parse(asl.Source{File: "shop.json", JSON: readFile(path)})
		return debug.Files{Machine: machine}, nil, err
	}
	j := begin(t, shop(), Options{Watched: []string{path}, Reload: reload})
	write("{")
	j.do("j").sees("changed on disk").do("ctrl+r").sees("shop.json:1:").do("esc")
	write(`{"StartAt":"New","States":{"New":{"Type":"Succeed"}}}`)
	j.do("r", "enter").sees("● New", "not changed on disk")
}

// hanging is real code whose first call never returns by itself.
type hanging struct{ calls int }

func (*hanging) Takes(call *runtime.Call) bool { return call.State.Name == "Load cart" }

func (h *hanging) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	if h.calls++; h.calls == 1 {
		<-ctx.Done()
		return runtime.Answer{}, ctx.Err()
	}
	return runtime.Answer{Result: call.Input, Log: "loaded \x1b[31mfine"}, nil
}

func TestTheScreenLivesDuringARealCall(t *testing.T) {
	c := shop()
	c.Worker = &hanging{}
	j := begin(t, c, Options{})
	_, waiting := j.Update(keyPresses("s")[0])
	j.sees("Calling Load cart", "esc cancel").do("3").sees("Lambda").do("c").sees("under way").do("esc")
	j.feed(waiting())
	j.sees("cancelled", "PAUSED").do("1", "s", "k").sees("stderr", `loaded \x1b[31mfine`)
}

func TestALongMoveCanBePaused(t *testing.T) {
	c := configOf(`{"StartAt":"Spin","States":{"Spin":{"Type":"Choice","Choices":[{"Variable":"$.n","IsPresent":false,"Next":"Spin"}],"Default":"End"},"End":{"Type":"Succeed"}}}`, `{}`)
	c.NoLimits = true
	j := begin(t, c, Options{})
	_, next := j.Update(keyPresses("c")[0])
	j.sees("RUNNING", "space pause").do("space").sees("PAUSED")
	events := len(j.session.Root().Events)
	if j.feed(next()); len(j.session.Root().Events) != events {
		t.Error("the run went on after the pause")
	}
}

type remoteChildren map[string]*history.Run

func (r remoteChildren) LoadChild(_ context.Context, arn string) (*history.Run, error) {
	if run := r[arn]; run != nil {
		return run, nil
	}
	return nil, errors.New("AccessDenied")
}

func TestChildrenAreLoadedWhenOpened(t *testing.T) {
	run := begin(t, distributedShop(), Options{}).do(declined, "c").session.Root()
	local := run.MapRuns[0]
	remote := &history.MapRun{ARN: local.ARN, State: local.State, Event: local.Event, Status: local.Status}
	for i := range 2 {
		remote.AddRemote(fmt.Sprint("arn:child:", i), local.Child(i))
	}
	run.MapRuns[0] = remote
	replay(t, run, Options{}).do("!").sees("does not hold the events of child #1")
	replayStubbed(t, run, debug.Loader{Child: remoteChildren{"arn:child:1": local.Open(1)}.LoadChild}).
		do("!").sees("Each item #1", "No funds").do("[").sees("AccessDenied")
}

func TestTheMouseSelects(t *testing.T) {
	j := begin(t, shop(), Options{}).do("c")
	click := func(text string) {
		for y, line := range strings.Split(j.screen(), "\n") {
			if before, _, ok := strings.Cut(line, text); ok {
				j.feed(tea.MouseClickMsg{X: len([]rune(before)), Y: y, Button: tea.MouseLeft})
				return
			}
		}
		t.Fatalf("no %q to click", text)
	}
	click("Charge card")
	j.sees("✓ Charge card #")
	click("8 Def")
	j.sees("Resource")
	click("Calls")
	j.sees("Load cart", "not Each item ═")
}

func TestCopy(t *testing.T) {
	begin(t, shop(), Options{}).do("tab", "/total", "Y").sees("Copied $.total").do("y").sees("Copied 30")
}

func TestPicker(t *testing.T) {
	p := picker.New("Open", []Entry{{Group: "Samples", Name: "orders", Detail: "A shop"}, {Group: "Files", Name: "a.json", Detail: "definition"}, {Group: "Files", Name: "b.json", Detail: "history"}})
	p.Update(tea.WindowSizeMsg{Width: 40, Height: 10})
	for _, name := range keys("json", "down", "enter") {
		for _, key := range keyPresses(name) {
			p.Update(key)
		}
	}
	if screen := p.View().Content; p.Chosen != 2 || strings.Contains(screen, "orders") {
		t.Errorf("chose %d from:\n%s", p.Chosen, screen)
	}
}

// keyPresses are those of a key's name ("s", "enter", "ctrl+s"), or else of
// typing the text. A whole command or search (":save x", "/x") ends with enter.
func keyPresses(name string) (presses []tea.KeyPressMsg) {
	if _, ok := namedKeys[name]; ok {
		return append(presses, keyPress(name))
	}
	if name == "space" {
		name = " "
	}
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" {
			return append(presses, tea.KeyPressMsg{Code: keyPresses(rest)[0].Code, Mod: mod})
		}
	}
	for _, r := range name {
		presses = append(presses, keyPress(string(r)))
	}
	if utf8.RuneCountInString(name) > 1 && (name[0] == ':' || name[0] == '/') {
		presses = append(presses, tea.KeyPressMsg{Code: tea.KeyEnter})
	}
	return presses
}

// keys presses keys, each as keyPresses reads it.
func (d *driver) keys(names ...string) {
	for _, name := range names {
		for _, key := range keyPresses(name) {
			d.feed(key)
		}
		d.frame().lines() // some keys act on what was last drawn
	}
}

// screen is the screen as plain text.
func (d *driver) screen() string {
	var text strings.Builder
	for _, line := range d.frame().lines() {
		text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return text.String()
}

func keys(names ...string) []string { return names }
