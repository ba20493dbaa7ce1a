package tui

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"stepback/history"
	"stepback/history/payload"
)

// plainFiles protects every file that exists.
type plainFiles struct {
	warnings []string
	saving   func() // if set, it is called in place of a save
}

func (f plainFiles) Save(run *history.Run, path string, confirmed bool) ([]string, error) {
	if f.saving != nil {
		f.saving()
		return nil, nil
	}
	var text bytes.Buffer
	return f.warnings, errors.Join(run.Write(&text), f.put(path, text.String(), confirmed))
}

func (f plainFiles) Export(definition payload.Value, path string, confirmed bool) error {
	return f.put(path, payload.JSON(definition), confirmed)
}

func (f plainFiles) Screenshot(svg, path string, confirmed bool) error {
	return f.put(path, svg, confirmed)
}

func (plainFiles) put(path, text string, confirmed bool) error {
	if _, err := os.Stat(path); err == nil && !confirmed {
		return &Protected{Why: "It is precious"}
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func TestAProtectedFileIsReplacedOnlyAfterYes(t *testing.T) {
	for command, done := range map[string]string{":save ": "Saved 2 events", ":export ": "Wrote the definition", ":screenshot ": "Saved the screen"} {
		path := filepath.Join(t.TempDir(), "old.svg")
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		j := begin(t, shop(), Options{})
		for _, no := range keys("n", "enter", "esc") {
			if j.do(command+path).sees("Replace this file?", "It is precious").do(no).sees("not Replace this"); readFile(path) != "old" {
				t.Fatalf("%s then %s replaced the file", command, no)
			}
		}
		if j.do(command+path, "y").sees(done); readFile(path) == "old" {
			t.Errorf("%s then y left the file", command)
		}
	}
}

func TestASaveWithAWarningIsASave(t *testing.T) {
	j := begin(t, shop(), Options{Files: plainFiles{warnings: keys("matches nothing")}})
	j.do(":save "+filepath.Join(t.TempDir(), "run.json")).sees("Saved 2 events", "matches nothing", "not Not saved")
}
