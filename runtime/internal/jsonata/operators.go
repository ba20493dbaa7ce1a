package jsonata

import (
	"math"
	"slices"

	"stepback/history/payload"
)

func (ev *evaluator) operation(n *node, context value, in *scope) value {
	left := ev.eval(n.operands[0], context, in)
	switch {
	case len(n.operands) == 1:
		return ev.negate(n, left)
	case n.name == "and":
		return payload.Bool(ev.truthy(left) && ev.truthy(ev.eval(n.operands[1], context, in)))
	case n.name == "or":
		return payload.Bool(ev.truthy(left) || ev.truthy(ev.eval(n.operands[1], context, in)))
	}
	right := ev.eval(n.operands[1], context, in)
	ev.position = n.position
	switch n.name {
	case "=", "!=":
		return payload.Bool(left != nil && right != nil && ev.equal(left, right) == (n.name == "="))
	case "<", "<=", ">", ">=":
		ev.examine(left, right)
		return ev.compare(n.name, left, right)
	case "in":
		return payload.Bool(left != nil && ev.includes(itemsOf(right), left))
	case "..":
		return ev.span(left, right)
	case "&":
		a, b := ev.stringify(left, false), ev.stringify(right, false)
		ev.reserve(len(a) + len(b))
		return ev.checkLength(a + b)
	}
	ev.examine(left, right)
	return ev.arithmetic(n.name, left, right)
}

func (ev *evaluator) arithmetic(operator string, left, right value) value {
	a, ok := ev.float(left)
	if !ok && left != nil {
		ev.fail("T2001", "the left side of %q must be a number, but is %s", operator, describe(left))
	}
	b, ok := ev.float(right)
	if !ok && right != nil {
		ev.fail("T2002", "the right side of %q must be a number, but is %s", operator, describe(right))
	}
	if left == nil || right == nil {
		return nil
	}
	switch operator {
	case "+":
		return numberOf(a + b)
	case "-":
		return numberOf(a - b)
	case "*":
		return numberOf(a * b)
	case "/":
		return numberOf(a / b)
	}
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	ev.spend(max(high-low, 0) / 4) // math.Mod works a bit at a time
	return numberOf(math.Mod(a, b))
}

func (ev *evaluator) negate(n *node, v value) value {
	if v == nil {
		return nil
	}
	ev.position = n.position
	f, ok := ev.float(v)
	if !ok {
		ev.fail("D1002", "only a number can be negated, not %s", describe(v))
	}
	return numberOf(-f)
}

func (ev *evaluator) compare(operator string, left, right value) value {
	for _, side := range [...]value{left, right} {
		if side != nil && !isOrdered(side) {
			ev.fail("T2010", "%q compares numbers or strings, not %s", operator, describe(side))
		}
	}
	if left == nil || right == nil {
		return nil
	}
	order, ok := ev.order(left, right)
	if !ok {
		ev.fail("T2009", "both sides of %q must be of one type, but are %s and %s", operator, describe(left), describe(right))
	}
	if isNaN(left) || isNaN(right) {
		return payload.Bool(false)
	}
	switch operator {
	case "<":
		return payload.Bool(order < 0)
	case "<=":
		return payload.Bool(order <= 0)
	case ">":
		return payload.Bool(order > 0)
	}
	return payload.Bool(order >= 0)
}

// includes finds scalars by value and, as JSONata does, containers by identity.
func (ev *evaluator) includes(items []value, wanted value) bool {
	scalar := isOrdered(wanted)
	return slices.ContainsFunc(items, func(item value) bool {
		if scalar {
			return ev.equal(wanted, item)
		}
		ev.spend(1)
		return item == wanted
	})
}

// span is the range operator.
func (ev *evaluator) span(left, right value) value {
	bound := func(v value, code, side string) float64 {
		f, ok := ev.float(v)
		if v != nil && (!ok || f != math.Trunc(f)) {
			ev.fail(code, "the %s side of the range operator must be an integer, but is %s", side, describe(v))
		}
		return f
	}
	first, last := bound(left, "T2003", "left"), bound(right, "T2004", "right")
	if left == nil || right == nil {
		return nil
	}
	return ev.progression(first, last, 1, ev.limits.span)
}

// progression counts from first to last, which it includes if it lands on it.
func (ev *evaluator) progression(first, last, stride float64, most int) value {
	count := math.Floor((last-first)/stride) + 1
	if count > float64(most) {
		ev.fail("D2014", "a range can have at most %d items on AWS, not %s", most, spell(count))
	}
	length := max(toInt(count), 0)
	ev.spend(length)
	numbers, items := make([]number, length), make([]value, length)
	for i := range numbers {
		numbers[i].float = first + float64(i)*stride
		items[i] = &numbers[i]
	}
	return sequenceOf(items)
}
