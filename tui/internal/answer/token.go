package answer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/clock"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
)

// NeedsToken refuses to answer a token when none waits.
func (a *Asker) NeedsToken() error {
	if !a.Session.Calls().HasParked() {
		return errors.New("no Task waits under a token here")
	}
	return nil
}

// OfferTokens opens the dialog for the waiting tokens, while the run is paused.
func (a *Asker) OfferTokens(sent func()) {
	a.Dialogs.Open(question{a, sent}.tokenMenu("Other branches go on while it waits."))
}

// waitMenu is the dialog for a run that can only wait. until is its first timeout, or zero.
func (q question) waitMenu(until time.Time) *dialog.Menu {
	calls := q.Session.Calls()
	var more []dialog.Choice
	about := "Nothing else can happen, and there is no timeout."
	if !until.IsZero() {
		about = "Nothing else can happen until a timeout in " + draw.LongDuration(until.Sub(q.Session.Now())) + "."
		more = append(more, dialog.Choice{Key: "o", Label: "Send nothing, and go on to the timeout", Do: q.then(calls.LetTimeOut)})
	}
	if slices.ContainsFunc(calls.Parked(), func(call *runtime.Call) bool { return call.Real }) {
		about = "Its code has not called back, and what it returned does not complete the Task. " + about
		more = append(more, dialog.Choice{Key: "w", Label: "Wait longer for the code", Do: q.then(calls.ListenAgain)})
	}
	return q.tokenMenu(about, more...)
}

// tokenMenu offers to answer one of the waiting tokens.
func (q question) tokenMenu(about string, more ...dialog.Choice) *dialog.Menu {
	calls := q.Session.Calls().Parked()
	heading := CallName(calls[0]) + " waits for its token"
	if len(calls) > 1 {
		heading = phrase.Count(len(calls), "Task") + " wait for their tokens"
	}
	return dialog.MenuOf(heading, dialog.Prose(about), append([]dialog.Choice{
		{Key: "r", Label: "Send a result: SendTaskSuccess…", Stays: true, Do: q.opensForOne(calls, q.successForm)},
		{Key: "t", Label: "Send an error: SendTaskFailure…", Stays: true, Do: q.opensForOne(calls, q.failureForm)},
	}, more...)...)
}

// opensForOne opens a form for one of the calls. If there are several, it first asks which.
func (q question) opensForOne(calls []*runtime.Call, form func(*runtime.Call) *dialog.Form) dialog.Action {
	open := func(row int) dialog.Action { return dialog.Just(func() { q.Dialogs.Open(form(calls[row])) }) }
	if len(calls) == 1 {
		return open(0)
	}
	rows := lists.Map(calls, func(call *runtime.Call) string { return payload.Printable(CallName(call)) })
	return q.Dialogs.Opens(&dialog.Menu{Heading: "Which Task?", Rows: func() []string { return rows }, Choices: func(row int) []dialog.Choice {
		return []dialog.Choice{{Key: "enter", Label: "choose", Stays: true, Do: open(row)}}
	}})
}

func (q question) successForm(call *runtime.Call) *dialog.Form {
	fields := []*dialog.Field{dialog.NewField("output", "", "{}")}
	return q.sendForm(call, "SendTaskSuccess", fields, func(values map[string]string) (runtime.Answer, error) {
		output, err := payload.Parse(cmp.Or(values["output"], "{}"))
		if err != nil {
			err = fmt.Errorf("the output is not JSON: %w", err)
		}
		return runtime.Answer{Result: output}, err
	})
}

func (q question) failureForm(call *runtime.Call) *dialog.Form {
	return q.sendForm(call, "SendTaskFailure", FailureFields(call.State), func(values map[string]string) (runtime.Answer, error) {
		return failureIn(values), nil
	})
}

// sendForm asks for an answer, and for when it comes.
func (q question) sendForm(call *runtime.Call, operation string, fields []*dialog.Field, read func(map[string]string) (runtime.Answer, error)) *dialog.Form {
	form := &dialog.Form{
		Heading: operation + " for " + CallName(call), Verb: "send", Note: "Times are simulated, such as 90s, 36h or 2d.",
		Fields: append(fields, dialog.NewField("after", "", "at once")),
		Submit: func(values map[string]string) error {
			answer, err := read(values)
			delay, badDelay := clock.ParseDuration(cmp.Or(values["after"], "0"))
			every, badEvery := clock.ParseDuration(cmp.Or(values["beats"], "0"))
			if err = cmp.Or(err, badDelay, badEvery); err == nil {
				err = q.Session.Calls().Complete(call, answer, delay, every)
			}
			if err == nil {
				q.close()
			}
			return err
		},
	}
	if call.State.Heartbeat != nil {
		form.Fields = append(form.Fields, dialog.NewField("beats", "", "no heartbeats"))
		form.Note += " Until it answers, the worker sends a heartbeat as often as beats says."
	}
	return form
}
