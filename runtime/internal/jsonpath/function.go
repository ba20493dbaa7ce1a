package jsonpath

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/internal/spell"
)

// call is a step such as .length() or .index(2).
type call struct {
	name      string
	function  function
	arguments []operand
}

type function func(v payload.Value, arguments []payload.Value) (payload.Value, error)

const functionNames = "length size keys first last index append concat sum min max avg stddev"

func functionNamed(name string) function {
	switch name {
	case "length", "size":
		return length
	case "keys":
		return keys
	case "first":
		return func(v payload.Value, _ []payload.Value) (payload.Value, error) { return element(v, 0) }
	case "last":
		return func(v payload.Value, _ []payload.Value) (payload.Value, error) { return element(v, -1) }
	case "index":
		return index
	case "append":
		return appended
	case "concat":
		return concat
	case "sum":
		return aggregate(sum)
	case "min":
		return aggregate(slices.Min)
	case "max":
		return aggregate(slices.Max)
	case "avg":
		return aggregate(mean)
	case "stddev":
		return aggregate(deviation)
	}
	return nil
}

// call reads what follows the opening parenthesis. The name began at start.
func (p *parser) call(name string, start int) *call {
	defer p.nest()()
	c := &call{name: name, function: functionNamed(name)}
	if c.function == nil {
		hint := "a key with a parenthesis goes in ['quotes']"
		if near := spell.Nearest(name, strings.Fields(functionNames)); near != "" {
			hint = "did you mean " + near + "()?"
		}
		p.failAt(start, "%s is not a path function; %s", quoted(name), hint)
	}
	p.list(")", func() { c.arguments = append(c.arguments, p.operand()) })
	return c
}

// gather makes one value of the matches of a path that begins with "..":
// Jayway gives $..price.sum() all the prices, and $..book.length() all the books.
func gather(matches []payload.Value) []payload.Value {
	if len(matches) == 1 && isContainer(matches[0]) {
		return matches
	}
	return []payload.Value{payload.NewArray(matches...)}
}

// invoke is nil if the function fails.
func (s *search) invoke(c *call, v payload.Value) payload.Value {
	const bytesPerVisit = 8
	var arguments []payload.Value
	for _, argument := range c.arguments {
		if given := argument(s, v); given != nil && s.spend(given.Size()/bytesPerVisit) {
			arguments = append(arguments, given)
		}
	}
	if c.name == "concat" {
		s.spend(v.Size() / bytesPerVisit)
	}
	if s.err != nil {
		return nil
	}
	result, err := c.function(v, arguments)
	if err != nil {
		s.err = fmt.Errorf("%s() fails on %s: %w", c.name, Describe(v), err)
	}
	return result
}

func length(v payload.Value, _ []payload.Value) (payload.Value, error) {
	if !isContainer(v) {
		return payload.Null{}, nil
	}
	n, _ := size(v)
	return payload.Int(n), nil
}

func keys(v payload.Value, _ []payload.Value) (payload.Value, error) {
	object, ok := v.(*payload.Object)
	if !ok {
		return payload.Null{}, nil
	}
	names := make([]payload.Value, object.Len())
	for i, m := range object.Members() {
		names[i] = payload.String(m.Key)
	}
	return payload.NewArray(names...), nil
}

func element(v payload.Value, index int) (payload.Value, error) {
	array, ok := v.(*payload.Array)
	if !ok {
		return nil, errors.New("it needs an array")
	}
	if i := position(index, array); i >= 0 && i < array.Len() {
		return array.Items()[i], nil
	}
	return nil, errors.New("there is no such element")
}

func index(v payload.Value, arguments []payload.Value) (payload.Value, error) {
	if len(arguments) == 1 {
		number, _ := arguments[0].(payload.Number)
		if i, whole := number.Int(); whole && number != "" {
			return element(v, i)
		}
	}
	return nil, errors.New("it takes one whole number")
}

func appended(v payload.Value, arguments []payload.Value) (payload.Value, error) {
	if array, ok := v.(*payload.Array); ok {
		return payload.NewArray(slices.Concat(array.Items(), arguments)...), nil
	}
	return v, nil
}

// flattened is the elements of v, then the arguments, with an array's elements in its place.
func flattened(v payload.Value, arguments []payload.Value) []payload.Value {
	all := slices.Clone(elements(v))
	for _, argument := range arguments {
		if array, ok := argument.(*payload.Array); ok {
			all = append(all, array.Items()...)
		} else {
			all = append(all, argument)
		}
	}
	return all
}

func concat(v payload.Value, arguments []payload.Value) (payload.Value, error) {
	var text strings.Builder
	for _, element := range elements(v) {
		if part, ok := element.(payload.String); ok {
			text.WriteString(string(part))
		}
	}
	for _, argument := range flattened(nil, arguments) {
		text.WriteString(plainText(argument))
	}
	return payload.String(text.String()), nil
}

// aggregate makes a function of the numbers among the elements and the arguments.
func aggregate(reduce func([]float64) float64) function {
	return func(v payload.Value, arguments []payload.Value) (payload.Value, error) {
		var numbers []float64
		for _, element := range flattened(v, arguments) {
			if number, ok := element.(payload.Number); ok {
				numbers = append(numbers, number.Float64())
			}
		}
		if len(numbers) == 0 {
			return nil, errors.New("it needs an array with at least one number")
		}
		result := reduce(numbers)
		if math.IsInf(result, 0) || math.IsNaN(result) {
			return nil, errors.New("the result is too large for a number")
		}
		return javaDouble(result), nil
	}
}

func sum(numbers []float64) (total float64) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func mean(numbers []float64) float64 { return sum(numbers) / float64(len(numbers)) }

func deviation(numbers []float64) float64 {
	centre, squares := mean(numbers), 0.0
	for _, n := range numbers {
		squares += (n - centre) * (n - centre)
	}
	return math.Sqrt(squares / float64(len(numbers)))
}

// javaDouble spells a number as Java does: 10.0, 1.5E7.
func javaDouble(f float64) payload.Number {
	digits, exponent := strconv.FormatFloat(f, 'f', -1, 64), ""
	if size := math.Abs(f); size != 0 && (size < 1e-3 || size >= 1e7) {
		digits, exponent, _ = strings.Cut(strconv.FormatFloat(f, 'E', -1, 64), "E")
		power, _ := strconv.Atoi(exponent)
		exponent = "E" + strconv.Itoa(power)
	}
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return payload.Number(digits + exponent)
}
