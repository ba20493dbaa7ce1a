package payload

import (
	"cmp"
	"math/big"
	"slices"
)

// Equal reports whether a and b are the same JSON, whatever their key order and number spelling.
func Equal(a, b Value) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case Number:
		b, ok := b.(Number)
		return ok && a.Compare(b) == 0
	case *Array:
		b, ok := b.(*Array)
		return ok && slices.EqualFunc(a.items, b.items, Equal)
	case *Object:
		b, ok := b.(*Object)
		differs := func(m Member) bool { return !Equal(m.Value, b.Get(m.Key)) }
		return ok && a.Len() == b.Len() && !slices.ContainsFunc(a.members, differs)
	}
	return false
}

// Compare orders two numbers. It tells apart integers too long for a float.
func (n Number) Compare(other Number) int {
	if order := cmp.Compare(n.Float64(), other.Float64()); order != 0 || n == other {
		return order
	}
	a, whole := new(big.Int).SetString(string(n), 10)
	b, alsoWhole := new(big.Int).SetString(string(other), 10)
	if whole && alsoWhole {
		return a.Cmp(b)
	}
	return 0
}
