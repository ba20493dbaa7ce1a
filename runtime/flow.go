package runtime

import (
	"fmt"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/ceiling"
	"stepback/runtime/service"
	"stepback/runtime/tracing"
)

// route is a way out of a state: its own, a Choice rule's or a catcher's.
type route struct {
	next   *asl.State
	output *asl.Expr
	assign []asl.Field
}

// exit is how a state ends. At four words, the compiler keeps it in registers.
type exit struct {
	next     *asl.State
	output   payload.Value
	assigned *assignment // nil if it has no Assign
}

type assignment struct {
	changed []history.Variable
}

// stage applies one field of the data flow. An absent field passes the data on.
func (e *env) stage(x *asl.Expr, data payload.Value) (payload.Value, *Problem) {
	if x == nil {
		return data, nil
	}
	value, trouble := e.eval(x, data)
	e.traceStage(x, data, value, trouble)
	return value, trouble
}

func (e *env) traceStage(x *asl.Expr, before, after payload.Value, trouble *Problem) {
	if e.trace != nil {
		e.trace.Add(tracing.Stage{Name: x.Location, Source: x.Source, Before: before, After: after, Problem: trouble.traced()})
	}
}

// filter applies InputPath or OutputPath, for which null means an empty object.
func (e *env) filter(x *asl.Expr, data payload.Value) (payload.Value, *Problem) {
	if isNull(x) && !e.visit.state.JSONata {
		e.traceStage(x, data, payload.NewObject(), nil)
		return payload.NewObject(), nil
	}
	return e.stage(x, data)
}

func isNull(x *asl.Expr) bool { return x != nil && x.Literal == payload.Null{} }

func (e *env) effectiveInput() (payload.Value, *Problem) {
	return e.filter(e.visit.state.InputPath, e.visit.input)
}

// arguments gives the input after InputPath, and what a Task or a Parallel's branches receive.
func (e *env) arguments() (input, arguments payload.Value, trouble *Problem) {
	if input, trouble = e.effectiveInput(); trouble != nil {
		return nil, nil, trouble
	}
	if arguments, trouble = e.stage(e.visit.state.Parameters, input); trouble != nil {
		return nil, nil, trouble
	}
	return input, arguments, e.checkSize(arguments, "parameters")
}

// finish takes the raw result of a Pass, Task, Parallel or Map to the state's output.
func (e *env) finish(result payload.Value) (exit, *Problem) {
	state := e.visit.state
	if state.Type != asl.Pass {
		e.result = result
	}
	selected, trouble := e.stage(state.ResultSelector, result)
	if trouble != nil {
		return exit{}, trouble
	}
	merged, trouble := e.merge(state.ResultPath, selected)
	if trouble != nil {
		return exit{}, trouble
	}
	return e.exit(merged, result, &route{state.Next, state.Output, state.Assign})
}

func (e *env) catch(catcher *asl.Catcher, caught *Problem) (exit, *Problem) {
	e.errorOutput = caught.Output()
	merged, trouble := e.merge(catcher.ResultPath, e.errorOutput)
	if trouble != nil {
		return exit{}, trouble
	}
	return e.exit(merged, e.errorOutput, &route{catcher.Next, catcher.Output, catcher.Assign})
}

// merge applies a ResultPath: it puts the result into the state's raw input.
func (e *env) merge(x *asl.Expr, result payload.Value) (merged payload.Value, trouble *Problem) {
	input := e.visit.input
	switch {
	case x == nil:
		return result, nil
	case isNull(x):
		merged = input
	case x.Path == nil:
		trouble = e.visit.unfilled(x.Unfilled, "the field "+x.Location)
	default:
		var err error
		if merged, err = x.Path.Set(input, result); err != nil {
			trouble = e.visit.problemf(errname.ReferencePathConflict, "The field '%s' can't put the result at '%s' in the input %s: %v.",
				x.Location, x.Path, payload.Brief(input, briefLength), err)
		}
	}
	e.traceStage(x, input, merged, trouble)
	return merged, trouble
}

// exit applies a route. Its Output or OutputPath starts from data, and `$` in its Assign is assignFrom.
func (e *env) exit(data, assignFrom payload.Value, way *route) (exit, *Problem) {
	out := exit{next: way.next}
	var trouble *Problem
	if len(way.assign) > 0 {
		if out.assigned, trouble = e.assign(way.assign, assignFrom); trouble != nil {
			return exit{}, trouble
		}
	}
	if out.output, trouble = e.filter(way.output, data); trouble != nil {
		return exit{}, trouble
	}
	trouble = e.checkSize(out.output, "output")
	if trouble != nil && e.visit.state.JSONata && way.output != nil { // AWS counts it as a failure of the field
		trouble.evaluation, trouble.Location = true, way.output.Location
	}
	return out, trouble
}

// assign evaluates every field against the variables as they were on entry.
func (e *env) assign(fields []asl.Field, data payload.Value) (*assignment, *Problem) {
	out := &assignment{changed: make([]history.Variable, 0, len(fields))}
	inScope := &e.visit.thread.variables
	var trouble *Problem
	size, total := 0, inScope.Bytes
	for _, field := range fields {
		var value payload.Value
		if value, trouble = e.eval(field.Value, data); trouble != nil {
			break
		}
		size += value.Size()
		total += inScope.Growth(field.Name, value)
		out.changed = append(out.changed, history.Variable{Name: field.Name, Value: payload.Of(value)})
	}
	if trouble == nil {
		trouble = e.checkLimit(size, service.MaxPayload, "Assign")
	}
	if trouble == nil {
		trouble = e.checkLimit(total, service.MaxVariables, "variables in all")
	}
	if e.trace != nil {
		e.trace.AddAssign(fields, data, inScope.Get, out.changed, trouble.traced())
	}
	return out, trouble
}

func (e *env) checkSize(v payload.Value, what string) *Problem {
	return e.checkLimit(v.Size(), service.MaxPayload, what)
}

func (e *env) checkLimit(size, quota int, what string) *Problem {
	state := e.visit.state
	switch {
	case size <= quota:
		return nil
	case !e.visit.thread.process.x.setup.NoLimits:
		return ownProblem(state, service.DataLimit(state.Name, what, size, quota))
	case size > ceiling.Payload:
		return &Problem{Stuck: fmt.Errorf("stopped at stepback's own limit of %d MiB for a payload: the %s of %q has %d bytes", ceiling.Payload>>20, what, state.Name, size)}
	}
	return nil
}
