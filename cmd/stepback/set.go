package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
)

// settings are the values of --set, by key.
func (f *definitionFlags) settings() (map[string]string, error) {
	set := map[string]string{}
	for _, pair := range f.set {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf("--set %s: it must be KEY=VALUE", pair)
		}
		set[key] = value
	}
	return set, nil
}

// warnOfIdleSettings names each --set that fills nothing in the machines loaded, or in the nested ones.
// It speaks once, since the debugger loads its file again while it has the screen.
func (f *definitionFlags) warnOfIdleSettings(loaded []load.Definition) {
	if len(f.set) == 0 || f.setChecked {
		return
	}
	f.setChecked = true
	for _, given := range f.machines {
		if _, path, hasFile := strings.Cut(given, "="); hasFile {
			if info, err := os.Stat(path); sampleAt(path) == nil && (err != nil || !info.Mode().IsRegular()) {
				return // a pipe can be read only once
			}
			nested, _ := f.candidates(path) // its error comes when it is needed
			loaded = slices.Concat(loaded, nested)
		}
	}
	fillable := map[string]bool{}
	for _, d := range loaded {
		maps.Copy(fillable, d.Fillable)
	}
	for _, pair := range f.set {
		if key, _, _ := strings.Cut(pair, "="); !fillable[key] {
			warn(fmt.Sprintf("--set %s fills no placeholder%s", key, didYouMean("", key, slices.Sorted(maps.Keys(fillable)))))
		}
	}
}
