package room

import (
	"syscall"
	"unsafe"

	"stepback/history"
)

// onHugePages makes room for many events on huge pages. It saves a page fault for every few dozen events.
func onHugePages(size int) []history.Event {
	const hugePage, eventSize = 2 << 20, int(unsafe.Sizeof(history.Event{}))
	room := make([]history.Event, size+hugePage/eventSize+1)
	start := unsafe.Pointer(unsafe.SliceData(room))
	_ = syscall.Madvise(unsafe.Slice((*byte)(start), len(room)*eventSize), syscall.MADV_HUGEPAGE) // only advice
	toFirstPage := int(-uintptr(start) % hugePage)
	return room[toFirstPage/eventSize+1:][:0]
}
