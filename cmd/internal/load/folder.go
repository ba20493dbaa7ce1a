package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mainTemplates are the files that SAM and the Serverless Framework look for. Copies of them, such as packaged.yaml, don't count.
var mainTemplates = []string{"template.yaml", "template.yml", "template.json", "serverless.yml", "serverless.yaml", "serverless.json"}

// IsProject reports whether a folder is the top of a project that stepback can read.
func IsProject(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return ProjectFileIn(dir) != "" || slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		name := e.Name()
		return slices.Contains(mainTemplates, name) || name == "cdk.out" || name == "cdk.json" || strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".template.json")
	})
}

// DefinitionFiles are the files that declare a folder's machines: its main template, or else every
// template under it. Files that hold only states count where there is no template to give them their values.
func DefinitionFiles(dir string) []string {
	for _, name := range mainTemplates {
		if path := filepath.Join(dir, name); holdsDefinition(peek(path, templateSize)) {
			return []string{path}
		}
	}
	var templates, bare []string
	for _, found := range Scan(dir) {
		switch name := filepath.Base(found.Path); {
		case found.History, name == "tree.json", name == "manifest.json": // the last two are CDK's notes on its templates
		case isTemplate(peek(found.Path, templateSize)):
			templates = append(templates, found.Path)
		case KindOf(found.Path) == DefinitionFile && !slices.Contains([]string{"", ".txt", ".log", ".csv"}, filepath.Ext(name)):
			bare = append(bare, found.Path)
		}
	}
	if len(templates) > 0 {
		return templates
	}
	return bare
}

func isTemplate(text string) bool {
	return isTerraform(text) || slices.ContainsFunc([]string{machineType, samMachineType, "stepFunctions:"}, func(word string) bool {
		return strings.Contains(text, word)
	})
}

// OtherCase is advice to put after "no such file": a path that exists and differs only in case. Without one, it is "".
func OtherCase(path string) string {
	if near := inAnyCase(filepath.Clean(path)); near != "" && near != filepath.Clean(path) {
		return "; did you mean " + near + "?"
	}
	return ""
}

func inAnyCase(path string) string {
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	if filepath.Dir(path) == path {
		return ""
	}
	dir := inAnyCase(filepath.Dir(path))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

// SameFile reports whether two paths lead to one file or folder that exists.
func SameFile(a, b string) bool {
	first, noFirst := os.Stat(a)
	second, noSecond := os.Stat(b)
	return noFirst == nil && noSecond == nil && os.SameFile(first, second)
}
