package payload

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
