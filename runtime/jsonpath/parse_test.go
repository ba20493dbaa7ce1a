package jsonpath

import (
	"errors"
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/runtime/internal/scan"
)

func TestRoots(t *testing.T) {
	for _, c := range []struct {
		text, variable string
		context, root  bool
	}{
		{"$", "", false, true},
		{"$.a", "", false, false},
		{"$$", "", true, true},
		{"$$.Map.Item", "", true, false},
		{"$größe_2", "größe_2", false, true},
		{"$cart[0].id", "cart", false, false},
	} {
		if p := path(t, c.text); p.String() != c.text || p.Variable() != c.variable || p.Context() != c.context || p.IsRoot() != c.root {
			t.Errorf("%s: got %+v", c.text, p)
		}
	}
}

var refusals = [][2]string{
	{``, `expected '$', but the path ends (at character 1)`},
	{`a.b`, `expected '$', but found 'a' (at character 1)`},
	{`$.é.`, `expected a key, but the path ends (at character 5)`},
	{`$...a`, `expected a key, but found '.' (at character 4)`},
	{`$.my key`, `write such a key as ['my key'] (at character 5)`},
	{`$1`, `a variable's name starts with a letter`},
	{`$my-name`, `expected '.' or '[', but found '-' (at character 4)`},
	{`$[0`, `expected ']', but the path ends`},
	{`$[0]]`, `but found ']' (at character 5)`},
	{`$[a]`, `expected an index, a slice, a key in quotes`},
	{`$['a]`, `this quote is never closed (at character 3)`},
	{`$['a\`, `a character after the backslash`},
	{`$[99999999999]`, `a whole number of 32 bits`},
	{`$[:]`, `a slice needs a start or an end`},
	{`$.a.length(`, `expected ')', but the path ends`},
	{`$.a[(@.size-1)]`, `as [(@.length-1)] does (at character 6)`},
	{`$[?(@.a = 1)]`, `compares with ==, not = (at character 9)`},
	{`$[?(@.a like 1)]`, `"like" is not an operator`},
	{`$[?(@.a == )]`, `expected a value or a path`},
	{`$[?(@.a == $b)]`, `not at a variable or $$`},
	{`$[?(@.a =~ /(/)]`, `missing closing )`},
}

func TestRefusals(t *testing.T) {
	huge := [][2]string{
		{"$[?" + strings.Repeat("(", 400_000), "nested more than 100 deep"},
		{"$[?(" + strings.Repeat("!", 400_000), "nested more than 100 deep"},
		{"$[?(@ in " + strings.Repeat("[", 400_000), "nested more than 100 deep"},
		{"$" + strings.Repeat(".a", 400_000), "more than 1000 steps"},
	}
	for _, c := range append(huge, refusals...) {
		if _, err := Parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40s: got %v, want %s", c[0], err, c[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range append(refusals, getCases...) {
		f.Add(c[0])
	}
	root := value(f, shop)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text)
		if err != nil {
			if e, ok := errors.AsType[*scan.SyntaxError](err); !ok || e.Character < 1 || e.Character > len(text)+1 {
				t.Fatalf("the error %v has no place in the text", err)
			}
			return
		}
		if got := outcome(p.Get(root)); got == "" {
			t.Fatal("neither a value nor an error")
		}
		if p.Replace(root, func(v payload.Value) payload.Value { return v }) != root {
			t.Fatal("replacing values with themselves made a copy")
		}
		if written, err := p.Set(root, payload.String("new")); err == nil {
			if got := outcome(p.Get(written)); got != `"new"` {
				t.Fatalf("got %s back", got)
			}
		}
	})
}
