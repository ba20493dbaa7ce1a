package jsonata

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"stepback/history/payload"
)

func (ev *evaluator) zip(args arguments) value {
	length := len(args.items(0))
	for i := range args {
		length = min(length, len(args.items(i)))
	}
	ev.spend(length * (containerSteps + len(args)))
	tuples := make([]value, length)
	for at := range tuples {
		tuple := make([]value, len(args))
		for i := range args {
			tuple[i] = args.items(i)[at]
		}
		tuples[at] = arrayOf(tuple)
	}
	return arrayOf(tuples)
}

func (ev *evaluator) sort(args arguments) value {
	items := args.items(0)
	if len(items) <= 1 {
		return args[0]
	}
	if after := args.function(1); after != nil {
		return arrayOf(ev.sorted(items, func(a, b int) bool { return ev.truthy(ev.invoke(after, items[a], items[b])) }))
	}
	for _, item := range items {
		if !isOrdered(item) || typeLetter(item) != typeLetter(items[0]) {
			ev.fail("D3070", "without a comparator $sort takes all numbers or all strings, but one item is %s", describe(item))
		}
	}
	return arrayOf(ev.sorted(items, func(a, b int) bool {
		ev.spend(1)
		order, _ := ev.order(items[a], items[b])
		return order > 0
	}))
}

func (ev *evaluator) reverse(args arguments) value {
	items := ev.push(nil, args.items(0)...)
	slices.Reverse(items)
	return arrayOf(items)
}

func (ev *evaluator) shuffle(args arguments) value {
	items := ev.push(nil, args.items(0)...)
	rand.New(ev).Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	return arrayOf(items)
}

func (ev *evaluator) distinct(args arguments) value {
	items, ok := asArray(args[0])
	if !ok || len(items) <= 1 {
		return args[0]
	}
	seed, seen := maphash.MakeSeed(), map[uint64][]value{}
	unique := &list{sequence: isSequence(args[0])}
	for _, item := range items {
		ev.spend(containerSteps)
		digest := ev.digest(seed, item)
		if !slices.ContainsFunc(seen[digest], func(other value) bool { return ev.equal(item, other) }) {
			seen[digest] = append(seen[digest], item)
			unique.items = append(unique.items, item)
		}
	}
	return unique
}

// digest is the same for values that are equal.
func (ev *evaluator) digest(seed maphash.Seed, v value) uint64 {
	ev.enter()
	defer ev.leave()
	ev.spendOn(v)
	sum := maphash.Comparable(seed, typeLetter(v))
	switch v := v.(type) {
	case *number, payload.Number:
		f, _ := asNumber(v)
		return maphash.Comparable(seed, f)
	case *list, *payload.Array:
		for _, item := range itemsOf(v) {
			sum = maphash.Comparable(seed, [2]uint64{sum, ev.digest(seed, item)})
		}
		return sum
	case *payload.Object:
		for _, m := range v.Members() { // added up, since their order does not count
			sum += maphash.Comparable(seed, [2]uint64{ev.digest(seed, payload.String(m.Key)), ev.digest(seed, m.Value)})
		}
		return sum
	}
	return maphash.Comparable(seed, v)
}

func (ev *evaluator) mapItems(args arguments) value {
	var results []value
	for i, item := range args.items(0) {
		if result := ev.offer(args.function(1), item, integer(i), args[0]); result != nil {
			results = append(results, result)
		}
	}
	return sequenceOf(results)
}

func (ev *evaluator) filterItems(args arguments) value {
	var kept []value
	for i, item := range args.items(0) {
		if ev.truthy(ev.offer(args.function(1), item, integer(i), args[0])) {
			kept = append(kept, item)
		}
	}
	return sequenceOf(kept)
}

func (ev *evaluator) single(args arguments) value {
	var found value
	for i, item := range args.items(0) {
		if args.has(1) && !ev.truthy(ev.offer(args.function(1), item, integer(i), args[0])) {
			continue
		}
		if found != nil {
			ev.fail("D3138", "$single expects exactly one match, but item %d is a second", i)
		}
		found = item
	}
	if found == nil {
		ev.fail("D3139", "$single expects exactly one match, but there is none")
	}
	return found
}

func (ev *evaluator) reduce(args arguments) value {
	combine, result := args.function(1), args.at(2)
	if combine.arity < 2 {
		ev.fail("D3050", "the function given to $reduce must take at least two arguments, but takes %d", combine.arity)
	}
	for i, item := range args.items(0) {
		if i == 0 && result == nil {
			result = item
		} else {
			result = ev.offer(combine, result, item, integer(i), args[0])
		}
	}
	return result
}

func (ev *evaluator) keys(args arguments) value {
	var keys []value
	seen := map[string]bool{}
	ev.eachLeaf(args[0], func(leaf value) {
		for _, m := range payload.MembersOf(leaf) {
			if ev.spend(2 + len(m.Key)/bytesPerStep); !seen[m.Key] {
				seen[m.Key] = true
				keys = append(keys, payload.String(m.Key))
			}
		}
	})
	return sequenceOf(keys)
}

func (ev *evaluator) lookup(args arguments) value {
	if !args.has(1) {
		return nil
	}
	return ev.field(args[0], args.text(1))
}

func (ev *evaluator) spread(args arguments) value {
	var parts []value
	ev.eachLeaf(args[0], func(leaf value) {
		object, ok := leaf.(*payload.Object)
		if !ok {
			parts = append(parts, leaf)
		}
		for _, m := range object.Members() {
			parts = append(parts, ev.newObject(m))
		}
	})
	items, _ := asArray(args[0])
	return &list{items: parts, sequence: len(items) == 0}
}

func (ev *evaluator) merge(args arguments) value {
	var members []payload.Member
	objects := arguments(args.items(0))
	for i := range objects {
		ev.spend(objects.object(i).Len())
		members = append(members, objects.object(i).Members()...)
	}
	return ev.newObject(members...)
}

func (ev *evaluator) each(args arguments) value {
	var results []value
	for _, m := range args.object(0).Members() {
		if result := ev.offer(args.function(1), m.Value, payload.String(m.Key), args[0]); result != nil {
			results = append(results, result)
		}
	}
	return sequenceOf(results)
}

func (ev *evaluator) sift(args arguments) value {
	if !args.has(1) {
		ev.fail("T0410", "argument 2 of $sift must be a function, but is missing")
	}
	var kept []payload.Member
	for _, m := range args.object(0).Members() {
		if ev.truthy(ev.offer(args.function(1), m.Value, payload.String(m.Key), args[0])) {
			kept = append(kept, m)
		}
	}
	if kept == nil {
		return nil
	}
	return ev.newObject(kept...)
}
