package asl_test

import (
	"strings"
	"testing"

	"stepback/runtime/asl"
)

func TestStatesKnowTheirPlaceInTheFile(t *testing.T) {
	const definition = `{"StartAt": "É", "States": {
  "É": {"Type": "Parallel", "End": true, "Branches": [{"StartAt": "In", "States": {
    "In": {"Type": "Succeed"}}}]}}}`
	const template = "Definition:\n  States:\n    É:\n      Branches:\n        - States:\n            In:\n"
	locate := func(path []string, _ bool) int { return strings.Index(template, path[len(path)-1]+":") }
	check := func(m *asl.Machine, err error, want asl.Position) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if got := m.State("In").Position(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	m, err := asl.Parse(asl.Source{File: "m.json", JSON: definition})
	check(m, err, asl.Position{File: "m.json", Line: 3, Column: 5})
	m, err = asl.Parse(asl.Source{File: "t.yaml", JSON: definition, Text: template, Locate: locate})
	check(m, err, asl.Position{File: "t.yaml", Line: 6, Column: 13})
	m, err = asl.FromValue(m.Source, "")
	check(m, err, asl.Position{})
}
