package payload

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustParse(t *testing.T, text string) Value {
	t.Helper()
	v, err := Parse(text)
	if err != nil {
		t.Fatalf("Parse(%s): %v", text, err)
	}
	return v
}

func TestRoundTrip(t *testing.T) {
	for text, want := range map[string]string{
		`{"z":1,"a":9007199254740993,"m":"<é>"}`: `{"z":1,"a":9007199254740993,"m":"<é>"}`,
		` [1.0, 1e3, -0, null, true, {} , []] `:  `[1.0,1e3,-0,null,true,{},[]]`,
		`{"a":1,"b":2,"a":3}`:                    `{"a":3,"b":2}`,
		`"\u0001\n\"\\"`:                         `"\u0001\n\"\\"`,
	} {
		v := mustParse(t, text)
		if got := JSON(v); got != want || v.Size() != len(want) {
			t.Errorf("%s: got %s with size %d, want %s", text, got, v.Size(), want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "line 1, column 1: there is no JSON value",
		"{\n \"a\": [1,":                         "line 2, column 10: the text stops",
		"{\"é\": x}":                             "line 1, column 7: invalid character 'x'",
		"[1,\n]":                                 "line 1, column 3: JSON allows no comma before ]",
		`{"a": 1, }`:                             "JSON allows no comma before }",
		"// note\n{}":                            "JSON has no comments",
		"{'a': 1}":                               "straight double quotes",
		"[" + strings.Repeat("null,", maxValues): "more than 8,000,000 values",
		"{} {}":                                  "line 1, column 4: more text follows",
		strings.Repeat("[", 20000):               "nested more than 10,000 deep",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[1.0]}`, `{"b":[1],"a":1e0}`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`{"a":null}`, `{"b":null}`, false},
		{`"1"`, `1`, false},
	} {
		if got := Equal(mustParse(t, c.a), mustParse(t, c.b)); got != c.want {
			t.Errorf("Equal(%s, %s) = %v", c.a, c.b, got)
		}
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	o := mustParse(t, `{"a":1,"b":2}`).(*Object)
	if got := JSON(o.With("a", Null{}).With("c", Int(3)).With("b", nil)); got != `{"a":null,"c":3}` {
		t.Errorf("got %s", got)
	}
	if got := JSON(o); got != `{"a":1,"b":2}` {
		t.Errorf("the original became %s", got)
	}
}

func TestTextKeepsItsContentThroughQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := String(rapid.String().Draw(t, "s"))
		if s.Size() != len(JSON(s)) {
			t.Fatalf("size %d of %s", s.Size(), JSON(s))
		}
		if got := Quoted(string(Of(s).AppendQuoted(nil))).Value(); got != s {
			t.Fatalf("got %q", got)
		}
	})
}

func TestReadTextFollowsTheByteOrderMark(t *testing.T) {
	for _, saved := range []string{"{}", "\xef\xbb\xbf{}", "\xff\xfe{\x00}\x00", "\xfe\xff\x00{\x00}"} {
		if got, err := ReadText(strings.NewReader(saved), 0); got != "{}" || err != nil {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("注文\x1b[2J\n\u202e\u009b"), `注文\x1b[2J\n\u202e\u009b`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
