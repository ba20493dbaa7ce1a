package jsonata

import (
	"slices"

	"stepback/history/payload"
	"stepback/runtime/outline"
	spelling "stepback/runtime/spell"
)

// function is a built-in, a lambda, a regular expression or something composed of them.
type function struct {
	payload.Null
	name      string    // of a built-in
	arity     int       // how many arguments $map and its like pass
	signature signature // nil takes anything
	regex     *regex
	// takesUndefined is false for the many built-ins that give undefined when their first argument is.
	takesUndefined bool
	run            func(ev *evaluator, args arguments) value
}

func newFunction(arity int, run func(*evaluator, arguments) value) *function {
	return &function{arity: arity, takesUndefined: true, run: run}
}

func (f *function) String() string {
	if f.name == "" {
		return "the function"
	}
	return "$" + f.name
}

// arguments are read with zero values in place of those that are undefined.
type arguments []value

func (a arguments) at(i int) value {
	if i < len(a) {
		return a[i]
	}
	return nil
}

func (a arguments) has(i int) bool      { return a.at(i) != nil }
func (a arguments) items(i int) []value { return itemsOf(a.at(i)) }
func (a arguments) text(i int) string   { return payload.StringOf(a.at(i)) }

func (a arguments) float(i int) float64 {
	f, _ := asNumber(a.at(i))
	return f
}

func (a arguments) object(i int) *payload.Object {
	object, _ := a.at(i).(*payload.Object)
	return object
}

func (a arguments) function(i int) *function {
	f, _ := a.at(i).(*function)
	return f
}

// pendingCall is a call in tail position, which apply makes after the caller has returned.
type pendingCall struct {
	payload.Null
	callee   *function
	args     arguments
	position int
}

func (ev *evaluator) closure(n *node, context value, in *scope) value {
	ev.spend(containerSteps)
	parameters := n.lambda.parameters
	f := newFunction(len(parameters), func(ev *evaluator, args arguments) value {
		ev.spend(containerSteps + len(parameters))
		inner := &scope{outer: in}
		for i, name := range parameters {
			inner.bindings = inner.bindings.with(name, args.at(i))
		}
		return ev.eval(n.operands[0], context, inner)
	})
	f.signature = n.lambda.signature
	return f
}

// call evaluates a call. Leading arguments come from the chain operator.
func (ev *evaluator) call(n *node, context value, in *scope, leading ...value) value {
	callee, args := ev.prepareCall(n, context, in, leading)
	if n.tailCall {
		return &pendingCall{callee: callee, args: args, position: n.position}
	}
	return ev.apply(callee, args, context)
}

func (ev *evaluator) prepareCall(n *node, context value, in *scope, leading []value) (*function, arguments) {
	callee := ev.eval(n.operands[0], context, in)
	args := append(make(arguments, 0, len(leading)+len(n.operands)-1), leading...)
	for _, argument := range n.operands[1:] {
		args = append(args, ev.eval(argument, context, in))
	}
	ev.position = n.position
	f, ok := callee.(*function)
	if !ok {
		ev.notCallable(n, callee, in)
	}
	return f, args
}

func (ev *evaluator) notCallable(call *node, callee value, in *scope) {
	misspelt, other := "T1005", "T1006"
	if call.kind == outline.Partial {
		misspelt, other = "T1007", "T1008"
	}
	switch n := call.operands[0]; {
	case callee != nil:
	case n.kind == outline.Variable:
		ev.fail(other, "there is no function $%s%s", n.name, nearestFunction(n.name, in))
	case n.kind == outline.Path && n.operands[0].kind == outline.Field && ev.variable(n.operands[0].name, in) != nil:
		ev.fail(misspelt, "%[1]s is not a function: did you mean $%[1]s?", n.operands[0].name)
	}
	ev.fail(other, "only a function can be called, not %s", describe(callee))
}

// nearestFunction suggests the function, of the expression's own or the library's, that name may be a slip for.
func nearestFunction(name string, in *scope) string {
	var names []string
	for ; in != nil; in = in.outer {
		for b := in.bindings; b != nil; b = b.next {
			if _, callable := b.value.(*function); callable && b.name != name {
				names = append(names, b.name)
			}
		}
	}
	if near := spelling.Nearest(name, append(names, Builtins()...)); near != "" && near != name {
		return "; did you mean $" + near + "?"
	}
	return ""
}

func (ev *evaluator) apply(f *function, args arguments, context value) value {
	for {
		ev.spend(1)
		ev.examineArguments(f, args)
		if f.signature != nil {
			args = ev.conform(f, args, context)
		}
		if !f.takesUndefined && !args.has(0) {
			return nil
		}
		if f.name != "" {
			for _, argument := range args {
				ev.spendOn(argument)
			}
		}
		result := f.run(ev, args)
		pending, ok := result.(*pendingCall)
		if !ok {
			return ev.checkLength(result)
		}
		f, args, ev.position = pending.callee, pending.args, pending.position
	}
}

// invoke calls a function on behalf of another, where there is no context.
func (ev *evaluator) invoke(f *function, args ...value) value {
	ev.enter()
	position := ev.position
	result := ev.apply(f, args, payload.Null{})
	ev.position = position
	ev.leave()
	return result
}

// offer passes the first argument, and as many of the others as the function takes.
func (ev *evaluator) offer(f *function, args ...value) value {
	return ev.invoke(f, args[:min(max(f.arity, 1), len(args))]...)
}

func (ev *evaluator) partial(n *node, context value, in *scope) value {
	ev.spend(containerSteps)
	callee, given := ev.prepareCall(n, context, in, nil)
	var holes []int
	for i, argument := range n.operands[1:] {
		if argument.kind == outline.Placeholder {
			holes = append(holes, i)
		}
	}
	return newFunction(len(holes), func(ev *evaluator, args arguments) value {
		ev.spend(len(given))
		all := slices.Clone(given)
		for i, hole := range holes {
			all[hole] = args.at(i)
		}
		return ev.invoke(callee, all...)
	})
}

// chain is the ~> operator.
func (ev *evaluator) chain(n *node, context value, in *scope) value {
	left := ev.eval(n.operands[0], context, in)
	if n.operands[1].kind == outline.Call {
		return ev.call(n.operands[1], context, in, left)
	}
	right := ev.eval(n.operands[1], context, in)
	ev.position = n.position
	second, ok := right.(*function)
	if !ok {
		ev.fail("T2006", "the right side of ~> must be a function, but is %s", describe(right))
	}
	first, ok := left.(*function)
	if !ok {
		return ev.invoke(second, left)
	}
	ev.spend(containerSteps)
	return newFunction(1, func(ev *evaluator, args arguments) value {
		return ev.invoke(second, collapse(ev.invoke(first, args.at(0)), false))
	})
}
