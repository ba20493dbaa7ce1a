package s3

import (
	"errors"
	"fmt"
	"io"
)

// ErrLimit marks, for errors.Is, a read that stepback refuses though AWS might not.
var ErrLimit = errors.New("stepback's limit")

// AWS's limits.
const (
	largestItem     = 8 << 20
	latestPointer   = 16 << 20 // where in the object the node at ItemsPointer must have begun
	longestHeaders  = 10 << 10
	largestRowGroup = 256 << 20
	largestFooter   = 5 << 20
)

// limits are stepback's own, for one Read.
type limits struct {
	items   int
	bytes   int64 // expanded, and again as the items that they make
	stretch int64 // bytes in which no item ends
}

func standardLimits() limits { return limits{items: 5_000_000, bytes: 512 << 20, stretch: 32 << 20} }

func (l limits) tooMany() error {
	return fmt.Errorf("there are more than %d items, which is %w; MaxItems takes fewer", l.items, ErrLimit)
}

func (l limits) tooLarge() error {
	return fmt.Errorf("the data expands to more than %d MiB, which is %w", l.bytes>>20, ErrLimit)
}

// meter counts what is read from an object, and cuts it off at the limits.
type meter struct {
	from   io.Reader
	reader *reader
}

func (m meter) Read(p []byte) (int, error) {
	r := m.reader
	switch {
	case r.expanded > r.limits.bytes:
		return 0, r.limits.tooLarge()
	case r.expanded-r.lastItemAt > r.limits.stretch:
		return 0, fmt.Errorf("no item ends within %d MiB, which is %w; on AWS an item may have 8 MB", r.limits.stretch>>20, ErrLimit)
	}
	const mostAhead = 64 << 10 // so that a buffer's reading ahead is not taken for a long item
	n, err := m.from.Read(p[:min(len(p), mostAhead)])
	r.expanded += int64(n)
	return n, err
}
