package graph

import (
	"cmp"
	"slices"
)

// net is the hops of a channel that share an end, and so a track.
type net struct {
	upper, lower []int // the columns at which it meets the layers above and below
	low, high    int
	track        int
	done         bool
	// A net that must be both over and under another runs on two tracks: this one, and below it the rest's.
	rest *net
	via  int
}

func (n *net) add(x int, upper bool) {
	if upper {
		n.upper = append(n.upper, x)
	} else {
		n.lower = append(n.lower, x)
	}
	n.low, n.high = min(n.low, x), max(n.high, x)
}

func newNet() *net { return &net{low: unbounded, high: -unbounded} }

// router gives each net of a channel a track. It is used for one channel after another.
type router struct {
	byEnd   map[netKey]*net
	skyline []int  // by column, the number of tracks in use
	leaving []*net // by column, the net that comes down from the layer above
	pinned  []bool // by column, whether a line meets a layer there
}

type netKey struct {
	item    *item
	port    int
	parting bool
}

func newRouter(width int) *router {
	return &router{byEnd: map[netKey]*net{}, skyline: make([]int, width+1), leaving: make([]*net, width+1), pinned: make([]bool, width+1)}
}

// route gives the net of each hop in the channel under a layer, and the number of tracks.
func (r *router) route(layer int, hops []hop) (nets []*net, tracks int) {
	nets = make([]*net, len(hops))
	if !slices.ContainsFunc(hops, func(h hop) bool { return h.start() != h.to.pin() }) {
		return nets, 0
	}
	var all []*net
	for i := range hops {
		h := &hops[i]
		key := netKey{item: h.to}
		if h.parting {
			key = netKey{h.from, h.port, true}
		}
		n := r.byEnd[key]
		if n == nil {
			n = newNet()
			r.byEnd[key], all = n, append(all, n)
		}
		n.add(h.start(), h.from.layer == layer)
		n.add(h.to.pin(), h.to.layer == layer)
		nets[i] = n
	}
	clear(r.byEnd)
	clear(r.skyline)
	clear(r.leaving)
	clear(r.pinned)
	for _, n := range all {
		slices.Sort(n.upper)
		slices.Sort(n.lower)
		n.upper, n.lower = slices.Compact(n.upper), slices.Compact(n.lower)
		for _, x := range n.upper {
			r.leaving[x], r.pinned[x] = n, true
		}
		for _, x := range n.lower {
			r.pinned[x] = true
		}
	}
	waiting := slices.DeleteFunc(all, func(n *net) bool { return n.low == n.high })
	slices.SortStableFunc(waiting, func(a, b *net) int { return cmp.Compare(a.precedence(), b.precedence()) })
	for len(waiting) > 0 {
		n := r.next(waiting)
		if r.blocker(n) != nil {
			r.split(n)
			waiting = append(waiting, n.rest)
		}
		n.track, n.done = slices.Max(r.skyline[n.low:n.high+1]), true
		for x := n.low; x <= n.high; x++ {
			r.skyline[x] = n.track + 1
		}
		tracks = max(tracks, n.track+1)
		i := slices.Index(waiting, n)
		copy(waiting[1:], waiting[:i])
		waiting = waiting[1:]
	}
	return nets, tracks
}

// precedence is a first guess at the order of tracks: of lines that go the same way, the one in front turns first.
func (n *net) precedence() int {
	switch {
	case len(n.lower) == 0:
		return -unbounded + n.high - n.low
	case len(n.upper) == 0:
		return unbounded - n.high + n.low
	case n.upper[0] < n.lower[0]:
		return -n.upper[0]
	}
	return n.upper[0]
}

// blocker is a net that must turn off a column before n can go down it.
func (r *router) blocker(n *net) *net {
	for _, x := range n.lower {
		if other := r.leaving[x]; other != nil && other != n && !other.done {
			return other
		}
	}
	return nil
}

// next picks, among the first few nets, the one that crosses least by running above the others.
func (r *router) next(waiting []*net) *net {
	const few = 8
	window := waiting[:min(len(waiting), few)]
	var best *net
	least := unbounded
	for _, n := range window {
		if r.blocker(n) != nil {
			continue
		}
		cost := 0
		for _, other := range window {
			cost += max(n.crossingsOver(other)-other.crossingsOver(n), 0)
		}
		if cost < least {
			best, least = n, cost
		}
	}
	if best != nil {
		return best
	}
	best = waiting[0]
	for i := 0; i < few && r.blocker(best) != nil; i++ {
		best = r.blocker(best)
	}
	return best
}

// crossingsOver counts the lines that cross if a net's track is above another's.
func (n *net) crossingsOver(other *net) int {
	within := func(pins []int, span *net) int {
		from, _ := slices.BinarySearch(pins, span.low)
		to, _ := slices.BinarySearch(pins, span.high+1)
		return to - from
	}
	return within(n.lower, other) + within(other.upper, n)
}

// split leaves n with its upper pins, and leads it down a free column to the rest.
func (r *router) split(n *net) {
	middle := (n.low + n.high) / 2
	for d := 0; ; d++ {
		if n.via = middle + d; n.via == len(r.pinned) {
			r.pinned, r.skyline, r.leaving = append(r.pinned, false), append(r.skyline, 0), append(r.leaving, nil)
		}
		if !r.pinned[n.via] {
			break
		}
		if n.via = middle - d; n.via >= 0 && !r.pinned[n.via] {
			break
		}
	}
	r.pinned[n.via] = true
	upper, lower := n.upper, n.lower
	n.upper, n.lower, n.low, n.high, n.rest = nil, nil, n.via, n.via, newNet()
	n.rest.add(n.via, true)
	for _, x := range upper {
		n.add(x, true)
	}
	for _, x := range lower {
		n.rest.add(x, false)
	}
}

// path is the corners of a hop from a to b, in a channel whose first track is on row top.
func (n *net) path(a, b point, aUpper, bUpper bool, top int) []point {
	if n == nil || a.x == b.x && n.rest == nil {
		return []point{a, b}
	}
	row := func(upper bool) int {
		if !upper && n.rest != nil {
			return top + n.rest.track
		}
		return top + n.track
	}
	first, second := row(aUpper), row(bUpper)
	if first == second {
		return []point{a, {a.x, first}, {b.x, first}, b}
	}
	return []point{a, {a.x, first}, {n.via, first}, {n.via, second}, {b.x, second}, b}
}
