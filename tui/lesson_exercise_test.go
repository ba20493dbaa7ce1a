package tui

import (
	"io"
	"os"
	"strings"
	"testing"

	"stepback/tui/internal/dialog"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/tutor"
)

type edit = [2]string

func edited(t *testing.T, text string, edits []edit) string {
	t.Helper()
	for _, e := range edits {
		if !strings.Contains(text, e[0]) {
			t.Fatalf("no %q in\n%s", e[0], text)
		}
		text = strings.Replace(text, e[0], e[1], 1)
	}
	return text
}

func TestExercisesJudgeBehaviour(t *testing.T) {
	const (
		function = `"Resource": "arn:aws:lambda:us-east-1:123456789012:function:`
		mapRetry = `"Retry": [{"ErrorEquals": ["Bank.Busy"], "MaxAttempts": 3}],`
		catchAll = `"Catch": [{"ErrorEquals": ["States.ALL"], "Next": `
		toDelete = `"Next": "Delete file"`
		uuid     = `"idempotencyKey.$": "States.UUID()"`
		price    = `$states.result.price`
	)
	charge := edit{`"Type": "Task",` + "\n            " + function + `charge",`, `"Type": "Pass",`}
	inCharge := func(field string) edit { return edit{`charge",`, `charge", ` + field + ","} }
	beforeCharge := func(states string) edit { return edit{`"Charge": {`, states + `, "Charge": {`} }
	wait := func(seconds string) []edit {
		return []edit{{toDelete, `"Next": "W"`}, {`"Rejected": {`, `"W": {"Type": "Wait", "Seconds": ` + seconds + `, ` + toDelete + `}, "Rejected": {`}}
	}
	for _, c := range []struct {
		lesson, name string
		edits        []edit
		whyNot       string // "" if it passes
	}{
		{"fix-double-charge", "an idempotency key", []edit{inCharge(`"Parameters": {"card.$": "$.card", "idempotencyKey.$": "$.id"}`)}, ""},
		{"fix-double-charge", "more Tasks that charge", []edit{{mapRetry, ""}, inCharge(catchAll + `"Again", "ResultPath": null}]`),
			beforeCharge(`"Again": {"Type": "Task", ` + function + `charge", ` + mapRetry + ` "End": true}`)}, ""},
		{"fix-double-charge", "a second pass", []edit{{mapRetry, ""}, inCharge(`"ResultPath": null, ` + catchAll + `"Keep", "ResultPath": "$.failed"}]`), beforeCharge(`"Keep": {"Type": "Succeed"}`),
			{"\"End\": true\n    }\n  }\n}", `"Next": "Second"}, "Second": {"Type": "Map", "ItemsPath": "$[?(@.failed)]", "End": true, "ItemProcessor":
				{"StartAt": "Again", "States": {"Again": {"Type": "Task", ` + function + `charge", ` + mapRetry + ` "End": true}}}}}}`}}, ""},
		{"fix-double-charge", "a key that two payments share", []edit{inCharge(`"Parameters": {"card.$": "$.card", "idempotencyKey.$": "$.card"}`)}, `for ["di","ed","flo"]`},
		{"fix-double-charge", "no Retry", []edit{{mapRetry, ""}}, `status is "FAILED"`},
		{"fix-double-charge", "no Task", []edit{charge}, `need a Task named "Charge"`},
		{"fix-double-charge", "another function", []edit{{"function:charge", "function:noop"}}, `need a Task named "Charge" that calls charge`},
		{"fix-double-charge", "a Retry on both", []edit{inCharge(strings.TrimSuffix(mapRetry, ","))}, `nobody may pay twice: Charge took effect for ["ann","ann",`},
		{"fix-double-charge", "through lambda:invoke", []edit{{mapRetry, ""},
			{function + `charge",`, `"Resource": "arn:aws:states:::lambda:invoke", "Parameters": {"FunctionName": "charge", "Payload.$": "$"}, ` + mapRetry}}, ""},
		{"fix-double-charge", "a swallowed error", []edit{inCharge(catchAll + `"Skip"}]`), beforeCharge(`"Skip": {"Type": "Succeed"}`)}, `for ["ann","bob"]`},
		{"fix-double-charge", "a loop", []edit{{mapRetry, ""}, inCharge(catchAll + `"Charge", "ResultPath": null}]`), {`"MaxConcurrency": 1`, `"MaxConcurrency": 2`}}, "cause is"},

		{"fix-lost-input", "the execution's input", []edit{{"$.customer", "$$.Execution.Input.customer"}, {"$.problem.Error", "$.Error"}}, ""},
		{"fix-lost-input", "as given", nil, "The JSONPath '$.customer' specified"},
		{"fix-lost-input", "fixed values", []edit{{`"to.$": "$.customer", "reason.$": "$.problem.Error"`, `"to": "ann", "reason": "Card.Declined"`}}, `for ["ann"], not ["bob"]`},
		{"fix-lost-input", "no handler", []edit{{`"Next": "Tell customer"`, `"Next": "Not paid"`}, {`"End": true`, `"Next": "Tell customer"`}}, `status is "FAILED"`},

		{"fix-futile-redrive", "a Retry as well", []edit{{"States.ALL", "Card.Declined"}, inCharge(`"Retry": [{"ErrorEquals": ["Bank.Down"]}]`)}, ""},
		{"fix-futile-redrive", "shipping unpaid", []edit{{`"Next": "Declined"}`, `"Next": "Ship"}`}, {`"Catch": [`, `"Catch": [{"ErrorEquals": ["Card.Declined"], "Next": "Declined"}, `}}, "SUCCEEDED and cannot be redriven"},
		{"fix-futile-redrive", "catching the wrong error", []edit{{"States.ALL", "Other"}}, `error is "Card.Declined"`},

		{"fix-early-cleanup", "a longer Wait", wait("60"), ""},
		{"fix-early-cleanup", "validating first", []edit{{`"StartAt": "Import"`, `"StartAt": "First"`},
			{`"Import": {`, `"First": {"Type": "Task", ` + function + `validate", ` + catchAll + `"Rejected"}], "Next": "Import"}, "Import": {`}}, ""},
		{"fix-early-cleanup", "catching inside the branch", []edit{
			{`validate",`, `validate", ` + catchAll + `"Bad", "ResultPath": "$.bad"}],`}, {`"Validate": {`, `"Bad": {"Type": "Succeed"}, "Validate": {`},
			{"\"End\": true\n    },", `"Next": "Good?"}, "Kept": {"Type": "Succeed"},
				"Good?": {"Type": "Choice", "OutputPath": "$[1]", "Choices": [{"Variable": "$[0].bad", "IsPresent": true, ` + toDelete + `}], "Default": "Kept"},`}}, ""},
		{"fix-early-cleanup", "a short Wait", wait("10"), "all 30 seconds to write: the worker of \"Write file\" ends with no Delete file"},
		{"fix-early-cleanup", "no write", []edit{{charge[0][:len(charge[0])-len(function+`charge",`)] + "  " + function + `write",`, charge[1]}}, `need a Task named "Write file"`},
		{"fix-early-cleanup", "deleting twice", []edit{{`"Next": "Rejected"`, `"Next": "W"`},
			{`"Rejected": {`, `"W": {"Type": "Wait", "Seconds": 30, "Next": "Again"}, "Again": {"Type": "Task", ` + function + `delete", "Next": "Rejected"}, "Rejected": {`}}, ""},

		{"fix-repeated-payment", "a longer key", []edit{{"States.UUID()", "States.Format('pay-{}', $.orderId)"}}, ""},
		{"fix-repeated-payment", "a fixed key", []edit{{uuid, `"idempotencyKey": "A-1"`}}, "for [30], not [30,30]"},
		{"fix-repeated-payment", "the card as the key", []edit{{"States.UUID()", "$.card"}}, "for [30], not [30,30]"},

		{"fix-branch-exit", "only the hotel", []edit{{catchAll + `"Apologise"}],`, ""}, {`"Next": "Confirm"`, `"Catch": [{"ErrorEquals": ["Hotel.Full"], "Next": "Apologise"}], "Next": "Confirm"`}}, `error is "Flight.Full"`},

		{"incident", "another expression", []edit{{price, price + ` / ($states.result.unit = 'dollars' ? 1 : 100)`}}, ""},
		{"incident", "no limit", []edit{{"> 100", "> 9999"}}, "for [1218,"},
		{"incident", "guessing the unit", []edit{{price, "$states.result.(price > 1000 ? price / 100 : price)"}}, "for [60], not [10.5]"},
	} {
		t.Run(c.lesson+": "+c.name, func(t *testing.T) {
			l := builtInLesson(c.lesson)
			var out strings.Builder
			passes, err := l.PrintAttempt(&out, edited(t, l.plan.Steps[len(l.plan.Steps)-2].Exercise.Broken, c.edits))
			if said := strings.Join(strings.Fields(out.String()), " "); err != nil || passes != (c.whyNot == "") || !strings.Contains(said, c.whyNot) {
				t.Errorf("%v; want %q in\n%s", err, c.whyNot, out.String())
			}
		})
	}
}

