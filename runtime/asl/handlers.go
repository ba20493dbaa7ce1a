package asl

import (
	"cmp"

	"stepback/history/errname"
)

func (s *stateCompiler) retriers(list *node) {
	if !s.array(list) {
		if list != nil {
			s.Retry = []Retrier{{Errors: []string{errname.All}, Unfilled: list.placeholder()}}
		}
		return
	}
	for n := range list.each {
		s.Retry = append(s.Retry, s.retrier(n))
	}
}

func (s *stateCompiler) retrier(n *node) Retrier {
	o := s.part(n, "a retrier", fieldSet{both: "ErrorEquals IntervalSeconds MaxAttempts BackoffRate MaxDelaySeconds JitterStrategy Comment"})
	if o == nil {
		return Retrier{Errors: []string{errname.All}, Unfilled: n.placeholder()}
	}
	var r Retrier
	r.Errors, r.Unfilled = s.errorEquals(o)
	number := func(key string, fallback float64, b bounds) float64 {
		if o.get(key) == nil {
			return fallback
		}
		e := s.number(o.get(key), b)
		if e.Literal == nil {
			r.Unfilled = cmp.Or(r.Unfilled, e.Unfilled)
			return fallback
		}
		return constant(e)
	}
	r.Interval = int(number("IntervalSeconds", 1, bounds{0, maxSeconds, true}))
	r.MaxAttempts = int(number("MaxAttempts", 3, bounds{0, 99_999_999, true}))
	r.MaxDelay = int(number("MaxDelaySeconds", 0, bounds{1, 31_622_400, true}))
	r.Backoff = number("BackoffRate", 2, bounds{1, unbounded, false})
	r.Jitter = s.oneOf(o.get("JitterStrategy"), "FULL", "NONE") == "FULL"
	r.Unfilled = cmp.Or(r.Unfilled, o.get("JitterStrategy").placeholder())
	return r
}

// errorEquals reads the names that a retrier or catcher matches. If a
// placeholder stands for the whole list, any error may be among them.
func (s *stateCompiler) errorEquals(o *object) (names []string, placeholder string) {
	list := o.need("ErrorEquals")
	if !s.filledArray(list, "error name") {
		return []string{errname.All}, list.placeholder()
	}
	for n := range list.each {
		names = append(names, s.text(n))
		switch {
		case n.str() != errname.All:
		case len(list.children) > 1:
			s.atValue(n, `"States.ALL" must be alone in "ErrorEquals"`, "remove the other names, or give it an entry of its own, last")
		case o.index < len(o.parent.children)-1:
			s.atValue(n, `"States.ALL" must be in the last entry of `+o.parent.name(), "move this entry to the end: none after it could match")
		}
	}
	return names, ""
}

func (s *stateCompiler) catchers(list *node) {
	if !s.array(list) {
		if list != nil {
			s.Catch = []Catcher{s.unknownCatcher(list.placeholder())}
		}
		return
	}
	s.Catch = make([]Catcher, len(list.children))
	for n := range list.each {
		catcher := &s.Catch[n.index]
		o := s.part(n, "a catcher", fieldSet{"ErrorEquals Next Assign Comment", "ResultPath", "Output"})
		if o == nil {
			*catcher = s.unknownCatcher(n.placeholder())
			continue
		}
		var placeholder string
		catcher.Errors, placeholder = s.errorEquals(o)
		catcher.ResultPath = s.resultPath(o.get("ResultPath"))
		catcher.Output = s.template(o.get("Output"), withError)
		catcher.Assign = s.assign(o.get("Assign"), withError)
		if placeholder != "" {
			// Whether it matches can't be known, so an error that gets this far stops the run.
			catcher.Next = s.standIn(placeholder, placeholder)
			s.follow(o.need("Next"), new(*State))
		} else {
			s.needNext(o, &catcher.Next)
		}
	}
}

func (s *stateCompiler) unknownCatcher(placeholder string) Catcher {
	return Catcher{Errors: []string{errname.All}, Next: s.standIn(placeholder, placeholder)}
}

// needNext follows the "Next" of a rule or catcher.
func (s *stateCompiler) needNext(o *object, target **State) {
	if next := o.need("Next"); next != nil {
		s.follow(next, target)
	} else {
		*target = s.standIn(o.vague, o.vague)
	}
}

// NamedErrors lists the errors in the Retry and Catch of a state, which may be nil, and of those that enclose it.
func (s *State) NamedErrors() (names []string) {
	for ; s != nil; s = s.Scope.Parent {
		for _, retrier := range s.Retry {
			names = append(names, retrier.Errors...)
		}
		for _, catcher := range s.Catch {
			names = append(names, catcher.Errors...)
		}
	}
	return names
}
