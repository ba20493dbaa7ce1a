package load

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each line of the archive's "values" must give what OpenTofu gives, and each of its "errors" must fail in both.
func TestTerraformAgreesWithOpenTofu(t *testing.T) {
	if _, err := exec.LookPath("tofu"); err != nil {
		t.Skip("tofu is not installed")
	}
	files := readArchive(t, "testdata/tofu/expressions.txtar").Files
	lines := func(file txtar.File) []string { return strings.Split(strings.TrimSpace(string(file.Data)), "\n") }
	values, mistakes := lines(files[len(files)-2]), lines(files[len(files)-1])
	inFolder(t, files, unchanged)

	var asked []string
	for _, expression := range values {
		asked = append(asked, "jsonencode("+expression+")")
	}
	for _, expression := range mistakes {
		asked = append(asked, "try(jsonencode("+expression+`), "error")`)
	}
	answers := askTofu(t, asked)
	for i, expression := range append(values, mistakes...) {
		machine := fmt.Sprintf("resource \"aws_sfn_state_machine\" \"m\" {\n definition = jsonencode({ Result = jsonencode(%s) })\n}\n", expression)
		found, err := Definitions("machine.tf", machine, nil)
		if err != nil {
			t.Fatal(err)
		}
		got, want := found[0].Source.JSON, `{"Result":`+quote(answers[i])+"}"
		if i >= len(values) && (answers[i] != "error" || found[0].Err == nil) {
			t.Errorf("%s must fail\n got %s\ntofu %s", expression, got, answers[i])
		} else if i < len(values) && got != want {
			t.Errorf("%s\n got %s %v\ntofu %s", expression, got, found[0].Err, want)
		}
	}
}

// askTofu gives the strings that expressions have in the current folder, which needs no provider.
func askTofu(t *testing.T, expressions []string) []string {
	if err := os.WriteFile("asked.tf", []byte("locals {\n asked = [\n"+strings.Join(expressions, ",\n")+"\n]\n}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	console := exec.Command("tofu", "console", "-no-color")
	console.Env = append(os.Environ(), "TF_CLI_CONFIG_FILE="+os.DevNull)
	console.Stdin = strings.NewReader(`base64encode(join("\n", local.asked))` + "\n")
	console.Stderr = t.Output()
	out, err := console.Output()
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(string(out)) // warnings come first
	text, err := base64.StdEncoding.DecodeString(strings.Trim(words[len(words)-1], `"`))
	if err != nil {
		t.Fatalf("tofu printed %s", out)
	}
	return strings.Split(string(text), "\n")
}
