package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// faked is a run under --fake. The error says why it did not start, or did not come to its end.
func faked(t *testing.T, spec Spec) (*Setup, *history.Run, error) {
	spec.Fake = true
	setup, _, err := Resolve(spec)
	if err != nil {
		return nil, nil, err
	}
	x, err := runtime.Start(setup.Config)
	if err != nil {
		return nil, nil, err
	}
	return setup, x.Run(), drive.Finish(t.Context(), x, nil)
}

func TestMadeUpDataFitsEverydayMachines(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/fake.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	var children []string
	for _, file := range archive.Files {
		if err := os.WriteFile(file.Name, file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(file.Name, ".child") {
			children = append(children, file.Name+"="+file.Name)
		}
	}
	for _, file := range archive.Files {
		setup, run, err := faked(t, Spec{Definition: file.Name, Machines: children, Repeatable: true})
		if err != nil {
			t.Errorf("%s: %v", file.Name, err)
			continue
		}
		if broken := probe.Breakage(run, nil); run.Status() != history.Succeeded || broken != nil {
			t.Errorf("%s: %s %v %v", file.Name, run.Status(), run.Last().Failure, broken)
			continue
		}
		entered := map[string]bool{}
		probe.Top(run).Walk(func(_ probe.Scope, visit *timeline.Node) { entered[visit.Name] = true })
		for _, state := range setup.Definition.States {
			if strings.HasPrefix(state.Name, "Must") && !entered[state.Name] {
				t.Errorf("%s: the run does not come to %q", file.Name, state.Name)
			}
		}
	}
}

// The manual lists the same three.
func TestRealDefinitionsSucceedOnMadeUpData(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/real/definitions/*")
	if len(paths) == 0 {
		t.Skip("it needs ../shared/real/definitions")
	}
	faulty := []string{"distributed-data-stream-aggregator--data-extraction-child", "sfn-iot-data-analytics-dataset", "shared-fallback-state-jsonata"}
	for _, path := range paths {
		for seed := range int64(2) {
			_, run, err := faked(t, Spec{Definition: path, Seed: seed + 1})
			succeeds := err == nil && run.Status() == history.Succeeded && probe.Breakage(run, nil) == nil
			if name := strings.TrimSuffix(filepath.Base(path), ".asl.json"); succeeds == slices.Contains(faulty, name) {
				t.Errorf("with seed %d, whether %s succeeds is %t (%v)", seed+1, name, succeeds, err)
			}
		}
	}
}

func TestAReloadMakesUpOnlyThePlaceholdersThatTheRunHad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.asl.json")
	if err := os.WriteFile(path, []byte(`{"StartAt": "A", "States": {"A": {"Type": "Wait", "Seconds": "${Delay}", "End": true}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	setup, _, err := Resolve(Spec{Definition: path})
	if err != nil {
		t.Fatal(err)
	}
	configs := []runtime.Config{setup.Fit(setup.Fill(setup.Config)), setup.Config}
	for unfilled, c := range configs {
		x, err := runtime.Start(c)
		if err != nil {
			t.Fatal(err)
		}
		files, _, err := setup.Reload(x.Run())
		if err != nil {
			t.Fatal(err)
		}
		if marked := x.Run().Faked().PlaceholderNames(); len(files.Machine.Placeholders) != unfilled || len(marked) != 1-unfilled {
			t.Errorf("the reload leaves %v unfilled, and the run marks %v as made up", files.Machine.Placeholders, marked)
		}
	}
}
