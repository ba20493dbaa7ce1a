// Package answer asks the user for what a Task returns or throws: when nothing else answers it, and when it waits under a token.
package answer

import (
	"cmp"
	"fmt"
	"slices"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/integration"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/theme"
)

// Asker opens the dialogs, and gives the session what the user chose.
type Asker struct {
	Session *facts.Session
	Dialogs *dialog.Stack

	asked   dialog.Dialog // the latest that Ask opened
	askedOf string        // its Task
}

// question is the dialogs of one asking.
type question struct {
	*Asker
	answered func()
}

// then is a choice that answers the question.
func (q question) then(do func()) dialog.Action {
	return dialog.Just(func() {
		do()
		q.close()
	})
}

func (q question) close() {
	*q.Dialogs = nil
	q.answered()
}

// Ask opens the dialog for a move that has stopped as Asking or Waiting, and calls carryOn once it is answered.
// restartFaked, unless it is nil, is offered as a way to make up the input too.
func (a *Asker) Ask(stop debug.Stop, carryOn func(), restartFaked dialog.Action) {
	if q := (question{a, carryOn}); stop.Reason == debug.Asking {
		a.asked = q.callMenu(stop.Call, restartFaked)
	} else {
		a.asked = q.waitMenu(stop.Until)
	}
	a.askedOf = CallName(stop.Call)
	a.Dialogs.Open(a.asked)
}

// Unanswered is the Task whose answer an open dialog asks for, or "".
func (a *Asker) Unanswered() string {
	if slices.Contains(*a.Dialogs, a.asked) {
		return a.askedOf
	}
	return ""
}

// CallName is a call's state and iteration.
func CallName(call *runtime.Call) string { return call.State.Name + draw.ItemLabel(call.Items) }

// callMenu is the dialog for a Task that nothing answers.
func (q question) callMenu(call *runtime.Call, restartFaked dialog.Action) *dialog.Menu {
	name, calls := CallName(call), q.Session.Calls()
	answer := func(a runtime.Answer) error {
		calls.Answer(call, a)
		q.close()
		return nil
	}
	choices := []dialog.Choice{
		{Key: "r", Label: "Return a result…", Stays: true, Do: q.Dialogs.Opens(resultForm(call, answer))},
		{Key: "t", Label: "Throw an error…", Stays: true, Do: q.Dialogs.Opens(ThrowForm(call.State, name, answer))},
		{Key: "u", Label: "Stub this call: it returns its own input", Do: q.then(func() { calls.Stub(call, false) })},
		{Key: "a", Label: "Stub all calls that have no answer", Do: q.then(func() { calls.Stub(call, true) })},
	}
	if resource := call.State.Resource; resource.Callback || resource.Kind == asl.Activity {
		choices = append(choices, dialog.Choice{Key: "w", Label: "Leave it waiting, and answer its token later", Do: q.then(func() { calls.Hold(call) })})
	}
	if q.Session.CanFake() {
		choices = append(choices, dialog.Choice{Key: "m", Label: "Make up answers that fit, for all such calls", Do: q.then(q.Session.FakeAnswers)})
		if restartFaked != nil {
			choices = append(choices, dialog.Choice{Key: "M", Label: "Restart, and make up the input too", Do: restartFaked})
		}
	}
	intro := dialog.Join(dialog.Styled(theme.Faint, call.State.Resource.ARN), func(width int) []string {
		return draw.Wrap("is called with "+payload.Brief(call.Input, 3*width), theme.Plain, width)
	})
	if call.WasReal {
		intro = dialog.Join(dialog.Styled(theme.Warning, "Real code answered it in the saved run, so that run's stubs and mocks do not stand in."), intro)
	}
	return dialog.MenuOf(name+" has no answer", intro, choices...)
}

func resultForm(call *runtime.Call, answer func(runtime.Answer) error) *dialog.Form {
	note := "Type the Task's whole result: nothing is put round it."
	if payload.Field(integration.Envelope(call.State, payload.Null{}), "Payload") != nil {
		note = "Type only what the function returns, not Lambda's envelope: it becomes the result's Payload."
	}
	return &dialog.Form{
		Heading: CallName(call) + " returns", Note: note, Verb: "return", Fields: []*dialog.Field{dialog.NewField("JSON", "", "{}")},
		Submit: func(values map[string]string) error {
			value, err := payload.Parse(cmp.Or(values["JSON"], "{}"))
			if err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			return answer(runtime.Answer{Result: integration.Envelope(call.State, value)})
		},
	}
}
