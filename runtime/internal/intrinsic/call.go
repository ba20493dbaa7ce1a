// Package intrinsic parses and evaluates the States.* functions of JSONPath states.
package intrinsic

import (
	"fmt"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/jsonpath"
)

// Call is a parsed call, with the calls nested in it. It is immutable, and safe for concurrent use.
type Call struct {
	text      string
	function  *function
	arguments []argument
}

// argument is one of a literal, a path and a call.
type argument struct {
	literal payload.Value
	path    *jsonpath.Path
	call    *Call
	// pieces are a string literal cut at each {} that is not escaped, for States.Format.
	pieces []string
}

// Env is what a call needs from the state that makes it.
type Env interface {
	// Resolve is the value of a path in the input, the context object or a variable.
	Resolve(*jsonpath.Path) (payload.Value, error)
	// Random is the next 64 random bits.
	Random() uint64
	// Compared and Examined hear of each value that a call tests or takes apart, rather than passes on.
	Compared(a, b payload.Value)
	Examined(v payload.Value)
}

// passesTextOn are the functions that leave a text recognisable, and one that says what it compares.
var passesTextOn = []string{"States.Array", "States.Format", "States.JsonToString", "States.ArrayContains"}

// mostBytes bounds a call's arguments, since nested calls can multiply a payload's size.
const mostBytes = 32 << 20

// String is the call as it was written.
func (c *Call) String() string { return c.text }

// Paths are the paths among the arguments, at any depth, in the order written.
func (c *Call) Paths() []*jsonpath.Path {
	var paths []*jsonpath.Path
	for _, a := range c.arguments {
		switch {
		case a.path != nil:
			paths = append(paths, a.path)
		case a.call != nil:
			paths = append(paths, a.call.Paths()...)
		}
	}
	return paths
}

// Eval is the call's result. The error names the innermost function that
// failed, and wraps the error of Resolve if that is the cause.
func (c *Call) Eval(env Env) (payload.Value, error) {
	if err := c.checkCount(); err != nil {
		return nil, err
	}
	f := c.function
	in := invocations.Get().(*invocation)
	defer invocations.Put(in)
	*in = invocation{call: c, env: env, values: in.values[:0]}
	size := 0
	for i, a := range c.arguments {
		v, err := a.literal, error(nil)
		switch {
		case a.call != nil:
			if v, err = a.call.Eval(env); err != nil {
				return nil, err
			}
		case a.path != nil:
			if v, err = env.Resolve(a.path); err != nil {
				return nil, fmt.Errorf("%s: argument %d: %w", f.name, i+1, err)
			}
		}
		if size += v.Size(); size > mostBytes {
			return nil, fmt.Errorf("%s: the arguments are larger than %d MiB, which is stepback's limit", f.name, mostBytes>>20)
		}
		in.values = append(in.values, v)
		if !slices.Contains(passesTextOn, f.name) {
			env.Examined(v)
		}
	}
	result := f.run(in)
	if in.err != nil {
		return nil, in.err
	}
	return result, nil
}
