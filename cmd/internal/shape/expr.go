package shape

import (
	"cmp"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Read is one look into the data, by a field of a state.
type Read struct {
	Location string // the field, as an error's cause names it
	MadeUp   bool   // it leads into a stand-in for real data
	Gone     bool   // the definition leaves nothing there, whatever the input and the results
	Replaced bool   // it is Gone because a catcher's error output took the data's place
}

// eval is the shape of an expression's value. An absent expression passes data on.
func (v *Visit) eval(x *asl.Expr, data *Shape) *Shape { return v.evalAs(x, data, false) }

// evalAs is eval, where many says that the value is used as an array.
func (v *Visit) evalAs(x *asl.Expr, data *Shape, many bool) *Shape {
	if x == nil {
		return data
	}
	v.refuel()
	switch v.location = x.Location; {
	case x.Literal != nil:
		return v.constant(x.Literal)
	case x.Path != nil:
		return v.path(x.Path, data)
	case x.Call != nil:
		return v.node(x.Call.Outline(), scope{context: data})
	case x.JSONata != nil:
		value := v.node(x.JSONata.Outline(), scope{context: Constant(nil), many: many}.inner())
		v.insist(value) // a field that comes out undefined is an error
		return value
	case x.Unfilled != "":
		if placeholder := v.Placeholders[x.Unfilled]; placeholder != nil && payload.PlainText(x.Source) == x.Unfilled {
			return placeholder
		}
		return Open(true)
	case x.Items != nil:
		return Array(lists.Map(x.Items, func(item *asl.Expr) *Shape { return v.eval(item, data) })...)
	}
	object := emptyObject()
	for _, field := range x.Fields {
		object.put(field.Name, v.eval(field.Value, data))
	}
	return object
}

// constant is a value in the definition, in which a placeholder is still to be made up.
func (v *Visit) constant(value payload.Value) *Shape {
	if len(v.Placeholders) == 0 || !strings.Contains(payload.PlainText(value), "${") {
		return Constant(value)
	}
	if object, ok := value.(*payload.Object); ok {
		s := emptyObject()
		for _, m := range object.Members() {
			s.put(m.Key, v.constant(m.Value))
		}
		return s
	}
	return cmp.Or(v.Placeholders[payload.PlainText(value)], Constant(value))
}

// guarded reads parts of the data that need not be there.
func (v *Visit) guarded(read func()) {
	defer func(was bool) { v.mayBeAbsent = was }(v.mayBeAbsent)
	v.mayBeAbsent = true
	read()
}

func (v *Visit) variable(name string) *Shape { return cmp.Or(v.frame.Variables[name], Constant(nil)) }

func (v *Visit) context() *Shape {
	context := unknown()
	execution := context.put("Execution", unknown())
	execution.put("Input", v.frame.Start)
	execution.put("StartTime", Constant(timestamp(v.clock())))
	context.put("State", unknown()).put("EnteredTime", Constant(timestamp(v.clock())))
	if v.current != nil {
		context.put("Map", unknown()).put("Item", unknown()).put("Value", v.current)
	}
	return context
}
