package timeline

// A slab hands out small slices from large allocations, which makes New faster: see docs/speed.md.
// The allocations start small, since every child of a Map Run that is opened gets a timeline.
type slab[T any] struct {
	free []T
	size int
}

// take is an empty slice with room for n elements.
func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.size = min(max(2*s.size, 16), 2048)
		s.free = make([]T, max(s.size, n))
	}
	taken := s.free[:0:n]
	s.free = s.free[n:]
	return taken
}

// push appends to a list, whose first few elements come from the slab.
func (s *slab[T]) push(list []T, element T, room int) []T {
	if list == nil {
		list = s.take(room)
	}
	return append(list, element)
}
