package footprint

import (
	"strings"
	"testing"

	"stepback/history/payload"
)

func TestOnlyMemoryThatIsKeptCounts(t *testing.T) {
	const limit, chunk = 32 << 20, 64 << 10
	var watch Watch
	var kept, others [][]byte
	for range 4 * limit / chunk {
		others = append(others, make([]byte, chunk))
		if kept = [][]byte{make([]byte, chunk)}; watch.Exceeds(limit, &kept, nil) {
			t.Fatalf("garbage counted, or %d chunks that belong to others", len(others))
		}
	}
	for !watch.Exceeds(limit, &kept, nil) {
		if kept = append(kept, make([]byte, chunk)); len(kept) > 8*limit/chunk {
			t.Fatal("eight times the limit went unnoticed")
		}
	}
}

func TestSharedMemoryCountsOnce(t *testing.T) {
	const size = 1 << 20
	text := strings.Repeat("x", size)
	var doubled payload.Value = payload.String(text)
	for range 20 {
		doubled = payload.NewArray(doubled, doubled, payload.String(text[size/2:]))
	}
	if got := Of(&doubled, nil); got < size || got > size+10_000 {
		t.Errorf("a million copies of %d bytes count as %d", size, got)
	}
	if got := Of(&doubled, &text); got > 10_000 {
		t.Errorf("without the text, they count as %d", got)
	}
}
