package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
)

// A source is a stage of a state's data flow, read backwards: it gives the spots from which a part of its value came.
// After "InputPath": "$.order", the source gives for $.id the spot $.order.id of the visit's input.
type source func(payload.Path) []spot

// A flow reads one visit's fields backwards. Its move records the expressions that it passes, and whether one computes.
type flow struct {
	*level
	visit  *timeline.Node
	wanted spot   // what is being followed; zero for a value that no event holds
	item   source // $$.Map.Item.Value
	move
}

func newFlow(l *level, visit *timeline.Node) *flow {
	return &flow{level: l, visit: visit, move: move{how: Copied}}
}

// byDefinition steps back through the fields of the state that made a payload. It is false if they can't have made it.
func byDefinition(s spot) (move, bool) {
	l, visit, item := s.maker()
	if visit == nil || l.state(visit) == nil {
		return move{}, false
	}
	f, state := newFlow(l, visit), l.state(visit)
	f.wanted = s
	var from source
	switch {
	case s.part == InInput && state.Map != nil:
		from = f.itemInput(state.Map, f.effectiveInput(), item)
	case s.part == InInput:
		from = f.through(state.Parameters, f.effectiveInput())
	case s.part == InRequest:
		f.visit = s.node
		from = f.through(state.Parameters, f.effectiveInput())
	case s.part == InError:
		from = f.fields([]asl.Field{{Name: "Error", Value: state.Error}, {Name: "Cause", Value: state.Cause}}, nil, f.effectiveInput())
	default:
		from = f.exit(state, s.part)
	}
	if from == nil {
		return move{}, false
	}
	if f.from = from(s.path); f.how == Copied && len(f.from) > 1 {
		f.how = Assembled
	}
	if f.how == Copied && len(f.from) == 1 && f.from[0].whole() != nil {
		return f.move, agree(f.from[0].value(), s.value())
	}
	return f.move, len(f.from) > 0
}

// agree reports whether copied can be a copy of original. A missing original agrees with null,
// which a template gives for an index past the end.
func agree(original, copied payload.Value) bool {
	return payload.Equal(payload.Opened(original), payload.Opened(copied)) || original == nil && copied == payload.Null{}
}

// own is the source that is one of the visit's own payloads.
func (f *flow) own(part Part) source {
	n := f.visit
	if part == InInput {
		n = n.Visit()
	}
	return func(p payload.Path) []spot { return []spot{f.spot(n, part, p)} }
}

func (f *flow) effectiveInput() source {
	if state := f.state(f.visit); state != nil {
		return f.through(state.InputPath, f.own(InInput))
	}
	return f.own(InInput)
}

// exit is the source of the state's output or of its variables, by the way out that the visit took.
func (f *flow) exit(state *asl.State, part Part) source {
	data := f.effectiveInput()
	merged, output, assign := data, state.Output, state.Assign
	switch {
	case f.visit.StatusAt(f.cursor) == timeline.Caught:
		catcher := f.catcher(state)
		if catcher == nil {
			return nil
		}
		data = f.own(InError)
		merged, output, assign = f.merge(catcher.ResultPath, data), catcher.Output, catcher.Assign
	case state.Type == asl.Choice:
		rules, ok := f.decide(f.visit)
		if i := slices.IndexFunc(rules, isTaken); i >= 0 {
			if assign = rules[i].Assign; state.JSONata {
				output = rules[i].Output
			}
		} else if !ok && (state.JSONata || part == InVariables) {
			return nil
		}
	case state.Type == asl.Pass, state.Type == asl.Task, state.Type == asl.Map, state.Type == asl.Parallel:
		data, merged = f.result(state), f.stage(state, "ResultPath")
	}
	if part == InVariables {
		return f.fields(assign, nil, data)
	}
	return f.through(output, merged)
}

// result is the source of the state's raw result.
func (f *flow) result(state *asl.State) source {
	if state.Type == asl.Pass {
		return f.through(state.Result, f.through(state.Parameters, f.effectiveInput()))
	}
	return f.own(InResult)
}

// stage is the source of the value after one of the state's fields, or nil.
func (f *flow) stage(state *asl.State, field string) source {
	input, result := f.effectiveInput(), f.result(state)
	switch {
	case field == "InputPath":
		return input
	case field == "ItemsPath" || field == "Items":
		return f.through(state.Map.Items, input)
	case state.Map != nil && (field == "ItemSelector" || field == "Parameters"):
		return f.itemInput(state.Map, input, 0)
	case field == "Parameters" || field == "Arguments":
		return f.through(state.Parameters, input)
	case field == "Result":
		return result
	case field == "ResultSelector":
		return f.through(state.ResultSelector, result)
	case field == "ResultPath":
		return f.merge(state.ResultPath, f.through(state.ResultSelector, result))
	case strings.HasSuffix(field, "/ResultPath") && f.catcher(state) != nil:
		return f.merge(f.catcher(state).ResultPath, f.own(InError))
	}
	return nil
}

