package timeline

import (
	"strconv"
	"strings"
	"unicode"

	"stepback/history/payload"
	"stepback/history/phrase"
)

// Field is a place at which two values differ.
type Field struct {
	Path string        // a JSONPath
	A, B payload.Value // nil where a value lacks the field
}

// String is one line: the path and both values.
func (f Field) String() string {
	a, b := contrast(f.A, f.B)
	return payload.Printable(f.Path + ": " + a + " → " + b)
}

// Fields are the places at which two values differ, in a's order and then b's.
// Key order and the spelling of numbers are no difference.
func Fields(a, b payload.Value) []Field {
	var fields []Field
	compareValues("$", a, b, func(f Field) { fields = append(fields, f) })
	return fields
}

// MemberPath is the JSONPath of an object's member, given that of the object.
func MemberPath(path, key string) string {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if key != "" && !strings.ContainsFunc(key, odd) {
		return path + "." + key
	}
	return path + "['" + strings.ReplaceAll(strings.ReplaceAll(key, `\`, `\\`), "'", `\'`) + "']"
}

func compareValues(path string, a, b payload.Value, differs func(Field)) {
	objectA, _ := a.(*payload.Object)
	objectB, _ := b.(*payload.Object)
	arrayA, _ := a.(*payload.Array)
	arrayB, _ := b.(*payload.Array)
	switch {
	case payload.Equal(a, b):
	case objectA != nil && objectB != nil:
		for _, m := range objectA.Members() {
			compareValues(MemberPath(path, m.Key), m.Value, objectB.Get(m.Key), differs)
		}
		for _, m := range objectB.Members() {
			if objectA.Get(m.Key) == nil {
				differs(Field{MemberPath(path, m.Key), nil, m.Value})
			}
		}
	case arrayA != nil && arrayB != nil:
		for i := range max(arrayA.Len(), arrayB.Len()) {
			compareValues(path+"["+strconv.Itoa(i)+"]", element(arrayA.Items(), i), element(arrayB.Items(), i), differs)
		}
	default:
		differs(Field{path, a, b})
	}
}

// element is the ith of a list, or the zero value.
func element[T any](list []T, i int) (found T) {
	if i < len(list) {
		found = list[i]
	}
	return found
}

// contrast spells two values briefly. Of long ones it keeps the part where they first differ.
func contrast(a, b payload.Value) (string, string) {
	const limit, lead = 100, 20
	texts := [2][]rune{[]rune(payload.JSON(a)), []rune(payload.JSON(b))}
	same := 0
	for same < min(len(texts[0]), len(texts[1])) && texts[0][same] == texts[1][same] {
		same++
	}
	spell := func(text []rune) string {
		if len(text) == 0 {
			return absent
		}
		start := ""
		if same > limit-lead {
			start, text = "…", text[same-lead:]
		}
		return start + phrase.Clip(string(text), limit)
	}
	return spell(texts[0]), spell(texts[1])
}

const absent = "(none)"
