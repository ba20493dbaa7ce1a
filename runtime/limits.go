package runtime

import (
	"fmt"

	"stepback/history/payload"
)

// stepback's own limits, which keep a run that no quota ends from using up the machine.
const (
	ownMaxEvents   = 2_000_000
	ownMaxChildren = 5_000_000
	ownMaxPayload  = 64 << 20
	ownMaxGrowth   = 1 << 30
	ownMaxMemory   = 1 << 30
	ownMaxNesting  = 100
	// A child with at most this many events packs so small that it stops counting toward ownMaxEvents.
	shortChild = 200
)

// watchGrowth stops a loop whose payload grows without end where no quota would.
func (v *visit) watchGrowth(output payload.Value) {
	p := v.thread.process
	if size := output.Size(); size < 4<<10 || size <= v.input.Size() || p.hasEventQuota() {
		return
	}
	if p.x.growth += output.Size(); p.x.growth > ownMaxGrowth {
		p.x.halt(fmt.Errorf("stopped at stepback's own limit: payloads that keep growing have added up to %d MiB, last in %q", ownMaxGrowth>>20, v.state.Name))
	}
}
