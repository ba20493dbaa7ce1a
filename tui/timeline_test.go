package tui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
)

func (j journey) timeline() string {
	return strings.Split(j.screen(), "\n")[j.layout().timeline.Y]
}

func (j journey) pressAt(x int) journey {
	j.feed(tea.MouseClickMsg{X: x, Y: j.layout().timeline.Y, Button: tea.MouseLeft})
	return j
}

func TestKeysGoFromMarkToMark(t *testing.T) {
	j := begin(t, shop(), Options{}).do(declined, "c", "R", "enter", "c", ":break Anything?").sees("not PAST")
	for _, mark := range []string{"◆", "✗", "↻", "»"} {
		if !strings.Contains(j.timeline(), mark) {
			t.Errorf("no %s on %s", mark, j.timeline())
		}
	}
	var stops []string
	for j.do("("); j.session.Cursor() > 1; j.do("(") {
		j.sees("◀ PAST")
		stops = append(stops, strings.TrimPrefix(string(j.session.Run().Events[j.session.Cursor()].Type), "LambdaFunction"))
	}
	if got, want := strings.Join(stops, " "), "ExecutionRedriven ExecutionFailed Failed Scheduled Failed Scheduled Failed ChoiceStateEntered"; got != want {
		t.Errorf("stopped at %s, want %s", got, want)
	}
	j.do(")", ":fail Charge card")
	if !strings.Contains(j.timeline(), "┳") || !strings.Contains(j.do(":forks 1").timeline(), "┳") {
		t.Errorf("the fork is not marked on both runs:\n%s", j.screen())
	}
}

func TestDraggingScrubs(t *testing.T) {
	j := begin(t, shop(), Options{}).do(declined, "c", "2").sees("not ▼")
	before, _, _ := strings.Cut(j.timeline(), "✗")
	j.pressAt(len([]rune(before))).sees("◀ PAST", "LambdaFunctionFailed", "▼")
	for x, was := 0, 0; x < 80; x++ {
		if j.feed(tea.MouseMotionMsg{X: x, Y: 3, Button: tea.MouseLeft}); j.session.Cursor() < was || x == 0 && j.session.Cursor() != 0 {
			t.Fatalf("column %d is position %d, after %d", x, j.session.Cursor(), was)
		}
		was = j.session.Cursor()
	}
	j.feed(tea.MouseReleaseMsg{})
	j.feed(tea.MouseMotionMsg{X: 0, Y: 3, Button: tea.MouseLeft})
	j.sees("FAILED", "not PAST")
}

func TestSteppingForwardIsNotThePast(t *testing.T) {
	for j := begin(t, shop(), Options{}); !j.session.Ended(); j.do("s") {
		j.sees("not PAST")
	}
}

func TestTheHeaderLabelsBothClocks(t *testing.T) {
	begin(t, shop(), Options{}).do(declined, "c", ":wait 1h", "R", "enter", "c", "3").sees("t+1h00m  ↻103ms since redrive 1", "↻103ms ExecutionSucceeded")
}

func mapRunOf(workflow string, items, concurrency, tolerated int) runtime.Config {
	return configOf(fmt.Sprintf(`{"StartAt":"Each","QueryLanguage":"JSONata","States":{"Each":{"Type":"Map","Items":"{%% [1..%d] %%}",
		"MaxConcurrency":%d,"ToleratedFailureCount":%d,"End":true,
		"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":%q},"StartAt":"Rest","States":{
			"Rest":{"Type":"Wait","Seconds":"{%% $states.input %% 3 + 1 %%}","Next":"Work"},
			"Work":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","End":true}}}}}}`, items, concurrency, tolerated, workflow), `{}`)
}

func TestPendingRedriveDrainsBothWays(t *testing.T) {
	j := begin(t, mapRunOf("STANDARD", 4, 1, 3), Options{}).do(":fail Work", "c", "R", "enter", "c", "m").sees("4 succeeded")
	j.do("S").sees("◀ PAST", "4 succeeded").do("S").sees("3 succeeded", "1 running", "not PENDING_REDRIVE")
	j.do("S").sees("1 PENDING_REDRIVE").do("S").sees("2 PENDING_REDRIVE").do("<").sees("3 PENDING_REDRIVE", "0 succeeded", "MapRunRedriven")
	j.do("s").sees("2 PENDING_REDRIVE").do(">").sees("1 PENDING_REDRIVE").do("1").sees("✓2")
	j.do("m", "G", "enter").sees("Each #3", "◀ PAST", "ExecutionFailed")
}

func TestPendingRedriveDrainsAsItRuns(t *testing.T) {
	j := begin(t, mapRunOf("STANDARD", 4, 1, 3), Options{}).do(":fail Work", "c", "R", "enter").sees("●↻↻↻", "↻3")
	j.do(">").sees("✓1", "↻2").do("m", "s").sees("2 succeeded", "1 PENDING_REDRIVE", "not Each #")
	j.do("c", ">").sees("Nothing has happened after this")
}

