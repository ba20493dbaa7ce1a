package tui

import "testing"

const lostPayment = `{"StartAt": "Charge", "States": {
	"Charge": {"Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:f", "InputPath": "$.reply", "ResultPath": "$.charge", "Next": "Paid?"},
	"Paid?": {"Type": "Choice", "Choices": [{"Variable": "$.charge.statusCode", "NumericEquals": 200, "Next": "Done"}], "Default": "Give up"},
	"Done": {"Type": "Succeed"}, "Give up": {"Type": "Fail"}}}`

func TestFromTheRootCauseToTheOriginOfAValue(t *testing.T) {
	c := configOf(lostPayment, `{"reply": {"statusCode": 500, "error": "Throttled: wait"}}`)
	c.Stub = true
	run := begin(t, c, Options{}).do("c").sees("✗ Give up ─", "Root cause", "made-up").do("!").sees("✓ Charge ─").session.Root()
	replay(t, run, Options{}).sees("✓ Charge ─", "Root cause").
		do("!").sees("✗ Give up ─").
		do("O").sees("From the failure to its root cause").do("up", "enter").sees("✓ Paid? ─").
		do("tab", "G", "O").sees("Where this came from", "ResultPath: $.charge", "its answer, made up").
		do("G", "enter").sees("✓ Charge ─")
	run.Definition, run.Setup = nil, nil
	replay(t, run, Options{}).sees("✓ Charge ─", "inferred").do("!", "tab", "G", "O").sees("inferred by matching values", `"Charge" result $.error`)
}

func TestTheRootCauseSaysHowToFollowAValue(t *testing.T) {
	c := configOf(lostPayment, `{"reply": {"statusCode": 500, "error": "Throttled: wait"}}`)
	replay(t, begin(t, c, Options{}).do("c").session.Root(), Options{}).
		do("O").sees("root cause", "To follow a value to its origin: press tab", "tab select a value").
		do("tab").sees("Select a value with ↑ and ↓", "O origin", "not From the failure").
		do("G", "O").sees("Where this came from", "not To follow a value")
}
