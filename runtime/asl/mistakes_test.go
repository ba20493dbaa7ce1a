package asl_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"stepback/history"
	"stepback/runtime/asl"
)

// In each archive a definition NAME.json is followed by NAME.want, which is all
// that a user sees. NAME.express.json is a machine of that type.
func TestMistakes(t *testing.T) {
	for _, file := range archives(t) {
		var got txtar.Archive
		want := read(t, file)
		for _, f := range txtar.Parse([]byte(want)).Files {
			name, isDefinition := strings.CutSuffix(f.Name, ".json")
			if !isDefinition {
				continue
			}
			_, workflow, _ := strings.Cut(name, ".")
			_, err := asl.Parse(asl.Source{File: f.Name, JSON: string(f.Data), Workflow: history.Workflow(workflow)})
			if !errors.As(err, new(asl.Problems)) {
				t.Errorf("%s: %s gives %v, not problems", file, f.Name, err)
				got.Files = append(got.Files, f)
				continue
			}
			got.Files = append(got.Files, f, txtar.File{Name: name + ".want", Data: []byte(err.Error() + "\n")})
			_, crlf := asl.Parse(asl.Source{File: f.Name, JSON: strings.ReplaceAll(string(f.Data), "\n", "\r\n"), Workflow: history.Workflow(workflow)})
			if crlf == nil || crlf.Error() != err.Error() {
				t.Errorf("%s: %s with CRLF gives:\n%v", file, f.Name, crlf)
			}
			if !strings.Contains(want, ".want --\n"+err.Error()+"\n") && os.Getenv("UPDATE") == "" {
				t.Errorf("%s: %s gives:\n%v", file, f.Name, err)
			}
		}
		if os.Getenv("UPDATE") != "" {
			if err := os.WriteFile(file, txtar.Format(&got), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if string(txtar.Format(&got)) != want {
			t.Errorf("%s differs; UPDATE=1 refreshes it", file)
		}
	}
}

func archives(t testing.TB) []string {
	files, _ := filepath.Glob("testdata/mistakes/*.txtar")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	return files
}
