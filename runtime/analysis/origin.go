package analysis

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Origin is one hop on the way back from a value: where the value stood, how it came there, and from what.
// The states that only handed it on have no hop.
type Origin struct {
	Place
	Part  Part
	Path  payload.Path
	Value payload.Value // nil if there is nothing at the path
	How   How
	// Field and Expression are what the definition says here, such as "Parameters/id.$" and "$.order.id".
	Field, Expression string
	Inferred          bool           // by matching values, for want of a definition that fits
	Source            history.Source // who answered, for Answered and Raised
	From              []*Origin

	spot spot
}

// How says how a value came to be where it is.
type How string

// The first three lead further back, and the rest are ends.
const (
	Copied    How = "copied"
	Computed  How = "computed"  // by an intrinsic function, JSONata or a filter
	Assembled How = "assembled" // an object or an array whose parts have origins of their own

	Given       How = "given"       // in the execution's input, or a variable that it began with
	Written     How = "written"     // in the definition
	FromContext How = "context"     // the context object, the clock or chance
	Answered    How = "answered"    // by a Task or an ItemReader
	Raised      How = "raised"      // a state's error
	Unmatched   How = "unmatched"   // first seen here, and like nothing that the state had
	Unrecorded  How = "unrecorded"  // the history lacks the way further back
	NotFollowed How = "notFollowed" // the way is too long, or another hop has it
)

// OriginOf follows a part of one of a visit's payloads back to where it came from. The visit may also be an attempt,
// or nil for the execution. For InVariables the path begins with the name of any variable in scope.
// The part may also be the name of a stage that Explain gives, such as "ResultSelector".
// The Machine of ref is that of the root run, or nil to use the run's own definition if it has one.
func OriginOf(ref runtime.VisitRef, part Part, path payload.Path) *Origin {
	l := topLevel(cmp.Or(ref.Root, ref.Timeline.Run()), nil).at(ref.Hops)
	if l == nil {
		return nil
	}
	l.Timeline, l.cursor = ref.Timeline, ref.Cursor
	if machine := ref.Machine; machine != nil && machine.Source != nil {
		l.machine = func() *asl.Machine { return machine }
	}
	n := cmp.Or(ref.Visit, l.Root())
	s := l.spot(n, part, path)
	if n.Kind == timeline.Visit && !slices.Contains(recordedParts, part) {
		return originOfStage(s)
	}
	if part == InVariables && len(path) > 0 {
		s.node = l.Root()
		for _, v := range l.Variables(n, l.cursor) {
			if v.Name == path[0].Key && v.SetBy != nil {
				s.node = v.SetBy
			}
		}
	}
	return new(follower).follow(s)
}

var recordedParts = []Part{InInput, InRequest, InResult, InError, InOutput, InVariables}

// originOfStage begins at a value that no event holds. It is nil for a stage that it does not know.
func originOfStage(s spot) *Origin {
	f, state := newFlow(s.level, s.node), s.state(s.node)
	if state == nil {
		return nil
	}
	from := f.stage(state, string(s.part))
	if from == nil {
		return nil
	}
	sources := from(s.path)
	o := &Origin{Place: s.place(s.node, s.node.First()), Part: s.part, Path: s.path, How: f.how}
	o.Field, o.Expression = f.definedBy()
	for _, source := range sources {
		o.From = append(o.From, new(follower).follow(source))
	}
	if len(o.From) == 1 && f.how == Copied {
		o.Value = o.From[0].Value
	}
	return o
}

// All lists the hop and those behind it, each before its sources.
func (o *Origin) All() []*Origin {
	all := []*Origin{o}
	for _, from := range o.From {
		all = append(all, from.All()...)
	}
	return all
}

// Ends are the hops that lead no further back.
func (o *Origin) Ends() []*Origin {
	return slices.DeleteFunc(o.All(), func(hop *Origin) bool { return len(hop.From) > 0 })
}

// MadeUp reports whether the hop is an answer or an input that stepback made up.
func (o *Origin) MadeUp() bool {
	return o.Source == history.FromStub || o.How == Given && o.Part == InInput && o.spot.Run().Faked().Input != nil
}

// mostHops bounds an answer. A counter in a loop has a hop for each round.
const mostHops = 200

// A follower follows values back.
type follower struct {
	seen map[spotKey]bool
	// narrow, if set, chooses the parts of an operand that are worth following.
	narrow func(spot) []spot
}

type spotKey struct {
	holder
	expr *asl.Expr
	path string
}

func (f *follower) follow(s spot) *Origin {
	first := len(f.seen) == 0
	m, inferred := back(s), false
	for !first && m.handsOn(s) {
		s, inferred = m.from[0], inferred || m.inferred
		m = back(s)
	}
	o := &Origin{Place: s.place(s.node, s.position()), Part: s.part, Path: s.path, Value: s.value(), How: m.how, Inferred: inferred || m.inferred, spot: s}
	o.Field, o.Expression = m.definedBy()
	if m.how == Answered || m.how == Raised {
		o.Source = s.answeredBy()
	}
	if first {
		f.seen = map[spotKey]bool{}
	}
	key := spotKey{s.holder, s.expr, s.path.String()}
	if len(m.from) > 0 && (f.seen[key] || len(f.seen) >= mostHops) {
		o.How = NotFollowed
		return o
	}
	f.seen[key] = true
	if f.narrow != nil && m.how == Computed {
		var parts []spot
		for _, from := range m.from {
			parts = append(parts, f.narrow(from)...)
		}
		m.from = parts
	}
	for _, from := range m.from[:min(len(m.from), mostHops)] {
		o.From = append(o.From, f.follow(from))
	}
	return o
}

