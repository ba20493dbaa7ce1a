package shape

import (
	"slices"
	"strings"
	"time"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// formula is a value that is worked out from others. A demand on it becomes demands on those.
type formula struct {
	value   func() (payload.Value, bool) // false if it is not known
	require func(test) Odds
}

type memo struct {
	value payload.Value
	known bool
}

// workOut is a formula's value. One that several others share is worked out once.
func (st *Study) workOut(f *formula) (payload.Value, bool) {
	if st.memo == nil {
		st.memo = map[*formula]memo{}
		defer func() { st.memo = nil }()
	}
	m, ok := st.memo[f]
	if !ok {
		m.value, m.known = f.value()
		st.memo[f] = m
	}
	return m.value, m.known
}

// calculation gives false for operands that are an error.
type calculation func(operands ...payload.Value) (payload.Value, bool)

func computed(f formula, from ...*Shape) *Shape {
	return &Shape{open: true, madeUp: anyMadeUp(from...), formula: &f}
}

// unknown is a value that can neither be foreseen nor chosen.
func unknown(from ...*Shape) *Shape {
	return computed(formula{func() (payload.Value, bool) { return nil, false }, func(test) Odds { return Maybe }}, from...)
}

func (st *Study) calculation(source string) calculation {
	if st.formulas[source] == nil {
		calculate := asl.Formula(source)
		st.formulas[source] = func(operands ...payload.Value) (payload.Value, bool) {
			st.spendOn(10)
			return calculate(operands...)
		}
	}
	return st.formulas[source]
}

func (st *Study) truthy(v payload.Value) bool {
	truth, _ := st.calculation("$boolean($a)")(v)
	return truth == payload.Bool(true)
}

// apply is the value of JSONata over the operands $a, $b and so on.
func (st *Study) apply(source string, operands ...*Shape) *Shape {
	if !st.makesExamples {
		return unknown(operands...)
	}
	return st.derive(st.calculation(source), operands...)
}

// derive is the value of a calculation. A demand on it is met by trying likely values for one operand, with the others pinned.
func (st *Study) derive(calculate calculation, operands ...*Shape) *Shape {
	if !st.makesExamples {
		return unknown(operands...)
	}
	values := func(except int) ([]payload.Value, bool) {
		values := make([]payload.Value, len(operands))
		for i, operand := range operands {
			var known bool
			if values[i], known = st.value(operand); !known && i != except {
				return nil, false
			}
		}
		return values, true
	}
	value := func() (payload.Value, bool) {
		if all, known := values(-1); known {
			return calculate(all...)
		}
		return nil, false
	}
	if !slices.ContainsFunc(operands, func(s *Shape) bool { return s.literal == nil && !s.missing }) {
		if v, known := value(); known {
			return Constant(v)
		}
	}
	through := func(subject int, t test) Odds {
		others, known := values(subject)
		if !known {
			return Maybe
		}
		demands := []func() Odds{st.requiring(operands[subject], test{func(v payload.Value) bool {
			others[subject] = v
			result, ok := calculate(others...)
			return ok && t.passes(result)
		}, likely(slices.Delete(slices.Clone(others), subject, subject+1), t.candidates)})}
		for i, operand := range operands {
			if i != subject {
				demands = append(demands, st.requiring(operand, equalTo(others[i])))
			}
		}
		return st.all(demands...)
	}
	return computed(formula{value, func(t test) Odds {
		var ways []func() Odds
		for i, operand := range operands {
			if operand.literal == nil {
				ways = append(ways, func() Odds { return through(i, t) })
			}
		}
		return st.any(ways...)
	}}, operands...)
}

// workable is a computed value, with the wish that working it out be no error.
func (st *Study) workable(s *Shape) *Shape {
	st.later(func() {
		if v, _ := st.value(s); v == nil {
			st.require(s, test{isPresent, st.forms()})
		}
	})
	return s
}

// forms are the texts that functions and fields most often insist on.
func (st *Study) forms() []payload.Value {
	date := payload.String(st.now.Format(time.DateOnly))
	return []payload.Value{date, timestamp(st.now), date + "T00:00:00Z", date[:4], payload.String("SHA-256"), payload.String("1"), payload.String("{}")}
}

const mostCandidates = 200

// likely are values for an operand, from the other operands and from the results that are wanted.
func likely(others, results []payload.Value) []payload.Value {
	var values []payload.Value
	for _, v := range slices.Concat(others, results) {
		switch v := v.(type) {
		case *payload.Array:
			values = append(append(values, v.Items()...), v)
		case *payload.Object:
			for _, m := range v.Members() {
				values = append(values, payload.String(m.Key))
			}
			values = append(values, v)
		case payload.String:
			values = append(append(values, neighbours(v)...), payload.Raw(string(v)).Value())
		case payload.Number:
			values = append(values, neighbours(v)...)
		default:
			values = append(values, v)
		}
	}
	for _, result := range results[:min(len(results), 6)] {
		r, isNumber := result.(payload.Number)
		for _, other := range others {
			if o, ok := other.(payload.Number); ok && isNumber {
				values = append(values, inverses(r.Float64(), o.Float64())...)
			}
			if text, ok := result.(payload.String); ok {
				rest := strings.Replace(string(text), payload.PlainText(other), "", 1)
				values = append(values, payload.String(rest))
			}
		}
		if n, whole := wholeNumber(result); whole && n >= 0 && n <= mostItems {
			values = append(values, payload.String(strings.Repeat("x", n))) // for a length
		}
	}
	return append(values[:min(len(values), mostCandidates)], exampleText, payload.Int(1), payload.Int(0), payload.Int(2), payload.Bool(true), payload.Bool(false), payload.NewArray(), payload.NewObject(), nil)
}

// inverses are the numbers that arithmetic with another may turn into a result.
func inverses(result, other float64) (values []payload.Value) {
	for _, n := range []float64{result - other, result + other, other - result, result / other, result * other, other / result} {
		if n > -1e15 && n < 1e15 {
			values = append(values, payload.Float(n))
		}
	}
	return values
}

const margin = 24 * time.Hour

// neighbours are a value, and others on both sides of it.
func neighbours(v payload.Value) []payload.Value {
	switch v := v.(type) {
	case payload.Number:
		if n := v.Float64(); n > 1e12 && n < 1e13 { // a time in milliseconds, and the clock moves on
			return []payload.Value{payload.Float(n + float64(margin.Milliseconds())), payload.Float(n - float64(margin.Milliseconds())), v}
		} else if n > -1e15 && n < 1e15 {
			return []payload.Value{v, payload.Float(n + 1), payload.Float(n - 1), payload.Float(n / 2)}
		}
	case payload.String:
		if at, err := time.Parse(time.RFC3339, string(v)); err == nil {
			return []payload.Value{timestamp(at.Add(margin)), timestamp(at.Add(-margin)), v}
		}
		return []payload.Value{v, exampleText, v + "z", payload.String("")}
	}
	return []payload.Value{v}
}

// junction is the `and` of some conditions, or their `or`.
func (st *Study) junction(isAnd bool, parts ...*Shape) *Shape {
	return st.condition(func() (bool, bool) {
		known := true
		for _, part := range parts {
			v, ok := st.value(part)
			if known = known && ok; ok && st.truthy(v) != isAnd {
				return !isAnd, true
			}
		}
		return isAnd, known
	}, func(want bool) Odds {
		var demands []func() Odds
		for _, part := range parts {
			demands = append(demands, st.steering(part, want))
		}
		if want == isAnd {
			return st.all(demands...)
		}
		if isAnd {
			slices.Reverse(demands) // the earlier ones tend to be guards
		}
		return st.any(demands...)
	}, parts...)
}

// truth is a value as a boolean, or the opposite of that.
func (st *Study) truth(s *Shape, same bool) *Shape {
	return st.condition(func() (bool, bool) {
		v, known := st.value(s)
		return st.truthy(v) == same, known
	}, func(want bool) Odds { return st.steer(s, want == same) }, s)
}

func (st *Study) condition(holds func() (truth, known bool), steer func(want bool) Odds, from ...*Shape) *Shape {
	return computed(formula{func() (payload.Value, bool) {
		truth, known := holds()
		return payload.Bool(truth), known
	}, func(t test) Odds {
		ifTrue, ifFalse := t.passes(payload.Bool(true)), t.passes(payload.Bool(false))
		if ifTrue == ifFalse {
			return oddsOf(ifTrue)
		}
		return steer(ifTrue)
	}}, from...)
}

// passing is whether a value passes a test.
func (st *Study) passing(s *Shape, t test) *Shape {
	return st.condition(func() (bool, bool) {
		v, known := st.value(s)
		return t.passes(v), known
	}, func(want bool) Odds {
		return st.require(s, test{func(v payload.Value) bool { return t.passes(v) == want }, t.candidates})
	}, s)
}

func (st *Study) exists(s *Shape) *Shape {
	return st.passing(s, test{isPresent, []payload.Value{nil}})
}

func wholeNumber(v payload.Value) (int, bool) {
	if n, ok := v.(payload.Number); ok {
		return n.Int()
	}
	return 0, false
}

func timestamp(at time.Time) payload.Value { return payload.String(at.UTC().Format(time.RFC3339)) }
