// Package jsonata evaluates JSONata 2.0.6 as AWS Step Functions offers it.
package jsonata

import (
	"time"

	"stepback/history/payload"
)

// Expr is a parsed expression. It is immutable and safe for concurrent use.
type Expr struct{ source string }

// Error is a failure to parse or to evaluate.
type Error struct {
	Code     string
	Position int
	Message  string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Env is what an expression can see of the world.
type Env struct {
	Input    payload.Value
	Variable func(name string) payload.Value
	Now      time.Time
	Random   func() uint64
}

// Reference is a free variable and the plain field names that follow it.
type Reference struct {
	Name   string
	Fields []string
}

// Parse reads source, which has no {% %} round it. The error is an *Error.
func Parse(source string) (*Expr, error) { return &Expr{source}, nil }

// Eval gives the expression's value, or nil if it is undefined.
func (e *Expr) Eval(env Env) (payload.Value, error) {
	return nil, &Error{Code: "U1000", Message: "JSONata is not evaluated yet"}
}

func (e *Expr) String() string { return e.source }

// References lists the free variables that the expression reads.
func (e *Expr) References() []Reference { return nil }

// ContextUse is the first "$", "$$" or field name that needs an input, or "".
func (e *Expr) ContextUse() string { return "" }
