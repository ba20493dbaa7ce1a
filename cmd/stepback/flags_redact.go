package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/history/redact"
	"stepback/runtime/redaction"
)

// redactFlag says what is hidden in a run before it is written.
type redactFlag struct {
	redact []string
	mask   *redaction.Paths
}

func (f *redactFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.redact, "redact", nil, "mask the field at this `PATH`, such as $.card.number, in what is saved; all masks every value")
}

func (f *redactFlag) parse() (err error) {
	if f.mask, err = redaction.Parse(f.redact); err != nil {
		return fmt.Errorf("--redact %w", err)
	}
	return nil
}

func (f *redactFlag) apply(run *history.Run) (*history.Run, []redaction.Miss) {
	switch {
	case len(f.redact) == 0:
		return run, nil
	case slices.Contains(f.redact, "all"):
		return redact.All(run), nil
	}
	return f.mask.Redact(run)
}

// redacted masks a run that exists only in memory, and so has to be saved even if a path is wrong.
// For a misspelled path, it masks the field that was probably meant.
func (f *redactFlag) redacted(run *history.Run) (_ *history.Run, warnings []string) {
	redacted, misses := f.apply(run)
	paths := slices.Clone(f.redact)
	for _, miss := range misses {
		warning := missed(miss)
		if miss.Meant != "" {
			paths, warning = append(paths, miss.Meant), warning+", so "+miss.Meant+" is masked in its place"
		}
		warnings = append(warnings, warning)
	}
	if mask, err := redaction.Parse(paths); err == nil && len(paths) > len(f.redact) {
		redacted, _ = mask.Redact(run)
	}
	return redacted, warnings
}

// redactedStrictly masks a run that can be read again. It fails if nothing is hidden, or a path seems to be misspelled.
func (f *redactFlag) redactedStrictly(run *history.Run) (*history.Run, error) {
	run, misses := f.apply(run)
	var lines []string
	refused := len(misses) > 0 && len(misses) == len(f.redact)
	for _, miss := range misses {
		line := missed(miss)
		if miss.Meant != "" {
			refused, line = true, line+"; did you mean "+miss.Meant+"?"
		}
		lines = append(lines, line)
	}
	if refused {
		return nil, errors.New(strings.Join(append(lines, "Nothing was written."), "\n"))
	}
	warn(lines...)
	return run, nil
}

func missed(miss redaction.Miss) string {
	return "--redact " + miss.Path + " matches nothing in this run"
}
