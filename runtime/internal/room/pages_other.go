//go:build !linux

package room

import "stepback/history"

func onHugePages(size int) []history.Event { return make([]history.Event, 0, size) }
