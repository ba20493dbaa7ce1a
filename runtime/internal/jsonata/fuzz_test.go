package jsonata

import (
	"math/rand/v2"
	"strings"
	"testing"

	"stepback/history/payload"
)

func FuzzParseAndEval(f *testing.F) {
	for _, seed := range []string{
		`items@$x.tags#$i[$i > 0]^(>$x.id){$string($i): $x.id}`,
		`(items.tags)[%.id = 1].%.%.{"a": *, "b": **}`,
		`$ ~> |items[id > 1]|{"n": [id..3]}, "tags"|`,
		`($f := λ($a, $b)<a<n>n?:n>{ $b ? $f($a, $b - 1) : $sum($a) }; $f(?, 2)([1]))`,
		`$replace(m, /(?<=<)(.)\1?[^\s]/im, "$1$$") & $split(m, /é/, 2) /* note */`,
		`$fromMillis(1e12, "[FNn,3-3] [D1o] [Yw] [h]:[m][P] [Z0t]", "+0530") ~> $toMillis("[FNn] [D1o] [Yw]")`,
		`[$formatNumber(-z, "#,##0.0#e0;(0%)", {"zero-digit": "0"}), $parseInteger($formatInteger(big, "w;o"), "w")]`,
		`$partition($range(1, 9, 2), 2).$zip($, $sort($, function($a, $b) { $a < $b }))[]`,
	} {
		f.Add(seed)
	}
	variables := mustJSON(f, testVariables)
	f.Fuzz(func(t *testing.T, source string) { checkGivesJSONOrError(t, source, variables) })
}

// Mutation rarely gets past the parser, so this builds expressions from the grammar.
func TestGeneratedExpressions(t *testing.T) {
	leaves := strings.Fields(`items tags id m $ $$ $x $i % * ** 0 -1 2.5 "id" null true [] {} () /a/ $string $append $no`)
	forms := strings.Fields(`_._ _._ _._ _[_] _[] (_) (_;_) [_,_] [_.._] {_:_} _{_:_} _^(_) _^(>_,_) _@$x _#$i ($x:=_) _=_ _&_ _+_ _<_
		_?_:_ _~>_ _(_) _(?,_) function($x){_} |_|_| |_|_,_| $map(_,_) $sort(_) $distinct(_) $string(_) $spread(_) $zip(_,_) $sum(_)`)
	random := rand.New(rand.NewPCG(1, 1))
	var generate func(depth int) string
	generate = func(depth int) string {
		if depth == 0 || random.IntN(5) == 0 {
			return leaves[random.IntN(len(leaves))] + " "
		}
		source := ""
		for i, part := range strings.Split(forms[random.IntN(len(forms))], "_") {
			if i > 0 {
				source += generate(depth - 1)
			}
			source += part
		}
		return source
	}
	variables := mustJSON(t, testVariables)
	for range 20_000 {
		checkGivesJSONOrError(t, "items."+generate(2+random.IntN(3)), variables)
	}
}

func checkGivesJSONOrError(t *testing.T, source string, variables payload.Value) {
	expr, err := Parse(source)
	if err != nil {
		return
	}
	expr.References()
	if v, _ := expr.Eval(testEnv(payload.Field(variables, "states", "input"), variables)); v != nil {
		if _, err := payload.Parse(payload.JSON(v)); err != nil || !isPayload(v) {
			t.Errorf("%s does not give JSON: %v", source, err)
		}
	}
}

// isPayload reports whether no working form is left in v.
func isPayload(v payload.Value) bool {
	object, _ := v.(*payload.Object)
	ok := payload.Kind(v) != payload.Kind(nil)
	for _, m := range object.Members() {
		ok = ok && isPayload(m.Value)
	}
	items, _ := asArray(v)
	for _, item := range items {
		ok = ok && isPayload(item)
	}
	return ok
}
