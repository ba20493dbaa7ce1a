package asl

import (
	"fmt"
	"unicode/utf8"

	"stepback/history/payload"
)

// scopeCompiler compiles the states of one scope, and then the transitions between them.
type scopeCompiler struct {
	*compiler
	scope     *Scope
	container *stateCompiler // nil at the top and in a Map Run's child, which see no outer variables
	express   bool

	statesNode  *node
	states      []*stateCompiler
	byName      map[string]*stateCompiler
	names       []string
	vagueName   string // a placeholder in the name of a state
	transitions []transition
	assigned    []assignment
	assigners   map[string][]*stateCompiler
	vagueAssign bool      // a placeholder may stand for the name of any variable
	readings    []reading // only when warnings are asked for

	startsAt *stateCompiler
	// open is set if a transition may lead anywhere, and mayEnd if some state is or may be an end.
	open, mayEnd bool
}

// transition is a StartAt, Next or Default that waits for all states to be known.
type transition struct {
	from   *stateCompiler // nil for StartAt
	node   *node
	target **State
}

// compile reads the StartAt and States of o.
func (sc *scopeCompiler) compile(o *object) *Scope {
	sc.scopes = append(sc.scopes, sc)
	if !o.has("StartAt") && !o.has("States") {
		o.missing(`"StartAt" and "States"`, "")
		return sc.unknown(o.vague)
	}
	start, states := o.need("StartAt"), o.need("States")
	switch {
	case states == nil:
		return sc.unknown(o.vague)
	case !states.isObject():
		sc.mustBe(states, "an object", "each key is the name of a state")
		return sc.unknown(states.placeholder())
	case len(states.children) == 0:
		sc.atValue(states, `"States" is empty`, "it needs at least one state")
		return sc.scope
	}
	sc.statesNode = states
	sc.byName = make(map[string]*stateCompiler, len(states.children))
	for n := range states.each {
		sc.declare(n)
	}
	if start == nil {
		return sc.unknown(o.vague)
	}
	sc.transitions = append(sc.transitions, transition{nil, start, &sc.scope.Start})
	return sc.scope
}

// unknown completes a scope whose first state can't be known.
func (sc *scopeCompiler) unknown(placeholder string) *Scope {
	sc.scope.Start = sc.standIn(placeholder, placeholder)
	return sc.scope
}

// standIn makes a state for a transition to lead to while a placeholder hides its target.
// The graph shows it, and a run stops only if it gets there.
func (sc *scopeCompiler) standIn(name, placeholder string) *State {
	sc.open, sc.mayEnd = true, true
	if known := sc.byName[name]; known != nil {
		return known.State
	}
	s := &State{Name: name, Type: Pass, Scope: sc.scope, Source: payload.String(name), Unfilled: placeholder}
	if sc.byName == nil {
		sc.byName = map[string]*stateCompiler{}
	}
	sc.byName[name] = &stateCompiler{State: s}
	sc.scope.States = append(sc.scope.States, s)
	sc.machine.add(s)
	return s
}

func (sc *scopeCompiler) declare(n *node) {
	if !n.isObject() && n.placeholder() == "" && hasWord("QueryLanguage Comment StartAt Version TimeoutSeconds ProcessorConfig", n.key) {
		sc.atKey(n, quote(n.key)+` is inside "States", where every key names a state`, `move it up a level, beside "States"`)
		return
	}
	n.isState = true
	s := &stateCompiler{scopeCompiler: sc, node: n, State: &State{Name: n.key, Scope: sc.scope, Source: n.value}}
	if !sc.source.saved {
		s.file, s.declared = &sc.source, n
	}
	placeholder := findPlaceholder(n.key)
	if length := utf8.RuneCountInString(n.key); length > maxName && placeholder == "" {
		sc.atKey(n, fmt.Sprintf("a state's name may have %d characters, and this one has %d", maxName, length), "shorten it")
		sc.classifyLast(BadStateName)
	}
	if placeholder != "" {
		sc.vagueName = placeholder
	}
	if first := sc.machine.byName[n.key]; first != nil {
		sc.atKey(n, fmt.Sprintf("there is already a state %s, %s", quote(n.key), whereIs(first.Scope)),
			"rename one: names are unique in the whole machine, branches included")
		sc.classifyLast(DuplicateState)
	}
	if twin := sc.byName[n.key]; twin != nil {
		twin.leadsTo = append(twin.leadsTo, s)
	} else {
		sc.byName[n.key] = s
		sc.names = append(sc.names, n.key)
	}
	s.position = len(sc.states)
	sc.states = append(sc.states, s)
	sc.scope.States = append(sc.scope.States, s.State)
	sc.machine.add(s.State)
	s.compileState()
}

func whereIs(scope *Scope) string {
	switch {
	case scope.Parent == nil:
		return "at the top level"
	case scope.Parent.Type == Map:
		return "in the processor of " + quote(scope.Parent.Name)
	}
	return fmt.Sprintf("in Branches[%d] of %s", scope.Index, quote(scope.Parent.Name))
}
