package intrinsic

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/runtime/internal/scan"
	"stepback/runtime/jsonpath"
)

// fixedEnv resolves every path in one input.
type fixedEnv struct {
	input payload.Value
	draws *rand.PCG
}

func (e fixedEnv) Resolve(p *jsonpath.Path) (payload.Value, error) { return p.Get(e.input) }
func (fixedEnv) Compared(_, _ payload.Value)                       {}
func (fixedEnv) Examined(payload.Value)                            {}
func (e fixedEnv) Random() uint64                                  { return e.draws.Uint64() }

func newEnv(t testing.TB, input string) fixedEnv {
	t.Helper()
	v, err := payload.Parse(input)
	if err != nil {
		t.Fatal(err)
	}
	return fixedEnv{v, rand.NewPCG(1, 2)}
}

func outcome(text string, env Env) string {
	call, err := Parse(text)
	if err != nil {
		return err.Error()
	}
	v, err := call.Eval(env)
	if err != nil {
		return err.Error()
	}
	return payload.JSON(v)
}

var input = `{"a":[1,2,3],"o":{"z":1,"big":9007199254740993,"m":"<é>"},"p":{"z":[null,"x"],"n":{}},"t":"{} and {}",
 "twice":[2,{"a":1,"b":2},2.0,"2",{"b":2,"a":1},[0],[-0],9007199254740993,9007199254740992],"long":"` + strings.Repeat("x", 10_001) + `"}`

var cases = [][2]string{
	{`States.Array()`, `[]`},
	{`States.Array( 'a,)' , -1.50,true,null, $.a[0,1], $.a[(@.length-1)], $.a[?(@ > 2)] )`, `["a,)",-1.50,true,null,[1,2],3,[3]]`},
	{`States.ArrayContains($.a, 2.0)`, `true`},
	{`States.ArrayGetItem($.a, 3)`, `null`},
	{`States.ArrayGetItem($.a, -1)`, `States.ArrayGetItem: argument 2 must be 0 or more, but is the number -1`},
	{`States.ArrayLength($.o)`, `States.ArrayLength: argument 1 ($.o) must be an array, but is an object of 3 keys`},
	{`States.ArrayPartition($.a, 1.5)`, `[[1,2],[3]]`},
	{`States.ArrayPartition($.a, 0)`, `States.ArrayPartition: argument 2 must be 1 or more, but is the number 0`},
	{`States.ArrayRange(5, 0, -2)`, `[5,3,1]`},
	{`States.ArrayRange(1, 0, 2)`, `[]`},
	{`States.ArrayRange(1, 1, -1)`, `[1]`},
	{`States.ArrayRange(1, 2, 0)`, `States.ArrayRange: argument 3 must be a step that does not round to 0, but is the number 0`},
	{`States.ArrayLength(States.ArrayRange(1, 1000, 1))`, `1000`},
	{`States.ArrayRange(0, 1000, 1)`, `States.ArrayRange: the range has 1001 elements, and the limit is 1000`},
	{`States.ArrayLength(States.ArrayUnique($.twice))`, `7`},
	{`States.ArrayUnique(States.Array(9, 2, 17, 7, 2, 1))`, `[17,1,2,7,9]`},
	{`States.ArrayUnique(States.Array('banana', 'cherry', 'apple', 'banana'))`, `["banana","cherry","apple"]`},
	{`States.ArrayUnique(States.Array(true, 1, false, 1.0, null, 1.00))`, `[1.0,null,1,false,true]`},
	{`States.Base64Encode('é')`, `"w6k="`},
	{`States.Base64Decode('w6k')`, `"é"`},
	{`States.Base64Decode('w 6%k=?')`, `"é"`},
	{`States.Base64Decode('w')`, `States.Base64Decode: argument 1 must be Base64, but is the string "w"`},
	{`States.Base64Encode($.long)`, `States.Base64Encode: argument 1 ($.long) has 10001 characters, and the limit is 10000`},
	{`States.Format('\{\} it\'s {}\\{}', '{}', $.p)`, `"{} it's {}\\{z=[null, x], n={}}"`},
	{`States.Format($.t, 1, null)`, `"1 and null"`},
	{`States.Format('')`, `""`},
	{`States.Format('{} {}', 1)`, `States.Format: the template has 2 {}, but the number of values after it is 1`},
	{`States.Format(1)`, `States.Format: argument 1 must be a string, but is the number 1`},
	{`States.Hash('abc', 'MD5')`, `"900150983cd24fb0d6963f7d28e17f72"`},
	{`States.Hash('a', 'CRC')`, `States.Hash: argument 2 must be MD5, SHA-1, SHA-256, SHA-384 or SHA-512, but is the string "CRC"`},
	{`States.JsonMerge($.o, $.p, false)`, `{"z":[null,"x"],"big":9007199254740993,"m":"<é>","n":{}}`},
	{`States.JsonMerge($.o, $.p, true)`, `States.JsonMerge: argument 3 must be false, since AWS merges only shallowly, but is the boolean true`},
	{`States.JsonMerge($.o, $.p)`, `States.JsonMerge takes 3 arguments (two objects and false), but has 2`},
	{`States.JsonToString($.o)`, `"{\"z\":1,\"big\":9007199254740993,\"m\":\"<é>\"}"`},
	{`States.MathAdd(2.5, -1.5)`, `2`},
	{`States.MathAdd(1, 1e10)`, `States.MathAdd: argument 2 must be from -2147483648 to 2147483647, but is the number 1e10`},
	{`States.MathAdd(States.Format('1'), 1)`, `States.MathAdd: argument 1 (from States.Format) must be a number, but is the string "1"`},
	{`States.MathAdd(1, $.a[3])`, `States.MathAdd: argument 2: $.a[3] matches nothing: $.a is an array of 3 elements, so it has no [3]`},
	{`States.MathRandom(0, 1000, 7)`, `236`},
	{`States.MathRandom(10, 26, 42)`, `21`},
	{`States.MathRandom(3, 3)`, `States.MathRandom: the start, 3, must be below the end, 3`},
	{`States.StringSplit('a.b、、c.', '.、')`, `["a","b","c"]`},
	{`States.StringToJson('{"a": 1.0}')`, `{"a":1.0}`},
	{`States.StringToJson(' ')`, `null`},
	{`States.StringToJson('[1')`, `States.StringToJson: argument 1, "[1", is not JSON: line 1, column 3: the text stops before the JSON value is complete`},
	{`States.UUID(1)`, `States.UUID takes no arguments, but has 1`},

	{`States.Fromat('a')`, `"States.Fromat" is not an intrinsic function; did you mean States.Format? (at character 1)`},
	{`States.Array(uuid())`, `"uuid" is not an intrinsic function; did you mean States.UUID? (at character 14)`},
	{`States.Sort($.a)`, `"States.Sort" is not an intrinsic function (at character 1)`},
	{`States.UUID`, `expected '(', but the text ends (at character 12)`},
	{`States.UUID() x`, `more text follows the call (at character 15)`},
	{`States.Array(1,)`, `expected an argument, but found ')' (at character 16)`},
	{`States.Array(1 2)`, `expected ',' or ')', but found '2' (at character 16)`},
	{`States.Array("a")`, `a string goes in single quotes (at character 14)`},
	{`States.Array('a)`, `this quote is never closed (at character 14)`},
	{`States.Array('\"')`, `a backslash escapes only ', {, } and \ (at character 15)`},
	{`States.Array($.a[)`, `expected an index, a slice, a key in quotes, '*' or a filter, but found ')' (at character 18)`},
	{strings.Repeat("States.Array(", 10) + strings.Repeat(")", 10), `[[[[[[[[[[]]]]]]]]]]`},
	{strings.Repeat("States.Array(", 11) + strings.Repeat(")", 11), `calls may be nested at most 10 deep (at character 131)`},
}

