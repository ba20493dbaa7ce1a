package load

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type kind uint8

const (
	nullKind kind = iota
	boolKind
	numberKind
	stringKind
	arrayKind
	objectKind
)

// A node is a JSON value that knows where it was written. Every format is read
// into nodes, and they never change. A nil node is an absent value.
type node struct {
	kind kind
	// bare marks a placeholder written without quotes, whose value decides its type.
	bare bool
	// unknown marks a string that holds a placeholder for what only a deployment knows.
	unknown bool
	// beforeNumber marks a YAML scalar with a comment such as #2 after it.
	beforeNumber bool
	text         string // of a scalar
	items        []*node
	members      []member
	at           position
	pieces       []piece // of a string that was put together
	encodes      *node   // of a string that is this value's JSON text

	index map[string]*node // of a large object, built at the first look-up
}

type member struct {
	key   string
	at    position
	value *node
}

func newString(text string, at position) *node { return &node{kind: stringKind, text: text, at: at} }

// computed is a string that an expression at a position gave.
func computed(text string, at position) *node {
	return &node{kind: stringKind, text: text, at: at, pieces: []piece{{text: text, at: at}}}
}

func newBool(b bool, at position) *node {
	return &node{kind: boolKind, text: strconv.FormatBool(b), at: at}
}

func newInt(n int, at position) *node { return &node{kind: numberKind, text: strconv.Itoa(n), at: at} }

func newArray(items []*node, at position) *node { return &node{kind: arrayKind, items: items, at: at} }

func newObject(members []member, at position) *node {
	return &node{kind: objectKind, members: members, at: at}
}

func newPlaceholder(name string, at position) *node {
	return &node{kind: stringKind, unknown: true, text: "${" + name + "}", at: at}
}

// merged is one object with the members of all. A key keeps its first place and takes its last value.
func merged(at position, objects ...*node) *node {
	var members []member
	places := map[string]int{}
	for _, object := range objects {
		for _, m := range object.fields() {
			if i, seen := places[m.key]; seen {
				members[i] = m
				continue
			}
			places[m.key] = len(members)
			members = append(members, m)
		}
	}
	return newObject(members, at)
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) isScalar() bool { return n != nil && n.kind > nullKind && n.kind < arrayKind }

func (n *node) isKnown() bool { return n != nil && !n.unknown }

// str is the text of a scalar, or "".
func (n *node) str() string {
	if !n.isScalar() {
		return ""
	}
	return n.text
}

func (n *node) fields() []member {
	if n == nil {
		return nil
	}
	return n.members
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

// get follows keys and decimal indexes down from n. Of a repeated key, it takes the last.
func (n *node) get(path ...string) *node {
	for _, key := range path {
		n = n.child(key)
	}
	return n
}

func (n *node) child(key string) *node {
	if n.is(arrayKind) {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.items) {
			return n.items[i]
		}
		return nil
	}
	if len(n.fields()) > 16 {
		if n.index == nil {
			n.index = make(map[string]*node, len(n.members))
			for _, m := range n.members {
				n.index[m.key] = m.value
			}
		}
		return n.index[key]
	}
	if m := n.member(key); m != nil {
		return m.value
	}
	return nil
}

func (n *node) member(key string) *member {
	for i, m := range slices.Backward(n.fields()) {
		if m.key == key {
			return &n.members[i]
		}
	}
	return nil
}

// mapped is a copy of a container with f applied to each value. Where f gives nil, the value is dropped.
func (n *node) mapped(f func(*node) *node) *node {
	out := &node{kind: n.kind, at: n.at}
	for _, item := range n.items {
		if item = f(item); item != nil {
			out.items = append(out.items, item)
		}
	}
	for _, m := range n.members {
		if m.value = f(m.value); m.value != nil {
			out.members = append(out.members, m)
		}
	}
	return out
}

// placeholderName is the name in a text that is one ${placeholder} and nothing else.
func placeholderName(text string) (string, bool) {
	if start, end := nextPlaceholder(text, 0); start != 0 || end != len(text) {
		return "", false
	}
	return text[2 : len(text)-1], true
}

// nextPlaceholder bounds the first ${…} at or after from, the innermost if they nest. Without one, both are -1.
func nextPlaceholder(text string, from int) (start, end int) {
	start = -1
	for i := from; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "${"):
			start = i
		case text[i] == '\n':
			start = -1
		case text[i] == '}' && start >= 0:
			return start, i + 1
		}
	}
	return -1, -1
}

func isNumber(text string) bool {
	value := jsontext.Value(text)
	return text == strings.TrimSpace(text) && value.Kind() == '0' && value.IsValid()
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return string(quoted)
}
