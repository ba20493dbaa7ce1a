package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/service"
)

// RootCause is the first thing that went wrong on the way to a run's end. It keeps no part of the run in memory.
type RootCause struct {
	Kind CauseKind
	Place
	Unwrapped
	// Chain leads from where the run ended back to the cause, which is its last link.
	Chain []Link
	// Inferred is set if a link rests on names and matching values, not on a definition.
	Inferred bool
	// MadeUp are the states on whose made-up answers the failure rests, and MadeUpInput says that it rests on a made-up input.
	MadeUp      []string
	MadeUpInput bool
	// ChildMissing is set if the cause is in a nested execution or a Map Run's child that the history lacks.
	ChildMissing bool

	complains bool // it is an answer that reports a failure, even if it names no error
}

// CauseKind tells links, and so root causes, apart.
type CauseKind string

// The kinds of link, each with the fields of Link that it uses.
const (
	ReachedFail   CauseKind = "fail"          // a Fail state was reached: Error
	TaskError     CauseKind = "error"         // a Task's call failed: Error, Count of attempts
	StateError    CauseKind = "stateError"    // a state's own fields failed: Error, and Path and Value if one value did it
	PassedUp      CauseKind = "passedUp"      // a Map, a Parallel or a Task failed because something in it did: Error, Count of children
	Caught        CauseKind = "caught"        // Error, Next
	Chose         CauseKind = "choice"        // Next, and Path and Value if they are known
	BadAnswer     CauseKind = "answer"        // a Task succeeded, and returned Value at Path
	BadItem       CauseKind = "item"          // a Map's ItemReader read the item that gave Path, and Value if that is known
	BadInput      CauseKind = "input"         // the execution's input has Value at Path
	SetValue      CauseKind = "set"           // the state made Value at Path
	Dropped       CauseKind = "dropped"       // the state's input had Path, and its output has not; Value is where the field is now
	NeverSupplied CauseKind = "neverSupplied" // the state, or the input, gave no Path; Value is where such a field is
	Interrupted   CauseKind = "interrupted"   // the run timed out or was aborted in this state: Error
)

// Link is one step from a failure towards its cause.
type Link struct {
	Kind CauseKind
	Place
	Error, Next string
	Path, Value string // a JSONPath, and the start of the JSON there, which is "" if there is none
	Count       int
	Inferred    bool
}

// RootCauseOf finds why a run did not succeed, or with hops, a run below it. It is nil for one that succeeded or is running.
// The machine may be nil. The run's own definition is then compiled if it is needed, and without one the cause is inferred.
func RootCauseOf(run *history.Run, machine *asl.Machine, hops ...history.Hop) *RootCause {
	if len(run.Events) == 0 || len(hops) == 0 && !endedBadly(run) {
		return nil
	}
	return topLevel(run, machine).at(hops).rootCause()
}

// rootCause is nil if l is.
func (l *level) rootCause() *RootCause {
	if l == nil || !endedBadly(l.Run()) {
		return nil
	}
	c := l.newSearch().whyEnded()
	last := c.Chain[len(c.Chain)-1]
	c.Kind, c.Place = last.Kind, last.Place
	for _, link := range slices.Backward(c.Chain) {
		c.Error, c.Inferred = cmp.Or(c.Error, link.Error), c.Inferred || link.Inferred
	}
	return c
}

func endedBadly(run *history.Run) bool {
	return run.Status() != history.Succeeded && run.Status() != history.Running
}

// after puts links in front of the chain. The cause may be nil.
func (c *RootCause) after(links ...Link) *RootCause {
	if c != nil {
		c.Chain = slices.Concat(links, c.Chain)
	}
	return c
}

func (l *level) link(kind CauseKind, n *timeline.Node, position int) Link {
	link := Link{Kind: kind, Place: l.place(n, position)}
	if f := l.Failure(n, l.cursor); f != nil {
		link.Error = strings.Clone(f.Error)
	}
	if next := n.Next(); next != nil && (kind == Caught || kind == Chose) {
		link.Next = strings.Clone(next.Name)
	}
	return link
}

// about names the value at a spot.
func (link Link) about(s spot) Link {
	const longest = 80
	if s.part == InContext { // no event holds the clock or the context object
		return link
	}
	if link.Path = s.path.String(); s.part == InVariables {
		link.Path = "$" + strings.TrimPrefix(link.Path, "$.")
	}
	if v := s.value(); v != nil {
		link.Value = strings.Clone(payload.Brief(v, longest))
	}
	return link
}

// ownError is the cause that ends at a node's error.
func (l *level) ownError(link Link, n *timeline.Node) *RootCause {
	return &RootCause{Unwrapped: Unwrap(*cmp.Or(l.Failure(n, l.cursor), &history.Failure{})), Chain: []Link{link}}
}

func (l *level) whyEnded() *RootCause {
	root := l.Root()
	if by := root.FailedBy(l.cursor); by != nil {
		return l.whyUncaught(by).after(l.passedUp(root, by)...)
	}
	kind, n := Interrupted, root
	if l.Run().Status() == history.Failed {
		kind = StateError
	}
	if last := root.ChildAt(l.cursor); last != nil {
		n = last
		for visit := range last.AllVisits() { // of those that were cut short, the first and innermost
			if visit.StatusAt(l.cursor) == timeline.Aborted && visit.Parent.Parent == l.attempt(n) {
				n = visit
			}
		}
	}
	link := l.link(kind, n, l.spot(n, InError, nil).position())
	c := l.ownError(link, root)
	c.Chain[0].Error = cmp.Or(c.Error, string(l.Run().Status()))
	return c
}

