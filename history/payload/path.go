package payload

import (
	"slices"
	"strconv"
	"strings"

	"stepback/history/lazy"
)

// Step leads to a member of an object or, if IsIndex, to an item of an array.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path leads to a part of a value. It may lead on into a string that holds JSON.
type Path []Step

// Key is the path to a member of what p leads to.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Index is the path to an item of what p leads to.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i, IsIndex: true}) }

// Then is p followed by rest.
func (p Path) Then(rest Path) Path { return append(slices.Clip(p), rest...) }

// CutPrefix gives what follows a prefix, and reports whether p begins with it.
func (p Path) CutPrefix(prefix Path) (rest Path, found bool) {
	if len(p) < len(prefix) || !slices.Equal(p[:len(prefix)], prefix) {
		return nil, false
	}
	return p[len(prefix):], true
}

// LastKey is the last key in the path, or "".
func (p Path) LastKey() string {
	for _, step := range slices.Backward(p) {
		if !step.IsIndex {
			return step.Key
		}
	}
	return ""
}

// In is the part of v that the path leads to, or nil.
func (p Path) In(v Value) Value {
	for _, step := range p {
		switch container := Opened(v).(type) {
		case *Object:
			if v = container.Get(step.Key); step.IsIndex {
				return nil
			}
		case *Array:
			if !step.IsIndex || step.Index < 0 || step.Index >= container.Len() {
				return nil
			}
			v = container.items[step.Index]
		default:
			return nil
		}
	}
	return v
}

var plainKey = lazy.Regexp(`^[\pL_][\pL\pN_-]*$`)

// String spells the path as JSONPath.
func (p Path) String() string {
	text := "$"
	for _, step := range p {
		switch {
		case step.IsIndex:
			text += "[" + strconv.Itoa(step.Index) + "]"
		case plainKey().MatchString(step.Key):
			text += "." + step.Key
		default:
			text += "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(step.Key) + "']"
		}
	}
	return text
}

// Opened is the object or array that a string holds as JSON, however often it was encoded. Any other value stays as it is.
func Opened(v Value) Value {
	text := strings.TrimSpace(StringOf(v))
	if len(text) < 2 || !strings.ContainsAny(text[:1], `{["`) {
		return v
	}
	inner, _ := Parse(text) // nil on error
	switch inner = Opened(inner); inner.(type) {
	case *Object, *Array:
		return inner
	}
	return v
}

// Walk visits v and its parts, each container before what it holds, and also the JSON inside strings.
// It enters a part only if visit returns true. The path is reused: clone it to keep it.
func Walk(v Value, visit func(Path, Value) bool) { walk(v, make(Path, 0, 16), visit) }

func walk(v Value, at Path, visit func(Path, Value) bool) {
	if v == nil || !visit(at, v) {
		return
	}
	switch container := Opened(v).(type) {
	case *Object:
		for _, m := range container.Members() {
			walk(m.Value, append(at, Step{Key: m.Key}), visit)
		}
	case *Array:
		for i, item := range container.items {
			walk(item, append(at, Step{Index: i, IsIndex: true}), visit)
		}
	}
}

// IsContainer reports whether v is an object or an array.
func IsContainer(v Value) bool {
	switch v.(type) {
	case *Object, *Array:
		return true
	}
	return false
}
