package control

import (
	"fmt"

	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/tui/internal/answer"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/job"
	"stepback/tui/internal/theme"
)

// call has real code answer a Task. An answer that comes is kept, even if the user has just cancelled.
func (c *Controller) call(task string, do debug.Job) {
	c.Jobs.Away(fmt.Sprintf("Calling %s…", task), do, func(result job.Result) {
		switch {
		case result.Err == nil:
			result.Apply()
			c.advance()
			return
		case result.Cancelled:
			c.Message.Say(fmt.Sprintf("The call of %s was cancelled. The next step makes it again.", task))
		default:
			c.Message.Show(theme.Bad, fmt.Sprintf("%s could not be called: %v", task, result.Err))
		}
		c.Session.Pause()
		c.Jobs.End()
	})
}

// listen waits for real code to call back.
func (c *Controller) listen(call *runtime.Call, wait debug.Job) {
	c.Jobs.Away(fmt.Sprintf("Waiting for the callback of %s…", answer.CallName(call)), wait, func(result job.Result) {
		if result.Apply(); result.Err == nil {
			c.advance()
		} else {
			c.Pause()
		}
	})
}

// ask has the user answer a Task. The move then goes on.
func (c *Controller) ask(stop debug.Stop) {
	var restartFaked dialog.Action
	if c.MayLackData() {
		restartFaked = c.RestartFaked
	}
	playing := c.Jobs.Playing
	c.Jobs.End()
	c.Asker.Ask(stop, func() {
		c.Jobs.Playing = playing
		c.advance()
	}, restartFaked)
}

// AnswerToken has the user answer a waiting token, while the run is paused.
func (c *Controller) AnswerToken() {
	c.Asker.OfferTokens(func() { c.Message.Say("Sent. The Task gets it when its time comes.") })
}
