package shape

import (
	"cmp"
	"maps"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/jsonpath"
	"stepback/runtime/outline"
)

// Frame is what a state is entered with.
type Frame struct {
	Data      *Shape
	Start     *Shape // the execution's input
	Variables map[string]*Shape

	study *Study
}

// Begin is the frame of a first state, for a walk that wants only the Reads.
func Begin(input *Shape, variables *payload.Object) Frame {
	return (&Study{formulas: map[string]calculation{}}).Begin(input, variables)
}

// Begin is the frame of a first state.
func (st *Study) Begin(input *Shape, variables *payload.Object) Frame {
	frame := Frame{Data: input, Start: input, Variables: map[string]*Shape{}, study: st}
	for _, given := range variables.Members() {
		frame.Variables[given.Key] = Constant(given.Value)
	}
	return frame
}

// Visit takes a frame through one state.
type Visit struct {
	// Inner is what the branches of a Parallel, or the iterations of a Map, start with.
	Inner Frame
	// Reads grow as the visit goes on.
	Reads []Read

	*Study
	state               *asl.State
	frame               Frame
	location            string // of the field being read
	input, arguments    *Shape // after InputPath, and after Parameters
	items, current      *Shape // a Map's items, and any one of them
	result, errorOutput *Shape
	calls               []*outline.Node // the lambdas being followed; a recursive call is not
	computesKey         bool            // the iteration being followed has built an object with a computed key
	wantedKey           string          // what that key is to be, or ""
	rules               []*Shape        // whether each rule of a Choice holds
}

// Enter reads all that a state needs before it has a result. read is an item of its ItemReader, if it has one.
func Enter(state *asl.State, frame Frame, read *Shape) *Visit {
	v := &Visit{Study: frame.study, state: state, frame: frame, Inner: frame}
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
	v.read(payload.Int(300), state.Timeout)
	v.read(payload.Int(60), state.Heartbeat)
	v.read(payload.Int(5), state.Seconds)
	v.read(timestamp(v.now), state.Timestamp)
	v.read(exampleText, state.Error, state.Cause)
	v.read(nil, state.Credentials)
	return v
}

// read takes in fields whose values must be like the example, if there is one. A number among them is a count.
func (v *Visit) read(example payload.Value, fields ...*asl.Expr) {
	for _, x := range fields {
		if x == nil {
			continue
		}
		s := v.eval(x, v.input)
		if v.need(s, example); payload.Kind(example) == "number" {
			v.later(func() {
				v.require(s, test{func(v payload.Value) bool { n, whole := wholeNumber(v); return whole && n > 0 }, []payload.Value{example}})
			})
		} else if isTimestamp(example) {
			v.later(func() { v.require(s, test{isTimestamp, v.forms()}) })
		}
	}
}

// Argument is what a Task sends under a key, or nil.
func (v *Visit) Argument(key string) *Shape { return v.field(v.arguments, key) }

// AsJSON is a value that may be given as JSON text.
func (v *Visit) AsJSON(s *Shape) *Shape {
	if s.decoded != nil || s.pieces != nil || payload.Kind(s.literal) == "string" {
		return v.parse(s)
	}
	return s
}

func isNull(x *asl.Expr) bool { return x != nil && x.Literal == payload.Null{} }

func (v *Visit) filter(x *asl.Expr, data *Shape) *Shape {
	if isNull(x) {
		return emptyObject()
	}
	return v.eval(x, data)
}

