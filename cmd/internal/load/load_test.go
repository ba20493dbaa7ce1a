package load

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// A case is an archive in testdata. Its comment has one load on each line, as
// FILE KEY=VALUE…, and its file "want" has what they all give.
func cases(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	return paths
}

func readArchive(t testing.TB, path string) *txtar.Archive {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// inFolder writes the files into a new folder, and moves there.
func inFolder(t *testing.T, files []txtar.File, encode func(string) string) {
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file.Name), 0o755), os.WriteFile(file.Name, []byte(encode(string(file.Data))), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func unchanged(text string) string { return text }

func report(t *testing.T, loads string) string {
	var out strings.Builder
	for line := range strings.Lines(loads) {
		words, set := strings.Fields(line), map[string]string{}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, "=")
			set[key] = value
		}
		text, err := Text(words[0])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&out, "$ %s", line)
		definitions, err := Definitions(words[0], text, set)
		describeError(&out, err)
		for _, d := range definitions {
			fmt.Fprintf(&out, "%s (%s) type=%q in %s unfilled=%q\n", d.Name, d.ID, d.Workflow, filepath.ToSlash(d.Path), d.Unfilled)
			if d.Source.Undecided != nil {
				fmt.Fprintf(&out, "  undecided: %v\n", []asl.OpenKey(d.Source.Undecided))
			}
			if describeError(&out, d.Err); d.Err != nil {
				continue
			}
			m, err := asl.Parse(d.Source)
			if describeError(&out, err); err == nil {
				for _, state := range m.States {
					fmt.Fprintf(&out, "  %s: %s\n", state.Name, payload.JSON(state.Source))
				}
			}
		}
	}
	return out.String()
}

// describeError gives a problem's place and what is written there. Its wording is asl's to test.
func describeError(out *strings.Builder, err error) {
	var problems asl.Problems
	if !errors.As(err, &problems) && err != nil {
		fmt.Fprintf(out, "  error: %v\n", err)
	}
	for _, p := range problems {
		text, _ := Text(p.File)
		line := []rune(strings.TrimRight(strings.Split(text, "\n")[p.Line-1], "\r"))
		fmt.Fprintf(out, "  problem at %s:%d:%d: %.24s\n", filepath.ToSlash(p.File), p.Line, p.Column, string(line[min(p.Column-1, len(line)):]))
	}
}

func TestFormats(t *testing.T) {
	encodings := map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	}
	for _, path := range cases(t) {
		absolute, _ := filepath.Abs(path)
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := readArchive(t, path)
			files, want := archive.Files[:len(archive.Files)-1], &archive.Files[len(archive.Files)-1]
			inFolder(t, files, unchanged)
			got := report(t, string(archive.Comment))
			if os.Getenv("UPDATE") != "" {
				want.Data = []byte(got)
				if err := os.WriteFile(absolute, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Fatalf("got\n%s\nwant\n%s", got, want.Data)
			}
			for name, encode := range encodings {
				inFolder(t, files, encode)
				if other := report(t, string(archive.Comment)); other != got {
					t.Errorf("with %s, got\n%s", name, other)
				}
			}
		})
	}
}

