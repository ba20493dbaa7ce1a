package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector trades memory for time on a small heap, and time for memory on a
// large one. The caller defers what it returns.
func tuneCollector() (release func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	// The ballast is never touched, so it takes no memory. It keeps the collector out of a short run.
	ballast := make([]byte, 64<<20)
	debug.SetGCPercent(50)
	return func() { runtime.KeepAlive(ballast) }
}
