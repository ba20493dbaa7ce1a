// Package memo keeps answers that are slow to work out. A key holds all that its answer depends on, so nobody clears a memo.
package memo

import "cmp"

// Last keeps the answer for the latest key.
type Last[K comparable, V any] struct {
	key   K
	value V
}

// Get is the answer for a key, which must not be the zero K.
func (m *Last[K, V]) Get(key K, compute func() V) V {
	if m.key != key {
		m.key, m.value = key, compute()
	}
	return m.value
}

// Map keeps the answers for many keys, and forgets them all when it is full.
type Map[K comparable, V any] struct {
	Limit  int // 0 is a few thousand
	values map[K]V
}

// Get is the answer for a key. compute may itself call Get.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	value, known := m.values[key]
	if !known {
		value = compute()
		if m.values == nil || len(m.values) >= cmp.Or(m.Limit, 4096) {
			m.values = map[K]V{}
		}
		m.values[key] = value
	}
	return value
}
