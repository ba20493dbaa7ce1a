package intrinsic

import (
	"slices"

	"stepback/history/payload"
)

// longestRange is AWS's limit on the result of States.ArrayRange.
const longestRange = 1000

func array(in *invocation) payload.Value { return payload.NewArray(slices.Clone(in.values)...) }

func arrayLength(in *invocation) payload.Value { return payload.Int(len(in.array())) }

func arrayContains(in *invocation) payload.Value {
	if slices.ContainsFunc(in.array(), func(item payload.Value) bool { return payload.Equal(item, in.values[1]) }) {
		return payload.Bool(true)
	}
	in.env.Examined(in.values[0])
	for _, item := range in.array() {
		in.env.Compared(item, in.values[1])
	}
	return payload.Bool(false)
}

func arrayGetItem(in *invocation) payload.Value {
	items, index := in.array(), in.integer(1)
	switch {
	case index < 0:
		return in.reject(1, "0 or more")
	case index >= len(items):
		return payload.Null{}
	}
	return items[index]
}

func arrayPartition(in *invocation) payload.Value {
	items, size := in.array(), in.integer(1)
	if size <= 0 {
		return in.reject(1, "1 or more")
	}
	var chunks []payload.Value
	for chunk := range slices.Chunk(items, size) {
		chunks = append(chunks, payload.NewArray(chunk...))
	}
	return payload.NewArray(chunks...)
}

func arrayRange(in *invocation) payload.Value {
	first, last, step := in.integer(0), in.integer(1), in.integer(2)
	if step == 0 {
		return in.reject(2, "a step that does not round to 0")
	}
	if first != last && (first < last) != (step > 0) {
		return payload.NewArray()
	}
	count := (last-first)/step + 1
	if count > longestRange {
		return in.fail("the range has %d elements, and the limit is %d", count, longestRange)
	}
	items := make([]payload.Value, count)
	for i := range items {
		items[i] = payload.Int(first + i*step)
	}
	return payload.NewArray(items...)
}
