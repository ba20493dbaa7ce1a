package shape

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
)

// operate is the value of one of JSONata's binary operators.
func (st *Study) operate(operator string, left, right *Shape) *Shape {
	switch operator {
	case "and", "or":
		return st.junction(operator == "and", left, right)
	case "&":
		return st.join(left, right)
	case "in":
		return st.includes(right, left)
	case "=", "!=":
		if left.innermost() == right.innermost() { // as in scores[value = $max(scores.value)]
			return Constant(payload.Bool(operator == "="))
		}
		left.suggest(st.typeOf(right))
		right.suggest(st.typeOf(left))
	case "<", "<=", ">", ">=":
		example := cmp.Or[payload.Value](st.typeOf(Constant(right.literal)), st.typeOf(left), st.typeOf(right), payload.Int(1))
		st.need(left, example)
		st.need(right, example)
		left, right = st.single(left), st.single(right)
	default:
		st.need(left, payload.Int(1))
		st.need(right, payload.Int(1))
		left, right = st.single(left), st.single(right)
		if operator == ".." {
			return st.counting(left, right)
		}
		return st.workable(st.apply("$a "+operator+" $b", left, right))
	}
	return st.apply("$a "+operator+" $b", left, right)
}

// innermost is what a path has collected, or else s itself.
func (s *Shape) innermost() *Shape {
	for s.sequence != nil {
		s = s.element
	}
	return s
}

// typeOf is an example of the type of a scalar, or nil if that is still free or not known.
func (st *Study) typeOf(s *Shape) payload.Value {
	if s.isFree() && s.usual == nil && st.Known.usual[s.place] == nil {
		return s.hint
	}
	v, _ := st.value(s)
	switch v.(type) {
	case payload.Number:
		return payload.Int(1)
	case payload.Bool:
		return payload.Bool(true)
	case payload.String:
		if isTimestamp(v) {
			return timestamp(st.now)
		}
		return exampleText
	}
	return nil
}

// counting is the array of the numbers from first to last.
func (st *Study) counting(first, last *Shape) *Shape {
	st.prefer(st.apply("$a <= $b", first, last))
	numbers := ArrayOf(unknown(first, last))
	numbers.size = st.apply("$b - $a + 1", first, last)
	return numbers
}

// includes is whether an array has a value.
func (st *Study) includes(array, value *Shape) *Shape {
	if array.literal == nil && array.items == nil {
		if element := st.element(array); element != nil {
			if value.literal != nil {
				element = st.element(st.lookedUp(array, "", payload.PlainText(value.literal)))
			}
			return st.operate("=", element, value)
		}
	}
	return st.apply("$a in $b", value, array)
}

// join is pieces of text, one after the other.
func (st *Study) join(pieces ...*Shape) *Shape {
	var flat []*Shape
	for _, piece := range pieces {
		if piece.pieces != nil && len(flat)+len(piece.pieces) <= mostCandidates {
			flat = append(flat, piece.pieces...)
		} else if piece.literal != payload.String("") {
			flat = append(flat, piece)
		}
	}
	joined := st.derive(func(values ...payload.Value) (payload.Value, bool) {
		var text strings.Builder
		for _, v := range values {
			text.WriteString(payload.PlainText(v))
		}
		return payload.String(text.String()), text.Len() < 1<<20
	}, flat...)
	if joined.pieces = flat; joined.formula != nil {
		byOne := joined.formula.require
		joined.formula.require = func(t test) Odds {
			return st.any(func() Odds { return byOne(t) }, func() Odds { return st.requireOfPieces(flat, t) })
		}
	}
	return joined
}

// requireOfPieces cuts a likely text at the literal pieces, and asks each of the others to be its part.
func (st *Study) requireOfPieces(pieces []*Shape, t test) Odds {
	pattern := strings.Join(lists.Map(pieces, func(piece *Shape) string {
		if piece.literal != nil {
			return "(" + regexp.QuoteMeta(payload.PlainText(piece.literal)) + ")"
		}
		return "(.+)"
	}), "")
	cut, err := regexp.Compile("^" + pattern + "$")
	if !st.spendOn(len(pattern)) || err != nil {
		return No
	}
	for _, candidate := range t.candidates {
		if parts := cut.FindStringSubmatch(payload.StringOf(candidate)); parts != nil && t.passes(candidate) {
			var demands []func() Odds
			for i, piece := range pieces {
				demands = append(demands, st.requiring(piece, equalTo(payload.String(parts[i+1]))))
			}
			return st.all(demands...)
		}
	}
	return No
}