func TestCalls(t *testing.T) {
	for _, c := range cases {
		if got := outcome(c[0], newEnv(t, input)); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestMathRandomIncludesItsStartAndExcludesItsEnd(t *testing.T) {
	env, seen := newEnv(t, "{}"), map[string]bool{}
	for range 200 {
		seen[outcome("States.MathRandom(1, 6)", env)] = true
	}
	if got := strings.Join(slices.Sorted(maps.Keys(seen)), ""); got != "12345" {
		t.Errorf("drew %s", got)
	}
}

func TestUUIDFollowsTheDraws(t *testing.T) {
	env := newEnv(t, "{}")
	first, second := outcome("States.UUID()", env), outcome("States.UUID()", env)
	if again := outcome("States.UUID()", newEnv(t, "{}")); first == second || first != again {
		t.Errorf("got %s, %s and, afresh, %s", first, second, again)
	}
}

func TestPathsAndTheirErrorsReachTheCaller(t *testing.T) {
	const text = "States.Array($.none, States.Array('$.no', $$.State), $cart[0])"
	call, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(call.Paths()); got != "[$.none $$.State $cart[0]]" || call.String() != text {
		t.Errorf("%s has the paths %s", call, got)
	}
	_, err = call.Eval(newEnv(t, "{}"))
	if _, ok := errors.AsType[*jsonpath.NotFound](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestArgumentsAreBounded(t *testing.T) {
	text := "States.JsonToString(States.Array(" + strings.Repeat("$,", 4000) + "$))"
	if got := outcome(text, newEnv(t, input)); !strings.Contains(got, "stepback's limit") {
		t.Errorf("got %.80s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(c[0])
	}
	env := newEnv(f, input)
	f.Fuzz(func(t *testing.T, text string) {
		call, err := Parse(text)
		if err != nil {
			if e, ok := errors.AsType[*scan.SyntaxError](err); !ok || e.Character < 1 || e.Character > len(text)+1 {
				t.Fatalf("the error %v has no place in the text", err)
			}
			return
		}
		if v, err := call.Eval(env); err == nil {
			if _, err := payload.Parse(payload.JSON(v)); err != nil {
				t.Fatalf("the result is not JSON: %v", err)
			}
		}
	})
}
