package tui

import (
	"testing"

	"stepback/history"
)

func TestAnEarlierAttemptIsShownWithItsOwnOutcome(t *testing.T) {
	begin(t, configOf(twoTasks, "{}"), Options{}).do(":fail Email,error=Mail.Down", "c", "R", "enter", "c", "!").
		sees("✗ Email attempt 1 of 2", "Task, failed", "Mail.Down", "↻1", "not ▾ Output")
}

func TestARedrivenMapRunHasItsEarlierCounts(t *testing.T) {
	j := begin(t, eachOf("STANDARD", "[0,1]"), Options{}).do(":fail Email,item=1", "c", "R", "enter", "c").sees("not As it is now")
	j.do("S").sees("MapRunRedriven").do("S", "S").sees("ExecutionFailed", "1 failed", "not As it is now").do("!").sees("A later redrive has run")
}

func TestTheStatesOfADistributedMapLeadToItsChildren(t *testing.T) {
	j := begin(t, eachOf("STANDARD", "[0,1]"), Options{}).do("c", "/Email", "esc")
	j.do(".").sees("This state runs in the children of a Map Run: m").do("}").sees("not has no later visit").do("]").sees("Each #0")
}

func TestARecordingWithoutChildrenNamesFetch(t *testing.T) {
	whole := begin(t, eachOf("STANDARD", "[0,1]"), Options{}).do("c").session.Root()
	j := replay(t, &history.Run{Events: whole.Events}, Options{})
	j.do("m").sees("stepback fetch").do(":item 1").sees("stepback fetch")
}

func TestTheClockRunsDuringAMapRun(t *testing.T) {
	begin(t, eachOf("STANDARD", "[0,1]"), Options{}).do(":slow state=Bill,seconds=60", ":break Email", "c", "esc").sees("t+1m")
}

func TestACrashThatNeverStruckIsNamed(t *testing.T) {
	c := configOf(twoTasks, "{}")
	c.CrashAt = "Email"
	begin(t, c, Options{}).do(":fail Bill", "c").sees("never struck: the crash after Email")
}