func TestAnExerciseInTheEditor(t *testing.T) {
	panel, d := openStep(t, "fix-branch-exit", 1)
	shows := func(text string) {
		t.Helper()
		if !strings.Contains(d.screen(), text) {
			t.Fatalf("no %q in\n%s", text, d.screen())
		}
	}
	e := builtInLesson("fix-branch-exit").plan.Steps[0].Exercise
	shows("can't leave a branch")
	d.keys("e", "x", "ctrl+s", "esc", "enter")
	shows("Hint 1/2")
	d.keys("e")
	if text := d.dialogs.Top().(*dialog.Editor).Text(); !strings.HasPrefix(text, "x{") {
		t.Fatalf("the draft is lost:\n%s", text)
	}
	d.feed(terminal.Edited{Text: strings.Replace(e.Solution, "States.ALL", "Hotel.Full", 1)})
	shows("✓ The hotel is full")
	shows(`error is "Flight.Full", not "Trip.NotBooked"`)
	d.keys("E", "E")
	shows("In view: The hotel is full.")
	d.keys("e")
	if d.feed(terminal.Edited{Text: e.Solution}); panel.Phase != tutor.Done {
		t.Fatalf("the solution does not end the step:\n%s", d.screen())
	}
	panel.Next = "incident"
	d.keys("enter")
	shows("Next lesson: incident")
	if d.keys("enter"); !d.exited || !panel.WantsNext || !panel.Finished {
		t.Errorf("enter did not take the next lesson:\n%s", d.screen())
	}
}

func TestACopyOnDiskIsNeverReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "my-ours.asl.json"
	e := builtInLesson("fix-lost-input").plan.Steps[1].Exercise
	panel, d := openStep(t, "fix-lost-input", 2)
	panel.Name = "ours"
	if d.keys("W"); string(must(os.ReadFile(path))) != e.Broken {
		t.Fatalf("the copy is not the definition:\n%s", d.screen())
	}
	saved := "\ufeff" + strings.ReplaceAll(e.Solution, "\n", "\r\n")
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	if d.keys("W"); panel.Phase != tutor.Done || string(must(os.ReadFile(path))) != saved {
		t.Errorf("the copy was not tried as it is:\n%s", d.screen())
	}
}

func TestAFixMayChangeWhatATaskCalls(t *testing.T) {
	const machine = `{StartAt: Job, States: {Job: {Type: Task, Resource: "arn:aws:states:::glue:startJobRun", Parameters: {JobName: j}, End: true}}}`
	l := lessonOf(t, `title: Ours
steps:
  - start: {stub: true, machine: `+machine+`}
    say: Wait for the job.
    fix:
      scenarios: [{when: Always, check: {count TaskSubmitted: 1}}]
      solution: `+strings.Replace(machine, "JobRun", "JobRun.sync", 1))
	e := l.plan.Steps[0].Exercise
	if given := e.Try(e.Broken); given.Invalid != nil || given.Passes() || !e.Try(e.Solution).Passes() {
		t.Errorf("as given: %+v", given)
	}
}

func TestAnExerciseThatProvesNothingIsRefuted(t *testing.T) {
	const exercise = `title: Ours
steps:
  - start: {machine: {StartAt: A, States: {A: {Type: Fail}}}}
    say: Succeed.
    fix:
      scenarios: [{when: Always, check: {status: SUCCEEDED}}]
      solution: {StartAt: A, States: {A: {Type: Succeed}}}
`
	for _, c := range []struct{ old, with, want string }{
		{"Ours", "Ours", ""},
		{"{Type: Fail}", "{Type: Nonsense}", ""},
		{"{Type: Fail}", "{Type: Succeed}", "x.yaml:3:5: every scenario holds already, so there is nothing to fix"},
		{"{Type: Succeed}", "{Type: Fail}", `x.yaml:6:19: the solution fails "Always": status is "FAILED", not "SUCCEEDED"`},
	} {
		refuted, err := lessonOf(t, strings.Replace(exercise, c.old, c.with, 1)).Print(t.Context(), io.Discard)
		if err != nil || strings.Join(refuted, "\n") != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.with, refuted, err, c.want)
		}
	}
}
