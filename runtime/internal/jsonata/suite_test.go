package jsonata

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"stepback/history/payload"
)

const suiteFolder = "../../../../shared/expressions/"

// knownFailures are the cases of the suite that do not pass, by id, with the reason.
var knownFailures = map[string]string{}

func readShared(t *testing.T, name string) string {
	text, err := os.ReadFile(suiteFolder + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("JSONata's test suite is not in ../shared")
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustJSON(t testing.TB, text string) payload.Value {
	t.Helper()
	v, err := payload.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func testEnv(input, variables payload.Value) Env {
	return Env{
		Input:    input,
		Variable: func(name string) payload.Value { return payload.Field(variables, name) },
		Now:      time.Date(2024, 2, 29, 13, 4, 5, 6e6, time.UTC),
		Random:   rand.NewPCG(1, 2).Uint64,
	}
}

func textAt(v payload.Value, keys ...string) string {
	text, _ := payload.Field(v, keys...).(payload.String)
	return string(text)
}

func TestOfficialSuite(t *testing.T) {
	datasets := mustJSON(t, readShared(t, "jsonata-datasets.json"))
	passed, total := 0, 0
	for line := range strings.Lines(readShared(t, "jsonata-cases.jsonl")) {
		// A lone surrogate does not survive as UTF-8, so it reaches the parser as an escape.
		c := mustJSON(t, strings.ReplaceAll(line, `'\ud800'`, `'\\ud800'`))
		id, fault := textAt(c, "id"), runSuiteCase(c, datasets)
		switch _, known := knownFailures[id]; {
		case fault != "" && !known:
			t.Errorf("%s: %s\n%s", id, textAt(c, "expr"), fault)
		case fault == "" && known:
			t.Errorf("%s passes: take it off the known failures", id)
		}
		if total++; fault == "" {
			passed++
		}
	}
	t.Logf("%d of %d cases pass", passed, total)
}

// runSuiteCase says what is wrong, or nothing.
func runSuiteCase(c, datasets payload.Value) string {
	input := payload.Field(c, "data")
	if input == nil {
		input = payload.Field(datasets, textAt(c, "dataset"))
	}
	own := limits{nesting: maxDepth, span: 10_000_000, characters: maxSize} // JSONata's, where AWS sets less
	if limit, ok := payload.Field(c, "depth").(payload.Number); ok {
		own.nesting, _ = limit.Int()
	}
	var got payload.Value
	expr, err := Parse(textAt(c, "expr"))
	if err == nil {
		got, err = expr.evalWithin(testEnv(input, payload.Field(c, "bindings")), own)
	}
	want, wantCode := payload.Field(c, "result"), cmp.Or(textAt(c, "code"), textAt(c, "error", "code"))
	var failure *Error
	switch {
	case errors.As(err, &failure) && failure.Code == wantCode:
		return ""
	case err != nil:
		return "got " + err.Error() + ", want " + wantCode + payload.Brief(want, 300)
	case wantCode == "" && (payload.Equal(got, want) || payload.Field(c, "unordered") != nil && sameItems(got, want)):
		return ""
	}
	return "got " + payload.Brief(got, 300) + ", want " + wantCode + payload.Brief(want, 300)
}

func sameItems(a, b payload.Value) bool {
	left := slices.Clone(itemsOf(b))
	for _, item := range itemsOf(a) {
		at := slices.IndexFunc(left, func(other payload.Value) bool { return payload.Equal(item, other) })
		if at < 0 {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return len(left) == 0
}
