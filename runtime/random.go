package runtime

import "fmt"

// place is a hash of the seed and of where in a run something happens.
// Randomness derives from it, so that no draw depends on the draws before it.
type place uint64

// then is the place one step further down, mixed as SplitMix64 does.
func (p place) then(n int) place {
	z := uint64(p) + (uint64(n)+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return place(z ^ z>>31)
}

func (p place) named(name string) place {
	for i := range len(name) {
		p = (p ^ place(name[i])) * 0x100000001b3
	}
	return p.then(len(name))
}

// fraction is in [0, 1).
func (p place) fraction() float64 { return float64(p>>11) / (1 << 53) }

func (p place) uuid() string {
	a, b := uint64(p.then(0)), uint64(p.then(1))
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>48&0x3fff|0x8000, b&(1<<48-1))
}
