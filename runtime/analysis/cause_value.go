package analysis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// whyValue follows values back, and explains the origin that is most likely to be at fault. It also gives the value that
// led there. It is not sure if that origin is a literal or the like, with no failure behind it.
func whyValue(values []spot) (c *RootCause, culprit spot, sure bool) {
	var worst *Origin
	var origins []*Origin
	var inferred bool
	for i, s := range values {
		if slices.ContainsFunc(values[:i], func(other spot) bool { return other.holder == s.holder && slices.Equal(other.path, s.path) }) {
			continue
		}
		origin := pastEchoes(s)
		origins = append(origins, origin)
		for _, end := range origin.Ends() {
			if worst == nil || cmp.Or(cmp.Compare(blame(end), blame(worst)), end.when().Compare(worst.when())) > 0 {
				worst, culprit = end, s
				inferred = slices.ContainsFunc(origin.All(), func(hop *Origin) bool { return hop.Inferred })
			}
		}
	}
	if blame(worst) == 0 { // of a literal that was worked on, as a counter is, the latest work tells more
		for _, origin := range origins {
			if at := slices.IndexFunc(origin.All(), func(hop *Origin) bool { return hop.How == Computed }); at >= 0 && slices.Contains(origin.All()[at].Ends(), worst) {
				worst = origin.All()[at]
			}
		}
	}
	c, sure = whyOrigin(worst, culprit)
	c.Chain[0].Inferred = c.Chain[0].Inferred || inferred
	for _, origin := range origins {
		c.restsOn(origin)
	}
	return c, culprit, sure
}

// restsOn notes the made-up data in a value's origin.
func (c *RootCause) restsOn(origin *Origin) {
	for _, hop := range origin.All() {
		switch {
		case !hop.MadeUp():
		case hop.How == Given:
			c.MadeUpInput = true
		case !slices.Contains(c.MadeUp, hop.State):
			c.MadeUp = append(c.MadeUp, hop.State)
		}
	}
}

// restsOnCall notes that an answer or an error was made up, or that real code gave it for a request with made-up data.
func (c *RootCause) restsOnCall(answer spot) {
	if source := answer.answeredBy(); source == history.FromStub {
		c.MadeUp = append(c.MadeUp, strings.Clone(answer.node.Name))
	} else if source == history.FromWorker {
		c.restsOn(new(follower).follow(answer.spot(answer.node, InRequest, nil)))
	}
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

// pastEchoes follows a value back to its origin. If that is a Task which only repeated an error that it was sent,
// it goes on to the Task that first reported the error.
func pastEchoes(s spot) *Origin {
	origin := (&follower{narrow: suspectsOrAll}).follow(s)
	for _, end := range origin.Ends() {
		if end.How != Answered || end.spot.sign() == noSign {
			continue
		}
		for _, sent := range echoed(end.spot) {
			if earlier := pastEchoes(sent); slices.ContainsFunc(earlier.Ends(), func(o *Origin) bool { return o.How == Answered || o.How == Raised }) {
				earlier.Inferred, end.From = true, []*Origin{earlier}
				break
			}
		}
	}
	return origin
}

// echoed are the reports of failure in a Task's request that its answer seems only to repeat or to sum up.
func echoed(answer spot) []spot {
	request := answer.spot(answer.node, InRequest, nil)
	if answer.node.Index > 0 || answer.part != InResult {
		return nil
	}
	now, _, _ := complaint(answer)
	if sent, ok := match(answer, 0, []spot{request}); ok && sent.path.LastKey() == answer.path.LastKey() {
		if then, _, _ := complaint(sent); now.Error == then.Error && now.Message == then.Message && (answer.sign() == failure || now.Message != "") {
			return []spot{sent}
		}
	}
	if now.Error != "" || !answer.sumsUp(answer.node) { // an error with a name is the Task's own
		return nil
	}
	return suspects(request)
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
	case end.How == Answered && s.part == InItems:
		return badItem(s, read), true
	case end.How == Answered, end.How == Unmatched && s.part != InRequest && s.node.Type == string(asl.Task) && s.node.StatusAt(s.cursor) == timeline.Succeeded:
		if end.How == Unmatched {
			s = s.spot(visit, InResult, nil)
		}
		return badAnswer(s), true
	case end.How == Given:
		link := s.link(BadInput, s.node, 0).about(s)
		link.Error = ""
		return &RootCause{Unwrapped: Unwrapped{Message: link.Reading()}, Chain: []Link{link}}, true
	}
	link := Link{Kind: SetValue, Place: end.Place}.about(read)
	if visit != nil && (end.How == Written || end.How == Unmatched || end.How == Computed) && (s.sign() != noSign || read.sign() != noSign || s.part == InError ||
		payload.Kind(read.value()) != "number" || visit.StatusAt(s.cursor) == timeline.Caught || s.caughtJustBefore(visit) != nil) {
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
	return &RootCause{Unwrapped: Unwrapped{Message: link.Reading()}, Chain: []Link{link}}, false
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

// Reading says what the link's value is, in the form of a message.
func (link Link) Reading() string { return link.Path + " is " + cmp.Or(link.Value, "missing") }

// badAnswer is the cause that ends at a part of an answer.
func badAnswer(s spot) *RootCause {
	if s.part == InItems {
		return badItem(s, s)
	}
	u, about, found := complaint(s)
	if s.sign() != noSign || !found {
		about = s
	}
	link := Link{Kind: BadAnswer, Place: s.place(s.node, s.position())}.about(about)
	if found && u.Error == "" && about.sign() == failure && !payload.IsContainer(about.value()) && statusKey(normalKey(about.path.LastKey())) {
		u.Error = about.path.LastKey() + " " + strings.Trim(link.Value, `"`)
	}
	complains := found && (u.Message != "" || about.sign() == failure)
	if u.Message == "" {
		u.Message = link.Reading()
	}
	if attempt := s.attempt(s.node); attempt != nil && found { // a synchronous Express call succeeds even if its execution fails
		if inner := s.nested(attempt); inner != nil && endedBadly(inner.Run()) {
			return inner.whyEnded().after(link)
		}
	}
	c := &RootCause{Unwrapped: u, Chain: []Link{link}, complains: complains}
	c.restsOnCall(s)
	return c
}

// badItem is the cause that ends at what an ItemReader read. No event holds that, so the value is taken from where it was used.
func badItem(item, used spot) *RootCause {
	link := Link{Kind: BadItem, Place: item.place(item.node, item.position())}.about(used)
	c := &RootCause{Chain: []Link{link}}
	if link.Value != "" {
		c.Message = link.Reading()
	}
	c.restsOnCall(item)
	return c
}

// reportsError reports whether the cause ends at a named error.
func (c *RootCause) reportsError() bool { return c.Error != "" }