func TestRealDefinitions(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/real/definitions/*")
	if len(paths) == 0 {
		t.Skip("the outside data in ../shared is absent")
	}
	for _, path := range paths {
		text, err := Text(path)
		if err != nil {
			t.Fatal(err)
		}
		// With something to set, plain JSON goes through the loader's own parser too.
		for _, set := range []map[string]string{nil, {"unused": ""}} {
			definitions, err := Definitions(path, text, set)
			if err == nil {
				if err = definitions[0].Err; err == nil {
					_, err = asl.Parse(definitions[0].Source)
					if warnings := asl.Warnings(definitions[0].Source); len(warnings) > 0 {
						t.Error(warnings)
					}
				}
			}
			broken := slices.Contains([]string{"sfn-iot-data-analytics-dataset", "shared-fallback-state-jsonata"}, baseName(path))
			if broken != (err != nil) {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
	if found := Scan(filepath.Dir(paths[0])); len(found) != len(paths) {
		t.Errorf("Scan found %d of %d", len(found), len(paths))
	}
}

func doubling(first, format string) string {
	for i := range 40 {
		first += fmt.Sprintf(format, i+1, i)
	}
	return first
}

func TestLimits(t *testing.T) {
	const resource = "resource \"aws_sfn_state_machine\" \"m\" {\n definition = %s\n}\n"
	var stairs strings.Builder
	for i := range 1500 {
		stairs.WriteString(strings.Repeat(" ", i) + "a:\n")
	}
	for name, text := range map[string]string{
		"brackets.json":   strings.Repeat("[", 2_000_000),
		"brackets.yaml":   "a: " + strings.Repeat("[", 2_000_000),
		"dashes.yaml":     strings.Repeat("- ", 1_000_000),
		"stairs.yaml":     stairs.String(),
		"flow.yaml":       "[" + strings.Repeat("a,", 2_000_000),
		"deep.yaml":       "a: " + strings.Repeat("[", 20_000),
		"large.yaml":      "a: " + strings.Repeat("b", maxYAML),
		"aliases.yaml":    doubling("a0: &a0 [x]\n", "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n"),
		"merges.yaml":     doubling("a0: &a0 {x: 1}\n", "a%[1]d: &a%[1]d {<<: [*a%[2]d, *a%[2]d]}\n"),
		"conditions.yaml": "Conditions: {C: !Not [!Condition C]}\nResources: {M: {Type: AWS::Serverless::StateMachine, Properties: {Definition: !If [C, a, b]}}}",
		"serverless.yml":  doubling("stepFunctions: {stateMachines: {m: {definition: '${self:a40}'}}}\na0: "+strings.Repeat("x", 10000)+"\n", "a%[1]d: ${self:a%[2]d}${self:a%[2]d}\n"),
		"parentheses.tf":  fmt.Sprintf(resource, strings.Repeat("(", 400_000)),
		"negations.tf":    fmt.Sprintf(resource, strings.Repeat("!", 400_000)+"true"),
		"cycle.tf":        fmt.Sprintf(resource, "local.a") + "locals {\n a = local.a\n}\n",
		"locals.tf":       fmt.Sprintf(resource, "jsonencode(local.a40)") + doubling("locals {\n a0 = 1\n", " a%[1]d = [local.a%[2]d, local.a%[2]d]\n") + "}\n",
		"loops.tf":        fmt.Sprintf(resource, "[for a in range(1000) : [for b in range(1000) : [for c in local.l : c]]]") + "locals {\n l = range(1000)\n}\n",
		"product.tf":      fmt.Sprintf(resource, "setproduct(range(1000), range(1000), range(1000))"),
		"tried.tf":        fmt.Sprintf(resource, `try(indent(1e12, "a\nb"), "")`),
		"exponent.tf":     fmt.Sprintf(resource, "1e999999999 + 1"),
		"machines.yaml":   "Resources:\n" + strings.Repeat("  M: {Type: AWS::Serverless::StateMachine}\n", maxMachines+1),
		"heredoc.tf":      fmt.Sprintf(resource, "<<E\n"+strings.Repeat("line\n", 100_000)+"E"),
		"padding.tf":      fmt.Sprintf(resource, `format("%99999999999s", "a")`),
	} {
		t.Run(name, func(t *testing.T) {
			definitions, err := Definitions(filepath.Join(t.TempDir(), name), text, nil)
			if err == nil {
				if err = definitions[0].Err; err == nil {
					_, err = asl.Parse(definitions[0].Source)
				}
			}
			if !errors.Is(err, asl.ErrLimit) || !strings.Contains(err.Error(), name) {
				t.Errorf("got %.300v", err)
			}
		})
	}
}

func TestReading(t *testing.T) {
	inFolder(t, []txtar.File{{Name: "in/bad.json", Data: []byte("{\n  \"a\": ,\n}")}, {Name: "ok.json", Data: []byte("\uFEFF[1.0]")}}, unchanged)
	for path, want := range map[string]string{"in/bad.json": "in/bad.json:2:8: ", "in": "in: this is a folder", "none": "none: ", "ok.json": "[1.0]"} {
		value, err := JSON(path)
		got := payload.JSON(value)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := readText("ok.json", 3); err == nil {
		t.Error("a file past the limit was read")
	}
	long := strings.Repeat("stream ", 500_000)
	if text, err := readStream(strings.NewReader(long), int64(len(long))); text != long {
		t.Errorf("a stream at the limit gave %d bytes, %v", len(text), err)
	}
	if _, err := readStream(strings.NewReader(long), int64(len(long))-1); err == nil {
		t.Error("a stream past the limit was read")
	}
}

// The server reads its mock file for each execution that names a test case.
func TestAFileReadAgainIsNotedOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mocks.json")
	for range 3 {
		_, _ = Text(path)
	}
	noted := 0
	for input := range inputs.Range {
		if input == path {
			noted++
		}
	}
	if noted != 1 {
		t.Errorf("it is noted %d times", noted)
	}
}

func TestAManifestCannotNameStdin(t *testing.T) {
	inFolder(t, []txtar.File{{Name: "manifest.json", Data: []byte(`{"ResultFiles": {"FAILED": [{"Key": "run/-"}]}}`)}}, unchanged)
	results, err := ReadResults("manifest.json")
	if _, read := inputs.Load("-"); read || err != nil || len(results.Absent) != 1 {
		t.Errorf("got %+v and %v; stdin was read: %v", results, err, read)
	}
}

func TestFunctionNames(t *testing.T) {
	for function, want := range map[string]string{
		"Charge":      "Charge",
		"Charge:live": "Charge",
		"arn:aws:lambda:us-east-1:123456789012:function:Charge:$LATEST": "Charge",
		"arn:aws:lambda:${AWS::Region}:1:function:${Charge}":            "Charge",
		"123456789012:function:Charge":                                  "Charge",
		"${Charge.Arn}:7":                                               "Charge",
		"${aws_lambda_function.charge.arn}":                             "charge",
	} {
		if name := FunctionName(function); name != want {
			t.Errorf("%s: got %s, want %s", function, name, want)
		}
	}
}

func TestScan(t *testing.T) {
	inFolder(t, txtar.Parse([]byte(`
-- a/deep.yaml --
StartAt: A
States: {}
-- a/main.tf --
resource "aws_sfn_state_machine" "m" {}
-- a/other.tf --
resource "aws_s3_bucket" "b" {}
-- run.json --
{"events": [{"id": 1, "previousEventId": 0, "type": "ExecutionStarted", "timestamp": 1}]}
-- template.yaml --
Resources: {M: {Type: AWS::Serverless::StateMachine}}
-- package.json --
{"name": "x"}
-- node_modules/m.json --
{"StartAt": "A", "States": {}}
-- .hidden/m.json --
{"StartAt": "A", "States": {}}
`)).Files, unchanged)
	var got []string
	for _, f := range Scan(".") {
		got = append(got, fmt.Sprint(filepath.ToSlash(f.Path), " ", f.History))
	}
	if want := []string{"run.json true", "template.yaml false", "a/deep.yaml false", "a/main.tf false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDefinitions(f *testing.F) {
	for _, path := range cases(f) {
		for _, file := range readArchive(f, path).Files {
			f.Add(string(file.Data), hasYAMLName(file.Name))
		}
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, yaml bool) {
		path := filepath.Join(folder, "machine")
		if yaml {
			path += ".yaml"
		}
		definitions, err := Definitions(path, text, map[string]string{"Stage": `"`})
		if (err == nil) == (len(definitions) == 0) {
			t.Fatalf("%d definitions, and the error %v", len(definitions), err)
		}
		for _, d := range definitions {
			if d.Err != nil {
				continue
			}
			_, _ = asl.Parse(d.Source)
			if locate := d.Source.Locate; locate != nil {
				if at := locate([]string{"States", "A", "Next"}, false); at < 0 || at > len(d.Source.Text) {
					t.Fatalf("offset %d is outside the file", at)
				}
			}
		}
	})
}

func BenchmarkYAML(b *testing.B) {
	for _, states := range []int{1000, 10000} {
		var text strings.Builder
		text.WriteString("StartAt: S0\nStates:\n")
		for i := range states {
			fmt.Fprintf(&text, "  S%d:\n    Type: Pass\n    Next: S%d\n", i, i+1)
		}
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			for b.Loop() {
				if _, err := Definitions("m.yaml", text.String(), nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
