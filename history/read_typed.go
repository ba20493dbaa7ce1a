package history

import (
	"fmt"
	"iter"
	"strconv"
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

// scalar reads a value that parse accepts. kind says what that is.
func scalar[T any](r *reader, name, kind string, parse func(raw string) (T, bool)) (zero T) {
	at := r.Pos
	raw := r.Skip()
	if value, ok := parse(raw); ok {
		return value
	}
	r.wrong(at, raw, name, kind)
	return zero
}

func (r *reader) integer(name string) int { return scalar(r, name, wholeNumber, parseWhole) }

const wholeNumber = "a whole number from 0 up"

func parseWhole(raw string) (int, bool) {
	n, ok := jsonio.ParseInt(raw)
	return n, ok && n >= 0
}

func (r *reader) time(name string) time.Time { return scalar(r, name, "a time", jsonio.ParseTime) }

func (r *reader) float(name string) float64 {
	return scalar(r, name, "a number", func(raw string) (float64, bool) {
		f, err := strconv.ParseFloat(raw, 64)
		return f, err == nil
	})
}

// seed is a string where it is too large for a JSON number.
func (r *reader) seed() uint64 {
	return scalar(r, "seed", wholeNumber, func(raw string) (uint64, bool) {
		if seed, err := strconv.ParseUint(jsonio.Unquote(raw), 10, 64); err == nil {
			return seed, true
		}
		n, ok := parseWhole(raw)
		return uint64(n), ok
	})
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
