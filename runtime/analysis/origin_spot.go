package analysis

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// Part says which of a node's payloads a value is in.
type Part string

// The parts. The last three are in no event.
const (
	InInput      Part = "input"      // of a visit, a branch, an iteration or the execution
	InRequest    Part = "request"    // what a Task sent
	InResult     Part = "result"     // the raw result of a Task, a Map or a Parallel
	InError      Part = "error"      // Error and Cause, as a catcher gets them
	InOutput     Part = "output"     // of a visit or the execution
	InVariables  Part = "variables"  // those that a visit assigned, by name; for the execution, those that it began with
	InDefinition Part = "definition" // a literal, or a template that lacks the member
	InContext    Part = "context"    // the context object, the clock or chance
	InItems      Part = "items"      // what an ItemReader read
)

// A holder is one payload of one node.
type holder struct {
	node *timeline.Node
	part Part
}

// A spot is a path into one payload, such as $.order.id in the output of a visit. There may be no value there.
type spot struct {
	*level
	holder
	path payload.Path
	expr *asl.Expr // for InDefinition and InContext
}

func (l *level) spot(n *timeline.Node, part Part, path payload.Path) spot {
	return spot{level: l, holder: holder{n, part}, path: path}
}

// to is another part of the same payload.
func (s spot) to(path payload.Path) spot {
	s.path = path
	return s
}

func (s spot) value() payload.Value { return s.path.In(s.whole()) }

// parts are the spots of the value's members or items.
func (s spot) parts() (parts []spot) {
	v := s.value()
	for _, m := range payload.MembersOf(v) {
		parts = append(parts, s.to(s.path.Key(m.Key)))
	}
	for i := range payload.ItemsOf(v) {
		parts = append(parts, s.to(s.path.Index(i)))
	}
	return parts
}

// whole is the payload that the spot is in, or nil if the history lacks it.
func (s spot) whole() payload.Value {
	if s.part == InDefinition {
		return s.expr.Literal
	}
	v, known := s.values[s.holder]
	if !known {
		const mostKept = 64 // a long run's payloads would fill the memory
		if v = s.read(); s.values == nil || len(s.values) >= mostKept {
			s.values = map[holder]payload.Value{}
		}
		s.values[s.holder] = v
	}
	return v
}

func (s spot) read() payload.Value {
	attempt := s.attempt(s.node)
	switch {
	case s.part == InInput:
		return s.Input(s.node).Value()
	case s.part == InOutput:
		return s.Output(s.node, s.cursor).Value()
	case s.part == InError:
		if f := s.Failure(s.node, s.cursor); f != nil {
			return payload.ObjectOf("Error", payload.OptionalString(f.Error)).With("Cause", payload.OptionalString(f.Cause))
		}
	case s.part == InVariables:
		return s.assigned()
	case attempt == nil:
	case s.part == InRequest:
		return s.Input(attempt).Value()
	case s.part == InResult && attempt.Type == string(asl.Task):
		return s.Output(attempt, s.cursor).Value()
	case s.part == InResult:
		return s.gathered(attempt)
	}
	return nil
}

func (s spot) assigned() payload.Value {
	if setup := s.Run().Setup; s.node.Kind == timeline.Execution && setup != nil && setup.Variables != nil {
		return setup.Variables
	}
	var members []payload.Member
	if details := s.event(s.endOf(s.node)).Details; details != nil {
		for _, v := range details.Assigned {
			members = append(members, payload.Member{Key: v.Name, Value: v.Value.Value()})
		}
	}
	return payload.NewObject(members...)
}

// gathered is the outputs of the branches, iterations or children of an attempt, with null for those that have none.
func (l *level) gathered(attempt *timeline.Node) payload.Value {
	var outputs []payload.Value
	add := func(output payload.Text) {
		outputs = append(outputs, cmp.Or[payload.Value](output.Value(), payload.Null{}))
	}
	if record := l.MapRunOf(attempt); record != nil {
		for child := range record.Len() {
			add(record.Child(child).Output)
		}
	} else if len(attempt.Children) == 0 {
		return nil
	}
	for i := range attempt.Children {
		if branch := l.branch(attempt, i); branch != nil {
			add(l.Output(branch, l.cursor))
		} else {
			add(payload.Text{})
		}
	}
	return payload.NewArray(outputs...)
}

// branch is the branch or iteration whose output is at an index of the attempt's result, or nil.
func (l *level) branch(attempt *timeline.Node, index int) *timeline.Node {
	if attempt.Type == string(asl.Map) {
		return attempt.Iteration(index)
	}
	for i, branch := range attempt.Children {
		if len(branch.Children) > 0 {
			if first := l.state(branch.Children[0]); first != nil {
				i = first.Scope.Index
			}
		}
		if i == index {
			return branch
		}
	}
	return nil
}

// variables are the spots of those that a visit can read.
func (l *level) variables(visit *timeline.Node) (spots []spot) {
	for _, v := range l.Variables(visit, visit.First()) {
		spots = append(spots, l.spot(cmp.Or(v.SetBy, l.Root()), InVariables, payload.Path{}.Key(v.Name)))
	}
	return spots
}

// variable is the spot of a part of a variable, as a visit reads it.
func (l *level) variable(visit *timeline.Node, name string, path payload.Path) (spot, bool) {
	all := l.variables(visit)
	if i := slices.IndexFunc(all, func(s spot) bool { return s.path[0].Key == name }); i >= 0 {
		return all[i].to(all[i].path.Then(path)), true
	}
	return spot{}, false
}

// position is that of the event which holds the payload, or else of the nearest one.
func (s spot) position() int {
	attempt := s.attempt(s.node)
	switch {
	case s.part == InInput, s.node.Kind == timeline.Execution && s.part != InOutput:
		return s.node.First()
	case attempt == nil:
	case s.part == InRequest, s.part == InItems:
		return attempt.First()
	case s.part == InResult, s.part == InError && attempt.StatusAt(s.cursor) != timeline.Succeeded:
		return s.endOf(attempt)
	}
	return s.endOf(s.node)
}

// answeredBy says who gave the result, the error or the items that the spot is in.
func (s spot) answeredBy() history.Source {
	if s.part == InItems && slices.Contains(s.root.MadeUp(), s.node.Name) {
		return history.FromStub
	}
	if attempt := s.attempt(s.node); attempt != nil && attempt.Type == string(asl.Task) {
		source, _ := s.Source(attempt, s.cursor)
		return source
	}
	return history.FromAWS
}
