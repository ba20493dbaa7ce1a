package tui

import (
	"errors"

	"stepback/runtime/analysis"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/theme"
)

// followOrigin follows the selected value back or, with none, the run's failure.
func (m *model) followOrigin() error {
	err := inspector.ErrNoValue
	if m.inspecting {
		var origin *analysis.Origin
		if origin, err = m.inspected().Origin(); err == nil {
			m.dialogs.Open(dialog.NewOriginTrail(origin, m.visit))
		}
	}
	if cause := m.session.Selector().RootCause(); cause != nil && errors.Is(err, inspector.ErrNoValue) {
		m.dialogs.Open(dialog.NewCauseTrail(cause, m.visit, just(func() {
			m.inspecting = true
			m.message.Show(theme.Accent, "Select a value with ↑ and ↓. O then follows it to its origin.")
		})))
		return nil
	}
	return err
}

// visit shows a place on a trail, with its data.
func (m *model) visit(place analysis.Place) error {
	err := m.followed(m.session.Selector().GoTo(place))
	if m.inspector.Tab = inspector.Data; place.State == "" {
		m.showTab(inspector.Run)
	}
	return err
}
