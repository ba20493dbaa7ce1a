package payload

// Array is a JSON array.
type Array struct {
	items []Value
	size  int
}

// NewArray takes ownership of items, none of which may be nil.
func NewArray(items ...Value) *Array {
	size := len("[]") + max(len(items)-1, 0)
	for _, item := range items {
		size = addSize(size, item.Size())
	}
	return &Array{items, size}
}

// Items are the elements. The caller must not change the slice.
func (a *Array) Items() []Value { return a.items }

// Len is the number of elements.
func (a *Array) Len() int { return len(a.items) }

// Size implements Value.
func (a *Array) Size() int { return a.size }
