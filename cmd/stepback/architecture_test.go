package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// listedPackages are those in the first column of the table of packages. A row's later ones lie beside its first, or below that.
func listedPackages(t *testing.T, root fs.FS) (listed []string) {
	page, err := fs.ReadFile(root, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## Packages")
	table, _, _ = strings.Cut(table, "\n## ")
	for _, cell := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(table, -1) {
		names := strings.Split(cell[1], "`, `")
		for i, name := range names {
			if i > 0 {
				name = path.Join(path.Dir(names[0]), name)
			}
			if _, err := fs.Stat(root, name); err != nil {
				t.Error(err)
			}
			listed = append(listed, name)
		}
	}
	return listed
}

func TestImportsPointDownTheListOfPackages(t *testing.T) {
	root := os.DirFS("../..")
	listed := listedPackages(t, root)
	rank := func(pkg string) int {
		if before, _, isInner := strings.Cut(pkg, "/internal/"); isInner && before != "cmd" {
			// An inner package may go by an outer one's row.
			for outer := pkg; outer != "."; outer = path.Dir(outer) {
				if at := slices.Index(listed, outer); at >= 0 {
					return at
				}
			}
		}
		return slices.Index(listed, pkg)
	}
	err := fs.WalkDir(root, ".", func(file string, _ fs.DirEntry, err error) error {
		pkg := path.Dir(file)
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || strings.HasSuffix(pkg, "test") || strings.Contains(pkg, "testdata") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if rank(pkg) < 0 {
			t.Errorf("docs/architecture.md does not list the package of %s", file)
		}
		for _, spec := range parsed.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "stepback/"); ours && rank(imported) < rank(pkg) {
				t.Errorf("%s imports %s, which docs/architecture.md does not list below it", file, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