func TestAFewRedrivenChildrenOfManyAreWatchedOneByOne(t *testing.T) {
	j := begin(t, mapRunOf("STANDARD", 100, 1, 2), Options{}).do(":fail Work,item=5", ":fail Work,item=50", ":fail Work,item=99", "c", "R", "enter", "m")
	j.sees("2 PENDING_REDRIVE").do("s").sees("1 PENDING_REDRIVE")
}

// A caught error is written together with the next state's entry.
func TestTheCursorIsOnTheFailureThatStoppedIt(t *testing.T) {
	c := configOf(`{"StartAt":"A","States":{"B":{"Type":"Wait","Seconds":1,"End":true},
		"A":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","Catch":[{"ErrorEquals":["States.ALL"],"Next":"B"}],"End":true}}}`, `{}`)
	if j := begin(t, c, Options{}).do(":fail A", ":break error", "c").sees("not PAST"); !strings.Contains(j.timeline(), "━✗─") {
		t.Error(j.timeline())
	}
}

func TestChildrensFailuresAreMarked(t *testing.T) {
	j := begin(t, mapRunOf("STANDARD", 6, 1, 3), Options{}).do(":fail Work,item=1", ":fail Work,item=4", "c", "m").sees("SUCCEEDED")
	if strings.Count(j.timeline(), "×") != 2 {
		t.Fatal(j.timeline())
	}
	j.do("(").sees("3 succeeded", "2 failed").do("(").sees("1 succeeded", "1 failed").do("(").sees("MapStateEntered")
	j.do(")").sees("1 succeeded", "1 failed").do(")").sees("3 succeeded", "2 failed").do(")").sees("not PAST")
	before, _, _ := strings.Cut(j.timeline(), "×")
	j.pressAt(len([]rune(before))).sees("1 succeeded", "1 failed")
}

func TestOneMomentHasOneTime(t *testing.T) {
	j := begin(t, mapRunOf("STANDARD", 4, 1, 3), Options{}).do("c", ":event 4", ">", ">", "2")
	j.sees("t+5.20s", "Map, running for 5.20s")
}

// Whatever a live Map Run showed at a time, its past shows at that time once it has ended.
func TestAMapRunsPastIsWhatWasSeenLive(t *testing.T) {
	describe := func(m *history.MapRun) string {
		children, items := m.Executions, m.Items
		children.ResultsWritten, items.ResultsWritten = 0, 0 // no event tells when results were written
		text := fmt.Sprint(m.Status, m.RedriveCount, children, items)
		for i := range m.Len() {
			c := m.Child(i)
			text += fmt.Sprintf("\n%s %d %d %v %v", c.Status, c.Redrives, c.Restarts, c.Failure, c.Stop.UnixMilli())
		}
		return text
	}
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 2))
		c := mapRunOf([]string{"STANDARD", "EXPRESS"}[seed%2], 5+r.IntN(10), 1+r.IntN(4), r.IntN(4))
		s, seen := must(debug.Start(c)), map[time.Time]string{}
		oneStep, cancel := context.WithCancel(t.Context())
		cancel()
		for round := 0; round < 3 && s.Root().Status() != history.Succeeded; round++ {
			if round > 0 && s.Redrive() != nil {
				t.Fatal("the redrive was refused")
			}
			if err := s.Inject(must(fault.ParseFail("state=Work,chance=0.6"))); err != nil {
				t.Fatal(err)
			}
			for move := debug.Continue; s.Move(oneStep, move).Reason == debug.Moving; move = debug.Resume {
				if runs := s.Root().MapRuns; len(runs) > 0 && s.Cursor() == len(s.Run().Events)-1 {
					seen[s.Now()] = describe(runs[0])
				}
			}
		}
		if len(seen) < 5 {
			t.Fatalf("seed %d: only %d moments were seen", seed, len(seen))
		}
		for when, want := range seen {
			s.Scrubber().SeekMoment(len(s.Run().Until(when).Events)-1, when)
			if m, exact := s.Scrubber().MapRunAt(0); !exact || describe(m) != want {
				t.Fatalf("seed %d at %v (exact: %v):\n%s\nwant:\n%s", seed, when, exact, describe(m), want)
			}
		}
	}
}

func TestAMapRunWhosePastIsUnknownSaysSo(t *testing.T) {
	run := begin(t, mapRunOf("STANDARD", 2, 1, 0), Options{}).do(":fail Work", "c", "R", "enter", "c").session.Root()
	local := run.MapRuns[0]
	run.MapRuns[0] = &history.MapRun{State: local.State, Event: local.Event, Status: local.Status, Stop: local.Stop, RedriveCount: 1}
	for i := range local.Len() {
		run.MapRuns[0].AddRemote(fmt.Sprint("arn:child:", i), local.Child(i))
	}
	replay(t, run, Options{}).do("m", "S").sees("shown as it is now", "2 succeeded")
}
