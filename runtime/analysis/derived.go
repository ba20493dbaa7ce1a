package analysis

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/payload"
	"stepback/history/timeline"
)

// Derived are values that a machine computed from hidden ones, each with the key under which it stands.
// The items of an array go by the array's key, and a whole payload by "".
type Derived map[payload.Member]bool

// Add finds the strings and numbers in a run that come from what differs in hidden, which is the same run with values masked.
// It reports whether any is new.
func (d Derived) Add(run, hidden *history.Run) bool {
	before := len(d)
	(&deriver{found: d, twins: map[*timeline.Node]twin{}}).level(topLevel(run, nil), topLevel(hidden, nil))
	return len(d) > before
}

type deriver struct {
	found Derived
	twins map[*timeline.Node]twin
}

// A twin is a node's counterpart in the masked run.
type twin struct {
	*level
	node *timeline.Node
}

func (d *deriver) level(l, hidden *level) {
	if l == nil || hidden == nil {
		return
	}
	var nodes []*timeline.Node
	var pair func(n, other *timeline.Node)
	pair = func(n, other *timeline.Node) {
		d.twins[n], nodes = twin{hidden, other}, append(nodes, n)
		for i := range min(len(n.Children), len(other.Children)) {
			pair(n.Children[i], other.Children[i])
		}
	}
	pair(l.Root(), hidden.Root())
	if l.above != nil && l.hop().Kind == history.ToChild {
		d.scan(l.spot(l.Root(), InInput, nil))
	}
	for at := range l.Len() { // in the order of the events, so that a value is known before what is made from it
		switch n, kind := l.Owner(at), l.event(at).Type; {
		case kind.CallStep() == "Scheduled":
			d.scan(l.spot(n, InRequest, nil))
		case kind.Exited():
			d.scan(l.spot(n, InOutput, nil))
			d.scan(l.spot(n, InVariables, nil))
		case kind.Entered():
			if n.Previous() == nil && n.Parent != l.Root() {
				d.scan(l.spot(n.Parent, InInput, nil))
			}
			if n.Type == "Fail" {
				d.scan(l.spot(n, InError, nil))
			}
		case kind == history.MapRunStarted && l.MapRun(n) >= 0:
			for child := range l.Run().MapRuns[l.MapRun(n)].Len() {
				d.below(l, hidden, history.ChildHop(l.MapRun(n), child))
			}
		case kind.CallStep() == "Started" && l.Nested(n) >= 0:
			d.below(l, hidden, history.NestedHop(l.Nested(n)))
		}
	}
	for _, n := range nodes {
		delete(d.twins, n)
	}
}

func (d *deriver) below(l, hidden *level, hop history.Hop) {
	d.level(l.down(hop), hidden.down(hop))
	delete(l.below, hop) // a Map Run may have a million children
	delete(hidden.below, hop)
}

// scan looks at where each part of a payload came from.
func (d *deriver) scan(whole spot) {
	payload.Walk(whole.whole(), func(p payload.Path, v payload.Value) bool {
		kind := payload.Kind(payload.Opened(v))
		if kind == "boolean" || kind == "null" {
			return false
		}
		s := whole.to(p)
		m := back(s)
		secret := slices.DeleteFunc(m.from, func(from spot) bool { return !d.isSecret(from) })
		if kind == "object" || kind == "array" {
			return m.how != Copied || kind == "array" && len(secret) > 0 // a copied object keeps its keys
		}
		isCopy := m.how == Copied && len(secret) > 0 && d.found[payload.Member{Key: secret[0].path.LastKey(), Value: v}]
		if isCopy || m.how == Computed && len(secret) > 0 && !d.isHarmless(s, m, secret) || m.how == Unmatched && d.mayBeMadeFromSecret(s) {
			d.found[payload.Member{Key: p.LastKey(), Value: v}] = true
		}
		return false
	})
}

// isSecret reports whether the value at a spot is or holds something that is hidden.
func (d *deriver) isSecret(s spot) (secret bool) {
	if s.expr != nil || s.value() == nil {
		return false
	}
	if d.isMasked(s) {
		return true
	}
	payload.Walk(s.value(), func(p payload.Path, v payload.Value) bool {
		secret = secret || len(d.found) > 0 && d.found[payload.Member{Key: s.path.Then(p).LastKey(), Value: v}]
		return !secret && len(d.found) > 0
	})
	return secret
}

func (d *deriver) isMasked(s spot) bool {
	other, known := d.twins[s.node]
	return known && !payload.Equal(s.value(), other.spot(other.node, s.part, s.path).value())
}

// isHarmless reports whether a computed value is a literal that its expression chose, or a text around one secret that is masked in it already.
func (d *deriver) isHarmless(s spot, m move, secret []spot) bool {
	text := payload.StringOf(s.value())
	_, written := m.definedBy()
	if text != "" && (strings.Contains(written, "'"+text+"'") || strings.Contains(written, `"`+text+`"`)) {
		return true
	}
	onlyJoins := !strings.Contains(strings.TrimPrefix(written, "States.Format("), "(")
	return onlyJoins && len(secret) == 1 && d.isMasked(s) && strings.Contains(text, payload.StringOf(secret[0].value()))
}

var digest = lazy.Regexp(`\b[0-9a-f]{32,128}\b`)

// mayBeMadeFromSecret is for a value that matches nothing, in a run with no definition. It reports whether its state
// had a secret, and the value is a digest, Base64, or a piece of that secret or of what that secret encodes, or has a word of it.
func (d *deriver) mayBeMadeFromSecret(s spot) bool {
	l, visit, _ := s.maker()
	had := append(l.variables(visit), l.spot(visit, InInput, nil), l.spot(visit, InResult, nil))
	if had = slices.DeleteFunc(had, func(from spot) bool { return !d.isSecret(from) }); len(had) == 0 {
		return false
	}
	text := scalarText(s.value())
	if payload.Kind(s.value()) == "number" && len(text) < 3 { // any secret may have such digits
		return false
	}
	made := digest().MatchString(text) || slices.ContainsFunc(strings.Fields(text), func(word string) bool { return decoded(word) != "" })
	for _, from := range had {
		payload.Walk(from.value(), func(p payload.Path, v payload.Value) bool {
			other := strings.ToLower(scalarText(v) + " " + decoded(scalarText(v)))
			if !made && text != "" && (strings.Contains(other, strings.ToLower(text)) || holdsWordOf(text, scalarText(v))) {
				made = d.isSecret(from.to(from.path.Then(p)))
			}
			return !made
		})
	}
	return made
}

// holdsWordOf reports whether a text has a long word of a secret, in any case, outside the exact copies that are masked anyway.
func holdsWordOf(text, secret string) bool {
	const shortest = 6
	rest := strings.ToLower(strings.ReplaceAll(text, secret, " "))
	return slices.ContainsFunc(strings.Fields(strings.ToLower(secret)), func(word string) bool { return len(word) >= shortest && strings.Contains(rest, word) })
}

func scalarText(v payload.Value) string {
	if number, ok := v.(payload.Number); ok {
		return string(number)
	}
	return payload.StringOf(v)
}

// decoded is the printable text that Base64 stands for, or "".
func decoded(encoded string) string {
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !utf8.Valid(text) || payload.Printable(string(text)) != string(text) {
		return ""
	}
	return string(text)
}
