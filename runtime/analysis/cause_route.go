package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
)

// whyReached finds the Catch or the Choice that sent the run towards a visit, or nil. Such a decision is called a turn.
// failing says that the visit ends its branch in failure. A turn is then skipped if all its ways led to a failure anyway.
func (l *level) whyReached(visit *timeline.Node, failing bool) *RootCause {
	const mostTurns, mostWork = 32, 2
	var nearest *RootCause // the nearest turn, if it is so weak that one before it may be better
	var passed []Link
	var choices []string
	work := 0 // how many ordinary Tasks, Maps and Parallels came before that turn
	for n := l.before(visit); n != nil && l.turns < mostTurns; n = l.before(n) {
		certain := failing && l.mustFail(n)
		aftermath := certain || l.looksLikeAftermath(n)
		switch {
		case n.StatusAt(l.cursor) == timeline.Caught && work == 0:
			if l.turns++; !aftermath || l.rethrows(visit, n) {
				return l.whyCaught(n).after(passed...)
			}
			if len(choices) == 0 || !certain && nearest.Chain[0].Kind == Chose {
				nearest = l.whyCaught(n).after(passed...)
			}
			passed = append(passed, l.link(Caught, n, l.endOf(n)))
		case n.Type == string(asl.Choice) && !certain && !slices.Contains(choices, n.Name):
			l.turns++
			c, sure := l.whyChosen(n)
			if caught := l.handledBy(n); caught != nil && !c.reportsError() && !c.complains && work == 0 {
				return l.whyCaught(caught).after(c.Chain[0]).after(passed...)
			}
			if sure && (nearest == nil || c.reportsError() || work == 0 && (nearest.Chain[0].Kind == Chose || l.mustFail(n.Next()))) {
				return c.after(passed...)
			}
			if choices = append(choices, n.Name); nearest == nil {
				nearest, passed = c, append(passed, c.Chain[0])
			}
		case nearest == nil && !failing && len(n.Children) > 0 && !aftermath:
			return nil // a turn further back is too far to have chosen this state
		case nearest != nil && len(n.Children) > 0 && !aftermath && n.Index == 0:
			// The run was still doing its work, unless the nearest turn is a mere guess.
			if work++; work > mostWork || !nearest.Chain[0].Inferred {
				return nearest
			}
		}
	}
	return nearest
}

var asksOfRetry = namePattern(`(?i)retr[yi]|transient|recover`)

// handledBy is the caught visit about whose error a Choice only decides what to do, or nil.
func (l *level) handledBy(choice *timeline.Node) *timeline.Node {
	caught := l.turnBefore(choice)
	if caught == nil || caught.Next() == nil || !l.caughtUnexpected(caught) {
		return nil
	}
	if !asksOfRetry(choice.Name) && l.workSince(l.link(Caught, caught, l.endOf(caught)), choice) > 0 {
		return nil
	}
	if state := l.state(caught); state != nil && state.Next != nil && state.Next.Name == caught.Next().Name { // it goes on as if nothing had happened
		return nil
	}
	return caught
}

// workSince counts the ordinary Tasks, Maps and Parallels between a link and a visit.
func (l *level) workSince(link Link, visit *timeline.Node) (work int) {
	for n := l.before(visit); n != nil && l.event(l.endOf(n)).ID > link.Event; n = l.before(n) {
		if len(n.Children) > 0 && !l.looksLikeAftermath(n) && !l.mustFail(n) {
			work++
		}
	}
	return work
}

// turnBefore is the last Choice or caught state before a visit, or nil.
func (l *level) turnBefore(visit *timeline.Node) *timeline.Node {
	n := l.before(visit)
	for n != nil && n.Type != string(asl.Choice) && n.StatusAt(l.cursor) != timeline.Caught {
		n = l.before(n)
	}
	return n
}

// before is the visit that came before one: in its scope, or else before the Parallel or Map that it is in.
func (l *level) before(visit *timeline.Node) *timeline.Node {
	for ; visit != nil; visit = visit.Parent.Visit() {
		if previous := visit.Previous(); previous != nil {
			return previous
		}
	}
	return nil
}

// mustFail reports whether every way on from a visit's state ends in a Fail state. Only a definition can tell.
func (l *level) mustFail(visit *timeline.Node) bool {
	return visit != nil && l.state(visit) != nil && leadsOnlyToFail(l.state(visit))
}

