package asl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// chain is a machine of n states, in which each leads to the state that next names.
func chain(n int, next string) string {
	var text strings.Builder
	text.WriteString(`{"StartAt": "State 0", "States": {` + "\n")
	for i := range n - 1 {
		fmt.Fprintf(&text, `"State %d": {"Type": "Task", "Resource": "arn:aws:states:::lambda:invoke", "Parameters": {"id.$": "$.id"},
			"Retry": [{"ErrorEquals": ["States.ALL"]}], "Assign": {"v%[1]d": 1}, "Next": "%s %d"},`+"\n", i, next, i+1)
	}
	fmt.Fprintf(&text, `"State %d": {"Type": "Succeed"}}}`, n-1)
	return text.String()
}

func TestOwnLimits(t *testing.T) {
	for definition, want := range map[string]string{
		strings.Repeat("[", 2_000_000):          "it is nested more than 1000 deep",
		"[" + strings.Repeat("0,", 1_000_000):   "it holds more than 1000000 values",
		`"` + strings.Repeat("x", 16<<20) + `"`: "it is larger than 16 MiB",
	} {
		_, err := asl.Parse(asl.Source{File: "f.json", JSON: definition})
		if !errors.Is(err, asl.ErrLimit) || err.Error() != "f.json: the definition is past stepback's limits: "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	var doubled payload.Value = payload.Null{}
	for range 40 {
		doubled = payload.NewArray(doubled, doubled)
	}
	if _, err := asl.FromValue(doubled, ""); !errors.Is(err, asl.ErrLimit) {
		t.Errorf("a value that doubles forty times gives %v", err)
	}
}

func TestDeepExpressionsAreRefusedBriefly(t *testing.T) {
	const depth = 400_000
	for _, field := range []string{
		`"QueryLanguage": "JSONata", "Output": "{% ` + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + ` %}"`,
		`"InputPath": "$[?` + strings.Repeat("(", depth) + "@.a" + strings.Repeat(")", depth) + `]"`,
		`"QueryLanguage": "JSONata", "Output": "{% ` + strings.Repeat("1+", depth) + `1 %}"`,
		`"InputPath": "$` + strings.Repeat(".a", depth) + `"`,
		`"Parameters": {"a.$": "` + strings.Repeat("States.Array(", depth) + strings.Repeat(")", depth) + `"}`,
	} {
		_, err := asl.Parse(asl.Source{JSON: `{"StartAt": "A", "States": {"A": {"Type": "Pass", "End": true, ` + field + `}}}`})
		if !errors.Is(err, asl.ErrLimit) || len(err.Error()) > 600 {
			t.Errorf("%.40s gives %.700v", field, err)
		}
	}
}

func TestSizeQuota(t *testing.T) {
	source := asl.Source{JSON: `{"Comment": "` + strings.Repeat("x", 1<<20) + `", "StartAt": "A", "States": {"A": {"Type": "Succeed"}}}`}
	if _, err := asl.Parse(source); err != nil {
		t.Error(err)
	}
	source.SizeQuota = true
	if _, err := asl.Parse(source); err == nil || !strings.Contains(err.Error(), "AWS allows 1048576") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAThousandMistakesAreListed(t *testing.T) {
	_, err := asl.Parse(asl.Source{JSON: chain(1201, "Nowhere near")})
	var problems asl.Problems
	if !errors.As(err, &problems) || len(problems) != 1001 || problems[1000].Message != "200 more mistakes are not listed" {
		t.Errorf("got %d problems", len(problems))
	}
}

// checkAnyText checks that text gives a whole machine, or problems that are in order and fit to print.
func checkAnyText(t *testing.T, definition string) {
	t.Helper()
	m, err := asl.Parse(asl.Source{JSON: definition})
	var problems asl.Problems
	switch {
	case err == nil:
		checkWhole(t, m)
	case errors.As(err, &problems):
		for i, p := range problems {
			shown := p.Message + p.SourceLine + p.Suggestion
			if p.Message == "" || payload.Printable(shown) != shown || p.Column < 1 || i > 0 && p.Line < problems[i-1].Line {
				t.Fatalf("%q gives %+q", definition, p)
			}
		}
	case !errors.Is(err, asl.ErrLimit):
		t.Fatalf("%q gives %v", definition, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, "testdata/valid/jsonpath.json"))
	f.Add(read(f, "testdata/valid/jsonata.json"))
	f.Add(`{"StartAt": ${a}, "States": {"${b}": {"Type": "Choice", "${c}": 1, "Choices": [${d}]}}}`)
	for _, file := range archives(f) {
		for _, seed := range txtar.Parse([]byte(read(f, file))).Files {
			if strings.HasSuffix(seed.Name, ".json") {
				f.Add(string(seed.Data))
			}
		}
	}
	f.Fuzz(checkAnyText)
}

func BenchmarkParse(b *testing.B) {
	for _, states := range []int{100, 1000, 10_000} {
		source := asl.Source{JSON: chain(states, "State")}
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := asl.Parse(source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
