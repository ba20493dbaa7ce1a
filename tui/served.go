package tui

import "time"

// followDue says that it is time to catch up with a server's execution.
type followDue struct{}

func (m *model) followLater() {
	if m.session != nil && m.session.IsAttached() {
		m.jobs.SendAfter(200*time.Millisecond, followDue{})
	}
}
