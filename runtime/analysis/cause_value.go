package analysis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/internal/intrinsic"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/internal/jsonpath"
	"stepback/runtime/service"
)

// whyValue follows values back, and explains the origin that is most likely to be at fault. It also gives the value that
// led there. It is not sure if that origin is a literal or the like, with no failure behind it.
func whyValue(values []spot) (c *RootCause, culprit spot, sure bool) {
	var worst *Origin
	var madeUp RootCause
	var inferred bool
	for i, s := range values {
		if slices.ContainsFunc(values[:i], func(other spot) bool { return other.holder == s.holder && slices.Equal(other.path, s.path) }) {
			continue
		}
		origin := pastEchoes(s)
		for _, end := range origin.Ends() {
			if worst == nil || cmp.Or(cmp.Compare(blame(end), blame(worst)), end.when().Compare(worst.when())) > 0 {
				worst, culprit = end, s
				inferred = slices.ContainsFunc(origin.All(), func(hop *Origin) bool { return hop.Inferred })
			}
			if end.MadeUp() && end.How == Given {
				madeUp.MadeUpInput = true
			} else if end.MadeUp() {
				madeUp.MadeUp = append(madeUp.MadeUp, end.State)
			}
		}
	}
	c, sure = whyOrigin(worst, culprit)
	c.Chain[0].Inferred = c.Chain[0].Inferred || inferred
	c.MadeUp, c.MadeUpInput = slices.Compact(slices.Sorted(slices.Values(append(c.MadeUp, madeUp.MadeUp...)))), c.MadeUpInput || madeUp.MadeUpInput
	return c, culprit, sure
}

func (o *Origin) when() time.Time { return o.spot.event(o.spot.position()).Time }

// blame ranks the ends of a value's origin. Among equals, the latest is blamed.
func blame(end *Origin) int {
	switch {
	case end.How == Raised, end.spot.sign() != noSign && end.How != Given:
		return 3
	case end.How == Answered:
		return 2
	case end.How == Given:
		return 1
	}
	return 0
}

// pastEchoes follows a value back, and on through the Tasks that only returned the report of failure that they were sent.
func pastEchoes(s spot) *Origin {
	origin := (&follower{narrow: suspectsOrAll}).follow(s)
	for _, end := range origin.Ends() {
		if end.How != Answered || end.spot.sign() == noSign {
			continue
		}
		sent, ok := match(end.spot, 0, []spot{end.spot.spot(end.spot.node, InRequest, nil)})
		if ok && sent.path.LastKey() == end.Path.LastKey() {
			now, _, _ := complaint(end.spot)
			if then, _, _ := complaint(sent); now.Error == then.Error && now.Message == then.Message && end.spot.node.Index == 0 && (end.spot.sign() == failure || now.Message != "") {
				end.From = []*Origin{pastEchoes(sent)}
				end.From[0].Inferred = true
			}
		}
	}
	return origin
}

func whyOrigin(end *Origin, read spot) (c *RootCause, sure bool) {
	s := end.spot
	visit := s.node.Visit()
	switch {
	case end.How == Raised && visit != nil:
		if visit.StatusAt(s.cursor) == timeline.Caught {
			return s.whyCaught(visit), true
		}
		return s.whyFailed(visit).after(s.caughtAround(visit)...), true
	case read.value() == nil && read.whole() != nil && end.How != Unrecorded:
		return whyMissing(end, read), true
	case end.How == Answered, end.How == Unmatched && s.part != InRequest && s.node.Type == string(asl.Task) && s.node.StatusAt(s.cursor) == timeline.Succeeded:
		if end.How == Unmatched {
			s = s.spot(visit, InResult, nil)
		}
		return badAnswer(s), true
	case end.How == Given:
		link := s.link(BadInput, s.node, 0).about(s)
		link.Error = ""
		return &RootCause{Unwrapped: Unwrapped{Message: link.reading()}, Chain: []Link{link}}, true
	}
	link := Link{Kind: SetValue, Place: end.Place}.about(read)
	if visit != nil && (end.How == Written || end.How == Unmatched) && (s.sign() != noSign || read.sign() != noSign || s.part == InError || payload.Kind(read.value()) != "number") {
		if visit.StatusAt(s.cursor) == timeline.Caught {
			return s.whyCaught(visit), true
		}
		if visit.Type == string(asl.Fail) {
			return s.whyFailed(visit).after(s.caughtAround(visit)...), true
		}
		if c := s.whyReached(visit, false); c != nil {
			return c.after(link), true
		}
	}
	return &RootCause{Unwrapped: Unwrapped{Message: link.reading()}, Chain: []Link{link}}, false
}

// caughtAround are the links from the Map or Parallel that caught a visit's failure down to the visit.
func (l *level) caughtAround(visit *timeline.Node) []Link {
	for n := visit.Parent.Visit(); n != nil; n = n.Parent.Visit() {
		if n.StatusAt(l.cursor) == timeline.Caught {
			return append([]Link{l.link(Caught, n, l.endOf(n))}, l.passedUp(n, visit)...)
		}
	}
	return nil
}

// reading says what the link's value is, in the form of a message.
func (link Link) reading() string { return link.Path + " is " + cmp.Or(link.Value, "missing") }

