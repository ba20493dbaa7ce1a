package footprint

import "runtime/metrics"

// Watch finds out when a growing value has passed a limit. To measure it is slow,
// so it does that only when the whole heap has grown by enough to hold the rest.
type Watch struct {
	calls  int
	size   int64 // as last measured
	lowest int64 // the least that the heap has held since
}

// Exceeds is called after each small piece of work. Its arguments are Of's.
func (w *Watch) Exceeds(limit int64, root, shared any) bool {
	w.calls++
	return w.calls%callsPerLook == 0 && w.look(limit, root, shared)
}

const callsPerLook = 1024

func (w *Watch) look(limit int64, root, shared any) bool {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	heap := int64(sample[0].Value.Uint64())
	if w.calls == callsPerLook || heap < w.lowest {
		w.lowest = heap
	}
	if heap-w.lowest <= max(limit-w.size, limit/4) {
		return false
	}
	w.size, w.lowest = Of(root, shared), heap
	return w.size > limit
}
