package history

import (
	"fmt"
	"iter"
	"time"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// The methods here read the values in the "stepback" member, and refuse one of the wrong type.

// members yields the keys of an object, and stops at each value. It skips a value that the loop does not read,
// and members that are null, except "input" and "output".
func (r *reader) members(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := r.is('{', name, "an object") && r.Enter('{'); more; more = r.More('}') {
			key := r.Key()
			next, at := r.Peek(), r.Pos
			if (next != 'n' || key == "input" || key == "output") && r.Fault == nil && !yield(key) {
				return
			}
			if r.Pos == at {
				r.Skip()
			}
		}
	}
}

// elements stops at each element of an array, which the loop must read.
func (r *reader) elements(name string) iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for more := r.is('[', name, "an array") && r.Enter('['); more; more = r.More(']') {
			if !yield(r.Peek()) {
				return
			}
		}
	}
}

// is reports whether the next value starts with a byte. If not, it passes the value and refuses it.
func (r *reader) is(first byte, name, kind string) bool {
	if r.Peek() == first {
		return true
	}
	at := r.Pos
	r.wrong(at, r.Skip(), name, kind)
	return false
}

func (r *reader) wrong(at int, raw, name, kind string) {
	if r.Problem == nil {
		r.Refuse(at, fmt.Sprintf("%q has %s in place of %s", name, jsonio.Brief(raw), kind))
	}
}

func (r *reader) string(name string) string {
	if !r.is('"', name, "a string") {
		return ""
	}
	return jsonio.Unquote(r.Skip())
}

func (r *reader) integer(name string) int {
	at := r.Pos
	raw := r.Skip()
	n, ok := jsonio.ParseInt(raw)
	if !ok || n < 0 {
		r.wrong(at, raw, name, "a whole number from 0 up")
		return 0
	}
	return n
}

func (r *reader) time(name string) time.Time {
	at := r.Pos
	raw := r.Skip()
	t, ok := jsonio.ParseTime(raw)
	if !ok {
		r.wrong(at, raw, name, "a time")
	}
	return t
}

func (r *reader) workflow() Workflow {
	at := r.Pos
	w := Workflow(r.string("type"))
	if w != "" && w != Standard && !w.IsExpress() {
		r.wrong(at, string(w), "type", "standard, express or express-sync")
	}
	return w
}

// parsed is nil for a value that is cut off.
func (r *reader) parsed() payload.Value {
	raw := r.Skip()
	if raw == "null" {
		return nil
	}
	v, _ := payload.Parse(raw) // it was scanned
	return v
}
