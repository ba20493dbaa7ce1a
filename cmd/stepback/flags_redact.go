package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/runtime/redaction"
	"stepback/tui/wording"
)

// redactFlag says what is hidden in a run before it is written or printed.
type redactFlag struct {
	redact []string
	mask   *redaction.Paths
}

func (f *redactFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.redact, "redact", nil, "mask the field at this `PATH`, such as $.card.number, in what is saved or printed; all masks every value")
}

func (f *redactFlag) parse() (err error) {
	if f.mask, err = redaction.Parse(f.redact); err != nil {
		return fmt.Errorf("--redact %w", err)
	}
	return nil
}

// redacted masks a run that exists only in memory, and so has to be saved even if a path is wrong.
func (f *redactFlag) redacted(run *history.Run) (_ *history.Run, warnings []string, mistaken bool) {
	if len(f.redact) == 0 {
		return run, nil, false
	}
	run, misses := f.mask.RedactMeant(run)
	return run, missed(misses, ", so %s is masked in its place"), f.mask.Mistaken(misses)
}

// scrubbed is an error about a run, without the masked values that it quotes.
func (f *redactFlag) scrubbed(run *history.Run, err error) error {
	text := wording.Error(err)
	if masked := f.mask.Scrub(run, text)[0]; masked != text {
		return errors.New(masked)
	}
	return err
}

// redactedStrictly masks a run that can be read again, and so fails if a path is wrong.
func (f *redactFlag) redactedStrictly(run *history.Run) (*history.Run, error) {
	run, misses := f.mask.Redact(run)
	lines := missed(misses, "; did you mean %s?")
	if f.mask.Mistaken(misses) {
		return nil, errors.New(strings.Join(append(lines, "Nothing was written."), "\n"))
	}
	warn(lines...)
	return run, nil
}

// missed has a line for each miss. meant is the format of its ending, if another path seems to be meant.
func missed(misses []redaction.Miss, meant string) (lines []string) {
	for _, miss := range misses {
		line := "--redact " + miss.Path + " matches nothing in this run"
		if miss.Meant != "" {
			line += fmt.Sprintf(meant, miss.Meant)
		}
		lines = append(lines, line)
	}
	return lines
}
