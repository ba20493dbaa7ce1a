package runtime

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/internal/jsonpath"
)

// env evaluates a state's fields. It writes no events, so Explain can use it too.
type env struct {
	visit *visit
	now   millis

	result, errorOutput payload.Value // for $states
	item                payload.Value // $$.Map.Item, in an ItemSelector
	token               string        // the recording's task token, in a rerun
	itemIndex           int
	trace               *Explanation  // nil in a run
	subject             payload.Value // `$` in JSONata, which only the debugger sets

	// Of the expression being evaluated.
	expr  *asl.Expr
	data  payload.Value
	draws int
}

func (v *visit) env() *env { return &env{visit: v, now: v.thread.process.x.now} }

// eval gives the value of x, in which `$` is data.
func (e *env) eval(x *asl.Expr, data payload.Value) (payload.Value, *problem) {
	e.expr, e.data, e.draws = x, data, 0
	switch {
	case x.Literal != nil:
		return x.Literal, nil
	case x.Path != nil:
		value, err := e.Resolve(x.Path)
		return value, e.broken(x, "JSONPath", x.Path.String(), err)
	case x.Call != nil:
		value, err := x.Call.Eval(e)
		return value, e.broken(x, "intrinsic function", x.Call.String(), err)
	case x.JSONata != nil:
		value, err := x.JSONata.Eval(jsonata.Env{Input: e.subject, Variable: e.variable, Now: e.now.time(), Random: e.Random})
		if err == nil && value == nil {
			err = fmt.Errorf("it returned nothing (undefined); $states.input was %s", payload.Brief(e.visit.input, briefLength))
		}
		return value, e.broken(x, "JSONata expression", x.JSONata.String(), err)
	case x.Unfilled != "":
		return nil, e.visit.unfilled(x.Unfilled, "the field "+x.Location)
	case x.Items != nil:
		return e.array(x.Items, data)
	}
	members := make([]payload.Member, len(x.Fields))
	for i, field := range x.Fields {
		value, trouble := e.eval(field.Value, data)
		if trouble != nil {
			return nil, trouble
		}
		members[i] = payload.Member{Key: field.Name, Value: value}
	}
	return payload.NewObject(members...), nil
}

func (e *env) array(exprs []*asl.Expr, data payload.Value) (payload.Value, *problem) {
	items := make([]payload.Value, len(exprs))
	for i, x := range exprs {
		var trouble *problem
		if items[i], trouble = e.eval(x, data); trouble != nil {
			return nil, trouble
		}
	}
	return payload.NewArray(items...), nil
}

// Resolve reads a path from the data, the context object or a variable.
func (e *env) Resolve(path *jsonpath.Path) (payload.Value, error) {
	root := e.data
	if path.Context() {
		root = e.context()
	} else if name := path.Variable(); name != "" {
		if root = e.visit.thread.variables.Get(name); root == nil {
			return nil, fmt.Errorf("the variable $%s has no value here", name)
		}
	}
	return path.Get(root)
}

// Random is the expression's next draw.
func (e *env) Random() uint64 {
	e.draws++
	return uint64(e.visit.draw().named(e.expr.Location).then(e.itemIndex).then(e.draws))
}

func (e *env) variable(name string) payload.Value {
	if name != "states" {
		return e.visit.thread.variables.Get(name)
	}
	var context payload.Value
	if mayReadContext(e.expr.JSONata.String()) {
		context = e.context()
	}
	return payload.NewObject(
		payload.Member{Key: "input", Value: e.visit.input},
		payload.Member{Key: "result", Value: e.result},
		payload.Member{Key: "errorOutput", Value: e.errorOutput},
		payload.Member{Key: "context", Value: context},
	)
}

// mayReadContext spares most expressions the cost of the context object.
func mayReadContext(expression string) bool {
	count := func(text string) int { return strings.Count(expression, text) }
	return count("$states") > count("$states.input")+count("$states.result")+count("$states.errorOutput") || count("context") > 0
}

