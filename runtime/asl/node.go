package asl

import (
	"slices"
	"strconv"
	"strings"

	"stepback/history/payload"
)

// node is a JSON value that knows its place in the source. Methods that only look accept a nil node.
type node struct {
	value    payload.Value
	parent   *node
	children []node // members, repeated keys included, or elements
	key      string
	index    int
	keyAt    int // byte offsets; for an element both are the same
	valueAt  int
	isState  bool
	located  string // location, once it is known
}

// adopt links the nodes below n to their parents, once they have stopped moving in memory.
func (n *node) adopt() {
	for i := range n.children {
		n.children[i].parent, n.children[i].index = n, i
		n.children[i].adopt()
	}
}

func (n *node) isObject() bool { return n != nil && payload.Kind(n.value) == "object" }
func (n *node) isArray() bool  { return n != nil && payload.Kind(n.value) == "array" }
func (n *node) isString() bool { return n != nil && payload.Kind(n.value) == "string" }

// str is the text of a string, and "" for anything else.
func (n *node) str() string {
	if n == nil {
		return ""
	}
	return payload.StringOf(n.value)
}

// each yields the members or elements.
func (n *node) each(yield func(*node) bool) {
	for i := 0; n != nil && i < len(n.children); i++ {
		if !yield(&n.children[i]) {
			return
		}
	}
}

func (n *node) child(key string) *node {
	for child := range n.each {
		if child.key == key {
			return child
		}
	}
	return nil
}

// path holds the keys and indexes that lead to n from the top.
func (n *node) path() []string {
	var path []string
	for ; n.parent != nil; n = n.parent {
		if n.parent.isArray() {
			path = append(path, strconv.Itoa(n.index))
		} else {
			path = append(path, n.key)
		}
	}
	slices.Reverse(path)
	return path
}

// maxLocation is the length past which a location is shared by all below it, not copied for each.
const maxLocation = 512

// location names n within its state, as EvaluationFailed does.
func (n *node) location() string {
	if n.parent == nil || n.parent.isState || n.parent.parent == nil {
		return n.key
	}
	if n.located != "" {
		return n.located
	}
	switch above := n.parent.location(); {
	case len(above) > maxLocation:
		n.located = above
	case n.parent.isArray():
		n.located = above + "[" + strconv.Itoa(n.index) + "]"
	default:
		n.located = above + "/" + n.key
	}
	return n.located
}

// name is what a message calls n.
func (n *node) name() string {
	if n.parent.isArray() {
		return "an entry of " + n.parent.name()
	}
	return quote(n.key)
}

// placeholder is the first ${placeholder} in a string, or "".
func (n *node) placeholder() string { return findPlaceholder(n.str()) }

func findPlaceholder(text string) string {
	for {
		start := strings.Index(text, "${")
		if start < 0 {
			return ""
		}
		text = text[start:]
		switch length := PlaceholderLength(text); {
		case length == 0:
			return ""
		case length > len("${}"): // that one is a dollar sign in a States.Format template
			return text[:length]
		}
		text = text[len("${}"):]
	}
}

// PlaceholderLength measures the ${…} that text starts with. It is 0 if the braces never close.
func PlaceholderLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