func (v *Visit) iteration(read *Shape) *Shape {
	options := v.state.Map
	v.read(payload.Int(1), options.MaxConcurrency, options.ToleratedCount, options.ToleratedPercentage)
	if v.current = read; options.Reader != nil {
		v.readLocation(options.Reader.Parameters)
		v.read(payload.Int(max(exampleItems, v.Items[v.state])), options.Reader.MaxItems)
	} else if items := v.evalAs(options.Items, v.input, true); options.Distributed && items.keys != nil && (items.isObject || !items.open) {
		v.current = unknown(items) // it takes an object too
	} else {
		v.takeItems(items)
	}
	data := v.current
	if selector := cmp.Or(options.ItemSelector, v.state.Parameters); selector != nil {
		data = v.eval(selector, v.input)
	}
	if options.Writer != nil {
		v.readLocation(options.Writer.Parameters)
	}
	if batcher := options.Batcher; batcher != nil {
		v.read(payload.Int(exampleItems), batcher.MaxItems)
		v.read(payload.Int(1<<16), batcher.MaxBytes)
		batch := emptyObject()
		batch.put("Items", ArrayOf(data))
		if batcher.Input != nil {
			batch.put("BatchInput", v.eval(batcher.Input, v.input))
		}
		return batch
	}
	return data
}

// takeItems reads the array that a Map iterates over.
func (v *Visit) takeItems(items *Shape) {
	v.need(items, payload.NewArray())
	v.items, v.current = items, v.element(items)
	read := Read{Location: cmp.Or(v.state.Map.Items, &asl.Expr{}).Location, MadeUp: items.madeUp}
	if v.current == nil {
		read.Gone, read.Replaced, read.MadeUp, v.current = true, items.fromCatcher(), false, unknown()
	}
	v.Reads = append(v.Reads, read)
	least := 0
	if items.sequence != nil && items.sequence.unwraps {
		least = 1 // one item would not be an array
	}
	v.Lengthen(v.state, items)
	v.prefer(v.isLonger(items, least))
}

// Lengthen gives a Map's array as many items as the study's Items ask for.
func (st *Study) Lengthen(state *asl.State, array *Shape) {
	want := st.Items[state]
	if want == 0 {
		return
	}
	size := st.length(array)
	for size.fork != nil {
		size = size.fork.then
	}
	if n, _ := wholeNumber(cmp.Or(st.Learnt.usual[size.place], st.usual(size, spot{}))); size.isFree() && n < want {
		st.Learnt.usual[size.place] = payload.Int(want) // a Choice may have pinned it already
	}
	st.steer(st.isLonger(array, want-1), true)
}

// readLocation reads the arguments of an ItemReader or a ResultWriter.
func (v *Visit) readLocation(arguments *asl.Expr) {
	if arguments != nil {
		for _, part := range v.eval(arguments, v.input).fields {
			v.need(part, exampleText)
		}
	}
}

// Leave is the frame after a state that is not a Choice. Only a Task, Parallel or Map needs a result.
func (v *Visit) Leave(result *Shape) Frame {
	state := v.state
	switch state.Type {
	case asl.Pass:
		result = v.eval(state.Result, v.arguments)
	case asl.Task, asl.Parallel, asl.Map:
		if state.Map != nil && state.Map.Writer != nil {
			result = unknown(result)
		} else if v.items != nil && state.Map.Batcher == nil && result.element != nil {
			result.size = v.length(v.items)
		}
		v.result = result
	default:
		return v.exit(v.input, v.input, state.Output, state.Assign)
	}
	return v.exit(v.place(state.ResultPath, v.eval(state.ResultSelector, result)), result, state.Output, state.Assign)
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
		steps, data := x.Path.Steps(), v.frame.Data
		if len(steps) > 0 && steps[0].Kind == jsonpath.KeyStep {
			if has, growing := data.holders(steps[0].Keys[0]); has == nil && growing != nil {
				v.frame.Data = &Shape{under: []*Shape{data}, lacks: steps[0].Keys[0], madeUp: data.madeUp}
			}
		}
	}
	return v.exit(v.place(catcher.ResultPath, v.errorOutput), v.errorOutput, catcher.Output, catcher.Assign)
}

// place applies a ResultPath.
func (v *Visit) place(x *asl.Expr, result *Shape) *Shape {
	switch {
	case x == nil:
		return result
	case x.Path == nil:
		return v.frame.Data
	}
	data := v.frame.Data
	v.Reads = append(v.Reads, Read{Location: x.Location, MadeUp: data.madeUp && data.items == nil && data.element == nil})
	return v.with(data, x.Path.Steps(), result)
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
