package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"stepback/cmd/internal/app"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/drive"
	"stepback/samples"
	"stepback/tui"
)

func TestEverySampleRunsToItsEnd(t *testing.T) {
	failing := map[string]string{
		"abandoned-worker":  "Import.Rejected",
		"express-children":  "States.ExceedToleratedFailureThreshold",
		"standard-children": "States.ExceedToleratedFailureThreshold",
		"map-retry":         "Item.Unlucky",
		"parallel-fails":    "Stock.Unavailable",
		"two-pass":          "Letters.NotSent",
	}
	folders, err := os.ReadDir("../../samples")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if !folder.IsDir() || folder.Name() == "lessons" || folder.Name() == "sam-checkout" { // a project, which sam_sample.txtar runs
			continue
		}
		t.Run(folder.Name(), func(t *testing.T) {
			sample, ok := samples.Find(folder.Name())
			if !ok || sample.Title == "" {
				t.Fatal("it has no sample.json with a title")
			}
			if _, err := exec.LookPath("sh"); err != nil && len(sample.Handlers) > 0 {
				t.Skip("its handler needs sh")
			}
			run := runSample(t, sample.Name)
			if want := failing[sample.Name]; want == "" && run.Status() != history.Succeeded || want != "" && (run.Status() != history.Failed || run.Last().Failure.Error != want) {
				t.Errorf("it ends %s with %v; want the error %q", run.Status(), run.Last().Failure, want)
			}
		})
	}
}

func runSample(t *testing.T, name string) *history.Run {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	setup, warnings, err := app.Resolve(app.Spec{Definition: name, Seed: 1})
	must(err)
	if len(warnings) > 0 {
		t.Errorf("warnings: %v", warnings)
	}
	x, err := runtime.Start(setup.Config)
	must(err)
	must(drive.Finish(t.Context(), x, nil))
	return x.Run()
}

func TestTheLessonsManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range app.LessonNames() {
		if !strings.Contains(string(manual), "| `"+name+"` |") {
			t.Errorf("it does not list %s", name)
		}
	}
	_, example, _ := strings.Cut(string(manual), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	lesson, err := tui.ReadLesson(tui.LessonFile{Folder: fstest.MapFS{"example": {Data: []byte(example)}}, Name: "example", Resolve: app.ResolveLesson})
	if err != nil {
		t.Fatal(err)
	}
	if refuted, err := lesson.Print(t.Context(), io.Discard); err != nil || refuted != nil {
		t.Errorf("its example does not hold: %q, %v", refuted, err)
	}
}

func TestEveryLessonHolds(t *testing.T) {
	for _, built := range samples.Lessons() {
		lesson, err := teaching{language: tui.English}.find(built.Name)
		if err != nil {
			t.Fatal(err)
		}
		if refuted, err := lesson.Print(t.Context(), io.Discard); err != nil || refuted != nil {
			t.Errorf("%s: %q, %v", built.Name, refuted, err)
		}
	}
}
