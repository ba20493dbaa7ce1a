package timeline

import (
	"slices"
	"sort"

	"stepback/history/payload"
)

// Variable is a variable's value at a cursor.
type Variable struct {
	Name  string
	Value payload.Text
	SetBy *Node // nil if it was given at the start
}

// variables indexes the assignments. It is brought up to date when someone asks.
type variables struct {
	read   int // how many events
	scopes map[*Node][]*binding
	named  map[nameIn]*binding
}

type nameIn struct {
	name  string
	scope *Node
}

// A binding is the assignments to one name in one scope.
type binding []assignment

type assignment struct{ at, index int }

// Variables are those in scope at a node as of the cursor, outermost first, in order of their first assignment.
func (t *Timeline) Variables(n *Node, cursor int) []Variable {
	t.readAssignments()
	var list []Variable
	places := map[string]int{}
	put := func(v Variable) {
		if i, ok := places[v.Name]; ok {
			list[i] = v
			return
		}
		places[v.Name] = len(list)
		list = append(list, v)
	}
	if setup := t.run.Setup; setup != nil {
		for _, given := range setup.Variables.Members() {
			put(Variable{Name: given.Key, Value: payload.Of(given.Value)})
		}
	}
	var path []*Node
	for ; n != nil && n != t.root; n = n.Parent {
		path = append(path, n)
	}
	for _, scope := range slices.Backward(append(path, t.root)) {
		for _, b := range t.variables.scopes[scope] {
			made := sort.Search(len(*b), func(i int) bool { return (*b)[i].at > cursor })
			if made == 0 {
				break
			}
			a := (*b)[made-1]
			assigned := t.event(a.at).Details.Assigned[a.index]
			put(Variable{assigned.Name, assigned.Value, t.owners[a.at]})
		}
	}
	return list
}

func (t *Timeline) readAssignments() {
	v := &t.variables
	if v.scopes == nil {
		v.scopes, v.named = map[*Node][]*binding{}, map[nameIn]*binding{}
	}
	for ; v.read < len(t.owners); v.read++ {
		details, visit := t.event(v.read).Details, t.owners[v.read]
		if details == nil || visit.Kind != Visit {
			continue
		}
		for i, assigned := range details.Assigned {
			key := nameIn{assigned.Name, visit.Parent}
			b := v.named[key]
			if b == nil {
				b = new(binding)
				v.named[key] = b
				v.scopes[key.scope] = append(v.scopes[key.scope], b)
			}
			*b = append(*b, assignment{v.read, i})
		}
	}
}