func isTaken(rule tracing.Rule) bool { return rule.Depth == 0 && rule.Holds }

// catcher is the one through which the visit left, or nil.
func (f *flow) catcher(state *asl.State) *asl.Catcher {
	i := -1
	if failure := f.Failure(f.visit, f.cursor); failure != nil {
		i = runtime.ProblemOf(*failure).Catcher(state)
	}
	if next := f.visit.Next(); next != nil && (i < 0 || state.Catch[i].Next.Name != next.Name) {
		i = slices.IndexFunc(state.Catch, func(c asl.Catcher) bool { return c.Next.Name == next.Name })
	}
	if i < 0 {
		return nil
	}
	return &state.Catch[i]
}

// merge reads a ResultPath backwards.
func (f *flow) merge(x *asl.Expr, result source) source {
	input := f.own(InInput)
	switch {
	case x == nil:
		return result
	case x.Path == nil:
		return input
	}
	target, _ := x.Path.Lead()
	return func(p payload.Path) []spot {
		if rest, inside := p.CutPrefix(target); inside {
			f.note(x)
			return result(rest)
		}
		if _, around := target.CutPrefix(p); around {
			f.note(x)
			return append(result(nil), slices.DeleteFunc(input(p), func(s spot) bool { return s.value() == nil })...)
		}
		return input(p)
	}
}

// itemInput is the source of the input of a Map's iteration or child.
func (f *flow) itemInput(m *asl.MapOptions, input source, index int) source {
	items := f.through(m.Items, input)
	if m.Reader != nil {
		items = f.own(InItems)
	}
	if m.Batcher != nil {
		return func(p payload.Path) []spot {
			if rest, ok := p.CutPrefix(payload.Path{}.Key("BatchInput")); ok {
				return f.through(m.Batcher.Input, input)(rest)
			}
			return f.among(items(nil), p)
		}
	}
	f.item = func(p payload.Path) []spot { return items(payload.Path{}.Index(index).Then(p)) }
	if m.ItemSelector == nil {
		return f.item
	}
	return f.through(m.ItemSelector, input)
}

// note chooses the expression that the origin names: one that computes, or else the last that applied.
func (f *flow) note(x *asl.Expr) {
	if f.expr == nil || f.how != Computed && f.expr.JSONata == nil && f.expr.Call == nil && x.InTemplate {
		f.expr = x
	}
}

// written is the spot of a value that is in no event, but in an expression or the context.
func (f *flow) written(x *asl.Expr, part Part, p payload.Path) []spot {
	s := f.spot(f.visit.Visit(), part, p)
	s.expr = x
	return []spot{s}
}

// through reads an expression backwards. In it, `$` comes from data. With no expression, data passes unchanged.
func (f *flow) through(x *asl.Expr, data source) source {
	switch {
	case x == nil:
		return data
	case x.Fields != nil:
		return f.fields(x.Fields, x, data)
	}
	return func(p payload.Path) (from []spot) {
		switch {
		case x.Path != nil:
			f.note(x)
			return f.jsonPath(x, x.Path, data, p)
		case x.Call != nil:
			f.note(x)
			return f.formula(x, x.Call.Outline(), data, p)
		case x.JSONata != nil:
			f.note(x)
			return f.formula(x, x.JSONata.Outline(), data, p)
		case x.Items != nil && len(p) == 0:
			for _, item := range x.Items {
				from = append(from, f.through(item, data)(nil)...)
			}
			f.assemble(x)
			return from
		case x.Items != nil && p[0].IsIndex && p[0].Index < len(x.Items):
			return f.through(x.Items[p[0].Index], data)(p[1:])
		}
		return f.written(x, InDefinition, p)
	}
}

// fields reads the members of a template backwards. The template is nil for the variables of an Assign and a Fail state's fields.
func (f *flow) fields(fields []asl.Field, template *asl.Expr, data source) source {
	return func(p payload.Path) (from []spot) {
		for _, field := range fields {
			switch {
			case field.Value == nil:
			case len(p) == 0:
				from = append(from, f.through(field.Value, data)(nil)...)
			case !p[0].IsIndex && p[0].Key == field.Name:
				return f.through(field.Value, data)(p[1:])
			}
		}
		if len(from) == 0 {
			return f.written(cmp.Or(template, &asl.Expr{}), InDefinition, p)
		}
		f.assemble(template)
		return from
	}
}

func (f *flow) assemble(template *asl.Expr) {
	if f.how != Computed {
		f.how, f.expr = Assembled, template
	}
}