// passedUp are the links of the Maps and Parallels through which a visit's failure rose to a node, outermost first.
func (l *level) passedUp(to, from *timeline.Node) (links []Link) {
	for n := from.Parent.Visit(); n != nil && n != to && from != to; n = n.Parent.Visit() {
		links = slices.Insert(links, 0, l.link(PassedUp, n, l.endOf(n)))
	}
	return links
}

// whyFailed explains the failure that a visit raised itself.
func (l *level) whyFailed(visit *timeline.Node) *RootCause {
	at, attempt := l.spot(visit, InError, nil).position(), l.attempt(visit)
	switch {
	case visit.Type == string(asl.Fail):
		return l.whyFailState(visit)
	case attempt != nil && l.MapRun(attempt) >= 0 && attempt.StatusAt(l.cursor) != timeline.Succeeded:
		return l.whyMapRunFailed(visit, l.MapRun(attempt))
	case visit.Type != string(asl.Task) || attempt == nil || !attempt.HasFailed(l.cursor):
		return l.whyStateFailed(visit)
	}
	if inner := l.nested(attempt); inner != nil && endedBadly(inner.Run()) {
		return inner.whyEnded().after(l.link(PassedUp, visit, at))
	}
	link := l.link(TaskError, visit, at)
	link.Count = len(visit.Children)
	c := l.ownError(link, visit)
	c.ChildMissing = c.Execution != ""
	c.restsOnCall(l.spot(visit, InError, nil))
	if bad, ok := l.fedError(visit, c.Error); ok {
		earlier := badAnswer(bad)
		earlier.Chain[0].Inferred = true
		return earlier.after(link)
	}
	return c
}

// whyFailState explains a Fail state by the error that it repeats, or else by the turn that led to it.
func (l *level) whyFailState(visit *timeline.Node) *RootCause {
	link := l.link(ReachedFail, visit, visit.First())
	if failure := l.Failure(visit, l.cursor); failure != nil && service.ReadCause(failure.Cause).State == visit.Name {
		return l.whyStateFailed(visit)
	}
	if c := l.whyReached(visit, true); c != nil {
		if c.Message == "" && c.Chain[len(c.Chain)-1].Kind == Chose { // the Fail state's own words are all that there is
			c.Unwrapped = l.ownError(link, visit).Unwrapped
		}
		return c.after(link)
	}
	for _, end := range new(follower).follow(l.spot(visit, InError, nil)).Ends() {
		if end.How == Answered {
			c := badAnswer(end.spot)
			c.Chain[0].Inferred = end.Inferred || l.state(visit) == nil
			return c.after(link)
		}
	}
	return l.ownError(link, visit)
}

// whyUncaught is whyFailed for the visit that ended a branch. If that only told of an earlier failure, or cleared up after it,
// the earlier one is the cause.
func (l *level) whyUncaught(visit *timeline.Node) *RootCause {
	own := l.whyFailed(visit)
	if caught := l.caughtJustBefore(visit); caught != nil && own.Chain[0].Kind == TaskError && caught.Name != visit.Name && l.rethrows(visit, caught) {
		return l.whyCaught(caught).after(own.Chain[0])
	}
	if visit.Type == string(asl.Fail) || l.turnBefore(visit) == nil || !l.looksLikeAftermath(visit) && !l.mustFail(visit) {
		return own
	}
	earlier := l.whyReached(visit, true)
	if earlier != nil && (earlier.reportsError() || earlier.complains || l.mustFail(visit)) && l.workSince(earlier.Chain[0], visit) == 0 {
		return earlier.after(own.Chain[0])
	}
	return own
}

// whyMapRunFailed explains the first child that has the commonest error.
func (l *level) whyMapRunFailed(visit *timeline.Node, index int) *RootCause {
	const sample = 200
	record, link := l.Run().MapRuns[index], l.link(PassedUp, visit, l.spot(visit, InError, nil).position())
	counts, first, commonest := map[string]int{}, map[string]int{}, ""
	for i := range record.With(history.Failed, history.TimedOut) {
		name := cmp.Or(record.Child(i).Failure, &history.Failure{}).Error
		if counts[name]++; counts[name] == 1 {
			first[name] = i
		}
		if counts[name] > counts[commonest] {
			commonest = name
		}
		if counts[commonest] == sample {
			break
		}
	}
	// These errors are the Map Run's own, such as a missing permission. Children may have failed in an earlier round.
	if len(counts) == 0 || slices.Contains([]string{errname.ItemReaderFailed, errname.ResultWriterFailed, errname.Runtime}, link.Error) {
		return l.whyStateFailed(visit)
	}
	link.Count = record.Executions.Of(history.Failed) + record.Executions.Of(history.TimedOut)
	child := first[commonest]
	if inner := l.down(history.ChildHop(index, child)); inner != nil && endedBadly(inner.Run()) {
		return inner.whyEnded().after(link)
	}
	link.Items = append(link.Items, child)
	return &RootCause{Unwrapped: Unwrap(*cmp.Or(record.Child(child).Failure, &history.Failure{})), Chain: []Link{link}, ChildMissing: true}
}
