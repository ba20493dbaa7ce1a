// Package footprint measures the memory that a value keeps alive.
package footprint

import (
	"math/bits"
	"reflect"
)

// Of is the bytes that are reachable from root and not from shared. Memory that is reached twice counts once,
// as does the overlap of two strings or slices. Both arguments are pointers.
func Of(root, shared any) int64 {
	m := marks{pages: map[uintptr]*page{}, flat: map[reflect.Type]bool{}}
	m.follow(reflect.ValueOf(shared))
	m.words = 0
	m.follow(reflect.ValueOf(root))
	return m.words * word
}

const word, wordsPerPage = 8, 1 << 12

// page has a bit for each word of a stretch of memory.
type page [wordsPerPage / 64]uint64

type marks struct {
	pages map[uintptr]*page
	words int64
	flat  map[reflect.Type]bool // whether a type has no pointers
}

// mark counts a range of addresses, and reports whether any of it is new.
func (m *marks) mark(address, size uintptr) bool {
	before := m.words
	for at, end := address/word, (address+size+word-1)/word; at < end; {
		p := m.pages[at/wordsPerPage]
		if p == nil {
			p = new(page)
			m.pages[at/wordsPerPage] = p
		}
		n := min(end-at, 64-at%64)
		cell, mask := &p[at%wordsPerPage/64], (uint64(1)<<n-1)<<(at%64)
		m.words += int64(bits.OnesCount64(mask &^ *cell))
		*cell |= mask
		at += n
	}
	return m.words > before
}

func (m *marks) follow(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		m.mark(v.Pointer(), uintptr(v.Len()))
	case reflect.Pointer:
		if !v.IsNil() && m.mark(v.Pointer(), v.Type().Elem().Size()) {
			m.follow(v.Elem())
		}
	case reflect.Interface:
		m.follow(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			m.follow(v.Field(i))
		}
	case reflect.Slice:
		if item := v.Type().Elem(); m.mark(v.Pointer(), uintptr(v.Len())*item.Size()) && !m.isFlat(item) {
			for i := range v.Len() {
				m.follow(v.Index(i))
			}
		}
	case reflect.Map:
		if !v.IsNil() && m.mark(v.Pointer(), word) {
			m.words += int64(v.Len()) * int64(v.Type().Key().Size()+v.Type().Elem().Size()) / word
			for key, value := range v.Seq2() {
				m.follow(key)
				m.follow(value)
			}
		}
	default:
	}
}

func (m *marks) isFlat(t reflect.Type) bool {
	flat, known := m.flat[t]
	if !known {
		flat = t.Kind() <= reflect.Complex128 || t.Kind() == reflect.Struct
		for i := 0; flat && t.Kind() == reflect.Struct && i < t.NumField(); i++ {
			flat = m.isFlat(t.Field(i).Type)
		}
		m.flat[t] = flat
	}
	return flat
}
