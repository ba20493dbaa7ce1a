package tui

import (
	"errors"

	"stepback/runtime/analysis"
	"stepback/tui/internal/inspector"
)

// followOrigin follows the selected value back or, with none, the run's failure.
func (m *model) followOrigin() error {
	show := func(place analysis.Place) {
		if m.inspector.Tab = inspector.Data; place.State == "" {
			m.showTab(inspector.Run)
		}
	}
	err := inspector.ErrNoValue
	if m.inspecting {
		var origin *analysis.Origin
		if origin, err = m.inspected().Origin(); err == nil {
			m.control.ShowOrigin(origin, show)
		}
	}
	if cause := m.session.RootCause(); cause != nil && errors.Is(err, inspector.ErrNoValue) {
		m.control.ShowRootCause(cause, show)
		return nil
	}
	return err
}
