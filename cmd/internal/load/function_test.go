package load

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each line of the archive's comment is a template, what a Task calls, and the function that this must find.
func TestFunctions(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/functions/cases.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(archive.Comment)) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		path := filepath.Join(dir, parts[0])
		text, _ := os.ReadFile(path)
		functions, err := Functions(path, string(text), map[string]string{"Old.Arn": "arn:aws:lambda:us-east-1:1:function:deployed"})
		if err != nil {
			t.Fatal(err)
		}
		got := "none"
		if f := FunctionCalled(functions, parts[1]); f != nil {
			got = fmt.Sprintln(f.Name, f.Runtime, f.Handler, f.Code+f.Inline+f.Remote, f.Timeout, f.Environment, f.Layers, f.RemoteLayers)
			got = strings.TrimSpace(filepath.ToSlash(strings.ReplaceAll(got, dir, ".")))
		}
		if got != parts[2] {
			t.Errorf("%s %s:\n got %s\nwant %s", parts[0], parts[1], got, parts[2])
		}
	}
}
