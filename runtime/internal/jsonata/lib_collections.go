package jsonata

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
)

func (lib library) zip(args arguments) value {
	length := len(args.items(0))
	for i := range args {
		length = min(length, len(args.items(i)))
	}
	lib.spend(length * (containerSteps + len(args)))
	tuples := make([]value, length)
	for at := range tuples {
		tuples[at] = arrayOf(lists.Map(args, func(array value) value { return itemsOf(array)[at] }))
	}
	return arrayOf(tuples)
}

func (lib library) sort(args arguments) value {
	items := args.items(0)
	if len(items) <= 1 {
		return args[0]
	}
	if after := args.function(1); after != nil {
		return arrayOf(lib.sorted(items, func(a, b int) bool { return lib.truthy(lib.invoke(after, items[a], items[b])) }))
	}
	for _, item := range items {
		if !isOrdered(item) || typeLetter(item) != typeLetter(items[0]) {
			lib.fail("D3070", "without a comparator $sort takes all numbers or all strings, but one item is %s", describe(item))
		}
	}
	return arrayOf(lib.sorted(items, func(a, b int) bool {
		lib.spend(1)
		order, _ := lib.order(items[a], items[b])
		return order > 0
	}))
}

func (lib library) reverse(args arguments) value {
	items := lib.push(nil, args.items(0)...)
	slices.Reverse(items)
	return arrayOf(items)
}

func (lib library) shuffle(args arguments) value {
	items := lib.push(nil, args.items(0)...)
	rand.New(lib).Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	return arrayOf(items)
}

func (lib library) distinct(args arguments) value {
	items, ok := asArray(args[0])
	if !ok || len(items) <= 1 {
		return args[0]
	}
	seed, seen := maphash.MakeSeed(), map[uint64][]value{}
	unique := &list{sequence: isSequence(args[0])}
	for _, item := range items {
		lib.spend(containerSteps)
		digest := lib.digest(seed, item)
		if !slices.ContainsFunc(seen[digest], func(other value) bool { return lib.equal(item, other) }) {
			seen[digest] = append(seen[digest], item)
			unique.items = append(unique.items, item)
		}
	}
	return unique
}

// digest is the same for values that are equal.
func (lib library) digest(seed maphash.Seed, v value) uint64 {
	lib.enter()
	defer lib.leave()
	lib.spendOn(v)
	sum := maphash.Comparable(seed, typeLetter(v))
	switch v := v.(type) {
	case *number, payload.Number:
		f, _ := asNumber(v)
		return maphash.Comparable(seed, f)
	case *list, *payload.Array:
		for _, item := range itemsOf(v) {
			sum = maphash.Comparable(seed, [2]uint64{sum, lib.digest(seed, item)})
		}
		return sum
	case *payload.Object:
		for _, m := range v.Members() { // added up, since their order does not count
			sum += maphash.Comparable(seed, [2]uint64{lib.digest(seed, payload.String(m.Key)), lib.digest(seed, m.Value)})
		}
		return sum
	}
	return maphash.Comparable(seed, v)
}

func (lib library) mapItems(args arguments) value {
	var results []value
	for i, item := range args.items(0) {
		if result := lib.offer(args.function(1), item, integer(i), args[0]); result != nil {
			results = append(results, result)
		}
	}
	return sequenceOf(results)
}

func (lib library) filterItems(args arguments) value {
	var kept []value
	for i, item := range args.items(0) {
		if lib.truthy(lib.offer(args.function(1), item, integer(i), args[0])) {
			kept = append(kept, item)
		}
	}
	return sequenceOf(kept)
}

func (lib library) single(args arguments) value {
	var found value
	for i, item := range args.items(0) {
		if args.has(1) && !lib.truthy(lib.offer(args.function(1), item, integer(i), args[0])) {
			continue
		}
		if found != nil {
			lib.fail("D3138", "$single expects exactly one match, but item %d is a second", i)
		}
		found = item
	}
	if found == nil {
		lib.fail("D3139", "$single expects exactly one match, but there is none")
	}
	return found
}

func (lib library) reduce(args arguments) value {
	combine, result := args.function(1), args.at(2)
	if combine.arity < 2 {
		lib.fail("D3050", "the function given to $reduce must take at least two arguments, but takes %d", combine.arity)
	}
	for i, item := range args.items(0) {
		if i == 0 && result == nil {
			result = item
		} else {
			result = lib.offer(combine, result, item, integer(i), args[0])
		}
	}
	return result
}

func (lib library) keys(args arguments) value {
	var keys []value
	seen := map[string]bool{}
	lib.eachLeaf(args[0], func(leaf value) {
		for _, m := range payload.MembersOf(leaf) {
			if lib.spend(2 + len(m.Key)/bytesPerStep); !seen[m.Key] {
				seen[m.Key] = true
				keys = append(keys, payload.String(m.Key))
			}
		}
	})
	return sequenceOf(keys)
}

func (lib library) lookup(args arguments) value {
	if !args.has(1) {
		return nil
	}
	return lib.field(args[0], args.text(1))
}

func (lib library) spread(args arguments) value {
	var parts []value
	lib.eachLeaf(args[0], func(leaf value) {
		object, ok := leaf.(*payload.Object)
		if !ok {
			parts = append(parts, leaf)
		}
		for _, m := range object.Members() {
			parts = append(parts, lib.newObject(m))
		}
	})
	items, _ := asArray(args[0])
	return &list{items: parts, sequence: len(items) == 0}
}

func (lib library) merge(args arguments) value {
	var members []payload.Member
	for _, object := range args.items(0) {
		lib.spend(len(payload.MembersOf(object)))
		members = append(members, payload.MembersOf(object)...)
	}
	return lib.newObject(members...)
}

func (lib library) each(args arguments) value {
	var results []value
	for _, m := range args.object(0).Members() {
		if result := lib.offer(args.function(1), m.Value, payload.String(m.Key), args[0]); result != nil {
			results = append(results, result)
		}
	}
	return sequenceOf(results)
}

func (lib library) sift(args arguments) value {
	if !args.has(1) {
		lib.fail("T0410", "argument 2 of $sift must be a function, but is missing")
	}
	var kept []payload.Member
	for _, m := range args.object(0).Members() {
		if lib.truthy(lib.offer(args.function(1), m.Value, payload.String(m.Key), args[0])) {
			kept = append(kept, m)
		}
	}
	if kept == nil {
		return nil
	}
	return lib.newObject(kept...)
}
