package asl

import (
	"fmt"
	"strings"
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
	placeholder := findPlaceholder(n.key)
	if length := utf8.RuneCountInString(n.key); length > maxName && placeholder == "" {
		sc.atKey(n, fmt.Sprintf("a state's name may have %d characters, and this one has %d", maxName, length), "shorten it")
	}
	if placeholder != "" {
		sc.vagueName = placeholder
	}
	if first := sc.machine.byName[n.key]; first != nil {
		sc.atKey(n, fmt.Sprintf("there is already a state %s, %s", quote(n.key), whereIs(first.Scope)),
			"rename one: names are unique in the whole machine, branches included")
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

// link resolves the transitions.
func (sc *scopeCompiler) link() {
	for _, t := range sc.transitions {
		target := sc.resolve(t)
		switch {
		case target == nil:
			// Whatever was meant may have been the way to an end.
			sc.mayEnd = true
			sc.open = sc.open || t.from == nil
		case t.from == nil:
			sc.startsAt = target
		default:
			t.from.leadsTo = append(t.from.leadsTo, target)
			target.comesFrom = append(target.comesFrom, t.from)
		}
	}
}

// resolve sets a transition's target. It returns the state that was meant, if it can tell.
func (sc *scopeCompiler) resolve(t transition) *stateCompiler {
	name := t.node.str()
	if !t.node.isString() {
		sc.mustBe(t.node, "the name of a state", "")
		sc.open = true
		return nil
	}
	if target := sc.byName[name]; target != nil {
		*t.target = target.State
		return target
	}
	if placeholder := t.node.placeholder() + sc.vagueName; placeholder != "" {
		*t.target = sc.standIn(name, findPlaceholder(placeholder))
		return nil
	}
	if elsewhere := sc.machine.byName[name]; elsewhere != nil {
		suggestion := "a transition stays within its own branch or processor"
		if t.from != nil && encloses(elsewhere.Scope, sc.scope) {
			suggestion = "a transition can't leave a branch: end the branch, and go on from " + quote(sc.scope.Parent.Name)
		}
		sc.atValue(t.node, fmt.Sprintf("%s is %s, out of reach from here", quote(name), whereIs(elsewhere.Scope)), suggestion)
		return nil
	}
	meant := sc.nearest(name, sc.names)
	suggestion := didYouMean(meant)
	switch {
	case meant != "":
	case t.from != nil && strings.EqualFold(name, "end"):
		suggestion = `to stop here, write "End": true, or lead to a Succeed state`
	case len(sc.names) <= 6 && len(sc.names) > 0:
		suggestion = "choose from " + list(sc.names, "and")
	}
	sc.atValue(t.node, fmt.Sprintf("%s names %s, and there is no such state", quote(t.node.key), quote(name)), suggestion)
	return sc.byName[meant]
}

func encloses(outer, inner *Scope) bool {
	for inner != outer && inner.Parent != nil {
		inner = inner.Parent.Scope
	}
	return inner == outer
}

// checkFlow reports a scope with no end, and the first state of each stretch that nothing leads to.
func (sc *scopeCompiler) checkFlow() {
	if len(sc.states) == 0 {
		return
	}
	if !sc.mayEnd {
		sc.atKey(sc.statesNode, "there is no terminal state "+whereIs(sc.scope), `give a state "End": true, or add a Succeed or Fail state`)
	}
	if sc.open || sc.startsAt == nil {
		return
	}
	for _, s := range sc.states {
		if s.unfinished && s.position+1 < len(sc.states) {
			s.leadsTo = append(s.leadsTo, sc.states[s.position+1])
		}
		for _, target := range s.leadsTo {
			target.isTarget = true
		}
	}
	sc.startsAt.reach()
	for _, inLoop := range []bool{false, true} {
		for _, s := range sc.states {
			if !s.reached && s.isTarget == inLoop {
				if s.node.isObject() {
					sc.atKey(s.node, "the state "+quote(s.Name)+" can't be reached", `lead to it with a "Next", or remove it`)
				}
				s.reach()
			}
		}
	}
}

func (s *stateCompiler) reach() {
	for pending := []*stateCompiler{s}; len(pending) > 0; {
		last := len(pending) - 1
		if s, pending = pending[last], pending[:last]; !s.reached {
			s.reached = true
			pending = append(pending, s.leadsTo...)
		}
	}
}
