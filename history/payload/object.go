package payload

import "slices"

// Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value Value
}

// Object is a JSON object whose keys keep their order.
type Object struct {
	members []Member
	index   map[string]int // only above indexAbove members
	size    int
}

// indexAbove is the size up to which a scan beats a map.
const indexAbove = 16

// NewObject takes ownership of members. It drops those whose value is nil. A
// repeated key keeps its first place and takes its last value.
func NewObject(members ...Member) *Object {
	o := &Object{members: members[:0]}
	if len(members) > indexAbove {
		o.index = make(map[string]int, len(members))
	}
	for _, m := range members {
		if m.Value == nil {
			continue
		}
		if at := o.find(m.Key); at >= 0 {
			o.members[at] = m
			continue
		}
		if o.index != nil {
			o.index[m.Key] = len(o.members)
		}
		o.members = append(o.members, m)
	}
	o.size = len("{}") + max(len(o.members)-1, 0)
	for _, m := range o.members {
		o.size = addSize(o.size, String(m.Key).Size()+len(":")+m.Value.Size())
	}
	return o
}

func (o *Object) find(key string) int {
	if o.index == nil {
		return slices.IndexFunc(o.members, func(m Member) bool { return m.Key == key })
	}
	if at, ok := o.index[key]; ok {
		return at
	}
	return -1
}

// Members are the keys and values in order. The caller must not change the slice.
func (o *Object) Members() []Member {
	if o == nil {
		return nil
	}
	return o.members
}

// Len is the number of keys.
func (o *Object) Len() int { return len(o.Members()) }

// Size implements Value.
func (o *Object) Size() int { return o.size }

// Get is the value under key, or nil. A nil Object has no keys.
func (o *Object) Get(key string) Value {
	if o == nil {
		return nil
	}
	if at := o.find(key); at >= 0 {
		return o.members[at].Value
	}
	return nil
}

// With is a copy of the object in which key has the value v, or is gone if v is nil.
func (o *Object) With(key string, v Value) *Object {
	members := append(make([]Member, 0, o.Len()+1), o.Members()...)
	if o.Get(key) == nil {
		return NewObject(append(members, Member{key, v})...)
	}
	members[o.find(key)].Value = v
	return NewObject(members...)
}

// Field follows keys down nested objects from v. It is nil if one is missing.
func Field(v Value, keys ...string) Value {
	for _, key := range keys {
		object, _ := v.(*Object)
		v = object.Get(key)
	}
	return v
}
