package jsonpath

import (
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

func (o object) Keys() []string { return o.of.Keys() }

func (a array) ValueAtIndex(index int) any { return wrap(a.of.Items()[index]) }
func (a array) Size() int                  { return a.of.Len() }

// ojg's interfaces demand these. Only its Set and Remove call them, which we never do.
func (object) SetValueForKey(string, any) {}
func (object) RemoveValueForKey(string)   {}
func (array) SetValueAtIndex(int, any)    {}
