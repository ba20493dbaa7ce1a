package intrinsic

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/runtime/jsonpath"
)

const shared = "../../../../shared/"

// expressions visits the text of every field whose name ends in ".$".
func expressions(v payload.Value, visit func(field, text string)) {
	switch v := v.(type) {
	case *payload.Array:
		for _, item := range v.Items() {
			expressions(item, visit)
		}
	case *payload.Object:
		for _, m := range v.Members() {
			text, isText := m.Value.(payload.String)
			if field, ok := strings.CutSuffix(m.Key, ".$"); ok && isText {
				visit(field, string(text))
			}
			expressions(m.Value, visit)
		}
	}
}

func TestResultsRecordedOnAWS(t *testing.T) {
	recordings, err := os.ReadFile(shared + "conformance/cases/intrinsic_functions.jsonl")
	if err != nil {
		t.Skip("the recordings are absent:", err)
	}
	compared := 0
	for line := range strings.Lines(string(recordings)) {
		recording := newEnv(t, line).input
		events := payload.Field(recording, "events").(*payload.Array).Items()
		output, _ := payload.Field(events[len(events)-1], "executionSucceededEventDetails", "output").(payload.String)
		expressions(payload.Field(recording, "definition"), func(field, text string) {
			if !strings.HasPrefix(text, prefix) || strings.Contains(text, "$$") || strings.Contains(string(output), "<any>") {
				return
			}
			want := payload.JSON(payload.Field(newEnv(t, string(output)).input, field))
			if got := outcome(text, newEnv(t, string(payload.Field(recording, "input").(payload.String)))); got != want {
				t.Errorf("%s: %s gives %s, want %s", payload.Field(recording, "id"), text, got, want)
			}
			compared++
		})
	}
	if t.Log(compared, "results compared"); compared == 0 {
		t.Error("no recording was compared")
	}
}

func TestRealDefinitionsParse(t *testing.T) {
	files, _ := filepath.Glob(shared + "real/definitions/*.json")
	if len(files) == 0 {
		t.Skip("the real definitions are absent")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		definition, _ := payload.Parse(string(content)) // nil for one that is broken at the source
		expressions(definition, func(_, text string) {
			var err error
			if strings.HasPrefix(text, "$") {
				_, err = jsonpath.Parse(text)
			} else {
				_, err = Parse(text)
			}
			if err != nil && !strings.Contains(text, "${") {
				t.Errorf("%s: %s: %v", filepath.Base(file), text, err)
			}
		})
	}
}
