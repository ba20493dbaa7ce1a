package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/clock"
	"stepback/runtime/debug"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// listen waits for real code to call back.
func (c *Controller) listen(call *runtime.Call, wait debug.Job) {
	c.Jobs.Away(fmt.Sprintf("Waiting for the callback of %s…", callName(call)), func(ctx context.Context) func() {
		apply, cancelled := wait(ctx)
		return func() {
			if apply(); cancelled == nil {
				c.advance()
				return
			}
			c.Pause()
		}
	})
}

// NeedsToken refuses to answer a token when none waits.
func (c *Controller) NeedsToken() error {
	if !c.Session.Calls().HasParked() {
		return errors.New("no Task waits under a token here")
	}
	return nil
}

// AnswerToken opens the dialog for the waiting tokens, while the run is paused.
func (c *Controller) AnswerToken() error {
	c.Dialogs.Open(c.tokenMenu("Other branches go on while it waits.", func() {
		*c.Dialogs = nil
		c.Message.Say("Sent. The Task gets it when its time comes.")
	}))
	return nil
}

// askAboutTokens is the dialog for a run that can only wait. until is its first timeout, or zero.
func (c *Controller) askAboutTokens(until time.Time, carryOn func()) dialog.Dialog {
	then := func(do func()) dialog.Action {
		return dialog.Just(func() {
			do()
			carryOn()
		})
	}
	var more []dialog.Choice
	about := "Nothing else can happen, and there is no timeout."
	if !until.IsZero() {
		about = "Nothing else can happen until a timeout in " + draw.LongDuration(until.Sub(c.Session.Now())) + "."
		more = append(more, dialog.Choice{Key: "o", Label: "Send nothing, and go on to the timeout", Do: then(c.Session.Calls().LetTimeOut)})
	}
	for _, call := range c.Session.Calls().Parked() {
		if call.Real {
			about = "Its code has not called back, and what it returned does not complete the Task. " + about
			more = append(more, dialog.Choice{Key: "w", Label: "Wait longer for the code", Do: then(c.Session.Calls().ListenAgain)})
			break
		}
	}
	return c.tokenMenu(about, carryOn, more...)
}

// tokenMenu offers to answer one of the waiting tokens, and calls sent when that is done.
func (c *Controller) tokenMenu(about string, sent func(), more ...dialog.Choice) *dialog.Menu {
	calls := c.Session.Calls().Parked()
	heading := callName(calls[0]) + " waits for its token"
	if len(calls) > 1 {
		heading = phrase.Count(len(calls), "Task") + " wait for their tokens"
	}
	open := func(form func(*runtime.Call, func()) *dialog.Form) dialog.Action {
		return dialog.Just(func() { c.chooseCall(calls, func(call *runtime.Call) { c.Dialogs.Open(form(call, sent)) }) })
	}
	intro := func(width int) []string { return draw.Wrap(about, theme.Plain, width) }
	return dialog.MenuOf(heading, intro, append([]dialog.Choice{
		{Key: "r", Label: "Send a result: SendTaskSuccess…", Stays: true, Do: open(c.successForm)},
		{Key: "t", Label: "Send an error: SendTaskFailure…", Stays: true, Do: open(c.failureForm)},
	}, more...)...)
}

func (c *Controller) chooseCall(calls []*runtime.Call, chosen func(*runtime.Call)) {
	if len(calls) == 1 {
		chosen(calls[0])
		return
	}
	rows := make([]string, len(calls))
	for i, call := range calls {
		rows[i] = payload.Printable(callName(call))
	}
	c.Dialogs.Open(&dialog.Menu{Heading: "Which Task?", Rows: func() []string { return rows }, Choices: func(row int) []dialog.Choice {
		return []dialog.Choice{{Key: "enter", Label: "choose", Stays: true, Do: dialog.Just(func() { chosen(calls[row]) })}}
	}})
}

func (c *Controller) successForm(call *runtime.Call, sent func()) *dialog.Form {
	return c.sendForm(call, "SendTaskSuccess", sent, func(values map[string]string) (runtime.Answer, error) {
		output, err := payload.Parse(cmp.Or(values["output"], "{}"))
		if err != nil {
			err = fmt.Errorf("the output is not JSON: %w", err)
		}
		return runtime.Answer{Result: output}, err
	}, dialog.NewField("output", "", "{}"))
}

func (c *Controller) failureForm(call *runtime.Call, sent func()) *dialog.Form {
	return c.sendForm(call, "SendTaskFailure", sent, func(values map[string]string) (runtime.Answer, error) {
		return runtime.Answer{Failure: &history.Failure{Error: cmp.Or(values["error"], errname.TaskFailed), Cause: values["cause"]}}, nil
	}, errorField(call.State), dialog.NewField("cause", "", "none given"))
}

// sendForm asks for an answer, and for when it comes.
func (c *Controller) sendForm(call *runtime.Call, operation string, sent func(), read func(map[string]string) (runtime.Answer, error), fields ...*dialog.Field) *dialog.Form {
	form := &dialog.Form{
		Heading: operation + " for " + callName(call), Verb: "send", Note: "Times are simulated, such as 90s, 36h or 2d.",
		Fields: append(fields, dialog.NewField("after", "", "at once")),
		Submit: func(values map[string]string) error {
			answer, err := read(values)
			delay, badDelay := clock.ParseDuration(cmp.Or(values["after"], "0"))
			every, badEvery := clock.ParseDuration(cmp.Or(values["beats"], "0"))
			if err = cmp.Or(err, badDelay, badEvery); err == nil {
				err = c.Session.Calls().Complete(call, answer, delay, every)
			}
			if err == nil {
				sent()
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
