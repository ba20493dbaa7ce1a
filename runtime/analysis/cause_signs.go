package analysis

import (
	"slices"
	"strings"

	"stepback/history/lazy"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// This file has what root causes infer from names and values alone.

// A sign says how much a value looks like a report of failure.
type sign int

const (
	noSign  sign = iota
	refusal      // such as "approved": false
	failure      // such as "statusCode": 500, or an error's message
)

var (
	errorKey    = lazy.Regexp(`^(\w*error|err|\w*errors|\w*exception|error(message|msg|type|code|name|info)|failure(reason|message)?s?|failed(items|records|entrycount|count)?|(error|failure)count|batchitemfailures|(is|has)(failed|failures))$`)
	statusKey   = lazy.Regexp(`(status|state|result|outcome|decision|verdict|^code|(status|response|http|error|result|return)code)$`)
	settingKey  = lazy.Regexp(`(^on|(continue|stop|fail|retry|abort|notify|exit)on|ignore|max|allow|skip|simulate|force|inject)errors?$`)
	noError     = lazy.Regexp(`(?i)^(none|null|nil|n/a|ok|no|false|0|success)$`)
	badStatus   = lazy.Regexp(`(?i)^([45]\d\d|(\w+[_ -])?(fail(ed|ure)?|error(ed)?|timed?[_ ]?out|aborted|cancell?ed|rejected|denied|declined|invalid|unhealthy|not[_ ]?found|out[_ ]of[_ ]stock)([_ -]\w+)?)$`)
	approvalKey = lazy.Regexp(`(^ok|^isok|success|successful|succeeded|valid|validated|verified|approved|authori[sz]ed|allowed|accepted|passed|available|instock|eligible|healthy|found|exists)$`)
)

func signOf(key string, v payload.Value) sign {
	if key = normalKey(key); strings.Contains(key, "error") && (settingKey().MatchString(key) || noError().MatchString(payload.StringOf(v))) {
		return noSign
	}
	switch v := v.(type) {
	case payload.Bool:
		if bool(v) && errorKey().MatchString(key) {
			return failure
		}
		if !bool(v) && approvalKey().MatchString(key) && !strings.HasSuffix(key, "invalid") {
			return refusal
		}
		return noSign
	case payload.Number:
		n := v.Float64()
		if n >= 400 && n < 600 && statusKey().MatchString(key) || n != 0 && (key == "exitcode" || errorKey().MatchString(key)) {
			return failure
		}
		return noSign
	case payload.String:
		if statusKey().MatchString(key) && badStatus().MatchString(string(v)) {
			return failure
		}
	}
	if v != (payload.Null{}) && v.Size() > len("[]") && errorKey().MatchString(key) {
		return failure
	}
	return noSign
}

// suspects are the parts of a spot's value that look like reports of failure, the first few.
func suspects(s spot) (found []spot) {
	const most = 16
	payload.Walk(s.value(), func(p payload.Path, v payload.Value) bool {
		key := p.LastKey()
		if key == "" {
			key = s.path.LastKey()
		}
		if len(found) == most || key == "SdkHttpMetadata" {
			return false
		}
		if key != "" && signOf(key, v) != noSign {
			found = append(found, s.to(s.path.Then(p)))
			return false
		}
		return true
	})
	return found
}

// suspectsOrAll narrows a spot to its suspects, if it has any.
func suspectsOrAll(s spot) []spot {
	if found := suspects(s); len(found) > 0 {
		return found
	}
	return []spot{s}
}

func (s spot) sign() sign {
	if v := s.value(); v != nil {
		return signOf(s.path.LastKey(), v)
	}
	return noSign
}

// complaint is the error that an answer reports at a spot or around it. If the spot is no sign of failure, any in the answer counts.
func complaint(s spot) (u Unwrapped, about spot, found bool) {
	if s.sign() == noSign {
		all := suspects(s.to(nil))
		i := slices.IndexFunc(all, func(other spot) bool { return other.sign() == failure })
		if i < 0 {
			return u, s, false
		}
		s = all[i]
	}
	for depth := len(s.path) - 1; depth >= 0; depth-- {
		if around, ok := payload.Opened(s.to(s.path[:depth]).value()).(*payload.Object); ok {
			if u = (Unwrapped{}); u.readObject(around) || u.Error != "" {
				return u, s, true
			}
		}
		if s.path[depth].IsIndex { // what is further out is about other items too
			break
		}
	}
	u = Unwrapped{}
	if errorKey().MatchString(normalKey(s.path.LastKey())) {
		u.read(s.value())
	}
	return u, s, true
}

var aftermathName = lazy.Regexp(`(?i)notif|alert|alarm|slack|pagerduty|\btell\b|clean.?up|roll.?back|compensat|revert|undo|refund|cancel|release|dead.?letter|dlq|fail|error`)

// looksLikeAftermath reports whether a Task seems to tell of a failure or to clear up after one.
func (l *level) looksLikeAftermath(visit *timeline.Node) bool {
	if visit.Type != string(asl.Task) {
		return aftermathName().MatchString(visit.Name)
	}
	called := l.called(visit)
	service := strings.TrimPrefix(called.ResourceType, "aws-sdk:")
	notifies := slices.Contains([]string{"sns", "ses", "sesv2", "events", "eventbridge", "sqs", "cloudwatch"}, service) && !strings.HasSuffix(called.Resource, "waitForTaskToken")
	return notifies || aftermathName().MatchString(visit.Name)
}

var shapeError = lazy.Regexp(`(Key|Type|Attribute|Index|JSONDecode|Syntax)Error$|NullPointerException$|NullReferenceException$`)

// fedError finds the report of failure that a Task choked on: it threw as code does on data of the wrong shape,
// and had been sent the status of 400 or more with which the Task before it answered.
func (l *level) fedError(visit *timeline.Node, thrown string) (answer spot, found bool) {
	previous := visit.Previous()
	for previous != nil && previous.Type == string(asl.Pass) {
		previous = previous.Previous()
	}
	if previous == nil || previous.Type != string(asl.Task) || !shapeError().MatchString(thrown) {
		return answer, false
	}
	for _, sent := range suspects(l.spot(visit, InRequest, nil)) {
		if origin := new(follower).follow(sent).Ends()[0]; normalKey(sent.path.LastKey()) == "statuscode" && origin.How == Answered && origin.spot.node == previous {
			return origin.spot, true
		}
	}
	return answer, false
}

// contrast compares a Choice's input with that of its other visits, which went another way.
// It gives those inputs, the latest few.
func (l *level) contrast(choice *timeline.Node) (inputs []payload.Value) {
	const most, searched = 3, 200
	visits, went := l.Visits(choice.Name), choice.Next()
	for _, other := range slices.Backward(visits[max(len(visits)-searched, 0):]) {
		if next := other.Next(); len(inputs) < most && next != nil && went != nil && next.Name != went.Name {
			inputs = append(inputs, l.Input(other).Value())
		}
	}
	return inputs
}

// likelyDeciders are the values on which a Choice with no definition seems to have decided: those that look like
// failures, and else those on which its visits that went another way agree, and differ from this one.
func (l *level) likelyDeciders(choice *timeline.Node) (found []spot) {
	input, others := l.spot(choice, InInput, nil), l.contrast(choice)
	found = slices.DeleteFunc(suspects(input), func(s spot) bool {
		return slices.ContainsFunc(others, func(other payload.Value) bool { return payload.Equal(s.path.In(other), s.value()) })
	})
	for _, variable := range l.variables(choice) {
		found = append(found, suspects(variable)...)
	}
	if len(found) > 0 || len(others) < 2 {
		return found
	}
	payload.Walk(input.whole(), func(p payload.Path, v payload.Value) bool {
		usual := p.In(others[0])
		if usual != nil && !payload.IsContainer(v) && !payload.Equal(usual, v) && len(found) < 4 &&
			!slices.ContainsFunc(others, func(other payload.Value) bool { return !payload.Equal(p.In(other), usual) }) {
			found = append(found, input.to(slices.Clone(p)))
		}
		return true
	})
	return found
}
