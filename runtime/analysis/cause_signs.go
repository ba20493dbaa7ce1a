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
	errorKey    = namePattern(`^(\w*error|err|\w*errors|\w*exception|error(message|msg|type|code|name|info)|failure(reason|message)?s?|failed(items|records|entrycount|count)?|(error|failure)count|batchitemfailures|problems|violations|(is|has)(failed|failures))$`)
	statusKey   = namePattern(`(status|state|statevalue|phase|action|result|outcome|decision|verdict|^code|(status|response|http|error|result|return)code)$`)
	settingKey  = namePattern(`(^on|(continue|stop|fail|retry|abort|notify|exit)on|ignore|max|allow|skip|simulate|force|inject)errors?$`)
	noError     = lazy.Regexp(`(?i)^(none|null|nil|n/a|ok|no|false|0|success)$`)
	badStatus   = lazy.Regexp(`(?i)^([45]\d\d|(\w+[_ -])?(fail(ed|ure)?|error(ed)?|timed?[_ ]?out|aborted|cancell?ed|reject(ed)?|den(y|ied)|declined?|rollback|alarm|expired|unavailable|unsuccessful|invalid|unhealthy|not[_ ]?found|out[_ ]of[_ ]stock)([_ -]\w+)?)$`)
	goodStatus  = lazy.Regexp(`(?i)^(2\d\d|ok|succe\w+|completed?|done)$`)
	approvalKey = namePattern(`(^ok|^isok|success|successful|succeeded|valid|validated|verified|approved|authori[sz]ed|allowed|accepted|passed|available|instock|eligible|healthy|found|exists)$`)
)

// sdkMetadata is the member in which an SDK integration repeats the HTTP response.
const sdkMetadata = "SdkHttpMetadata"

// looksFine reports whether a value is one with which success is usually reported.
func looksFine(v payload.Value) bool {
	return !payload.IsContainer(v) && goodStatus().MatchString(strings.Trim(payload.Brief(v, 20), `"`))
}

func signOf(key string, v payload.Value) sign {
	if key = normalKey(key); strings.Contains(key, "error") && (settingKey(key) || noError().MatchString(payload.StringOf(v))) {
		return noSign
	}
	switch v := v.(type) {
	case payload.Bool:
		if bool(v) && errorKey(key) {
			return failure
		}
		if !bool(v) && approvalKey(key) && !strings.HasSuffix(key, "invalid") {
			return refusal
		}
		return noSign
	case payload.Number:
		n := v.Float64()
		if n >= 400 && n < 600 && statusKey(key) || n != 0 && (key == "exitcode" || errorKey(key)) {
			return failure
		}
		return noSign
	case payload.String:
		if statusKey(key) && badStatus().MatchString(string(v)) || strings.EqualFold(string(v), "failed") {
			return failure
		}
	}
	if v != (payload.Null{}) && v.Size() > len("[]") && errorKey(key) {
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
		if len(found) == most || key == sdkMetadata {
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

// complaint finds the error that a Task's answer reports, as in {"statusCode": 500, "error": "Busy"}. It reads the objects
// around the spot. If the spot itself shows no failure, it starts from the first part of the answer that does.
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
	if errorKey(normalKey(s.path.LastKey())) {
		u.read(s.value())
	}
	return u, s, true
}

var shapeError = lazy.Regexp(`(Key|Type|Attribute|Index|JSONDecode|Syntax)Error$|NullPointerException$|NullReferenceException$`)

// fedError is for a Task that broke on the previous Task's error response. That Task returned a statusCode of 400 or more,
// this one was sent it, and it threw as code does on data of the wrong shape. answer is where the statusCode came from.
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
