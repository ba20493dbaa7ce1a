package jsonata

import (
	"slices"

	"stepback/history/payload"
)

// bucket is the items that gave one key.
type bucket struct {
	key   string
	pair  int // the offset of the key's expression
	items []value
}

// group builds an object. Each value is evaluated once, over all the items that gave its key.
func (ev *evaluator) group(n *node, v value, in *scope) value {
	items := itemsOf(v)
	if len(items) == 0 {
		items = []value{nil}
	}
	buckets := make([]bucket, 0, len(n.operands)/2)
	byKey := map[payload.String]int{}
	for i, item := range items {
		ev.spend(1)
		for pair := 0; pair < len(n.operands); pair += 2 {
			result := ev.evalFor(n.operands[pair], item, in)
			if result == nil {
				continue
			}
			ev.position = n.operands[pair].position
			key, ok := result.(payload.String)
			if !ok {
				ev.fail("T1003", "the key of an object must be a string, but is %s", describe(result))
			}
			ev.spendText(len(key))
			switch at, seen := byKey[key]; {
			case !seen:
				ev.spend(1)
				byKey[key] = len(buckets)
				buckets = append(buckets, bucket{string(key), pair, items[i : i+1 : i+1]})
			case buckets[at].pair != pair:
				ev.fail("D1009", "more than one key expression gives the key %s", quote(string(key)))
			default:
				buckets[at].items = append(buckets[at].items, item)
			}
		}
	}
	members := make([]payload.Member, len(buckets))
	for i, b := range buckets {
		members[i] = member(b.key, ev.evalFor(n.operands[b.pair+1], ev.gather(b.items), in))
	}
	ev.position = n.position
	return ev.newObject(members...)
}

// gather makes one context of a bucket's items.
func (ev *evaluator) gather(items []value) value {
	if len(items) == 1 {
		return items[0]
	}
	first, ok := items[0].(*row)
	if !ok {
		return ev.concatenate(items...)
	}
	column := func(pick func(*row) value) value {
		cells := make([]value, len(items))
		for i, item := range items {
			if r, ok := item.(*row); ok {
				cells[i] = pick(r)
			}
		}
		return ev.concatenate(cells...)
	}
	merged := &row{context: column(func(r *row) value { return r.context })}
	for _, b := range ev.listBindings(first.bindings) {
		merged.bindings = merged.bindings.with(b.name, column(func(r *row) value {
			v, _ := ev.local(b.name, &scope{bindings: r.bindings})
			return v
		}))
	}
	return merged
}

// concatenate joins values as $append does: one that is alone stays as it is.
func (ev *evaluator) concatenate(values ...value) value {
	var sole value
	defined, length := 0, 0
	for _, v := range values {
		if v != nil {
			sole = v
			defined++
			length += len(itemsOf(v))
		}
	}
	if defined <= 1 {
		return sole
	}
	ev.spend(len(values) + length/2) // a plain copy, of 16 bytes an item
	all := make([]value, 0, length)
	for _, v := range values {
		all = append(all, itemsOf(v)...)
	}
	return arrayOf(all)
}

// orderBy is the ^(terms) step.
func (ev *evaluator) orderBy(n *node, items []value, in *scope) []value {
	type sortKey struct {
		value value
		known bool
	}
	terms := n.operands
	ev.spend(2 * len(items) * len(terms))
	keys := make([]sortKey, len(items)*len(terms))
	// A term is evaluated only when the ones before it tie, so that an unused one cannot fail.
	keyOf := func(item, term int) value {
		key := &keys[item*len(terms)+term]
		if !key.known {
			*key = sortKey{ev.evalFor(terms[term], items[item], in), true}
		}
		return key.value
	}
	return ev.sorted(items, func(a, b int) bool {
		for i, term := range terms {
			if order := ev.orderKeys(term, keyOf(a, i), keyOf(b, i)); order != 0 {
				return order > 0
			}
		}
		return false
	})
}

// orderKeys puts an undefined key last in either direction.
func (ev *evaluator) orderKeys(term *node, a, b value) int {
	ev.position = term.position
	ev.spend(1)
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	for _, key := range [...]value{a, b} {
		if !isOrdered(key) {
			ev.fail("T2008", "order-by sorts by numbers or strings, not by %s", describe(key))
		}
	}
	order, ok := ev.order(a, b)
	if !ok {
		ev.fail("T2007", "order-by needs keys of one type, but got %s and %s", describe(a), describe(b))
	}
	if term.descending {
		return -order
	}
	return order
}

// sorted is a stable merge sort that asks, by index, whether an earlier item belongs after a later one.
// Users' comparators answer only that, often inconsistently, so the algorithm is part of the language.
func (ev *evaluator) sorted(items []value, after func(a, b int) bool) []value {
	ev.spend(len(items))
	order, spare := make([]int, len(items)), make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	var sort func(part []int)
	sort = func(part []int) {
		if len(part) < 2 {
			return
		}
		middle := len(part) / 2
		sort(part[:middle])
		sort(part[middle:])
		left, right := append(spare[:0], part[:middle]...), part[middle:]
		for at := 0; len(left) > 0; at++ {
			if len(right) > 0 && after(left[0], right[0]) {
				part[at], right = right[0], right[1:]
			} else {
				part[at], left = left[0], left[1:]
			}
		}
	}
	sort(order)
	result := slices.Grow([]value(nil), len(items))
	for _, at := range order {
		if items[at] != nil {
			result = append(result, items[at])
		}
	}
	return result
}
