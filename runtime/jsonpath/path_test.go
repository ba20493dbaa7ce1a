package jsonpath

import (
	"errors"
	"os"
	"strings"
	"testing"

	"stepback/history/payload"
)

const shop = `{"name":"Tools","n":null,"a.b":1,"𝄞":2,"of":3,
 "orders":[{"id":1,"tags":["new"],"total":9.5,"card":"11"},{"id":2,"tags":[],"total":20,"card":"22","gift":{"card":"33"}}],
 "sizes":[1,2,3,4]}`

func value(t testing.TB, text string) payload.Value {
	t.Helper()
	v, err := payload.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func path(t testing.TB, text string) *Path {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

func outcome(v payload.Value, err error) string {
	if err != nil {
		return err.Error()
	}
	return payload.JSON(v)
}

func TestJaywaysResults(t *testing.T) {
	const folder = "../../../shared/expressions/"
	cases, err := os.ReadFile(folder + "jsonpath-cases.tsv")
	if err != nil {
		t.Skip("Jayway's results are absent:", err)
	}
	document, err := os.ReadFile(folder + "jsonpath-document.json")
	if err != nil {
		t.Fatal(err)
	}
	differences := map[string]string{
		"$.nope[*]":    "[]",    // recorded on AWS
		"$.arr[-99:2]": "[0,1]", // Jayway repeats elements
		"z":            "ERR",   // AWS wants the $

		// AWS's dialect is older.
		"$.arr[-1]":                      "NOTFOUND",
		"$.arr[(@.length-1)]":            "4",
		"$.arr.length()":                 "NOTFOUND",
		"$.m.length()":                   "NOTFOUND",
		"$.s.length()":                   "NOTFOUND",
		"$.arr.sum()":                    "NOTFOUND",
		"$.m.keys()":                     "NOTFOUND",
		"$.items[?(@.t.length() > 1)].n": "[]",
	}
	for line := range strings.Lines(string(cases)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		text, definite, want := fields[0], fields[1] == "definite", fields[2]
		if strings.HasPrefix(text, "$$") {
			continue // the context object is AWS's addition
		}
		if different, ok := differences[text]; ok {
			want = different
		}
		got := "ERR"
		if p, err := Parse(text); err == nil {
			v, err := p.Get(value(t, string(document)))
			got = outcome(v, err)
			if _, ok := errors.AsType[*NotFound](err); ok {
				got = "NOTFOUND"
			}
			if p.Definite() != definite && fields[1] != "-" {
				t.Errorf("%s: Definite() = %v", text, p.Definite())
			}
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

var getCases = [][2]string{
	{`$.orders[(@.length-1)].gift`, `{"card":"33"}`},
	{`$.sizes[( @.length - 4 )]`, `1`},
	{`$.sizes[(@.length-5)]`, `$.sizes[(@.length-5)] matches nothing: $.sizes is an array of 4 elements, so it has no [(@.length-5)]`},
	{`$.sizes[-2]`, `$.sizes[-2] matches nothing: $.sizes is an array of 4 elements, but AWS's JSONPath has no negative index; write $.sizes[(@.length-2)]`},
	{`$.orders[ 0 ][ 'id' ]`, `1`},
	{`$.a\.b`, `1`},
	{`$["\ud834\udd1e"]`, `2`},
	{`$["\ud834\u0061"]`, `$["\ud834\u0061"] matches nothing: $ has no key "�a", only "name", "n", "a.b", "𝄞", "of", "orders", "sizes"`},
	{`$.sizes[1:-1]`, `[2,3]`},
	{`$.sizes[:0]`, `[]`},
	{`$.sizes[:-9]`, `[]`},
	{`$.sizes[4:]`, `[]`},
	{`$.sizes[-1,0]`, `[1]`},
	{`$.orders[1].tags[0:]`, `[]`},
	{`$.none.deeper[1:].id`, `[]`},
	{`$.orders[*].tags.length()`, `[]`},
	{`$.orders.[*].['id', 'gift']`, `[{"id":1},{"id":2,"gift":{"card":"33"}}]`},
	{`$..['id','gift']`, `[{"id":2,"gift":{"card":"33"}}]`},
	{`$.orders.last().id`, `$.orders.last().id matches nothing: $.orders is an array of 2 elements, but AWS's JSONPath has no functions, and reads "last()" as a key; write $.orders[(@.length-1)]`},
	{`$.orders[?(@.tags[0]==new)].id`, `[1]`},
	{`$.orders[?(!(@.id == 1 || @.total < 5) && @.gift)].id`, `[2]`},
	{`$.orders[?(@.gift == {'card': '33'})].id`, `[2]`},
	{`$.orders[?(@.card === 11)].id`, `[]`},
	{`$.orders[?(@.card == 11)].id`, `[1]`},
	{`$.orders[?(@.tags NONEOF ['new'])].id`, `[2]`},
	{`$.orders[?(@.tags[?(@ =~ /n.w/)] empty false)].id`, `[1]`},
	{`$.orders[?(@.id in $.sizes[1:])].id`, `[2]`},
	{`$.naame`, `$.naame matches nothing: $ has no key "naame", only "name", "n", "a.b", "𝄞", "of", "orders", "sizes"; did you mean "name"?`},
	{`$.orders[2].id`, `$.orders[2].id matches nothing: $.orders is an array of 2 elements, so it has no [2]`},
	{`$.orders.of`, `$.orders.of matches nothing: $.orders is an array of 2 elements, not an object with the key "of"`},
	{`$.orders[0][0]`, `$.orders[0][0] matches nothing: $.orders[0] is an object of 4 keys, not an array`},
	{`$.name[0]`, `$.name[0] matches nothing: $.name is the string "Tools", not an array`},
	{`$.n.x`, `$.n.x matches nothing: $.n is null, not an object with the key "x"`},
	{`$.n[?(@.a)]`, `$.n[?(@.a)] matches nothing: $.n is null, not an array or object to filter`},
}

func TestGet(t *testing.T) {
	for _, c := range getCases {
		if got := outcome(path(t, c[0]).Get(value(t, shop))); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestNotFoundSaysHowFarThePathGot(t *testing.T) {
	for _, c := range []struct{ path, root, nearest, found string }{
		{"$$.a['b'].c.d", `{"a":{"b":{}}}`, "$$.a['b']", "{}"},
		{"$cart.x", "", "$cart", ""},
		{"$cart", "", "$cart", ""},
	} {
		root, _ := payload.Parse(c.root)
		_, err := path(t, c.path).Get(root)
		if e, ok := errors.AsType[*NotFound](err); !ok || e.Path != c.path || e.Nearest != c.nearest || payload.JSON(e.Found) != c.found {
			t.Errorf("%s: got %#v", c.path, err)
		}
	}
}

func TestKeysThatLookLikeSomethingElse(t *testing.T) {
	root := value(t, `{"length()":1,"price(usd)":2,"a\\\"b":3,"a\"b":4}`)
	for text, want := range map[string]string{`$.length()`: "1", `$.price(usd)`: "2", `$['a\"b']`: "3", `$["a\"b"]`: "4"} {
		if got := outcome(path(t, text).Get(root)); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestASearchIsBounded(t *testing.T) {
	deep := value(t, strings.Repeat("[", 300)+strings.Repeat("]", 300))
	if _, err := path(t, "$..*..*..*..*..*").Get(deep); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestSet(t *testing.T) {
	for _, c := range [][3]string{
		{`$`, `{"a":1}`, `0`},
		{`$.a`, `{"a":1,"b":2}`, `{"a":0,"b":2}`},
		{`$.x.y['z z']`, `{"a":1}`, `{"a":1,"x":{"y":{"z z":0}}}`},
		{`$.a[(@.length-1)].b`, `{"a":[1,{}]}`, `{"a":[1,{"b":0}]}`},
		{`$.a`, `"text"`, `cannot write to $.a: $ is the string "text", not an object with the key "a"`},
		{`$.a.b`, `{"a":null}`, `cannot write to $.a.b: $.a is null, not an object with the key "b"`},
		{`$.a[1]`, `{"a":[1]}`, `cannot write to $.a[1]: $.a is an array of 1 element, so it has no [1]`},
		{`$.a[0]`, `{}`, `cannot write to $.a[0]: $.a has no value`},
		{`$.a[*]`, `{"a":[1]}`, `cannot write to $.a[*]: only keys and single indexes name a place`},
	} {
		root := value(t, c[1])
		if got := outcome(path(t, c[0]).Set(root, payload.Int(0))); got != c[2] {
			t.Errorf("%s in %s\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
		if payload.JSON(root) != c[1] {
			t.Errorf("%s changed its input", c[0])
		}
	}
}

func mask(payload.Value) payload.Value { return payload.String("*") }

func TestReplace(t *testing.T) {
	const before = `{"k":1,"l":[{"k":2},{"k":3,"m":{"k":4}},5]}`
	for _, c := range [][2]string{
		{`$`, `"*"`},
		{`$..k`, `{"k":"*","l":[{"k":"*"},{"k":"*","m":{"k":"*"}},5]}`},
		{`$.l[*].k`, `{"k":1,"l":[{"k":"*"},{"k":"*","m":{"k":4}},5]}`},
		{`$.l[(@.length-1)]`, `{"k":1,"l":[{"k":2},{"k":3,"m":{"k":4}},"*"]}`},
		{`$.l[1:]`, `{"k":1,"l":[{"k":2},"*","*"]}`},
		{`$.l[:1]`, `{"k":1,"l":["*",{"k":3,"m":{"k":4}},5]}`},
		{`$.l[0,2]`, `{"k":1,"l":["*",{"k":3,"m":{"k":4}},"*"]}`},
		{`$['k','l']`, `{"k":"*","l":"*"}`},
		{`$.l[?(@.k > 2)].m`, `{"k":1,"l":[{"k":2},{"k":3,"m":"*"},5]}`},
		{`$..[?(@.k == 4)]`, `{"k":1,"l":[{"k":2},{"k":3,"m":"*"},5]}`},
		{`$..none`, before},
		{`$.l[9:]`, before},
		{`$.l.length()`, before},
	} {
		root := value(t, before)
		got := path(t, c[0]).Replace(root, mask)
		if payload.JSON(got) != c[1] || payload.JSON(root) != before || (got == root) != (c[1] == before) {
			t.Errorf("%s\n got %s\nwant %s", c[0], payload.JSON(got), c[1])
		}
	}
}

func TestReplaceMasksJustWhatASliceGets(t *testing.T) {
	root := value(t, "[0,1,2]")
	for _, from := range strings.Split(",-5,-3,-1,0,1,3,5", ",") {
		for _, to := range strings.Split("-5,-3,-1,0,1,3,5", ",") {
			p, masked := path(t, "$["+from+":"+to+"]"), []payload.Value{}
			p.Replace(root, func(v payload.Value) payload.Value { masked = append(masked, v); return v })
			if got, want := payload.JSON(payload.NewArray(masked...)), outcome(p.Get(root)); got != want {
				t.Errorf("%s masks %s but gets %s", p, got, want)
			}
		}
	}
}

func TestADefinitePathAllocatesAtMostOnceAStep(t *testing.T) {
	p, root := path(t, "$.orders[1].gift.card"), value(t, shop)
	if n := testing.AllocsPerRun(10, func() { _, _ = p.Get(root) }); n > 4 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkGet(b *testing.B) {
	for name, text := range map[string]string{"definite": "$.orders[1].gift.card", "filter": "$.orders[?(@.total > 10)].id"} {
		p, root := path(b, text), value(b, shop)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = p.Get(root)
			}
		})
	}
}
