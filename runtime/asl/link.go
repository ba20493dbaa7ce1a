package asl

import (
	"fmt"
	"strings"
)

// link resolves the transitions, the broken ones last: their targets are guessed from what is left.
func (sc *scopeCompiler) link() {
	var broken []transition
	for _, t := range sc.transitions {
		if target := sc.byName[t.node.str()]; target != nil && t.node.isString() {
			sc.connect(t, target)
		} else {
			broken = append(broken, t)
		}
	}
	for _, t := range broken {
		if meant := sc.explain(t); meant != nil {
			sc.connect(t, meant)
		} else {
			sc.mayEnd = true // whatever was meant may have been the way to an end
		}
	}
}

func (sc *scopeCompiler) connect(t transition, target *stateCompiler) {
	*t.target = target.State
	if t.from == nil {
		sc.startsAt = target
		return
	}
	t.from.leadsTo = append(t.from.leadsTo, target)
	target.comesFrom = append(target.comesFrom, t.from)
}

// explain reports a transition to no state of the scope, unless a placeholder
// accounts for it. It returns the state that was meant, if it can tell.
func (sc *scopeCompiler) explain(t transition) *stateCompiler {
	name := t.node.str()
	if !t.node.isString() {
		sc.mustBe(t.node, "the name of a state", "")
		sc.open = true
		return nil
	}
	defer sc.classify(len(sc.mistakes), MissingTarget)
	if placeholder := t.node.placeholder() + sc.vagueName; placeholder != "" {
		*t.target = sc.standIn(name, findPlaceholder(placeholder))
		return nil
	}
	if elsewhere := sc.machine.byName[name]; elsewhere != nil && elsewhere.Scope != sc.scope {
		suggestion := "a transition stays within its own branch or processor"
		if t.from != nil && encloses(elsewhere.Scope, sc.scope) {
			suggestion = "a transition can't leave a branch: end the branch, and go on from " + quote(sc.scope.Parent.Name)
		}
		sc.atValue(t.node, fmt.Sprintf("%s is %s, out of reach from here", quote(name), whereIs(elsewhere.Scope)), suggestion)
		return nil
	}
	meant, suggestion := sc.guess(t)
	sc.atValue(t.node, fmt.Sprintf("%s names %s, and there is no such state", quote(t.node.key), quote(name)), suggestion)
	return meant
}

func (sc *scopeCompiler) guess(t transition) (meant *stateCompiler, suggestion string) {
	if near := sc.nearest(t.node.str(), sc.names); near != "" {
		return sc.byName[near], didYouMean(near)
	}
	if t.from != nil && strings.EqualFold(t.node.str(), "end") {
		return nil, `to stop here, write "End": true, or lead to a Succeed state`
	}
	after := 0
	if t.from != nil {
		after = t.from.position + 1
	}
	if after < len(sc.states) {
		if s := sc.states[after]; len(s.comesFrom) == 0 && s != sc.startsAt {
			return s, "did you mean " + quote(s.Name) + ", which nothing leads to?"
		}
	}
	if len(sc.names) > 0 && len(sc.names) <= 6 {
		suggestion = "the states here are " + list(sc.names, "and")
	}
	return nil, suggestion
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
		sc.classifyLast(MissingEnd)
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
					sc.classifyLast(MissingTarget)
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
