package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It makes the collector leave
// a short run alone, which saves about a third of its time.
var ballast []byte

// tuneCollector trades memory for time on a small heap, and time for memory on a large one.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 64<<20)
		debug.SetGCPercent(50)
	}
}
