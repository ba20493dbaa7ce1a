package intrinsic

import (
	"fmt"
	"math"
	"sync"

	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
	"stepback/runtime/jsonpath"
)

// invocation hands a function its arguments by type. It keeps the first
// mistake, and gives a harmless value in place of a wrong one.
type invocation struct {
	call   *Call
	env    Env
	values []payload.Value
	err    error
}

var invocations = sync.Pool{New: func() any { return new(invocation) }}

// mostCharacters is AWS's limit on text that is hashed, encoded or decoded.
const mostCharacters = 10_000

func (in *invocation) fail(format string, args ...any) payload.Value {
	if in.err == nil {
		in.err = fmt.Errorf("%s: %s", in.call.function.name, fmt.Sprintf(format, args...))
	}
	return nil
}

// name is "argument 2", with the path or function that gave its value.
func (in *invocation) name(i int) string {
	switch a := in.call.arguments[i]; {
	case a.path != nil:
		return fmt.Sprintf("argument %d (%s)", i+1, a.path)
	case a.call != nil:
		return fmt.Sprintf("argument %d (from %s)", i+1, a.call.function.name)
	}
	return fmt.Sprintf("argument %d", i+1)
}

func (in *invocation) reject(i int, wanted string) payload.Value {
	return in.fail("%s must be %s, but is %s", in.name(i), wanted, jsonpath.Describe(in.values[i]))
}

func (in *invocation) text(i int) string {
	text, ok := in.values[i].(payload.String)
	if !ok {
		in.reject(i, "a string")
	}
	return string(text)
}

// limited passes on the text of an argument, if it is within AWS's limit.
func (in *invocation) limited(i int, text string) string {
	if characters := awsfunc.UTF16Length(text); characters > mostCharacters {
		in.fail("%s has %d characters, and the limit is %d", in.name(i), characters, mostCharacters)
		return ""
	}
	return text
}

// array is the first argument, where every function has its array.
func (in *invocation) array() []payload.Value {
	array, ok := in.values[0].(*payload.Array)
	if !ok {
		in.reject(0, "an array")
		return nil
	}
	return array.Items()
}

func (in *invocation) object(i int) []payload.Member {
	object, ok := in.values[i].(*payload.Object)
	if !ok {
		in.reject(i, "an object")
	}
	return object.Members()
}

// rounded takes halves upwards, as Java's Math.round does: 2.5 to 3, -1.5 to -1.
func (in *invocation) rounded(i int) float64 {
	number, ok := in.values[i].(payload.Number)
	if !ok {
		in.reject(i, "a number")
		return 0
	}
	f := number.Float64()
	whole := math.Floor(f)
	if f-whole >= 0.5 {
		whole++
	}
	return whole
}

// integer is a rounded number that fits 32 bits.
func (in *invocation) integer(i int) int {
	whole := in.rounded(i)
	if whole < math.MinInt32 || whole > math.MaxInt32 {
		in.reject(i, "from -2147483648 to 2147483647")
		return 0
	}
	return int(whole)
}
