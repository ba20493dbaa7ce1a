package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stepback/runtime"
	"stepback/runtime/drive"
)

func TestASampleFillsOnlyWhatWasNotChosen(t *testing.T) {
	for _, c := range []struct {
		name   string
		spec   Spec
		stub   bool
		faults int
	}{
		{"nothing chosen", Spec{}, true, 1},
		{"chosen to be off", Spec{Given: []string{"stub", "fail"}}, false, 0},
		{"no answers", Spec{Answers: NoAnswers}, false, 0},
	} {
		c.spec.Definition = "retry-catch"
		setup, _, err := Resolve(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		if got := setup.Config; got.Stub != c.stub || len(got.Faults) != c.faults {
			t.Errorf("%s: stub is %v, with the faults %v", c.name, got.Stub, got.Faults)
		}
	}
}

func TestWarningsAndErrorsAreValues(t *testing.T) {
	_, warnings, err := Resolve(Spec{Definition: "orders", Placeholders: []string{"Table=t"}, Fail: []string{"Nope"}})
	if !slices.Equal(warnings, []Warning{{Kind: IdlePlaceholder, Subject: "Table"}}) {
		t.Errorf("the warnings are %v", warnings)
	}
	if bad, ok := errors.AsType[*BadValue](err); !ok || bad.Setting != "fail" || bad.Value != "Nope" {
		t.Errorf("the error is %v", err)
	}
}

func TestAFolderGivesTheRunsOfItsHistories(t *testing.T) {
	folder := t.TempDir()
	files := map[string]string{"machine.json": `{"StartAt": "A", "States": {"A": {"Type": "Succeed"}}}`}
	for _, name := range []string{"monday", "tuesday"} {
		setup, _, err := Resolve(Spec{Definition: "orders", Name: name})
		if err != nil {
			t.Fatal(err)
		}
		x, err := runtime.Start(setup.Config)
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := cmp.Or(drive.Finish(t.Context(), x, nil), x.Run().Write(&text)); err != nil {
			t.Fatal(err)
		}
		files[name+".json"] = text.String()
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runs, err := Source{}.Runs(t.Context(), folder, func(string) {})
	if named := Named(runs, "tuesday"); err != nil || len(runs) != 2 || len(named) != 1 || named[0] != runs[1] {
		t.Errorf("got %d runs, %d of them named tuesday, and %v", len(runs), len(named), err)
	}
}
