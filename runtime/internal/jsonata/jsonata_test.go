package jsonata

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"stepback/history/payload"
)

const testVariables = `{
	"states": {"input": {"z": 1.50, "big": 9007199254740993, "m": "<é>", "nothing": null,
		"items": [{"id": 1, "tags": ["a"]}, {"id": 2, "tags": []}, {"id": 3, "tags": ["b", "c"]}]}},
	"total": 7}`

// outcome is the result's JSON, "" for undefined, or the error's text.
func outcome(t testing.TB, source string) string {
	expr, err := Parse(source)
	if err != nil {
		return err.Error()
	}
	v, err := expr.Eval(testEnv(nil, mustJSON(t, testVariables)))
	if err != nil {
		return err.Error()
	}
	return payload.JSON(v)
}

type example struct{ source, want string }

func checkResults(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := outcome(t, e.source); got != e.want {
			t.Errorf("%s\n got %s\nwant %s", e.source, got, e.want)
		}
	}
}

func TestPayloadsPassThrough(t *testing.T) {
	checkResults(t, []example{
		{`$states.input.z`, `1.50`},
		{`$states.input.z * 1`, `1.5`},
		{`$states.input.{"z": z, "a": big, "2": m, "1": nothing, "gone": absent}`, `{"z":1.50,"a":9007199254740993,"2":"<é>","1":null}`},
		{`$merge([{"b": 1, "a": 2}, {"c": 3, "b": 4}])`, `{"b":4,"a":2,"c":3}`},
		{`$keys($states.input)`, `["z","big","m","nothing","items"]`},
		{`$states.input.items.tags`, `["a","b","c"]`},
		{`$states.input.items[id = 2].tags`, `[]`},
		{`$states.input.items[id = 2].id[]`, `[2]`},
		{`$states.input.items[id = 9]`, ``},
		{`$states.input ~> |$|{"z": 2}, ["m", "items"]|`, `{"z":2,"big":9007199254740993,"nothing":null}`},
		{`($x := {"n": 1}; {"a": $x, "b": $x} ~> |a|{"n": 2}|)`, `{"a":{"n":2},"b":{"n":1}}`},
		{`$total + 1`, `8`},
		{`$distinct([{"a": 1, "b": 2}, {"b": 2, "a": 1.0}, 0, -0, "0"])`, `[{"a":1,"b":2},0,"0"]`},
		{`$sort(["\uffff", "😀", "z"])`, "[\"z\",\"😀\",\"\uffff\"]"},
		{`$base64decode($base64encode("é😀"))`, `"é😀"`},
	})
}

func TestUntouchedContainersAreShared(t *testing.T) {
	input := mustJSON(t, `{"kept": {"list": [1, 2]}, "edited": {}}`)
	for _, source := range []string{`$`, `{"kept": kept}`, `$merge([$, {"x": 1}])`, `$ ~> |edited|{"x": 1}|`} {
		expr, _ := Parse(source)
		if got, err := expr.Eval(Env{Input: input}); err != nil || payload.Field(got, "kept") != payload.Field(input, "kept") {
			t.Errorf("%s copies what it does not change (error %v)", source, err)
		}
	}
}

