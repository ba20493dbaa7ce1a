package graph

import (
	"cmp"
	"slices"
)

// order fills the layers, from left to right, so that few lines cross. It starts
// from a few walks of the graph, which differ in the side that loops take.
func (p *plan) order() {
	const rounds = 3
	starts := []func(*trunk) bool{
		func(t *trunk) bool { return t.links[0].from.spine == t.hub.spine },
		func(*trunk) bool { return true },
		func(*trunk) bool { return false },
	}
	if !slices.ContainsFunc(p.trunks, func(t *trunk) bool { return t.kind == loopTrunk }) {
		starts = starts[:1]
	}
	var best []*item
	fewest := unbounded
	tangled := func() bool {
		if n := p.crossings(); n < fewest {
			fewest, best = n, best[:0]
			for _, layer := range p.layers {
				best = append(best, layer...)
			}
		}
		return fewest > 0
	}
	for _, onLeft := range starts {
		p.walk(onLeft)
		for round := 0; tangled() && round < 2*rounds; round++ {
			p.sweep(round%2 == 0)
			p.transpose()
		}
		if fewest == 0 {
			return
		}
	}
	p.crossed = fewest
	for _, layer := range p.layers {
		best = best[copy(layer, best):]
		number(layer)
	}
}

// walk fills the layers depth first.
func (p *plan) walk(onLeft func(*trunk) bool) {
	for i, layer := range p.layers {
		for _, it := range layer {
			it.seen = false
		}
		p.layers[i] = layer[:0]
	}
	add := func(items ...*item) {
		for _, it := range items {
			it.seen, it.pos = true, len(p.layers[it.layer])
			p.layers[it.layer] = append(p.layers[it.layer], it)
		}
	}
	var visit func(it *item)
	visit = func(it *item) {
		if it.seen || it.trunk != nil && it.trunk.kind == loopTrunk {
			return
		}
		var before, after []*item
		if it.kind == boxItem && it.node.loop != nil && len(it.node.loop.points) > 0 {
			if after = it.node.loop.points; onLeft(it.node.loop) {
				before, after = after, nil
			}
		}
		add(before...)
		add(it)
		for _, next := range it.down {
			visit(next)
		}
		add(after...)
	}
	visit(p.entry)
	for _, n := range p.flow.nodes {
		visit(n.item)
	}
}

func number(layer []*item) {
	for i, it := range layer {
		it.pos = i
	}
}

// sweep sorts each layer by the mean position of its neighbours in the one before. Items with none stay where they are.
func (p *plan) sweep(upward bool) {
	var moving []*item
	for i := range p.layers {
		neighbours := func(it *item) []*item { return it.up }
		if upward {
			i, neighbours = len(p.layers)-1-i, func(it *item) []*item { return it.down }
		}
		layer := p.layers[i]
		moving = moving[:0]
		for _, it := range layer {
			if others := neighbours(it); len(others) > 0 {
				sum := 0
				for _, other := range others {
					sum += other.pos
				}
				it.key, moving = float64(sum)/float64(len(others)), append(moving, it)
			}
		}
		slices.SortStableFunc(moving, func(a, b *item) int { return cmp.Compare(a.key, b.key) })
		next := 0
		for j, it := range layer {
			if len(neighbours(it)) > 0 {
				layer[j], next = moving[next], next+1
			}
		}
		number(layer)
	}
}

// transpose swaps neighbours wherever that undoes crossings.
func (p *plan) transpose() {
	for _, layer := range p.layers {
		for i := 1; i < len(layer); i++ {
			a, b := layer[i-1], layer[i]
			if gain(a.up, b.up)+gain(a.down, b.down) > 0 {
				layer[i-1], layer[i], a.pos, b.pos = b, a, i, i-1
			}
		}
	}
}

// gain is how many fewer crossings there are if the lines to these neighbours change sides.
func gain(ofLeft, ofRight []*item) int {
	const tooMany = 256
	total := 0
	if len(ofLeft)*len(ofRight) < tooMany {
		for _, a := range ofLeft {
			for _, b := range ofRight {
				total += cmp.Compare(a.pos, b.pos)
			}
		}
	}
	return total
}

// crossings counts inversions between each two layers, with a Fenwick tree.
func (p *plan) crossings() int {
	total := 0
	var tree []int
	for i, layer := range p.layers[:len(p.layers)-1] {
		size := len(p.layers[i+1]) + 1
		tree = slices.Grow(tree[:0], size)[:size]
		clear(tree)
		lines := 0
		for _, it := range layer {
			for _, next := range it.down {
				total += lines
				for j := next.pos + 1; j > 0; j -= j & -j {
					total -= tree[j]
				}
			}
			for _, next := range it.down {
				lines++
				for j := next.pos + 1; j < size; j += j & -j {
					tree[j]++
				}
			}
		}
	}
	return total
}