// A move is one step back from a spot.
type move struct {
	how      How
	from     []spot
	expr     *asl.Expr
	inferred bool
}

func copied(from spot) move { return move{how: Copied, from: []spot{from}} }

// definedBy is the field that the move goes through, and its text unless it is a literal or a template. Both may be "".
func (m move) definedBy() (field, expression string) {
	switch {
	case m.expr == nil:
		return "", ""
	case m.expr.Literal != nil:
		return m.expr.Location, ""
	}
	return m.expr.Location, payload.StringOf(m.expr.Source)
}

// handsOn reports whether the move leaves the value where it was, so that it is worth no hop.
func (m move) handsOn(s spot) bool {
	if m.how != Copied || !slices.Equal(m.from[0].path, s.path) {
		return false
	}
	from := m.from[0]
	return (s.part == InInput || s.part == InOutput) && (from.part == InInput || from.part == InOutput)
}

// back takes one step towards the origin. Each step leads to an earlier payload or into a run, so no way is a circle.
func back(s spot) move {
	n := s.node
	switch {
	case s.part == InDefinition:
		return move{how: Written, expr: s.expr}
	case s.part == InContext:
		return move{how: FromContext, expr: s.expr}
	case s.part == InItems:
		return move{how: Answered}
	case s.part == InResult:
		return backFromResult(s)
	case s.part == InError:
		if by := n.FailedBy(s.cursor); by != nil && by != n.Visit() {
			return copied(s.spot(by, InError, s.path))
		}
		if n.Type != string(asl.Fail) {
			return move{how: Raised}
		}
	case s.part == InInput && n.Kind == timeline.Visit:
		return backFromInput(s)
	case s.part == InOutput && n.Kind != timeline.Visit:
		if last := n.ChildAt(s.cursor); last != nil {
			return copied(s.spot(last, InOutput, s.path))
		}
		return move{how: Unrecorded}
	case n.Kind == timeline.Execution && (s.above == nil || s.part != InInput):
		return move{how: Given}
	case n.Kind == timeline.Execution && s.hop().Kind == history.ToNested:
		return copied(s.above.spot(s.starter.Visit(), InRequest, payload.Path{}.Key("Input").Then(s.path)))
	}
	if s.whole() == nil {
		return move{how: Unrecorded}
	}
	if m, ok := byDefinition(s); ok {
		return m
	}
	return byValue(s)
}

func backFromInput(s spot) move {
	switch previous, scope := s.node.Previous(), s.node.Parent; {
	case previous != nil && previous.Name == s.node.Name && s.Output(previous, s.cursor).IsZero(): // a redrive entered it again
		return copied(s.spot(previous, InInput, s.path))
	case previous != nil:
		return copied(s.spot(previous, InOutput, s.path))
	case scope.Kind == timeline.Execution && s.event(0).Type != history.ExecutionStarted:
		return move{how: Unrecorded}
	default:
		return copied(s.spot(scope, InInput, s.path))
	}
}

func backFromResult(s spot) move {
	attempt := s.attempt(s.node)
	if attempt == nil {
		return move{how: Unrecorded}
	}
	if attempt.Type == string(asl.Task) {
		if rest, ok := s.path.CutPrefix(payload.Path{}.Key("Output")); ok {
			if inner := s.nested(attempt); inner != nil && inner.Run().Status() == history.Succeeded {
				return copied(inner.spot(inner.Root(), InOutput, rest))
			}
		}
		return move{how: Answered}
	}
	if _, ok := s.whole().(*payload.Array); ok && len(s.path) == 0 {
		return move{how: Assembled, from: s.parts()}
	}
	if len(s.path) == 0 || !s.path[0].IsIndex {
		return move{how: Answered}
	}
	index, rest := s.path[0].Index, s.path[1:]
	if i := s.MapRun(attempt); i >= 0 {
		if inner := s.down(history.ChildHop(i, index)); inner != nil {
			return copied(inner.spot(inner.Root(), InOutput, rest))
		}
	} else if branch := s.branch(attempt, index); branch != nil {
		return copied(s.spot(branch, InOutput, rest))
	}
	return move{how: Unrecorded}
}

// maker is the visit whose fields made the payload that a spot is in. For the input of a branch,
// an iteration or a child, that is the Parallel or the Map, and item is its index.
func (s spot) maker() (l *level, visit *timeline.Node, item int) {
	if s.node.Kind == timeline.Execution {
		return s.above, s.starter.Visit(), s.hop().Index
	}
	return s.level, s.node.Visit(), s.node.Index
}
