package tui

import (
	"errors"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/picker"
	"stepback/tui/internal/theme"
	"stepback/tui/userstate"
)

func TestFindingOnesWay(t *testing.T) {
	for name, c := range map[string]struct{ keys, sees []string }{
		"the help is searched":            {keys("?", "/backoff"), keys("Legend: the lists", "╌", "not Step back")},
		"the help explains a command":     {keys(":help break"), keys(":break error Card.Declined", "not Step back")},
		"other words are searched for":    {keys(":help iteration"), keys("[ ]", ":item N")},
		"an action has a name":            {keys(":continue"), keys("SUCCEEDED")},
		"in words too":                    {keys(":step over"), keys("● Anything?")},
		"a word of its help finds it":     {keys(":", "whole screen", "tab"), keys(":zoom", "key: z")},
		"tab says what each one does":     {keys(":", "re", "tab", "tab"), keys(":restart", "Start again")},
		"next is delve's":                 {keys(":next"), keys("● Anything?")},
		"the legend has a name":           {keys(":legend"), keys("Legend: statuses", "not Explain")},
		"the help explains an action":     {keys(":help step over"), keys("╭ :over")},
		"and a key":                       {keys(":help R"), keys("Redrive: shows", "not Restart")},
		"and answers a slip":              {keys(":help brek"), keys("Did you mean :help break?")},
		"a digit is like no command":      {keys(":5"), keys("tab lists them")},
		"a command may be full-width":     {keys(":ｓｔａｔｅ　在庫を確保"), keys("╭ · 在庫を確保")},
		"a cut failure can be read":       {keys(":fail state=Load cart,cause="+strings.Repeat("word ", 90)+"last", "c", ":message"), keys("✗ Load cart: States.TaskFailed", "word last")},
		"a slip is answered":              {keys(":zom"), keys("did you mean :zoom")},
		"n steps over after a search":     {keys("/Load", "s", "n"), keys("● Each item", "not /Load")},
		"n finds until then":              {keys("/a", "n", "n"), keys("event 2/2", "n next")},
		"part of a name is completed":     {keys(":state charge"), keys(`did you mean "Charge card"`)},
		"full-width keys work":            {keys("ｃ", "２", "６"), keys("SUCCEEDED", "took")},
		"and full-width numbers":          {keys("c", ":event １２"), keys("event 12/")},
		"but a search keeps its own text": {keys("/２"), keys(`"２"`)},
	} {
		t.Run(name, func(t *testing.T) { begin(t, shop(), Options{}).do(c.keys...).sees(c.sees...) })
	}
}

func TestEveryKeyHasAName(t *testing.T) {
	j := begin(t, shop(), Options{})
	unnamed := strings.Fields("R r M F ctrl+r up ctrl+u esc H w : ? q") // these have a command, or only move about
	for _, c := range j.prompt.Commands {
		if unnamed = append(unnamed, c.Key); c.Key != "" && slices.Index(j.prompt.Commands.Names(), c.Name) < len(j.commandTable()) {
			t.Errorf("a command hides the action %s", c.Name)
		}
	}
	for _, group := range j.keymap {
		for _, b := range group.Bindings {
			if key := strings.Fields(b.Keys)[0]; b.Help != "" && !slices.Contains(unnamed, key) {
				t.Errorf("%s has no name in actions.go", key)
			}
		}
	}
}

func TestTheInspectorsKeysShowAtEveryWidth(t *testing.T) {
	j := begin(t, shop(), Options{}).do("tab")
	for width := leastWidth; width < 130; width++ {
		j.feed(tea.WindowSizeMsg{Width: width, Height: 24})
		j.sees("5 Data", " 6 ", " 7 ", " 8 ", " 9 ")
	}
}

func TestALongMessageLeavesThePanesTheirRoom(t *testing.T) {
	j := begin(t, shop(), Options{Warnings: []string{strings.Repeat("word ", 200) + "last."}}).sees("… :message", "not last.")
	if height := j.layout().body.Height; height < leastPaneHeight {
		t.Errorf("the panes have %d rows", height)
	}
	j.do(":message").sees("last.")
}

