package runtime

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/jsonpath"
	"stepback/runtime/service"
)

// briefLength is how much of a value a cause quotes.
const briefLength = 200

// fieldProblem is an error in a field, under the name that the state's language gives it.
func (e *env) fieldProblem(location, text string) *Problem {
	name := errname.Runtime
	if e.visit.state.JSONata {
		name = errname.QueryEvaluation
	}
	trouble := e.visit.problemf(name, "%s", text)
	trouble.Location = location
	return trouble
}

func (e *env) broken(x *asl.Expr, kind, source string, err error) *Problem {
	if err == nil {
		return nil
	}
	trouble := e.fieldProblem(x.Location, fmt.Sprintf("The %s '%s' specified for the field '%s' failed: %v.", kind, source, x.Location, err))
	trouble.err = err
	if missing, ok := errors.AsType[*jsonpath.NotFound](err); ok {
		trouble.nearest = missing.Nearest
	}
	return trouble
}

func (e *env) unsuitable(x *asl.Expr, got payload.Value, want string) *Problem {
	return e.fieldProblem(x.Location, fmt.Sprintf("The field '%s' needs %s, but %s gave the %s %s.",
		x.Location, want, payload.Brief(x.Source, briefLength), payload.Kind(got), payload.Brief(got, briefLength)))
}

// number evaluates a numeric field, which is 0 when absent. A path may give the number as a string.
func (e *env) number(x *asl.Expr, data payload.Value, want string, fits func(float64) bool) (float64, *Problem) {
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

func (e *env) integer(x *asl.Expr, data payload.Value, least int) (int, *Problem) {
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
func (e *env) seconds(x *asl.Expr, data payload.Value, least int) (int, *Problem) {
	if x == nil {
		return 0, nil
	}
	n, trouble := e.integer(x, data, least)
	if trouble == nil && n > service.MaxSeconds {
		return 0, e.unsuitable(x, payload.Int(n), "a whole number of at most "+strconv.Itoa(service.MaxSeconds))
	}
	return n, trouble
}

// location evaluates the Parameters of an ItemReader or a ResultWriter.
func (e *env) location(x *asl.Expr, data payload.Value) (bucket, key, prefix string, trouble *Problem) {
	parameters, trouble := e.stage(x, data)
	text := func(name string) string {
		value := payload.Field(parameters, name)
		if _, ok := value.(payload.String); !ok && value != nil && trouble == nil {
			trouble = e.unsuitable(x, value, "a string for "+name)
		}
		return payload.StringOf(value)
	}
	bucket, key, prefix = text("Bucket"), text("Key"), text("Prefix")
	return bucket, key, prefix, trouble
}

// text evaluates a string field, which is "" when absent.
func (e *env) text(x *asl.Expr, data payload.Value) (string, *Problem) {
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
