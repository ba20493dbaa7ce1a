//go:build !linux

package runtime

import "stepback/history"

func longHistory(size int) []history.Event { return make([]history.Event, 0, size) }
