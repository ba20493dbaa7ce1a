// Package random gives draws that depend only on the seed and on where in a run they are made.
package random

import "fmt"

// Place is a hash of the seed and of where in a run something happens.
// Randomness derives from it, so that no draw depends on the draws before it.
type Place uint64

// Then is the nth place within p, such as that of a Map's nth item. It mixes as SplitMix64 does.
func (p Place) Then(n int) Place {
	z := uint64(p) + (uint64(n)+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Place(z ^ z>>31)
}

// Named is the place within p that has a name.
func (p Place) Named(name string) Place {
	for i := range len(name) {
		p = (p ^ Place(name[i])) * 0x100000001b3
	}
	return p.Then(len(name))
}

// Fraction is in [0, 1).
func (p Place) Fraction() float64 { return float64(p>>11) / (1 << 53) }

// UUID is a version 4 UUID drawn at p.
func (p Place) UUID() string {
	a, b := uint64(p.Then(0)), uint64(p.Then(1))
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>48&0x3fff|0x8000, b&(1<<48-1))
}
