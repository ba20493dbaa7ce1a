package analysis

import (
	"slices"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

func (c checker) checkTask() *Misfit {
	arguments, details, trouble := c.Request()
	switch {
	case c.Attempt == nil:
		return c.checkError(trouble)
	case trouble != nil:
		return c.unexpected(trouble)
	}
	scheduled := &c.Timeline.Run().Events[c.Attempt.First()]
	if sent := c.Payload(c.Attempt.First()); scheduled.Details != nil && scheduled.Type.CallStep() == "Scheduled" {
		if change := c.fill.ChangeOfCall(scheduled.Details, details, withoutAdditions(sent, arguments, c.State), arguments); change != "" {
			return &Misfit{Kind: OtherCall, Detail: change}
		}
	}
	if misfit := c.checkHandlers(); misfit != nil {
		return misfit
	}
	if result := c.Result(); result != nil {
		return c.checkEnd(c.Finish(result))
	}
	return nil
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
func (c checker) checkHandlers() *Misfit {
	retried, latest := c.Errors()
	used := map[int]int{}
	for _, trouble := range append(retried, latest) {
		if trouble == nil {
			break
		}
		retrier, catcher := trouble.Retrier(c.State), trouble.Catcher(c.State)
		if trouble.Error == errname.Timeout || trouble.Error == "" || retrier >= 0 && c.State.Retry[retrier].Unfilled != "" {
			break // the events don't say which limit ran out, or which retrier applied
		}
		switch retries := retrier >= 0 && used[retrier] < c.State.Retry[retrier].MaxAttempts; {
		case trouble != latest && !retries:
			return &Misfit{Kind: TooManyRetries, Recorded: trouble.Error}
		case trouble != latest:
			used[retrier]++
		case retries && (c.status == timeline.Failed || c.status == timeline.Caught):
			return &Misfit{Kind: NotRetried, Recorded: trouble.Error}
		case catcher >= 0:
			end := c.Catch(catcher, trouble)
			if c.status == timeline.Failed && end.Problem == nil && end.Next != nil && end.Next.Unfilled == "" {
				return &Misfit{Kind: NotCaught, Recorded: trouble.Error}
			}
			if c.status == timeline.Caught && end.Problem == nil {
				return c.checkData(OtherOutput, c.Timeline.Output(c.Visit, c.Cursor).Value(), end.Output)
			}
		}
	}
	return nil
}