// briefLength is how much of a value a cause quotes.
const briefLength = 200

// fieldProblem is an error in a field, under the name that the state's language gives it.
func (e *env) fieldProblem(location, text string) *problem {
	name := errRuntime
	if e.visit.state.JSONata {
		name = errQuery
	}
	trouble := e.visit.problemf(name, "%s", text)
	trouble.location = location
	return trouble
}

func (e *env) broken(x *asl.Expr, kind, source string, err error) *problem {
	if err == nil {
		return nil
	}
	trouble := e.fieldProblem(x.Location, fmt.Sprintf("The %s '%s' specified for the field '%s' failed: %v.", kind, source, x.Location, err))
	if missing, ok := errors.AsType[*jsonpath.NotFound](err); ok {
		trouble.nearest = missing.Nearest
	}
	return trouble
}

func (e *env) unsuitable(x *asl.Expr, got payload.Value, want string) *problem {
	return e.fieldProblem(x.Location, fmt.Sprintf("The field '%s' needs %s, but %s gave the %s %s.",
		x.Location, want, payload.Brief(x.Source, briefLength), payload.Kind(got), payload.Brief(got, briefLength)))
}

// number evaluates a numeric field, which is 0 when absent. A path may give the number as a string.
func (e *env) number(x *asl.Expr, data payload.Value, want string, fits func(float64) bool) (float64, *problem) {
	if x == nil {
		return 0, nil
	}
	value, trouble := e.eval(x, data)
	if trouble != nil {
		return 0, trouble
	}
	spelling, _ := value.(payload.Number)
	if text, ok := value.(payload.String); ok && x.JSONata == nil {
		spelling = payload.Number(text)
	}
	n, err := strconv.ParseFloat(string(spelling), 64)
	if err != nil || !fits(n) {
		return 0, e.unsuitable(x, value, want)
	}
	return n, nil
}

// anyInteger is a lower bound for integer that every whole number meets.
const anyInteger = math.MinInt

func (e *env) integer(x *asl.Expr, data payload.Value, least int) (int, *problem) {
	if x == nil {
		return 0, nil
	}
	want := "a whole number"
	if least != anyInteger {
		want += " of at least " + strconv.Itoa(least)
	}
	n, trouble := e.number(x, data, want, func(n float64) bool {
		return n == math.Trunc(n) && n >= float64(least) && math.Abs(n) < 1<<53
	})
	return int(n), trouble
}

// seconds evaluates a Wait's Seconds, a timeout or a heartbeat.
func (e *env) seconds(x *asl.Expr, data payload.Value, least int) (int, *problem) {
	if x == nil {
		return 0, nil
	}
	n, trouble := e.integer(x, data, least)
	if trouble == nil && n > maxSeconds {
		return 0, e.unsuitable(x, payload.Int(n), "a whole number of at most "+strconv.Itoa(maxSeconds))
	}
	return n, trouble
}

// text evaluates a string field, which is "" when absent.
func (e *env) text(x *asl.Expr, data payload.Value) (string, *problem) {
	if x == nil {
		return "", nil
	}
	value, trouble := e.eval(x, data)
	text, ok := value.(payload.String)
	if trouble == nil && !ok {
		trouble = e.unsuitable(x, value, "a string")
	}
	return string(text), trouble
}

func timestamp(v payload.Value) (time.Time, bool) {
	at, err := time.Parse(time.RFC3339, stringOf(v))
	return at, err == nil
}

// stringOf is v if it is a string, else "".
func stringOf(v payload.Value) string {
	text, _ := v.(payload.String)
	return string(text)
}

func object(key string, value payload.Value) *payload.Object {
	return payload.NewObject(payload.Member{Key: key, Value: value})
}

// optional is a string member that is absent when empty.
func optional(text string) payload.Value {
	if text == "" {
		return nil
	}
	return payload.String(text)
}
