package jsonata

import "stepback/runtime/outline"

// Reference is a free variable, named without "$", and the plain field names that follow it.
type Reference struct {
	Name   string
	Fields []string
}

// References lists each reading of a variable that the expression does not
// bind, in the order of the source. Calls of built-in functions are left out.
func (e *Expr) References() []Reference { return survey(e.root).references }

// ContextUse is the first token that needs an input, or "". That is "$$"
// anywhere, or "$" or a field name outside any step, predicate or transform.
func (e *Expr) ContextUse() string { return survey(e.root).contextUse }

// surveyor finds what an expression needs from outside.
type surveyor struct {
	references []Reference
	contextUse string
	bound      map[string]int // how many open scopes bind each name
	bindings   []string       // those names, innermost last
}

func survey(root *node) *surveyor {
	s := &surveyor{bound: map[string]int{}}
	s.visit(root, true)
	return s
}

func (s *surveyor) bind(names ...string) {
	for _, name := range names {
		s.bound[name]++
	}
	s.bindings = append(s.bindings, names...)
}

// unbind closes the scopes opened since there were count bindings.
func (s *surveyor) unbind(count int) {
	for _, name := range s.bindings[count:] {
		s.bound[name]--
	}
	s.bindings = s.bindings[:count]
}

func (s *surveyor) useContext(token string) {
	if s.contextUse == "" {
		s.contextUse = token
	}
}

// visit walks n, whose context is the expression's own input if top is set.
func (s *surveyor) visit(n *node, top bool) {
	if n.kind == outline.Path {
		defer s.unbind(len(s.bindings))
	}
	s.visitCore(n, top, nil)
	s.visitSuffixes(n)
}

func (s *surveyor) visitAll(nodes []*node, top bool) {
	for _, n := range nodes {
		s.visit(n, top)
	}
}

func (s *surveyor) visitCore(n *node, top bool, laterSteps []*node) {
	switch n.kind {
	case outline.Variable:
		s.visitVariable(n, top, laterSteps)
	case outline.Field:
		if top {
			s.useContext(n.name)
		}
	case outline.Path:
		for i, step := range n.operands {
			s.visitCore(step, top && i == 0, n.operands[i+1:])
			s.visitSuffixes(step)
		}
	case outline.Bind:
		if n.operands[0].kind == outline.Lambda {
			s.bind(n.name) // a function can call itself
		}
		s.visit(n.operands[0], top)
		s.bind(n.name)
	case outline.Block:
		defer s.unbind(len(s.bindings))
		for _, part := range n.operands {
			if part.kind == outline.Bind && part.operands[0].kind == outline.Lambda {
				s.bind(part.name) // functions can call those defined after them
			}
		}
		s.visitAll(n.operands, top)
	case outline.Lambda:
		defer s.unbind(len(s.bindings))
		s.bind(n.lambda.parameters...)
		s.visitAll(n.operands, top)
	case outline.Call, outline.Partial:
		s.visitCallee(n.operands[0], top)
		s.visitAll(n.operands[1:], top)
	case outline.Chain:
		s.visit(n.operands[0], top)
		s.visitCallee(n.operands[1], top)
	default:
		s.visitAll(n.operands, top && n.kind != outline.Transform)
	}
}

func (s *surveyor) visitCallee(n *node, top bool) {
	if n.kind != outline.Variable || !n.isPlain() || builtin(n.name) == nil {
		s.visit(n, top)
	}
}

func (s *surveyor) visitSuffixes(n *node) {
	s.bind(n.focus, n.index)
	s.visitAll(n.filters, false)
	for _, stage := range n.stages {
		if s.bind(stage.index); stage.filter != nil {
			s.visit(stage.filter, false)
		}
	}
	if n.group != nil {
		s.visit(n.group, false)
	}
}

func (s *surveyor) visitVariable(n *node, top bool, laterSteps []*node) {
	switch {
	case n.name == "$" || n.name == "" && top:
		s.useContext("$" + n.name)
	case n.name != "" && s.bound[n.name] == 0:
		reference := Reference{Name: n.name}
		previous := n
		for _, step := range laterSteps {
			if step.kind != outline.Field || previous.focus != "" || previous.group != nil {
				break
			}
			reference.Fields = append(reference.Fields, step.name)
			previous = step
		}
		s.references = append(s.references, reference)
	}
}
