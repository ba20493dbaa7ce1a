// Package room grows the events of a long history without copying them often. See docs/speed.md for what that saves.
package room

import "stepback/history"

// Grow copies events to a much larger slice, which need not exceed most. Room that is never written costs nothing.
func Grow(events []history.Event, most int) []history.Event {
	const shortRun, longRun = 1 << 11, 1 << 17
	n := len(events)
	if n < shortRun {
		return append(make([]history.Event, 0, min(max(8*n, 32), shortRun)), events...)
	}
	return append(onHugePages(max(min(8*n, most), n+longRun)), events...)
}
