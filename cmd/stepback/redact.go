package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// redactFlag says what is hidden in a run before it is written.
type redactFlag struct {
	redact []string
	masks  []func(payload.Value) payload.Value // one for each path
}

func (f *redactFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var((*repeated)(&f.redact), "redact", "mask the field at this `PATH`, such as $.card.number, in what is saved")
}

func (f *redactFlag) parse() error {
	f.masks = nil
	for _, path := range f.redact {
		mask, err := runtime.Mask([]string{path})
		if err != nil {
			return fmt.Errorf("--redact %w", err)
		}
		f.masks = append(f.masks, mask)
	}
	return nil
}

// redacted masks the run, and warns of each path that hid nothing: a slip there would leave a secret in the file.
func (f *redactFlag) redacted(run *history.Run) (_ *history.Run, warnings []string) {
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

func (f *redactFlag) redactedStrictly(run *history.Run) (*history.Run, error) {
	run, warnings := f.redacted(run)
	warn(warnings...)
	return run, nil
}
