package live

import (
	"fmt"
	goruntime "runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"stepback/runtime/snapshot"
)

// The bounds on memory. Large executions fail well before MaxHeap, so that they never get a small one refused.
const (
	MaxMemory = 256 << 20 // of one execution's history
	MaxHeap   = 3 << 30   // of the whole program

	busyHeap = MaxHeap / 2
	heavy    = 8 << 20 // while the program is past busyHeap, an execution that is larger and still busy fails
)

// Crowded reports whether the program holds more than MaxHeap.
func Crowded() bool { return heapExceeds(MaxHeap) }

var collected atomic.Int64 // the second in which heapExceeds last collected garbage

// heapExceeds goes by the last collection. An idle program may have none for minutes, so it confirms bad news with a new one.
func heapExceeds(limit uint64) bool {
	exceeds := func() bool {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64() > limit
	}
	if !exceeds() {
		return false
	}
	if now := time.Now().Unix(); collected.Swap(now) != now {
		goruntime.GC()
	}
	return exceeds()
}

// weigh keeps many large executions from doing together what MaxMemory keeps each from doing alone.
func (e *Execution) weigh() {
	if now := e.pace.now(); now-e.weighed > time.Second && !e.x.Done() && heapExceeds(busyHeap) {
		if e.weighed = now; snapshot.Footprint(e.x.Run()) > heavy {
			e.host.Fail(e.x, fmt.Errorf("stopped at stepback's own limit: the server holds more than %d MiB of memory, and this is one of its large executions", busyHeap>>20))
		}
	}
}
