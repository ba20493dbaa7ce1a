package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// This file guesses on what a Choice decided, where there is no definition.

// likelyDeciders are the values on which a Choice seems to have decided. They are a mere guess if only their names suggest them.
func (l *level) likelyDeciders(choice *timeline.Node) (found []spot, guess bool) {
	input, others := l.spot(choice, InInput, nil), l.contrast(choice)
	data := append([]spot{input}, l.variables(choice)...)
	var fresh, older []spot
	for _, part := range data {
		for _, s := range suspects(part) {
			if s.part == InInput && slices.ContainsFunc(others, func(other payload.Value) bool { return payload.Equal(s.path.In(other), s.value()) }) {
				continue
			}
			if age := l.ageAt(choice, s); age == 0 {
				fresh = append(fresh, s)
			} else if age == 1 {
				older = append(older, s)
			}
		}
	}
	if len(fresh) > 1 {
		words := wordsOf(choice.Name)
		if named := slices.DeleteFunc(slices.Clone(fresh), func(s spot) bool { return sharedWords(s.path.String(), words) == 0 }); len(named) > 0 {
			fresh = named
		}
	}
	if len(fresh) > 0 {
		return fresh, false
	}
	if found = differing(input, others); len(found) > 0 {
		return found, false
	}
	if latest := l.latestAnswer(choice); latest != nil && len(older) == 0 && len(suspects(l.spot(latest, InResult, nil))) > 0 {
		return nil, false // the data has only what was made of that answer
	}
	if found = l.namedLike(choice, data); len(found) > 0 {
		return found, true
	}
	return older, false
}

// contrast gives the inputs of the latest few of a Choice's visits that went another way.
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

// differing are the values of an input on which several others agree, and differ from it.
func differing(input spot, others []payload.Value) (found []spot) {
	if len(others) < 2 {
		return nil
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

var asksOfFailure = namePattern(`(?i)err|fail|succe|exception`)

// ageAt says how far the run had gone on from a report of failure when a Choice saw it: 0 if not at all, and 2 if it seems to have been tolerated.
func (l *level) ageAt(choice *timeline.Node, report spot) int {
	end := new(follower).follow(report).Ends()[0]
	switch {
	case strings.Contains(normalKey(choice.Name), normalKey(report.path.LastKey())):
		return 0
	case end.How == Given && l.latestAnswer(choice) != nil:
		return 2
	case end.spot.level != l || asksOfFailure(choice.Name) || l.rethrows(choice.Parent.ChildAt(l.cursor), end.spot.node):
		return 0
	}
	answers, since := 0, l.endOf(end.spot.node)
	for n := l.latestAnswer(choice); n != nil && l.endOf(n) > since && answers < 2; n = l.latestAnswer(n) {
		if end.How == Raised {
			answers++
		} else if turn := l.turnBefore(n); turn != nil && turn.First() > since { // a bad answer is often looked at late, but not twice
			return 1
		}
	}
	return answers
}

// latestAnswer is the last Task, Map or Parallel before a visit that brought data into the run, or nil.
func (l *level) latestAnswer(visit *timeline.Node) *timeline.Node {
	for n := l.before(visit); n != nil; n = l.before(n) {
		if len(n.Children) == 0 || n.StatusAt(l.cursor) != timeline.Succeeded || l.onlyWrites(n) || l.looksLikeAftermath(n) && l.turnBefore(n) != nil {
			continue
		}
		if l.changesData(n) || l.changesData(l.Visits(n.Name)[0]) { // a poll may put the same answer in its place again
			return n
		}
	}
	return nil
}

func (l *level) changesData(visit *timeline.Node) bool {
	return !payload.Equal(l.spot(visit, InInput, nil).whole(), l.spot(visit, InOutput, nil).whole()) || len(payload.MembersOf(l.spot(visit, InVariables, nil).whole())) > 0
}

// gist is the part of an answer that tells most: what reports a failure, or else a status, or else all but the envelope.
func gist(answer spot) []spot {
	for _, key := range []string{"Payload", "Output", "ResponseBody"} {
		if inner := answer.to(answer.path.Key(key)); answer.part == InResult && len(answer.path) == 0 && inner.value() != nil {
			answer = inner
		}
	}
	if found := suspects(answer); len(found) > 0 {
		return found
	}
	best := answer
	payload.Walk(answer.value(), func(p payload.Path, v payload.Value) bool {
		if payload.StringOf(v) != "" && len(best.path) == len(answer.path) && statusKey(normalKey(p.LastKey())) && !looksFine(v) {
			best = answer.to(answer.path.Then(p))
		}
		return p.LastKey() != sdkMetadata
	})
	return []spot{best}
}

var (
	wordPattern = lazy.Regexp(`[A-Z]?[a-z]{2,}|[A-Z]{3,}\b`)
	emptyWords  = []string{"is", "has", "the", "for", "not", "and", "check", "choice", "state", "task", "job", "workflow", "execution", "data", "input", "output", "payload", "error", "fail", "failed", "failure"}
	labelKey    = namePattern(`([a-z]Id|[a-z]ID|_id|^id|[Aa]rn|[Nn]ame|[Kk]ey|[Uu]rl|[Tt]oken)$`)
)

func wordsOf(name string) (words []string) {
	for _, word := range wordPattern().FindAllString(name, -1) {
		if word = strings.ToLower(word); !slices.Contains(emptyWords, word) {
			words = append(words, word)
		}
	}
	return words
}

// akin reports whether two words differ only in their endings, as "approved" and "approval" do.
func akin(a, b string) bool {
	stem := max(min(len(a), len(b))-2, 4)
	return a == b || min(len(a), len(b)) >= stem && a[:stem] == b[:stem]
}

func sharedWords(text string, words []string) int {
	return lists.Count(wordsOf(text), func(word string) bool {
		return slices.ContainsFunc(words, func(other string) bool { return akin(word, other) })
	})
}

// namedLike are the values whose paths have the most words in common with a Choice's name, and with the Fail state
// to which it led: "Risky?" is likely to read $.risk.score.
func (l *level) namedLike(choice *timeline.Node, data []spot) (found []spot) {
	const mostRead, most = 1000, 8
	last := choice.Parent.ChildAt(l.cursor)
	names := choice.Name
	if last.Type == string(asl.Fail) {
		names += " " + last.Name + " " + cmp.Or(l.Failure(last, l.cursor), &history.Failure{}).Error
	}
	words, best, read := wordsOf(names), 1, 0
	for _, part := range data {
		payload.Walk(part.value(), func(p payload.Path, v payload.Value) bool {
			s := part.to(part.path.Then(p))
			key := s.path.LastKey()
			if read++; read > mostRead || key == sdkMetadata {
				return false
			}
			if len(s.path) == 0 || s.path[len(s.path)-1].IsIndex || sharedWords(key, words) == 0 || labelKey(key) || looksFine(v) || v == payload.Bool(true) && approvalKey(normalKey(key)) {
				return true
			}
			// Names speak of the things in the input all the time, so one of those must be a plain value that is named in full.
			if new(follower).follow(s).Ends()[0].How == Given && (payload.IsContainer(v) || sharedWords(key, words) < len(wordsOf(key))) {
				return true
			}
			if score := sharedWords(s.path.String(), words); score > best {
				best, found = score, []spot{s}
			} else if score == best && len(found) < most {
				found = append(found, s)
			}
			return true
		})
	}
	if raised := slices.IndexFunc(found, func(s spot) bool { return s.value() == payload.Bool(true) }); raised >= 0 { // of several flags, the one that is set
		return found[raised:][:1]
	}
	return found
}