func TestCallsLeavesOutTheEnvelope(t *testing.T) {
	c := configOf(`{"StartAt":"Ask","States":{"Ask":{"Type":"Task","Resource":"arn:aws:states:::lambda:invoke",
		"Parameters":{"FunctionName":"f","Payload":{"total":30}},"End":true}}}`, `{}`)
	begin(t, c, Options{}).do("c", "4").sees(`stub {"total":30}`, `sent {"FunctionName"`)
	begin(t, shop(), Options{}).do("c", "4").sees(`stub "c-7" 30`, `stub {"sku":"tea"}`)
}

func TestCallsShowsWhatAHandlerSaid(t *testing.T) {
	c := configOf(`{"StartAt":"Ask","States":{"Ask":{"Type":"Task","Resource":"arn:aws:states:::lambda:invoke",
		"Parameters":{"FunctionName":"f","Payload":{"statusCode":200,"body":"{\"paid\":true}"}},"End":true}}}`, `{}`)
	begin(t, c, Options{}).do("c", "4").sees(`stub {"paid":true}`)
	begin(t, c, Options{}).do(`:fail state=Ask,error=E,cause={"errorMessage":"no funds"}`, "c", "4").sees("E: no funds")
}

func TestOneLongNameCutsNoOtherTitle(t *testing.T) {
	const title = "A Map Run whose Standard children resume on a redrive"
	p := picker.New("Open", []Entry{
		{Group: "Files", Name: "a.json", Detail: title}, {Group: "Files", Name: "b.json", Detail: "history"},
		{Group: "Files", Name: strings.Repeat("long/", 30), Detail: "definition"},
	})
	p.Update(tea.WindowSizeMsg{Width: 80, Height: 10})
	if screen := p.View().Content; !strings.Contains(screen, title) || !strings.Contains(screen, "definition") {
		t.Error(screen)
	}
}

func TestWrapping(t *testing.T) {
	for text, want := range map[string]string{
		"use --start-at now": "use|--start-at|now",
		"Map は失敗しました":        "Map は失敗|しました",
		"在庫を確保。次へ":           "在庫を確|保。次へ",
		"在庫を確「保」":            "在庫を確|「保」",
	} {
		if got := strings.Join(draw.Wrap(text, theme.Plain, 10), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

type memoryStore struct {
	userstate.Settings
	err error
}

func (s *memoryStore) Load() (userstate.Settings, error) { return s.Settings, nil }

func (s *memoryStore) Update(change func(userstate.Settings) userstate.Settings) error {
	s.Settings = change(s.Settings)
	return s.err
}

func TestTwoDebuggersKeepEachOthersSettings(t *testing.T) {
	store := &memoryStore{Settings: userstate.Settings{Breakpoints: []string{"Gone", "Load cart"}}}
	one, other := begin(t, shop(), Options{Store: store}), begin(t, shop(), Options{Store: store})
	one.do("b", ":break Anything?", "B", "space", "esc")
	other.do(":break Charge card", ":watch $.total")
	begin(t, shop(), Options{Store: store}).sees("Kept from last time: 2 breakpoints (B lists them) and 1 watch", "$.total = 30").
		do("B").sees("off  Anything?", "on   Charge card").do("esc", ":", "up", "up", "up").sees(":break Anything?")
	if want := []string{"Gone", "Anything?", "Charge card"}; !slices.Equal(store.Breakpoints, want) {
		t.Errorf("stored %q, want %q", store.Breakpoints, want)
	}
}

func TestSettingsThatCannotBeKeptWarnOnce(t *testing.T) {
	begin(t, shop(), Options{Store: &memoryStore{err: errors.New("read-only")}}).do("b").sees("read-only").do("b").sees("not read-only")
}

func TestSeveralWatchesAreKept(t *testing.T) {
	store := &memoryStore{}
	begin(t, shop(), Options{Store: store}).do(":watch $.total", ":watch $.customer")
	begin(t, shop(), Options{Store: store}).sees("Kept from last time: 2 watches.")
}