func leadsOnlyToFail(from *asl.State) bool {
	reached := []*asl.State{from}
	for i := 0; i < len(reached); i++ {
		state := reached[i]
		if state.Next == nil && state.Type != asl.Fail && state.Type != asl.Choice {
			return false
		}
		ways := []*asl.State{state.Next}
		for _, rule := range state.Choices {
			ways = append(ways, rule.Next)
		}
		for _, catcher := range state.Catch {
			ways = append(ways, catcher.Next)
		}
		for _, next := range ways {
			if next != nil && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.ContainsFunc(reached, func(state *asl.State) bool { return state.Type == asl.Fail }) // or else it loops for ever
}

// rethrows reports whether a visit failed with the very error that another had caught, or with its message in other words.
func (l *level) rethrows(visit, caught *timeline.Node) bool {
	now, then := l.Failure(visit, l.cursor), l.Failure(caught, l.cursor)
	if now == nil || then == nil || now.Cause == "" {
		return false
	}
	const shortest = 8 // a shorter message may recur by chance
	message, quoted := Unwrap(*now).Message, Unwrap(*then).Message
	return now.Cause == then.Cause || len(quoted) >= shortest && len(message) > len(quoted) && strings.Contains(message, quoted)
}

func (l *level) whyCaught(visit *timeline.Node) *RootCause {
	by := cmp.Or(visit.FailedBy(l.cursor), visit)
	explain := l.whyFailed
	if by != visit {
		explain = l.whyUncaught
	}
	return explain(by).after(l.passedUp(visit, by)...).after(l.link(Caught, visit, l.endOf(visit)))
}

// whyChosen explains a Choice by the value that decided it. It is not sure if the value tells of nothing
// that went wrong, as a counter does, or is a mere guess.
func (l *level) whyChosen(choice *timeline.Node) (c *RootCause, sure bool) {
	link := l.link(Chose, choice, choice.First())
	deciders, known := l.deciders(choice)
	guess := false
	if link.Inferred = !known; !known {
		deciders, guess = l.likelyDeciders(choice)
	}
	latest := l.latestAnswer(choice)
	if len(deciders) > 0 {
		c, decider, sure := whyValue(deciders)
		link = link.about(decider)
		isCounter := choice.Index > 0 && payload.Kind(decider.value()) == "number" && !c.reportsError()
		// A loop that ran out of rounds or of time was waiting for another answer.
		if ranOut := choice.Index > 0 && !sure && latest != nil && latest.Index > 0; !ranOut && c.Chain[0].Kind == SetValue && c.Chain[0].Path == "" {
			return &RootCause{Chain: []Link{link}}, false
		} else if !ranOut {
			return c.after(link), sure && !isCounter && (!guess || c.reportsError())
		}
	} else if known || latest == nil {
		return &RootCause{Chain: []Link{link}}, false
	}
	c, _, _ = whyValue(gist(l.spot(latest, InResult, nil)))
	c.Chain[0].Inferred = c.Chain[0].Inferred || !known
	return c.after(link), c.reportsError()
}

// deciders are the values that the deciding rules of a Choice read. Only a definition that fits can tell.
func (l *level) deciders(choice *timeline.Node) (spots []spot, known bool) {
	rules, known := l.decide(choice)
	if !known {
		return nil, false
	}
	if taken := slices.IndexFunc(rules, isTaken); taken >= 0 {
		rules = rules[taken:]
	}
	for _, rule := range decidingParts(rules) {
		for _, x := range []*asl.Expr{rule.Variable, rule.Operand} {
			if f := newFlow(l, choice); x != nil && x.Literal == nil {
				for _, s := range f.through(x, f.effectiveInput())(nil) {
					spots = append(spots, suspectsOrAll(s)...)
				}
			}
		}
	}
	return spots, true
}

// decidingParts are the comparisons that gave their rules the outcome that they had.
func decidingParts(rules []tracing.Rule) (parts []tracing.Rule) {
	var around []tracing.Rule // the deciding rules that the next may be a part of
	for _, rule := range rules {
		if rule.Depth > len(around) {
			continue
		}
		if around = around[:rule.Depth]; rule.Depth > 0 {
			if outer := around[rule.Depth-1]; outer.Operator != "Not" && outer.Holds != rule.Holds {
				continue
			}
		}
		if around = append(around, rule); rule.Rules == nil {
			parts = append(parts, rule)
		}
	}
	return parts
}
