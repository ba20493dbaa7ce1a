package runtime

import (
	"cmp"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/service"
)

// batcher turns a Distributed Map's items into its children.
type batcher struct {
	record             *history.MapRun
	enabled            bool
	maxItems, maxBytes int
	shared             payload.Value // BatchInput

	items []payload.Value
	size  int
}

func (e *env) newBatcher(input payload.Value, record *history.MapRun) (*batcher, *Problem) {
	b := &batcher{record: record}
	options := e.visit.state.Map.Batcher
	if options == nil {
		return b, nil
	}
	var items, bytes, shared *Problem
	b.maxItems, items = e.integer(options.MaxItems, input, 1)
	b.maxBytes, bytes = e.integer(options.MaxBytes, input, 1)
	if options.Input != nil {
		b.shared, shared = e.eval(options.Input, input)
	}
	b.enabled, b.maxBytes = true, min(cmp.Or(b.maxBytes, service.MaxPayload), service.MaxPayload)
	return b, cmp.Or(items, bytes, shared)
}

func (b *batcher) batch() payload.Value {
	return payload.ObjectOf("BatchInput", b.shared).With("Items", payload.NewArray(b.items...))
}

func (b *batcher) add(item payload.Value) {
	if !b.enabled {
		b.record.Add(asText(item), 1)
		return
	}
	if len(b.items) == b.maxItems || b.size+len(",")+item.Size() > b.maxBytes {
		b.flush()
	}
	if len(b.items) == 0 {
		b.size = b.batch().Size() - len(",")
	}
	b.items, b.size = append(b.items, item), b.size+len(",")+item.Size()
}

// asText holds a child's input in far less memory than its value takes, for there may be a million.
func asText(v payload.Value) payload.Text {
	var buffer [256]byte
	return payload.Embedded(string(payload.Of(v).AppendEmbedded(buffer[:0])))
}

func (b *batcher) flush() {
	if len(b.items) > 0 {
		b.record.Add(asText(b.batch()), len(b.items))
		b.items = nil
	}
}
