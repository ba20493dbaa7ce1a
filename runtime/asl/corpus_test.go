package asl_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// outside lists files of the data that is kept beside the project.
func outside(t *testing.T, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("../../../shared", pattern))
	if len(files) == 0 {
		t.Skipf("../shared/%s is not beside the project", pattern)
	}
	return files
}

func read(t testing.TB, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func text(v payload.Value, keys ...string) string {
	s, _ := payload.Field(v, keys...).(payload.String)
	return string(s)
}

// recordings calls f with each execution, or refusal, that was recorded on AWS.
func recordings(t *testing.T, f func(recording payload.Value, source asl.Source)) {
	for _, file := range outside(t, "conformance/cases/*.jsonl") {
		for line := range strings.Lines(read(t, file)) {
			recording, err := payload.Parse(line)
			if err != nil {
				t.Fatal(err)
			}
			source := asl.Source{File: text(recording, "id"), JSON: text(recording, "definition"), Workflow: history.Workflow(text(recording, "type"))}
			if source.JSON == "" {
				source.JSON = payload.Indented(payload.Field(recording, "definition"))
			}
			f(recording, source)
		}
	}
}

var deservesWarning = regexp.MustCompile(`no_token_parameter$|\[(BASE_UNDEFINED_|MAP_CATCH_ERROR_OUTPUT_WITH_RETRY|PARALLEL_CATCH_ERROR_VARIABLE_SAMPLING)|` +
	`base_cases\[BASE_(CONSTANT_LITERALS|VAR)\]|state_pass_result_jsonpaths|ESCAPE_SEQUENCES_STRING_LITERALS`)

func TestRefusesExactlyWhatAWSRefused(t *testing.T) {
	recordings(t, func(recording payload.Value, source asl.Source) {
		m, err := asl.Parse(source)
		switch {
		case text(recording, "compare") == "rejected":
			if !errors.As(err, new(asl.Problems)) {
				t.Errorf("%s: got %v, but AWS said: %s", source.File, err, text(recording, "aws_said"))
			}
		case err != nil:
			t.Error(err)
		default:
			checkWhole(t, m)
			// One recording is of a callback that sends no token, and times out.
			// Seven read a variable that has no value: six fail on it, and one never gets there. Four show that a path stays text.
			deserved := deservesWarning.MatchString(source.File)
			if warnings := asl.Warnings(source); deserved != (len(warnings) > 0) {
				t.Errorf("%s ran on AWS, and its warnings are: %v", source.File, warnings)
			}
		}
	})
}

func TestRealDefinitions(t *testing.T) {
	for _, file := range outside(t, "real/definitions/*.json") {
		name := filepath.Base(file)
		broken := strings.HasPrefix(name, "sfn-iot-data-analytics-dataset") || strings.HasPrefix(name, "shared-fallback-state-jsonata")
		m, err := asl.Parse(asl.Source{File: name, JSON: read(t, file)})
		var problems asl.Problems
		switch {
		case broken:
			if t.Log(err); !errors.As(err, &problems) || len(problems) != 1 {
				t.Errorf("%s has one mistake, got: %v", name, err)
			}
		case err != nil:
			t.Error(err)
		default:
			checkWhole(t, m)
			if warnings := asl.Warnings(asl.Source{File: name, JSON: read(t, file)}); len(warnings) > 0 {
				t.Errorf("%s has warnings: %v", name, warnings)
			}
		}
	}
}
