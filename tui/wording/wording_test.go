package wording

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stepback/runtime/analysis"
)

// flagOrKey finds "--stub", ":restart NAME", "Press x", "ctrl+c" and "m lists them".
var flagOrKey = regexp.MustCompile(`(^|[ "'(\[` + "`" + `])--[a-z]|[ (]:[a-z]{3,} |\b[Pp]ress \S|ctrl\+|[:.;,] [A-Zb-z!] (lists|opens|shows|continues|steps)\b`)

func TestTheCoreNamesNoFlagAndNoKey(t *testing.T) {
	literals := 0
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			if kind != token.STRING {
				continue
			}
			if literals++; flagOrKey.MatchString(strings.ReplaceAll(text, "AWS CLI with --output", "")) { // that flag is AWS's
				t.Errorf("%s: %s names a flag or a key: return a remedy.Error, and put the words in this package", path, text)
			}
		}
		return err
	}
	for _, folder := range []string{"../../runtime", "../../history"} {
		if err := filepath.WalkDir(folder, check); err != nil {
			t.Fatal(err)
		}
	}
	if literals == 0 {
		t.Fatal("no source was read")
	}
}

func TestEveryKindHasWords(t *testing.T) {
	for kind := range analysis.ExpressInFailState + 1 {
		if text := Step(analysis.Step{Kind: kind, Indexes: []int{0}, State: "A", States: []analysis.StateCount{{Name: "A"}}}); text == "" || strings.Contains(text, "{") {
			t.Errorf("step %d is %q", kind, text)
		}
	}
	for kind := range analysis.NotCaught + 1 {
		if text := Misfit(analysis.Misfit{Kind: kind, Detail: "x"}); strings.HasSuffix(text, ": ") || strings.Contains(text, "{") {
			t.Errorf("misfit %d is %q", kind, text)
		}
	}
	for grounds := range analysis.NotPlanned + 1 {
		if text := Prospect(analysis.Prospect{Grounds: grounds, Reason: "x", Missing: fs.ErrNotExist}); text == "" || strings.Contains(text, "{") {
			t.Errorf("grounds %d are %q", grounds, text)
		}
	}
	for kind := range analysis.IsFutile + 1 {
		if text := Warning(analysis.Warning{Kind: kind}); text == "" || strings.Contains(text, "{") {
			t.Errorf("warning %d is %q", kind, text)
		}
	}
}
