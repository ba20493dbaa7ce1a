// Package ceiling has stepback's own limits, which keep a run that no quota ends from using up the machine.
package ceiling

import (
	"fmt"

	"stepback/history/payload"
)

// The most of each that one run may have. Payload, Memory and growth are in bytes.
const (
	Events   = 2_000_000
	Children = 5_000_000
	Payload  = 64 << 20
	Memory   = 1 << 30
	Nesting  = 100
	growth   = 1 << 30
)

// ShortChild is the most events of a child that packs so small that it stops counting toward Events.
const ShortChild = 200

// Growth adds up the large outputs that outgrew their inputs, to stop a loop whose payload grows without end.
type Growth int

// Add counts a state's output, and fails once the sum is too large.
func (g *Growth) Add(state string, input, output payload.Value) error {
	size := output.Size()
	if size < 4<<10 || size <= input.Size() {
		return nil
	}
	if *g += Growth(size); *g > growth {
		return fmt.Errorf("stopped at stepback's own limit: payloads that keep growing have added up to %d MiB, last in %q", growth>>20, state)
	}
	return nil
}
