package shape

import (
	"slices"
	"time"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Study gathers what one way through a machine asks of its data. What is asked first comes first:
// a demand that can't be met together with the earlier ones is dropped.
type Study struct {
	// Aside is set once the chosen way has been followed. The other ways may then add fields, but not change the data.
	Aside bool
	// Arrays takes whatever JSONata maps over for an array, even where its name is no plural.
	Arrays bool
	// Items are the fewest that some Maps are to have.
	Items map[*asl.State]int
	// Known is what earlier studies of the machine have learnt, and Learnt what this one adds.
	Known, Learnt Lessons
	// Placeholders are the values to make up for a definition's ${placeholders}.
	Placeholders map[string]*Shape
	// Work counts the steps taken so far.
	Work int

	seed          uint64
	now           time.Time
	makesExamples bool              // false if only the Reads are wanted
	mayBeAbsent   bool              // a Choice rule or a guard is being read, so a value may turn out to be absent
	memo          map[*formula]memo // of the value that is being worked out
	fuel          int
	tested        []*Shape // one entry for each test that a shape gained, so that undo can take it back
	wishes        []func()
	formulas      map[string]calculation
	filters       map[filter]string // the first value that each looked for
}

// studyFuel bounds the work for one state or one example, since shapes can share parts without limit.
const studyFuel = 1_000_000

// NewStudy begins a study whose examples derive from a seed, and whose times are around now.
func NewStudy(seed uint64, now time.Time) *Study {
	return &Study{
		seed: seed, now: now.UTC().Truncate(time.Second).Add(-lead), makesExamples: true,
		formulas: map[string]calculation{}, filters: map[filter]string{}, Learnt: noLessons(),
	}
}

// lead is how long before the start made-up times are.
const lead = time.Minute

// clock is about the time that a state sees.
func (st *Study) clock() time.Time { return st.now.Add(lead + time.Second) }

// MostWork is about a second of Work. After that, each state gets a hundredth of its fuel.
const MostWork = 4_000_000

func (st *Study) refuel() {
	if st.fuel = studyFuel; st.Work > MostWork {
		st.fuel /= 100
	}
}

func (st *Study) spend() bool { return st.spendOn(1) }

func (st *Study) spendOn(work int) bool {
	st.fuel, st.Work = st.fuel-work, st.Work+work
	return st.fuel > 0
}

// prefer wishes that a value count as true.
func (st *Study) prefer(condition *Shape) { st.later(func() { st.steer(condition, true) }) }

// later puts off a demand until Settle.
func (st *Study) later(wish func()) {
	if st.makesExamples {
		st.wishes = append(st.wishes, wish)
	}
}

// Settle grants what is only preferred, such as that a filter finds something, where the way allows it.
func (st *Study) Settle() {
	for i := 0; i < len(st.wishes); i++ {
		st.refuel()
		st.wishes[i]()
	}
	st.wishes = nil
}

// Odds say whether a demand is met.
type Odds uint8

// The odds, from the worst.
const (
	No    Odds = iota
	Maybe      // it depends on something that is not known
	Yes
)

func oddsOf(holds bool) Odds {
	if holds {
		return Yes
	}
	return No
}

// test is what is asked of a value, with values that may pass. An absent value is nil.
type test struct {
	passes     func(payload.Value) bool
	candidates []payload.Value
}

// ofOnlyItem turns a test of an array into one of the single item that it has.
func (t test) ofOnlyItem() test {
	return test{func(v payload.Value) bool { return v != nil && t.passes(payload.NewArray(v)) }, t.candidates}
}

func isPresent(v payload.Value) bool { return v != nil }

func equalTo(want payload.Value) test {
	return test{func(v payload.Value) bool { return v == want || v != nil && want != nil && payload.Equal(v, want) }, []payload.Value{want}}
}

func ofKind(example payload.Value) test {
	return test{func(v payload.Value) bool { return v == nil || payload.Kind(v) == payload.Kind(example) }, []payload.Value{example}}
}

// all meets every demand. If one can't be met, it undoes those before it.
func (st *Study) all(demands ...func() Odds) Odds {
	odds, mark := Yes, len(st.tested)
	for _, demand := range demands {
		if odds = min(odds, demand()); odds == No {
			st.undo(mark)
			break
		}
	}
	return odds
}

// any meets the first demand that is sure to be met, or else the first that may be.
func (st *Study) any(demands ...func() Odds) Odds {
	var possible func() Odds
	for _, demand := range demands {
		mark := len(st.tested)
		odds := demand()
		if odds == Yes {
			return Yes
		}
		if st.undo(mark); odds == Maybe && possible == nil {
			possible = demand
		}
	}
	if possible == nil {
		return No
	}
	return possible()
}

func (st *Study) undo(mark int) {
	for _, s := range st.tested[mark:] {
		s.tests = s.tests[:len(s.tests)-1]
	}
	st.tested = st.tested[:mark]
}

func (st *Study) requiring(s *Shape, t test) func() Odds {
	return func() Odds { return st.require(s, t) }
}

// require shapes open data so that a value passes a test. If it can't, nothing changes.
func (st *Study) require(s *Shape, t test) Odds {
	switch {
	case !st.makesExamples || !st.spend():
		return Maybe
	case s.formula != nil:
		return s.formula.require(t)
	case s.fork != nil:
		return st.requireEither(s.fork, t)
	case s.sequence != nil:
		return st.requireOfSequence(s, t)
	case len(s.items) == 1:
		return st.require(s.items[0], t.ofOnlyItem())
	case !s.open:
		if v, known := st.value(s); known {
			return oddsOf(t.passes(v))
		}
		return Maybe
	}
	return st.any(func() Odds { return st.impose(s, t) }, func() Odds {
		if s.decoded == nil {
			return No
		}
		inner := test{passes: func(v payload.Value) bool { return v != nil && t.passes(payload.String(s.decoded.encode(v))) }}
		for _, candidate := range t.candidates {
			if text, ok := candidate.(payload.String); ok {
				inner.candidates = append(inner.candidates, text, payload.Raw(string(text)).Value())
			}
		}
		return st.require(s.decoded.inner, inner)
	})
}

func (st *Study) impose(s *Shape, t test) Odds {
	s.tests = append(s.tests, t)
	if _, fits := st.fitting(s, spot{}); !fits {
		s.tests = s.tests[:len(s.tests)-1]
		return No
	}
	st.tested = append(st.tested, s)
	if at := len(s.tests) - 1; s.like != nil && s.typical {
		st.later(func() {
			if at < len(s.tests) { // it was not undone
				st.require(s.like, s.tests[at])
			}
		})
	}
	return Yes
}

func (st *Study) requireEither(f *fork, t test) Odds {
	if f.condition == eachInTurn {
		then, otherwise := st.requiring(f.then, t), st.requiring(f.otherwise, t)
		return st.any(func() Odds { return st.all(then, otherwise) }, func() Odds { return min(st.any(then, otherwise), Maybe) })
	}
	side := func(value *Shape, when bool) func() Odds {
		return func() Odds { return st.all(st.requiring(value, t), st.steering(f.condition, when)) }
	}
	sides := []func() Odds{side(f.then, true), side(f.otherwise, false)}
	if f.then.open && !f.otherwise.open && f.otherwise.fork == nil {
		slices.Reverse(sides) // a default is a more natural way out than an odd value
	}
	return st.any(sides...)
}

func (st *Study) requireOfSequence(s *Shape, t test) Odds {
	var none payload.Value = payload.NewArray()
	if s.sequence.unwraps {
		none = nil
	}
	size := func(n int) func() Odds { return st.requiring(s.size, equalTo(payload.Int(n))) }
	return st.any(func() Odds {
		return st.all(func() Odds { return oddsOf(t.passes(none)) }, size(0))
	}, func() Odds {
		// Several items are unequal to any one value, which is not what such a test is after.
		if !s.sequence.unwraps || t.passes(payload.NewArray(exampleText, exampleText)) && !t.passes(none) {
			return No
		}
		return st.all(size(1), st.requiring(s.element, t))
	}, func() Odds {
		some := test{func(v payload.Value) bool { return v != payload.Int(0) }, []payload.Value{payload.Int(1)}}
		return st.all(st.requiring(s.size, some), func() Odds { return oddsOf(t.passes(st.roughly(s, spot{}))) })
	}, func() Odds {
		if s.sequence.unwraps {
			return No
		}
		return st.all(size(1), st.requiring(s.element, t.ofOnlyItem()))
	})
}

func (st *Study) steering(s *Shape, want bool) func() Odds {
	return func() Odds { return st.steer(s, want) }
}

// steer asks that a value count as true, or as false.
func (st *Study) steer(s *Shape, want bool) Odds {
	s.suggest(payload.Bool(true))
	return st.require(s, test{
		func(v payload.Value) bool { return st.truthy(v) == want },
		[]payload.Value{payload.Bool(want), payload.NewArray(), payload.String(""), payload.Int(0), payload.Null{}, nil},
	})
}

// need asks for a value of the example's type.
func (st *Study) need(s *Shape, example payload.Value) {
	switch {
	case example == nil || !st.makesExamples || !st.spend():
	case s.fork != nil:
		st.need(s.fork.then, example)
		st.need(s.fork.otherwise, example)
	case payload.Kind(example) == "array":
		if st.element(s); s.isFree() {
			st.require(s, ofKind(example))
		}
	case s.sequence != nil && s.sequence.unwraps:
		st.need(st.single(s), example)
	case !s.isFree():
	case st.require(s, ofKind(example)) != Yes:
		if s.isBlank() && !st.Aside && st.Known.usual[s.place] == nil {
			st.Learnt.usual[s.place] = example // a comparison has pinned it before its type was known
		}
	default:
		s.isObject = s.isObject || payload.Kind(example) == "object"
		if isGeneric(s.hint) || payload.Kind(s.hint) != payload.Kind(example) {
			s.hint = example
		}
	}
}

// insist keeps a value that a state fails without from being left out.
func (st *Study) insist(s *Shape) {
	if s.isFree() && !s.firm && !st.mayBeAbsent && !st.Aside {
		s.firm = true
		st.require(s, test{passes: isPresent})
	}
}
