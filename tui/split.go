package tui

import (
	"errors"
	"math"

	"stepback/tui/internal/draw"
)

// leftWidth is where the panes meet. Until the user resizes them, the inspector gives up room that the graph needs.
func (m *model) leftWidth() int {
	if m.leftShare > 0 {
		return draw.Clamp(int(math.Round(m.leftShare*float64(m.width))), leastWidth, m.width-leastWidth)
	}
	const snugInspector, roomyInspector = 36, 80
	usual, least := draw.Clamp(m.width*2/5, snugInspector, roomyInspector), max(m.width/4, snugInspector)
	return m.views.Width(m.width-usual, m.width-least)
}

// resize gives the pane that has the keys a tenth of the screen more, or less. Beyond its widest, it has the whole screen.
func (m *model) resize(grow bool) error {
	switch {
	case m.width < twoPaneWidth:
		return errors.New("there is room for one pane only: tab changes it")
	case m.zoomed && grow:
		return errors.New("this pane has the whole screen: _ gives some back")
	case m.zoomed:
		m.zoomed = false
		return nil
	}
	was, step := m.leftWidth(), m.width/10
	if grow == m.inspecting {
		step = -step
	}
	switch now := draw.Clamp(was+step, leastWidth, m.width-leastWidth); {
	case now != was:
		m.leftShare = float64(now) / float64(m.width)
	case grow:
		m.zoomed = true
	default:
		return errors.New("this pane is at its narrowest")
	}
	return nil
}