// parse is the value that a string holds as JSON.
func (st *Study) parse(s *Shape) *Shape {
	if s.decoded != nil && s.decoded.by == "number" {
		return s.decoded.inner
	}
	if s.literal != nil {
		return st.apply("$parse($a)", s)
	}
	if len(s.pieces) == 2 && s.pieces[0].literal == payload.String("{") { // a model's answer, whose start the prompt has given
		return st.decode(s.pieces[1], "rest", payload.NewObject(), func(v payload.Value) string { return payload.JSON(v)[1:] })
	}
	if s.pieces != nil {
		return st.parsePieces(s)
	}
	usual := cmp.Or[payload.Value](payload.Raw(payload.PlainText(s.usual)).Value(), payload.NewObject())
	return st.decode(s, "json", usual, payload.JSON)
}

// parsePieces follows JSON that a definition writes as text, with values put into it.
func (st *Study) parsePieces(s *Shape) *Shape {
	const mark = "\x7f" // between quotes, it stands for the piece whose index is the number of marks
	var text strings.Builder
	var holes []*Shape
	for _, piece := range s.pieces {
		sofar := text.String()
		switch inString := (strings.Count(sofar, `"`)-strings.Count(sofar, `\"`))%2 == 1; {
		case piece.literal != nil:
			text.WriteString(payload.PlainText(piece.literal))
		case inString:
			holes = append(holes, piece)
			text.WriteString(strings.Repeat(mark, len(holes)))
		case piece.isFree() && piece.isBlank() && piece.hint == nil && len(s.pieces) > 1:
			st.need(piece, payload.Int(1))
			fallthrough
		default:
			if payload.Kind(st.roughly(piece, spot{})) == "string" {
				piece = st.parse(piece)
			}
			holes = append(holes, piece)
			text.WriteString(`"` + strings.Repeat(mark, len(holes)) + `"`)
		}
	}
	var fill func(payload.Value) *Shape
	fill = func(v payload.Value) *Shape {
		switch text := payload.PlainText(v); {
		case !strings.Contains(text, mark):
			return Constant(v)
		case strings.Trim(text, mark) == "" && len(text) <= len(holes):
			return holes[len(text)-1]
		}
		object, ok := v.(*payload.Object)
		if !ok || slices.ContainsFunc(object.Members(), func(m payload.Member) bool { return strings.Contains(m.Key, mark) }) {
			return unknown(s)
		}
		filled := emptyObject()
		for _, m := range object.Members() {
			filled.put(m.Key, fill(m.Value))
		}
		return filled
	}
	if template := payload.Raw(text.String()).Value(); template != nil {
		return fill(template)
	}
	return st.apply("$parse($a)", s) // such as a number with a minus put before it
}

// AsText is a value as text. Parsing that gives the value back.
func (st *Study) AsText(s *Shape) *Shape {
	text := st.apply("$string($a)", s)
	if text.literal == nil {
		text.decoded = &decoding{"json", s, payload.JSON}
	}
	return text
}

// split is the parts of a string between separators.
func (st *Study) split(s *Shape, separator string) *Shape {
	if s.literal != nil || s.formula != nil || strings.Contains(payload.PlainText(s.usual), separator) {
		return st.apply("$split($a, $b)", s, Constant(payload.String(separator)))
	}
	start := strings.Split(payload.StringOf(s.chosen), separator) // as a test of its prefix has wanted it
	parts := st.decode(s, "split "+separator, payload.NewArray(exampleText), func(v payload.Value) string {
		return strings.Join(lists.Map(payload.ItemsOf(v), payload.PlainText), separator)
	})
	if part := st.element(parts); part != nil {
		part.name = ""
		st.need(part, exampleText)
		for i := 0; i < len(start)-1 && parts.isFree(); i++ {
			st.require(parts.slot(i), equalTo(payload.String(start[i])))
		}
	}
	return parts
}
