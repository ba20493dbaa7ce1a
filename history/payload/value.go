// Package payload is the JSON value that flows through a state machine.
//
// Values are immutable, share structure, and keep key order and number spelling.
// A nil Value is an absent one (JSONata's undefined), which is not Null.
package payload

import (
	"math"
	"strconv"
)

// Value is one of Null, Bool, Number, String, *Array and *Object.
type Value interface {
	// Size is the length in bytes of the compact JSON text. Containers cache it.
	Size() int
	appendTo(dst []byte) []byte
}

// Null is JSON's null.
type Null struct{}

// Bool is true or false.
type Bool bool

// Number is a JSON number as it was spelled.
type Number string

// String is a JSON string, unescaped.
type String string

// Size implements Value.
func (Null) Size() int { return len("null") }

// Size implements Value.
func (b Bool) Size() int { return len(strconv.FormatBool(bool(b))) }

// Size implements Value.
func (n Number) Size() int { return len(n) }

// Size implements Value.
func (s String) Size() int {
	size := len(s) + len(`""`)
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"', c == '\\', c == '\b', c == '\f', c == '\n', c == '\r', c == '\t':
			size++
		case c < ' ':
			size += len(`\u0000`) - 1
		}
	}
	return size
}

// Int spells an integer.
func Int(n int) Number { return Number(strconv.Itoa(n)) }

// Float spells a finite number as JavaScript does.
func Float(f float64) Number { return Number(appendFloat(nil, f)) }

// Float64 is the nearest float, or an infinity for a number beyond the range.
func (n Number) Float64() float64 {
	if whole, ok := n.digits(); ok {
		return float64(whole)
	}
	f, _ := strconv.ParseFloat(string(n), 64) // a range error still gives the infinity
	return f
}

// digits is the value of the commonest kind of number, a short run of digits.
func (n Number) digits() (value int64, ok bool) {
	const exactInFloat = 15
	for i := range len(n) {
		if n[i] < '0' || n[i] > '9' {
			return 0, false
		}
		value = 10*value + int64(n[i]-'0')
	}
	return value, len(n) <= exactInFloat
}

// Int reports the number's value if it is whole, however it is spelled.
func (n Number) Int() (int, bool) {
	if i, err := strconv.Atoi(string(n)); err == nil {
		return i, true
	}
	f := n.Float64()
	return int(f), f == math.Trunc(f) && math.Abs(f) < 1<<53
}

// Kind names the JSON type of v for messages: "null", "boolean", "number",
// "string", "array", "object", or "nothing" for nil.
func Kind(v Value) string {
	switch v.(type) {
	case Null:
		return "null"
	case Bool:
		return "boolean"
	case Number:
		return "number"
	case String:
		return "string"
	case *Array:
		return "array"
	case *Object:
		return "object"
	}
	return "nothing"
}

// addSize saturates, since shared structure can describe more text than an int holds.
func addSize(a, b int) int { return min(a+b, math.MaxInt/4) }
