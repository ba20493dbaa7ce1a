package shape

import (
	"maps"

	"stepback/history/payload"
)

// Lessons are what a study finds out too late to act on. Another study can begin with them.
type Lessons struct {
	usual map[string]payload.Value // by place: what a value is to be if nothing asks otherwise
	apart map[filter]bool          // those that look for several values, so that each needs an item of its own
}

func noLessons() Lessons { return Lessons{map[string]payload.Value{}, map[filter]bool{}} }

// IsEmpty reports whether there are none.
func (l Lessons) IsEmpty() bool { return len(l.usual)+len(l.apart) == 0 }

// With is l and more.
func (l Lessons) With(more Lessons) Lessons {
	both := noLessons()
	for _, from := range []Lessons{l, more} {
		maps.Copy(both.usual, from.usual)
		maps.Copy(both.apart, from.apart)
	}
	return both
}
