package shape

import (
	"cmp"
	"maps"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

const exampleTime = payload.String("2026-01-01T00:00:00Z")

// Frame is what a state is entered with.
type Frame struct {
	Data      *Shape
	Start     *Shape // the execution's input
	Variables map[string]*Shape
}

// Begin is the frame of a first state.
func Begin(input *Shape, variables *payload.Object) Frame {
	frame := Frame{Data: input, Start: input, Variables: map[string]*Shape{}}
	for _, given := range variables.Members() {
		frame.Variables[given.Key] = &Shape{literal: given.Value}
	}
	return frame
}

// Visit takes a frame through one state.
type Visit struct {
	// Inner is what the branches of a Parallel, or the iterations of a Map, start with.
	Inner Frame
	// Reads grow as the visit goes on.
	Reads []Read

	state                     *asl.State
	frame                     Frame
	input, arguments          *Shape // after InputPath, and after Parameters
	item, result, errorOutput *Shape
	yields                    bool
}

// Enter reads all that a state needs before it has a result. read is an item of its ItemReader, if it has one.
func Enter(state *asl.State, frame Frame, read *Shape) *Visit {
	v := &Visit{state: state, frame: frame, Inner: frame}
	v.input = v.filter(state.InputPath, frame.Data)
	if state.Type == asl.Map {
		v.Inner.Data = v.iteration(read)
		if state.Map.Distributed {
			v.Inner.Start = v.Inner.Data
		}
		return v
	}
	v.arguments = v.eval(state.Parameters, v.input)
	v.Inner.Data = v.arguments
	v.need(payload.Int(60), state.Timeout, state.Heartbeat, state.Seconds)
	v.need(exampleTime, state.Timestamp)
	v.need(nil, state.Error, state.Cause, state.Credentials)
	return v
}

func (v *Visit) need(example payload.Value, fields ...*asl.Expr) {
	for _, x := range fields {
		if x != nil {
			v.eval(x, v.input).suggest(example)
		}
	}
}

func isNull(x *asl.Expr) bool { return x != nil && x.Literal == payload.Null{} }

func (v *Visit) filter(x *asl.Expr, data *Shape) *Shape {
	if isNull(x) {
		return &Shape{}
	}
	return v.eval(x, data)
}

func (v *Visit) iteration(read *Shape) *Shape {
	options := v.state.Map
	v.need(payload.Int(1), options.MaxConcurrency, options.ToleratedCount, options.ToleratedPercentage)
	if v.item = read; options.Reader != nil {
		v.need(nil, options.Reader.Parameters)
		v.need(payload.Int(exampleItems), options.Reader.MaxItems)
	} else if items := v.eval(options.Items, v.input); options.Distributed && len(items.keys) > 0 {
		v.item = Open(items.madeUp) // it takes an object too
	} else {
		v.item = v.follow(cmp.Or(options.Items, &asl.Expr{}).Location, items, []step{{kind: indexStep}})
	}
	data := v.item
	if selector := cmp.Or(options.ItemSelector, v.state.Parameters); selector != nil {
		data = v.eval(selector, v.input)
	}
	if options.Writer != nil {
		v.need(nil, options.Writer.Parameters)
	}
	if batcher := options.Batcher; batcher != nil {
		v.need(payload.Int(exampleItems), batcher.MaxItems)
		v.need(payload.Int(1<<16), batcher.MaxBytes)
		batch := &Shape{}
		batch.put("Items", ArrayOf(data))
		if batcher.Input != nil {
			batch.put("BatchInput", v.eval(batcher.Input, v.input))
		}
		return batch
	}
	return data
}

// Leave is the frame after a state that is not a Choice. Only a Task, Parallel or Map needs a result.
func (v *Visit) Leave(result *Shape) Frame {
	state := v.state
	switch state.Type {
	case asl.Pass:
		result = v.eval(state.Result, v.arguments)
	case asl.Task, asl.Parallel, asl.Map:
		if state.Map != nil && state.Map.Writer != nil {
			result = Open(result.madeUp)
		}
		v.result = result
	default:
		return v.exit(v.input, v.input, state.Output, state.Assign)
	}
	return v.exit(v.merge(state.ResultPath, v.eval(state.ResultSelector, result)), result, state.Output, state.Assign)
}

// Choose is the frame after a Choice took a rule, or its Default if rule is nil.
func (v *Visit) Choose(rule *asl.Rule) Frame {
	switch {
	case rule == nil:
		return v.exit(v.input, v.input, v.state.Output, v.state.Assign)
	case v.state.JSONata:
		return v.exit(v.input, v.input, rule.Output, rule.Assign)
	}
	return v.exit(v.input, v.input, v.state.Output, rule.Assign)
}

// Catch is the frame after a catcher took an error with this cause.
func (v *Visit) Catch(catcher *asl.Catcher, cause *Shape) Frame {
	v.errorOutput = &Shape{caught: true}
	v.errorOutput.put("Error", &Shape{})
	v.errorOutput.put("Cause", cause)
	if x := v.state.ResultPath; x != nil && x.Path != nil {
		// The state that failed has put no result there, so the data from outside is not taken to have one.
		steps, data := stepsOf(x.Path.String()), v.frame.Data
		if len(steps) > 0 && steps[0].kind == keyStep && data.holder(steps[0].key).open && data.holder(steps[0].key).fields[steps[0].key] == nil {
			v.frame.Data = &Shape{base: data, lacks: steps[0].key, madeUp: data.madeUp, hint: data.hint}
		}
	}
	return v.exit(v.merge(catcher.ResultPath, v.errorOutput), v.errorOutput, catcher.Output, catcher.Assign)
}

func (v *Visit) merge(x *asl.Expr, result *Shape) *Shape {
	switch {
	case x == nil:
		return result
	case x.Path == nil:
		return v.frame.Data
	}
	data := v.frame.Data
	v.Reads = append(v.Reads, Read{Location: x.Location, MadeUp: data.madeUp && data.items == nil && data.element == nil})
	return data.with(stepsOf(x.Path.String()), result)
}

func (v *Visit) exit(data, assignFrom *Shape, output *asl.Expr, assign []asl.Field) Frame {
	next := v.frame
	if len(assign) > 0 {
		next.Variables = maps.Clone(next.Variables)
	}
	for _, field := range assign {
		next.Variables[field.Name] = v.eval(field.Value, assignFrom)
	}
	next.Data = v.filter(output, data)
	return next
}
