package runtime

import "testing"

func TestOnlyMemoryThatIsKeptCounts(t *testing.T) {
	const limit, chunk = 32 << 20, 64 << 10
	var watch memoryWatch
	var kept [][]byte
	for range 4 * limit / chunk {
		if kept = [][]byte{make([]byte, chunk)}; watch.exceeded(limit) {
			t.Fatal("garbage counted")
		}
	}
	for !watch.exceeded(limit) {
		if kept = append(kept, make([]byte, chunk)); len(kept) > 4*limit/chunk {
			t.Fatal("four times the limit went unnoticed")
		}
	}
}
