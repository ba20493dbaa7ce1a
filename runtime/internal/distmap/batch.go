// Package distmap shapes the data of a Distributed Map: the batches that its children
// get, and the results and files that they give.
package distmap

import (
	"stepback/history"
	"stepback/history/payload"
)

// Batcher turns a Distributed Map's items into its children. With no MaxBytes, each item is a child.
type Batcher struct {
	Record             *history.MapRun
	MaxItems, MaxBytes int
	Shared             payload.Value // BatchInput

	items []payload.Value
	Size  int // of the batch being filled
}

func (b *Batcher) batch() payload.Value {
	return payload.ObjectOf("BatchInput", b.Shared).With("Items", payload.NewArray(b.items...))
}

// Add puts an item into a batch.
func (b *Batcher) Add(item payload.Value) {
	if b.MaxBytes == 0 {
		b.Record.Add(asText(item), 1)
		return
	}
	if len(b.items) == b.MaxItems || b.Size+len(",")+item.Size() > b.MaxBytes {
		b.Flush()
	}
	if len(b.items) == 0 {
		b.Size = b.batch().Size() - len(",")
	}
	b.items, b.Size = append(b.items, item), b.Size+len(",")+item.Size()
}

// asText holds a child's input in far less memory than its value takes, for there may be a million.
func asText(v payload.Value) payload.Text {
	var buffer [256]byte
	return payload.Embedded(string(payload.Of(v).AppendEmbedded(buffer[:0])))
}

// Flush makes a child of the batch being filled.
func (b *Batcher) Flush() {
	if len(b.items) > 0 {
		b.Record.Add(asText(b.batch()), len(b.items))
		b.items = nil
	}
}
