package payload

import "slices"

// StringOf is v if it is a string, else "".
func StringOf(v Value) string {
	text, _ := v.(String)
	return string(text)
}

// ObjectOf is an object with one member.
func ObjectOf(key string, value Value) *Object {
	return NewObject(Member{Key: key, Value: value})
}

// OptionalString is a string member that is absent when empty.
func OptionalString(text string) Value {
	if text == "" {
		return nil
	}
	return String(text)
}

// Keys are the names of the members, in order.
func (o *Object) Keys() []string {
	names := make([]string, o.Len())
	for i, member := range o.Members() {
		names[i] = member.Key
	}
	return names
}

// PlainText is a string's content, or another value's JSON.
func PlainText(v Value) string {
	if text, ok := v.(String); ok {
		return string(text)
	}
	return JSON(v)
}

// ItemsOf are the elements of v if it is an array, else nil.
func ItemsOf(v Value) []Value {
	if array, ok := v.(*Array); ok {
		return array.items
	}
	return nil
}

// MembersOf are the members of v if it is an object, else nil.
func MembersOf(v Value) []Member {
	object, _ := v.(*Object)
	return object.Members()
}

// MapChildren passes an object's members, or an array's items, through change. A member's index is its place in
// the object, and an item's key is "". If nothing changes, the result is v itself, so that == tells.
func MapChildren(v Value, change func(index int, key string, child Value) Value) Value {
	switch v := v.(type) {
	case *Object:
		members := changed(v.Members(), func(i int, m Member) Member { return Member{m.Key, change(i, m.Key, m.Value)} })
		if members != nil {
			return NewObject(members...)
		}
	case *Array:
		if items := changed(v.items, func(i int, item Value) Value { return change(i, "", item) }); items != nil {
			return NewArray(items...)
		}
	}
	return v
}

// changed maps a slice through f. It is nil if every element stays as it was.
func changed[T comparable](elements []T, f func(int, T) T) []T {
	var copied []T
	for i, old := range elements {
		if now := f(i, old); now != old {
			if copied == nil {
				copied = slices.Clone(elements)
			}
			copied[i] = now
		}
	}
	return copied
}
