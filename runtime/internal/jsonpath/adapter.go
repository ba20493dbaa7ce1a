package jsonpath

import (
	"sync"

	"github.com/ohler55/ojg/jp"

	"stepback/history/payload"
)

// object and array show a payload to ojg. Each is one pointer wide, so wrapping allocates nothing.
type (
	object struct{ of *payload.Object }
	array  struct{ of *payload.Array }
)

var (
	_ jp.Keyed   = object{}
	_ jp.Indexed = array{}
)

func wrap(v payload.Value) any {
	switch v := v.(type) {
	case *payload.Object:
		return object{v}
	case *payload.Array:
		return array{v}
	}
	return v
}

func unwrap(node any) payload.Value {
	switch node := node.(type) {
	case object:
		return node.of
	case array:
		return node.of
	case payload.Value:
		return node
	}
	return nil
}

func (o object) ValueForKey(key string) (any, bool) {
	v := o.of.Get(key)
	return wrap(v), v != nil
}

func (o object) Keys() []string {
	keys := make([]string, o.of.Len())
	for i, m := range o.of.Members() {
		keys[i] = m.Key
	}
	return keys
}

func (a array) ValueAtIndex(index int) any { return wrap(a.of.Items()[index]) }
func (a array) Size() int                  { return a.of.Len() }

// ojg's interfaces demand these. Only its Set and Remove call them, which we never do.
func (object) SetValueForKey(string, any) {}
func (object) RemoveValueForKey(string)   {}
func (array) SetValueAtIndex(int, any)    {}

func isContainer(v payload.Value) bool {
	switch v.(type) {
	case *payload.Object, *payload.Array:
		return true
	}
	return false
}

// walker lends ojg its stacks. Expr.First would allocate a kilobyte of its own on every call.
type walker struct {
	path   [16]jp.Frag
	nodes  [17]any
	found  any
	arrive func(jp.Expr, []any)
}

var walkers = sync.Pool{New: func() any {
	w := new(walker)
	w.arrive = func(_ jp.Expr, nodes []any) { w.found = nodes[len(nodes)-1] }
	return w
}}

// follow is the value at the end of some keys and indexes, or nil.
func follow(route jp.Expr, from payload.Value) payload.Value {
	if len(route) == 0 {
		return from
	}
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	w.found = nil
	route[0].Walk(route[1:], w.path[:0], append(w.nodes[:0], wrap(from)), w.arrive)
	return unwrap(w.found)
}
