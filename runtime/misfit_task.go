package runtime

import (
	"slices"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

func (c checker) checkTask(try *timeline.Node) Misfit {
	arguments, details, trouble := c.request()
	switch {
	case try == nil:
		return c.checkError(trouble)
	case trouble != nil:
		return c.unexpected(trouble)
	}
	scheduled := &c.events[try.First()]
	if sent := c.value(scheduled); scheduled.Details != nil && scheduled.Type.CallStep() == "Scheduled" {
		if change := c.fill.ChangeOfCall(scheduled.Details, details, withoutAdditions(sent, arguments, c.env.visit.state), arguments); change != "" {
			return Misfit{Kind: OtherCall, Change: change}
		}
	}
	misfit := c.checkHandlers(try)
	if at := c.find(try, isStep("Succeeded")); at >= 0 && misfit.Kind == "" {
		return c.checkEnd(c.finish(c.value(&c.events[at])))
	}
	return misfit
}

// withoutAdditions leaves out the parameters that Step Functions may have added to an integration's own.
func withoutAdditions(sent, written payload.Value, state *asl.State) payload.Value {
	parameters, ok := sent.(*payload.Object)
	if _, known := written.(*payload.Object); !ok || !known || state.Resource.Kind != asl.Integration {
		return sent
	}
	return payload.NewObject(slices.DeleteFunc(slices.Clone(parameters.Members()), func(m payload.Member) bool { return payload.Field(written, m.Key) == nil })...)
}

// checkHandlers follows the errors of a Task's calls through its Retry and Catch.
func (c checker) checkHandlers(latest *timeline.Node) Misfit {
	v, status := *c.env.visit, c.node.StatusAt(c.cursor)
	setbacks := c.setbacks(c.node)
	v.retries = nil
	for i, s := range setbacks {
		retrier := s.Retrier(v.state)
		if s.Error == errname.Timeout || s.Error == "" || retrier >= 0 && v.state.Retry[retrier].Unfilled != "" {
			return Misfit{} // the events don't say which limit ran out, or which retrier applied
		}
		retries := retrier >= 0 && v.retriesOf(retrier) < v.state.Retry[retrier].MaxAttempts
		last := i == len(setbacks)-1 && s.position >= latest.First()
		switch {
		case !last && !retries:
			return Misfit{Kind: OtherRetries, Recorded: s.Error}
		case !last:
			v.countRetry(retrier)
		case retries && (status == timeline.Failed || status == timeline.Caught):
			return Misfit{Kind: UnusedHandlers, Recorded: s.Error, Defined: "retry"}
		case s.Catcher(v.state) >= 0:
			way, broken := c.catch(&v.state.Catch[s.Catcher(v.state)], s.Problem)
			if status == timeline.Failed && broken == nil && way.next != nil && way.next.Unfilled == "" {
				return Misfit{Kind: UnusedHandlers, Recorded: s.Error, Defined: "catch"}
			}
			if status == timeline.Caught && broken == nil {
				return c.checkData("another output", c.line.Output(c.node, c.cursor).Value(), way.output)
			}
		}
	}
	return Misfit{}
}
