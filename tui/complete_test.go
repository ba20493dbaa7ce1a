package tui

import "testing"

func TestCompletionKeepsACommaInAName(t *testing.T) {
	j := begin(t, configOf(`{"StartAt": "Charge, then ship", "States": {"Charge, then ship": {"Type": "Task", "Resource": "${Charge}", "End": true,
		"Retry": [{"ErrorEquals": ["Busy, try later"]}]}}}`, `{}`), Options{})
	for typed, want := range map[string]string{
		`fail Cha`:                               `fail "state=Charge, then ship"`,
		`fail state=Cha`:                         `fail "state=Charge, then ship"`,
		`fail "state=Charge, th`:                 `fail "state=Charge, then ship"`,
		`fail "state=Charge, then ship",error=B`: `fail "state=Charge, then ship","error=Busy, try later"`,
	} {
		if got := j.prompt.Commands.Complete(typed); len(got) != 1 || got[0].Line != want {
			t.Errorf("%s: got %v, want %s", typed, got, want)
		}
	}
}
