package intrinsic

import (
	"cmp"
	"fmt"
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/jsonpath"
)

// SureFailure is the error that the call ends in whatever its paths give, or nil.
func (c *Call) SureFailure() error {
	if err := c.checkCount(); err != nil {
		return err
	}
	for _, a := range c.arguments {
		if a.call != nil {
			if err := a.call.SureFailure(); err != nil {
				return err
			}
		}
	}
	// Whether these two fail rests on one argument, so stand-ins do for the others.
	var standIn payload.Value
	switch name := c.function.name; {
	case name == "States.Format" && c.arguments[0].literal != nil:
		standIn = payload.Null{}
	case name == "States.JsonMerge" && c.arguments[2].literal != nil:
		standIn = payload.NewObject()
	}
	values := lists.Map(c.arguments, func(a argument) payload.Value { return cmp.Or(a.literal, standIn) })
	if slices.Contains(values, nil) {
		return nil
	}
	in := &invocation{call: c, env: noData{}, values: values}
	c.function.run(in)
	return in.err
}

func (c *Call) checkCount() error {
	if f, n := c.function, len(c.arguments); n < f.fewest || n > f.most {
		return fmt.Errorf("%s takes %s, but has %d", f.name, f.takes, n)
	}
	return nil
}

// noData is the Env of a call that is tried before any run.
type noData struct{}

func (noData) Resolve(path *jsonpath.Path) (payload.Value, error) { return path.Get(nil) }
func (noData) Compared(_, _ payload.Value)                        {}
func (noData) Examined(payload.Value)                             {}
func (noData) Random() uint64                                     { return 0 }
