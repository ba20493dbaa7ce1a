package analysis

import (
	"slices"
	"strings"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/redact"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/internal/intrinsic"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/jsonpath"
	"stepback/runtime/service"
)

// dataErrors are those with which a state fails on what it reads.
var dataErrors = []string{errname.Runtime, errname.QueryEvaluation, errname.NoChoiceMatched, errname.IntrinsicFailure, errname.ReferencePathConflict}

// whyStateFailed explains an error in a state's own fields by the value that they could not use.
func (l *level) whyStateFailed(visit *timeline.Node) *RootCause {
	link := l.link(StateError, visit, l.spot(visit, InError, nil).position())
	own := l.ownError(link, visit)
	own.ChildMissing = own.Error == errname.ToleratedFailureThreshold
	cause := service.ReadCause(own.Message)
	if !slices.Contains(dataErrors, own.Error) || cause.Field == "ResultPath" {
		return own
	}
	read := l.readByFailure(visit, cause)
	if visit.Type == string(asl.Choice) && len(read) == 0 { // no rule matched
		if c, _ := l.whyChosen(visit); len(c.Chain) > 1 {
			c.Chain[0].Error = link.Error
			return c
		}
	}
	if missing := slices.DeleteFunc(slices.Clone(read), func(s spot) bool { return s.value() != nil || s.whole() == nil }); len(missing) > 0 {
		read = missing[:1]
	}
	if len(read) == 0 || read[0].callsFunction() || read[0].isUnderMask() {
		return own
	}
	if odd := slices.DeleteFunc(slices.Clone(read), func(s spot) bool { return !isUnfit(s.value(), own.Message) }); len(odd) > 0 {
		read = odd
	}
	c, culprit, sure := whyValue(read)
	if link = link.about(culprit); culprit.value() == nil || sure && (c.reportsError() || len(read) == 1 && !payload.IsContainer(culprit.value())) {
		return c.after(link)
	}
	// It is not clear which value did it, or the path may stop short of the right one, so the fault may as well be the field's.
	own.MadeUp, own.MadeUpInput, own.Chain[0] = c.MadeUp, c.MadeUpInput, link
	return own
}

// callsFunction reports whether the path ends as $.a.length() does. AWS has no functions, so the path is at fault, and not the data.
func (s spot) callsFunction() bool {
	return s.value() == nil && strings.HasSuffix(s.path.LastKey(), "()")
}

// isUnderMask reports whether redaction has taken the value away, or one around it.
func (s spot) isUnderMask() bool {
	for n := range len(s.path) + 1 {
		if s.to(s.path[:n]).value() == payload.String(redact.Masked) {
			return true
		}
	}
	return false
}

// isUnfit reports whether a value is of a kind that an expression which failed with this message can't have wanted.
func isUnfit(v payload.Value, message string) bool {
	return v == payload.Null{} || payload.Kind(v) == "string" && strings.Contains(message, "a number")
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
	if state := l.state(visit); state == nil {
		data = l.quotedData(visit, cause.Data(), data)
	} else if state.Map != nil && state.Map.Reader == nil {
		f.item = firstLacking(f.through(state.Map.Items, f.effectiveInput()))
	}
	x := &asl.Expr{Location: cause.Field, Source: payload.String(text)}
	switch {
	case text == "":
		return nil
	case strings.Contains(cause.Reason, "JSONata") || strings.HasPrefix(text, "{%"):
		x.JSONata, _ = jsonata.Parse(strings.TrimSuffix(strings.TrimPrefix(text, "{%"), "%}"))
	case strings.HasPrefix(text, "States."):
		x.Call, _ = intrinsic.Parse(text)
	default:
		x.Path, _ = jsonpath.Parse(text)
	}
	return slices.DeleteFunc(f.through(x, data)(nil), func(s spot) bool { return s.expr != nil })
}

// quotedData finds, in a visit's result or input, the value that an error's cause quotes. It may be only a part of them,
// chosen by an InputPath. If the value is not there, quotedData returns its last argument.
func (l *level) quotedData(visit *timeline.Node, quoted payload.Value, otherwise source) (data source) {
	for _, whole := range []spot{l.spot(visit, InResult, nil), l.spot(visit, InInput, nil)} {
		payload.Walk(whole.whole(), func(at payload.Path, v payload.Value) bool {
			if found := whole.to(slices.Clone(at)); data == nil && payload.Equal(v, quoted) {
				data = func(p payload.Path) []spot { return []spot{found.to(found.path.Then(p))} }
			}
			return data == nil && quoted != nil
		})
	}
	if data == nil {
		return otherwise
	}
	return data
}

// firstLacking is the source of the first of a Map's items that has nothing at a path.
func firstLacking(items source) source {
	return func(p payload.Path) []spot {
		for _, array := range items(nil) {
			for i, item := range payload.ItemsOf(array.value()) {
				if p.In(item) == nil {
					return []spot{array.to(array.path.Index(i).Then(p))}
				}
			}
		}
		return nil
	}
}
