package asl

import (
	"stepback/history/payload"
	"stepback/runtime/internal/jsonata"
)

// Formula compiles JSONata over the operands $a, $b, $c and so on.
// The function gives nil for undefined, and false for an error or a source that does not compile.
func Formula(source string) func(operands ...payload.Value) (payload.Value, bool) {
	x, broken := jsonata.Parse(source)
	return func(operands ...payload.Value) (payload.Value, bool) {
		if broken != nil {
			return nil, false
		}
		value, err := x.Eval(jsonata.Env{Variable: func(name string) payload.Value {
			if len(name) == 1 && int(name[0]-'a') < len(operands) {
				return operands[name[0]-'a']
			}
			return nil
		}})
		return value, err == nil
	}
}
