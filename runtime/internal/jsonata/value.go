package jsonata

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"stepback/history/payload"
)

// value is nil (undefined), a payload, or one of the working forms below. These
// embed payload.Null only to be payload.Values, so that the items of a payload
// are used where they lie. freeze turns a working form into a true payload.
type value = payload.Value

// number is a computed number. One read from a payload stays a payload.Number.
type number struct {
	payload.Null
	float float64
}

// list is a computed array. It never changes once built.
type list struct {
	payload.Null
	items []value

	sequence   bool // with no item it is undefined, and with one it is that item
	keepArray  bool // a sequence that stays an array with one item
	keepWhole  bool // a path does not flatten it
	rows       bool // the items are *row
	wrapsInput bool // it holds an input that is an array, so that paths see one item
}

func numberOf(f float64) value       { return &number{float: f} }
func integer(i int) value            { return numberOf(float64(i)) }
func arrayOf(items []value) *list    { return &list{items: items} }
func sequenceOf(items []value) *list { return &list{items: items, sequence: true} }

func asNumber(v value) (float64, bool) {
	switch v := v.(type) {
	case *number:
		return v.float, true
	case payload.Number:
		return v.Float64(), true
	}
	return 0, false
}

func asArray(v value) ([]value, bool) {
	switch v := v.(type) {
	case *list:
		return v.items, true
	case *payload.Array:
		return v.Items(), true
	}
	return nil, false
}

func isArray(v value) bool {
	_, ok := asArray(v)
	return ok
}

func isSequence(v value) bool {
	l, ok := v.(*list)
	return ok && l.sequence
}

func isKeptWhole(v value) bool {
	l, ok := v.(*list)
	return ok && l.keepWhole
}

// itemsOf sees any value as an array. The caller must not change the slice.
func itemsOf(v value) []value {
	if items, ok := asArray(v); ok || v == nil {
		return items
	}
	return []value{v}
}

func typeName(v value) string {
	switch v.(type) {
	case *number:
		return "number"
	case *list:
		return "array"
	case *function:
		return "function"
	}
	return payload.Kind(v)
}

func isFinite(f float64) bool { return !math.IsInf(f, 0) && !math.IsNaN(f) }

func isNaN(v value) bool {
	n, ok := v.(*number)
	return ok && math.IsNaN(n.float)
}

func spell(f float64) string {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	}
	return string(payload.Float(f))
}

// toInt drops the fraction, and saturates far beyond any length or limit.
func toInt(f float64) int {
	if math.IsNaN(f) {
		return 0
	}
	return int(max(min(f, math.MaxInt32), -math.MaxInt32))
}

// float is asNumber for arithmetic, which refuses an infinity.
func (ev *evaluator) float(v value) (float64, bool) {
	ev.spendOn(v)
	f, ok := asNumber(v)
	if !isFinite(f) {
		ev.fail("D1001", "a number is out of range: %s", spell(f))
	}
	return f, ok
}

// spendOn pays for reading the text of a string or a number.
func (ev *evaluator) spendOn(v value) {
	switch v := v.(type) {
	case payload.String:
		ev.spendText(len(v))
	case payload.Number:
		ev.spendText(len(v))
	}
}

func (ev *evaluator) truthy(v value) bool {
	switch v := v.(type) {
	case payload.Bool:
		return bool(v)
	case payload.String:
		ev.examine(v)
		return v != ""
	case *payload.Object:
		return v.Len() > 0
	}
	if items, ok := asArray(v); ok {
		ev.enter()
		defer ev.leave()
		return slices.ContainsFunc(items, func(item value) bool {
			ev.spend(1)
			return ev.truthy(item)
		})
	}
	f, _ := ev.float(v)
	return f != 0
}

func (ev *evaluator) equal(a, b value) bool {
	ev.spend(1)
	ev.spendOn(a)
	if ev.env.Watcher != nil {
		ev.env.Watcher.Compared(a, b)
	}
	if x, ok := asNumber(a); ok {
		ev.spendOn(b)
		y, ok := asNumber(b)
		return ok && x == y
	}
	if a == b {
		return true
	}
	ev.enter()
	defer ev.leave()
	if x, ok := asArray(a); ok {
		y, ok := asArray(b)
		return ok && slices.EqualFunc(x, y, ev.equal)
	}
	x, _ := a.(*payload.Object)
	y, _ := b.(*payload.Object)
	return x != nil && y != nil && x.Len() == y.Len() && !slices.ContainsFunc(x.Members(), func(m payload.Member) bool {
		ev.spendText(len(m.Key))
		return !ev.equal(m.Value, y.Get(m.Key))
	})
}

func isOrdered(v value) bool {
	switch v.(type) {
	case *number, payload.Number, payload.String:
		return true
	}
	return false
}

// order compares two numbers or two strings. It reports false for one of each.
func (ev *evaluator) order(a, b value) (int, bool) {
	ev.spendOn(a)
	ev.spendOn(b)
	if x, ok := a.(payload.String); ok {
		y, ok := b.(payload.String)
		return compareUTF16(string(x), string(y)), ok
	}
	x, _ := asNumber(a)
	y, ok := asNumber(b)
	return cmp.Compare(x, y), ok
}

// compareUTF16 orders strings as JavaScript and Java do.
func compareUTF16(a, b string) int {
	at := 0
	for at < len(a) && at < len(b) && a[at] == b[at] {
		at++
	}
	// Byte order differs only where one character is past U+FFFF and the other from U+E000 up.
	const firstLeadAboveSurrogates, firstLeadOfPair = 0xEE, 0xF0
	order := cmp.Compare(a[at:], b[at:])
	if at < len(a) && at < len(b) && min(a[at], b[at]) >= firstLeadAboveSurrogates && (a[at] >= firstLeadOfPair) != (b[at] >= firstLeadOfPair) {
		return -order
	}
	return order
}

// runeOffset is the byte offset that count characters take up, at most len(text).
func runeOffset(text string, count int) int {
	offset := 0
	for ; count > 0 && offset < len(text); count-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}
