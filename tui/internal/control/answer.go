package control

import (
	"cmp"
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

func throwForm(state *asl.State, heading string, answer func(runtime.Answer) error) *dialog.Form {
	return &dialog.Form{
		Heading: heading, Verb: "throw", Fields: []*dialog.Field{errorField(state), dialog.NewField("cause", "", "none given")},
		Submit: func(values map[string]string) error {
			return answer(runtime.Answer{Failure: &history.Failure{Error: cmp.Or(values["error"], errname.TaskFailed), Cause: values["cause"]}})
		},
	}
}

func callName(call *runtime.Call) string { return call.State.Name + draw.ItemLabel(call.Items) }

// askForAnswer is the dialog for a Task that nothing answers. The move goes on once it has one.
func (c *Controller) askForAnswer(call *runtime.Call, carryOn func()) dialog.Dialog {
	name := callName(call)
	answer := func(a runtime.Answer) {
		c.Session.Calls().Answer(call, a)
		carryOn()
	}
	throw := throwForm(call.State, name+" throws", func(a runtime.Answer) error {
		answer(a)
		return nil
	})
	stub := func(all bool) func() error {
		return dialog.Just(func() {
			c.Session.Calls().Stub(call, all)
			carryOn()
		})
	}
	note := "Type the Task's whole result: nothing is put round it."
	if payload.Field(integration.Envelope(call.State, payload.Null{}), "Payload") != nil {
		note = "Type only what the function returns, not Lambda's envelope: it becomes the result's Payload."
	}
	result := &dialog.Form{
		Heading: name + " returns", Note: note, Verb: "return", Fields: []*dialog.Field{dialog.NewField("JSON", "", "{}")},
		Submit: func(values map[string]string) error {
			value, err := payload.Parse(cmp.Or(values["JSON"], "{}"))
			if err != nil {
				return fmt.Errorf("this is not JSON: %w", err)
			}
			answer(runtime.Answer{Result: integration.Envelope(call.State, value)})
			return nil
		},
	}
	intro := func(width int) []string {
		lines := draw.Wrap(call.State.Resource.ARN, theme.Faint, width)
		if call.WasReal {
			lines = append(draw.Wrap("Real code answered it in the saved run, so that run's stubs and mocks do not stand in.", theme.Warning, width), lines...)
		}
		return append(lines, draw.Wrap("is called with "+payload.Brief(call.Input, 3*width), theme.Plain, width)...)
	}
	choices := []dialog.Choice{
		{Key: "r", Label: "Return a result…", Stays: true, Do: dialog.Just(func() { c.Dialogs.Open(result) })},
		{Key: "t", Label: "Throw an error…", Stays: true, Do: dialog.Just(func() { c.Dialogs.Open(throw) })},
		{Key: "u", Label: "Stub this call: it returns its own input", Do: stub(false)},
		{Key: "a", Label: "Stub all calls that have no answer", Do: stub(true)},
	}
	if resource := call.State.Resource; resource.Callback || resource.Kind == asl.Activity {
		choices = append(choices, dialog.Choice{Key: "w", Label: "Leave it waiting, and answer its token later", Do: dialog.Just(func() {
			c.Session.Calls().Hold(call)
			carryOn()
		})})
	}
	return dialog.MenuOf(name+" has no answer", intro, append(choices, c.fakeChoices(carryOn)...)...)
}

// Unanswered is the Task whose answer an open dialog asks for, or "".
func (c *Controller) Unanswered() string {
	if slices.Contains(*c.Dialogs, c.question) {
		return c.questionOf
	}
	return ""
}
