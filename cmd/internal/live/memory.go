package live

import (
	"fmt"
	"runtime/metrics"
	"time"

	"stepback/runtime"
)

// The bounds on memory.
const (
	MaxMemory = 256 << 20 // of one execution's history
	MaxHeap   = 2 << 30   // of the whole program

	heavy = 8 << 20 // while the program is past MaxHeap, an execution that is larger and still busy fails
)

// Crowded reports whether the program held more than MaxHeap at the last collection.
func Crowded() bool {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64() > MaxHeap
}

// weigh keeps many large executions from doing together what MaxMemory keeps each from doing alone.
func (e *Execution) weigh() {
	if now := e.pace.now(); now-e.weighed > time.Second && !e.x.Done() && Crowded() {
		if e.weighed = now; runtime.Footprint(e.x.Run()) > heavy {
			e.fail(fmt.Errorf("stopped at stepback's own limit: the server holds more than %d MiB of memory, and this is one of its large executions", MaxHeap>>20))
		}
	}
}
