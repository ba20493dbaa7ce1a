package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// saveFlags say where a run is saved, and what is hidden in it.
type saveFlags struct {
	path   string
	redact []string
	masks  []func(payload.Value) payload.Value // one for each path
}

func (f *saveFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "history", "", "save the run in the file `OUT`, however it ends")
	cmd.Flags().Var((*repeated)(&f.redact), "redact", "mask the field at this `PATH`, such as $.card.number, in what is saved")
}

// prepare finds mistakes before the run, so that none of it is lost to them.
func (f *saveFlags) prepare() error {
	f.masks = nil
	for _, path := range f.redact {
		mask, err := runtime.Mask([]string{path})
		if err != nil {
			return fmt.Errorf("--redact %w", err)
		}
		f.masks = append(f.masks, mask)
	}
	if f.path == "" {
		return nil
	}
	if info, err := os.Stat(f.path); err == nil && info.IsDir() {
		return fmt.Errorf("--history %s: that is a folder", f.path)
	}
	if info, err := os.Stat(filepath.Dir(f.path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--history %s: there is no folder %s", f.path, filepath.Dir(f.path))
	}
	return nil
}

// redacted masks the run, and warns of each path that hid nothing: a slip there would leave a secret in the file.
func (f *saveFlags) redacted(run *history.Run) (_ *history.Run, warnings []string) {
	if len(f.masks) == 0 {
		return run, nil
	}
	matched := make([]bool, len(f.masks))
	redacted := history.Redact(run, func(v payload.Value) payload.Value {
		for i, mask := range f.masks {
			masked := mask(v)
			matched[i] = matched[i] || !payload.Equal(masked, v)
			v = masked
		}
		return v
	})
	for i, path := range f.redact {
		if !matched[i] {
			warnings = append(warnings, "--redact "+path+" matches nothing in this run")
		}
	}
	if !slices.Contains(matched, true) {
		return run, warnings
	}
	return redacted, warnings
}

// saveAs is :save. The screen shows its error, so a path that hid nothing is told as one.
func (f *saveFlags) saveAs(run *history.Run, path string) error {
	run, warnings := f.redacted(run)
	if err := run.Save(path); err != nil || len(warnings) == 0 {
		return err
	}
	return fmt.Errorf("%s is saved, but %s", path, strings.Join(warnings, ", and "))
}

// save writes the run if --history was given.
func (f *saveFlags) save(run *history.Run) error {
	if f.path == "" {
		return nil
	}
	run, warnings := f.redacted(run)
	warn(warnings...)
	return run.Save(f.path)
}