func TestSlipsGetAHint(t *testing.T) {
	checkResults(t, []example{
		{`$lengt("a")`, `T1006: there is no function $lengt; did you mean $length?`},
		{`($twice := function($n) { 2 * $n }; $twise(1))`, `T1006: there is no function $twise; did you mean $twice?`},
		{`($sum := nothing; $sum(1))`, `T1006: there is no function $sum`},
	})
	for source, want := range map[string]string{
		`a == 1`:  `S0211: "=" stands where a value should be: JSONata compares with "=" and "!="`,
		`a !== 1`: `S0211: "=" stands where a value should be: JSONata compares with "=" and "!="`,
		`a && b`:  `S0211: "&" stands where a value should be: JSONata joins conditions with "and"`,
		`= 1`:     `S0211: "=" stands where a value should be`,
	} {
		if _, err := Parse(source); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestAWSFunctions(t *testing.T) {
	checkResults(t, []example{
		{`$partition([1, 2, 3, 4, 5], 2.9)`, `[[1,2],[3,4],[5]]`},
		{`$partition([0], 2)`, `[[0]]`},
		{`$partition([], 2)`, ``},
		{`$partition([1], 0)`, ``},
		{`$partition([1, 2])`, `[[1,2]]`},
		{`$partition([1], -1)`, `U1004: the chunk size of $partition cannot be negative, but is the number -1`},
		{`$range(0, 6, 2)`, `[0,2,4,6]`},
		{`$range(1, 9, 9)`, `1`},
		{`$range(3.7, -1, -2)`, `[3,1,-1]`},
		{`$range(3, 1, 1)`, ``},
		{`$range(0, 1, 0.5)`, ``},
		{`$range(1, 4)`, ``},
		{`$range(-2.6, 0, 1)`, `[-2,-1,0]`},
		{`$parse('[{"k": 1, "k": 2}]')`, `U1004: $parse needs JSON, but got the string "[{\"k\": 1, \"k\": 2}]": the key "k" is repeated`},
		{`$parse('[1e309]')`, `U1004: $parse needs JSON, but got the string "[1e309]": a number is too large for a double`},
		{`$string([$power(2, 63), 0.1 + 0.2])`, `"[9223372036854776000,0.3]"`},
		{`$hash("abc", "MD5")`, `"900150983cd24fb0d6963f7d28e17f72"`},
		{`$hash("abc", "SHA-1")`, `"a9993e364706816aba3e25717850c26c9cd0d89d"`},
		{`["SHA-256", "SHA-384", "SHA-512"].$substring($hash("abc", $), 0, 8)`, `["ba7816bf","cb00753f","ddaf35a1"]`},
		{`$parse('{"z": 1.0, "a": [null]}')`, `{"z":1.0,"a":[null]}`},
		{`$parse("{")`, `U1004: $parse needs JSON, but got the string "{": line 1, column 2: the text stops before the JSON value is complete`},
		{`$random(42)`, `0.7275636800328681`},
		{`$random() != $random() and $random() < 1`, `true`},
		{`$contains($uuid(), /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/)`, `true`},
		{`[$now(), $millis(), $now("[H01]:[m] [Z]", "-0330")]`, `["2024-02-29T13:04:05.006Z",1709211845006,"09:34 -03:30"]`},
		{`$eval("1")`, `T1006: there is no function $eval`},
	})
}

func TestSameSeedGivesSameResult(t *testing.T) {
	const source = `[$random(), $uuid(), $shuffle([1..20])]`
	if first, second := outcome(t, source), outcome(t, source); first != second || first[0] != '[' {
		t.Errorf("got %s, then %s", first, second)
	}
}

func TestMessagesSayWhatWasThere(t *testing.T) {
	checkResults(t, []example{
		{`$states.input.m + 1`, `T2001: the left side of "+" must be a number, but is the string "<é>"`},
		{`$uppercase($states.input.z)`, `T0410: argument 1 of $uppercase must be a string, but is the number 1.50`},
		{`$sum($states.input.items)`, `T0412: each item of argument 1 of $sum must be a number, but one is the object {"id":1,"tags":["a"]}`},
		{`sum([1])`, `T1005: sum is not a function: did you mean $sum?`},
		{`{"a": [$sum]}`, `U1002: unsupported result type: the result is or holds a function, which is not JSON`},
		{`[1, 2`, `S0203: expected "]" before the end of the expression`},
		{`$contains("a", /a**/)`, `U1003: the regular expression "/a**/" cannot be used: invalid nested repetition operator`},
	})
}

func TestErrorPositions(t *testing.T) {
	for source, want := range map[string]int{`1 + )`: 4, `1 + "a"`: 2, `[1, $sqrt(-$abs(1))]`: 4} {
		expr, err := Parse(source)
		if err == nil {
			_, err = expr.Eval(Env{})
		}
		if failure := (*Error)(nil); !errors.As(err, &failure) || failure.Position != want {
			t.Errorf("%s: got %#v, want position %d", source, err, want)
		}
	}
}

func TestRegularExpressions(t *testing.T) {
	checkResults(t, []example{
		{`$replace("aaa", /^a/, "b")`, `"baa"`},
		{`$replace("a\na", /^a/m, "b")`, `"b\nb"`},
		{`$replace("aa aa", /\ba/, "b")`, `"ba ba"`},
		{`$split("a\u00a0b-c", /[\s-]/)`, `["a","b","c"]`},
		{`$match("😀é/", /\u00e9[/]/).index`, `2`},
		{`$match("x", /(?<name>x)(y)?/).groups`, `["x",null]`},
		{`$match("id=12, n=3", /(?<=n=)\d+/).match`, `"3"`},
		{`$match("foo.js foo.ts", /(\w+)\.(?!js)(\w+)/).groups`, `["foo","ts"]`},
		{`$replace("1234567", /(\d)(?=(?:\d{3})+$)/, "$1,")`, `"1,234,567"`},
		{`$match("-1 2", /(?<![-\d]+)\d/).match`, `"2"`},
		{`$match("ab aA", /(\w)\1/i).match`, `"aA"`},
		{`$match("'a\" 'b'", /(?<q>['"])\w\k<q>/).match`, `"'b'"`},
		{`$contains($pad("", 100000, "a") & "1", /^(?=.*\d).*?1$/)`, `true`},
		{`$contains($pad("", 5000, "a"), /(a+)+b/)`, `false`},
	})
}

// An empty look-ahead changes nothing but the engine, so the two engines must agree.
func TestRegexEnginesAgree(t *testing.T) {
	for _, pattern := range []string{`a(b|bc)*c`, `(a|ab)(c|bcd)?`, `^\w{2,3}?`, `\bb.+?\b`, `[^a]{2}$`, `(é|B)+`, `(?:ab){2}`} {
		for _, text := range []string{"", "abcbc abcd", "ababab bébb", "c"} {
			source := fmt.Sprintf(`$match(%q, /%s/i)`, text, pattern)
			if plain, other := outcome(t, source), outcome(t, strings.Replace(source, ", /", ", /(?=)", 1)); plain != other {
				t.Errorf("%s gives %s, but by backtracking %s", source, plain, other)
			}
		}
	}
}

var runaways = []string{
	`($f := function($n) { 1 + $f($n) }; $f(1))`,
	`($f := function($s) { $f($s & $s) }; $f("ab"))`,
	`($f := function($a) { $f([[$a], [$a]]) }; $string($f(1)))`,
	`($f := function($o) { $f({"a": $o, "b": $o}) }; $f(1))`,
	`$reduce([1..20000], function($o, $i) { {"a": $o} }, 0)`,
	`($grow := function($f, $n) { $n = 0 ? $f(1) : $grow($f ~> $string, $n - 1) }; $grow($string, 20000))`,
	`$pad("", 1e12)`,
	`$join([1..1000].$string(), $pad("", 1e6))`,
	`$replace($pad("", 1e4), " ", $pad("", 1e5))`,
	`[1..1e15]`,
	`$range(0, 1e300, 1)`,
	`$contains($pad("", 50, "a"), /(?=a)(a+)+b/)`,
	`$contains($pad("", 1e6, "a"), /(a{100}){9}b/)`,
	strings.Repeat("(", 400_000) + "1" + strings.Repeat(")", 400_000),
	strings.Repeat("-", 400_000) + "1",
	"1" + strings.Repeat("+1", 400_000),
	"$a" + strings.Repeat(".b[0]", 400_000),
}

func TestRunawaysEndInAnError(t *testing.T) {
	limit := regexp.MustCompile(`^(U1001|D2014): `)
	for _, source := range runaways {
		if got := outcome(t, source); !limit.MatchString(got) {
			t.Errorf("%.80s gives %.80s", source, got)
		}
	}
}

func TestAWSLimitsAtTheirEdges(t *testing.T) {
	for source, most := range map[string]int{
		`($f := function($n) { $n = 0 ? 0 : 1 + $f($n - 1) }; $f(%d))`: 31,
		`$count([1..%d])`:            873_782,
		`$count($range(1, %d, 1))`:   360_145,
		`$length($pad("", %d, "é"))`: 1<<23 - 1,
	} {
		if got := outcome(t, fmt.Sprintf(source, most)); got != fmt.Sprint(most) {
			t.Errorf("%s at its limit gives %s", source, got)
		}
		if got := outcome(t, fmt.Sprintf(source, most+1)); !strings.Contains(got, "AWS") {
			t.Errorf("%s past its limit gives %s", source, got)
		}
	}
}

func TestNumbersThatAreNotFinite(t *testing.T) {
	checkResults(t, []example{
		{`{"a": [1/0, -1/0, {"b": 0/0}], "c": 1}`, `{"a":["Infinity","-Infinity",{"b":"NaN"}],"c":1}`},
		{`$parseInteger("abc", "0")`, `"NaN"`},
		{`[{"a": 1/0}.a > 1, 0/0 < 1, 0/0 >= 1]`, `[true,false,false]`},
		{`1/0 + 1`, `D1001: a number is out of range: Infinity`},
	})
}

func TestLargeHonestWorkFits(t *testing.T) {
	checkResults(t, []example{
		{`$length($reduce([1..5000], function($s, $i) { $s & "0123456789" }, ""))`, `50000`},
		{`$reduce([1..3000], $append, [])[-1]`, `3000`},
		{`($a := [1..50000]; $sum($map([0..49999], function($i) { $a[$i] })))`, `1250025000`},
		{`($f := function($n, $sum) { $n = 0 ? $sum : $f($n - 1, $sum + 1) }; $f(3000, 0))`, `3000`},
	})
}

func TestReferencesAndContextUse(t *testing.T) {
	for _, e := range []struct{ source, references, context string }{
		{`$states.result.x[0].y + $n`, `[{states [result x y]} {n []}]`, ``},
		{`$count($count) & $f($a.(b).c) ~> $string`, `[{count []} {f []} {a []}]`, ``},
		{`($x := $x; $x.a; function($y) { $y + $z }; $y)`, `[{x []} {z []} {y []}]`, ``},
		{`($f := function() { $g() }; $g := function() { $f() })`, `[]`, ``},
		{`[$a@$x.b#$i[$i > $x]{k: $x}, $i]`, `[{a []} {i []}]`, ``},
		{`$a[b = $]^(c).{"d": d} ~> |e|{"f": f}|`, `[{a []}]`, ``},
		{`states.input`, `[]`, `states`},
		{`{"a": $string($)}`, `[]`, `$`},
		{`$a[b = $$.c]`, `[{a []}]`, `$$`},
	} {
		expr, err := Parse(e.source)
		if err != nil {
			t.Fatal(err)
		}
		if references, context := fmt.Sprint(expr.References()), expr.ContextUse(); references != e.references || context != e.context {
			t.Errorf("%s: got %s and %q, want %s and %q", e.source, references, context, e.references, e.context)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	expr, _ := Parse(`($n := $; $replace("a", /a/, $string($n)))`)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if got, err := expr.Eval(Env{Input: payload.Int(i)}); got != payload.String(payload.Int(i)) {
				t.Errorf("got %v and %v for %d", got, err, i)
			}
		})
	}
	group.Wait()
}

func BenchmarkEval(b *testing.B) {
	items := strings.Repeat(`{"id": 1, "price": 2.5},`, 1000)
	env := testEnv(nil, mustJSON(b, `{"states": {"input": {"n": 1, "items": [`+items+`{}]}}}`))
	for _, e := range []struct{ name, source string }{
		{"field", `$states.input.n`},
		{"object", `{"n": $states.input.n + 1, "first": $states.input.items[0]}`},
		{"sum1000", `$sum($states.input.items[id = 1].price)`},
	} {
		expr, _ := Parse(e.source)
		b.Run(e.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := expr.Eval(env); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
