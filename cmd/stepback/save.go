package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// saveFlags say where a run is saved, and what is hidden in it.
type saveFlags struct {
	path   string
	redact []string
	mask   func(payload.Value) payload.Value
}

func (f *saveFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "history", "", "save the run in the file `OUT`, however it ends")
	cmd.Flags().StringArrayVar(&f.redact, "redact", nil, "mask the field at this `PATH`, such as $.card.number, in what is saved")
}

// prepare finds mistakes before the run, so that none of it is lost to them.
func (f *saveFlags) prepare() (err error) {
	if len(f.redact) > 0 {
		if f.mask, err = runtime.Mask(f.redact); err != nil {
			return fmt.Errorf("--redact %w", err)
		}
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

func (f *saveFlags) saveAs(run *history.Run, path string) error {
	if f.mask != nil {
		run = history.Redact(run, f.mask)
	}
	return run.Save(path)
}

// save writes the run if --history was given.
func (f *saveFlags) save(run *history.Run) error {
	if f.path == "" {
		return nil
	}
	return f.saveAs(run, f.path)
}
