// Package jsonata evaluates JSONata 2.0.6 as AWS Step Functions offers it:
// without $eval, and with $partition, $range, $hash, $uuid and $parse.
//
// Inside the package a failure is a panic with an *Error, which Parse and Eval
// turn back into an error.
package jsonata

import (
	"time"

	"stepback/history/payload"
)

// Expr is a parsed expression. It is immutable and safe for concurrent use.
type Expr struct {
	source string
	root   *node
}

// Env is what an expression can see of the world.
type Env struct {
	// Input is `$`. A state machine has none.
	Input payload.Value
	// Variable gives an outer variable, named without "$", or nil. It may itself be nil.
	Variable func(name string) payload.Value
	// Now is the time for $now and $millis.
	Now time.Time
	// Random feeds $random, $shuffle and $uuid, which fail if it is nil.
	Random func() uint64
	// Watcher may be nil.
	Watcher Watcher
}

// Watcher hears of each value that an expression tests or takes apart, rather than passes on.
type Watcher interface {
	Compared(a, b payload.Value) // for equality
	Examined(v payload.Value)    // in any other way
}

// Parse reads source, which has no {% %} round it. The error is an *Error.
func Parse(source string) (expr *Expr, err error) {
	defer catch(&err)
	return &Expr{source, parse(source)}, nil
}

// Eval gives the expression's value, or nil if it is undefined. A result that
// is or holds a function is an error. The error is an *Error.
func (e *Expr) Eval(env Env) (payload.Value, error) {
	return e.evalWithin(env, awsLimits)
}

func (e *Expr) evalWithin(env Env, l limits) (result payload.Value, err error) {
	defer catch(&err)
	ev := &evaluator{env: env, builder: builder{budget: budget{limits: l, depthLeft: maxDepth, stepsLeft: maxSteps}}}
	input := env.Input
	if isArray(input) {
		input = &list{items: []value{input}, sequence: true, wrapsInput: true}
	}
	return ev.export(ev.eval(e.root, input, &scope{})), nil
}

// String is the source.
func (e *Expr) String() string { return e.source }
