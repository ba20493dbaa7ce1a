package control

import "stepback/runtime/debug"

// Follow keeps up with a server's execution. It leaves the run as it is while the user types or chooses, so that
// what they submit applies to what they saw.
func (c *Controller) Follow() {
	if c.Prompt.IsOpen() || len(*c.Dialogs) > 0 {
		return
	}
	stop := c.Session.Follow()
	if stop.Reason != debug.Moving && !c.Session.InPast() {
		c.Views.Follow()
		c.Message.Say("")
	}
	if stop.Reason == debug.Hit {
		c.Jobs.End()
	}
}

// holdServed stops a server's execution that goes on by itself, and reports whether there was one.
func (c *Controller) holdServed() bool {
	free := c.Session.RunsFree()
	if free {
		c.Session.HoldServed()
		c.Views.Follow()
	}
	return free
}
