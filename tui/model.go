package tui

import (
	tea "charm.land/bubbletea/v2"

	"stepback/runtime/debug"
)

type model struct{ tea.Model }

func newModel(*debug.Session, Options) *model { return &model{} }
func (m *model) cancelJob()                   {}