// badAnswer is the cause that ends at a part of an answer.
func badAnswer(s spot) *RootCause {
	u, about, found := complaint(s)
	if s.sign() != noSign || !found {
		about = s
	}
	link := Link{Kind: BadAnswer, Place: s.place(s.node, s.position())}.about(about)
	if found && u.Error == "" && about.sign() == failure && !payload.IsContainer(about.value()) && statusKey.MatchString(normalKey(about.path.LastKey())) {
		u.Error = about.path.LastKey() + " " + strings.Trim(link.Value, `"`)
	}
	if u.Message == "" {
		u.Message = link.reading()
	}
	c := &RootCause{Unwrapped: u, Chain: []Link{link}}
	if s.answeredBy() == history.FromStub {
		c.MadeUp = []string{link.State}
	}
	return c
}

// reportsError reports whether the cause ends at a named error.
func (c *RootCause) reportsError() bool { return c.Error != "" }

// whyMissing names the state that dropped a field, or else the one that never supplied it.
func whyMissing(end *Origin, read spot) *RootCause {
	s := end.spot
	if s.part == InResult {
		if _, _, complains := complaint(s); complains {
			return badAnswer(s)
		}
	}
	link := Link{Kind: NeverSupplied, Place: end.Place, Path: Link{}.about(read).Path}
	visit := s.node.Visit()
	for n := visit; n != nil && read.part != InResult; n = s.before(n) {
		if s.spot(n, InInput, read.path).value() != nil {
			link.Kind, visit = Dropped, n
			if link.Place = s.place(n, s.endOf(n)); n.StatusAt(s.cursor) == timeline.Caught { // the error took the data's place
				return s.whyCaught(n).after(link)
			}
			break
		}
	}
	if visit != nil && visit.StatusAt(s.cursor) == timeline.Caught {
		return s.whyCaught(visit).after(link)
	}
	if c := s.whyNeverRan(read); c != nil && link.Kind == NeverSupplied && end.How == Given {
		return c
	}
	link.Value = read.elsewhere()
	return &RootCause{Unwrapped: Unwrapped{Message: link.Path + " is missing"}, Chain: []Link{link}}
}

// whyNeverRan explains a missing field by the caught failure of a state that would have put its result there.
func (l *level) whyNeverRan(read spot) *RootCause {
	for n := read.before(read.node); n != nil && read.part == InInput; n = read.before(n) {
		if n.StatusAt(read.cursor) != timeline.Caught {
			continue
		}
		if state := read.state(n); state != nil && state.ResultPath != nil && state.ResultPath.Path != nil {
			target, _ := state.ResultPath.Path.Lead()
			if _, inside := read.path.CutPrefix(target); !inside {
				continue
			}
		}
		return read.whyCaught(n)
	}
	return nil
}

// elsewhere is the path of a member that has the missing one's name, or "".
func (s spot) elsewhere() (path string) {
	key := normalKey(s.path.LastKey())
	payload.Walk(s.whole(), func(p payload.Path, _ payload.Value) bool {
		if path == "" && key != "" && normalKey(p.LastKey()) == key && len(p) > 0 && !slices.Equal(p, s.path[:min(len(p), len(s.path))]) {
			path = p.String()
		}
		return path == ""
	})
	return path
}

// whyStateFailed explains an error in a state's own fields by the value that they could not use.
func (l *level) whyStateFailed(visit *timeline.Node) *RootCause {
	link := l.link(StateError, visit, l.spot(visit, InError, nil).position())
	own := l.ownError(link, visit)
	own.ChildMissing = own.Error == errname.ToleratedFailureThreshold
	if own.Error != errname.Runtime && own.Error != errname.QueryEvaluation && own.Error != "States.NoChoiceMatched" && own.Error != "States.IntrinsicFailure" {
		return own
	}
	read := l.readByFailure(visit, service.ReadCause(own.Message))
	if visit.Type == string(asl.Choice) && len(read) == 0 { // no rule matched
		if c, _ := l.whyChosen(visit); len(c.Chain) > 1 {
			c.Chain[0].Error = link.Error
			return c
		}
	}
	if missing := slices.DeleteFunc(slices.Clone(read), func(s spot) bool { return s.value() != nil || s.whole() == nil }); len(missing) > 0 {
		read = missing[:1]
	}
	if len(read) == 0 {
		return own
	}
	c, culprit, sure := whyValue(read)
	if link = link.about(culprit); culprit.value() == nil || c.reportsError() && sure {
		return c.after(link)
	}
	// The value is there, so the fault may as well be the field's.
	own.MadeUp, own.MadeUpInput, own.Chain[0] = c.MadeUp, c.MadeUpInput, link
	return own
}

// readByFailure is what the expression that a cause quotes was reading.
func (l *level) readByFailure(visit *timeline.Node, cause service.StateCause) []spot {
	f, text := newFlow(l, visit), cause.Expression()
	data := f.effectiveInput()
	if attempt := l.attempt(visit); attempt != nil && attempt.StatusAt(l.cursor) == timeline.Succeeded {
		data = f.own(InResult)
		if state := l.state(visit); state != nil && cause.Field == "OutputPath" {
			data = f.merge(state.ResultPath, f.through(state.ResultSelector, data))
		}
	} else if state := l.state(visit); state != nil && state.InputPath != nil && state.InputPath.Source == payload.String(text) {
		data = f.own(InInput)
	}
	x := &asl.Expr{Location: cause.Field, Source: payload.String(text)}
	switch {
	case text == "":
		return nil
	case strings.Contains(cause.Reason, "JSONata"):
		x.JSONata, _ = jsonata.Parse(text)
	case strings.HasPrefix(text, "States."):
		x.Call, _ = intrinsic.Parse(text)
	default:
		x.Path, _ = jsonpath.Parse(text)
	}
	return slices.DeleteFunc(f.through(x, data)(nil), func(s spot) bool { return s.expr != nil })
}
