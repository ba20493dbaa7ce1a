package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/payload"
	"stepback/tui"
)

// force is the flag that lets an output replace a file that it otherwise would not.
type force bool

func (f *force) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar((*bool)(f), "force", false, "let an output replace an input, a definition, mocks, a recording or any other file")
}

// check finds out, before any work is done, whether a flag's file can be written. It reports whether only --force allows that.
func (f force) check(flag string, target outfile.Target) (forced bool, err error) {
	err = target.Check()
	switch _, refused := errors.AsType[*outfile.Refusal](err); {
	case err == nil:
		return false, nil
	case refused && bool(f):
		return true, nil
	case refused:
		return false, fmt.Errorf("%s %w: give another name, or --force to replace it", flag, err)
	}
	return false, fmt.Errorf("%s %w", flag, err)
}

// saveFlags say where a run is saved, and what is hidden in it.
type saveFlags struct {
	path  string
	force force
	redactFlag
}

func (f *saveFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "history", "", "save the run in the file `OUT`, however it ends")
	f.redactFlag.register(cmd)
	f.force.register(cmd)
}

// prepare checks --redact and --history before the run, so that a mistake in them can't lose it.
// Call it after all inputs are read: it refuses to replace one of them.
func (f *saveFlags) prepare(target outfile.Target) error {
	if err := f.parse(); err != nil || f.path == "" {
		return err
	}
	target.Path = f.path
	_, err := f.force.check("--history", target)
	return err
}

// save writes a run that was made here, if --history was given.
func (f *saveFlags) save(run *history.Run) error {
	if f.path == "" {
		return nil
	}
	run, warnings, _ := f.redacted(run)
	warn(warnings...)
	return f.write(run)
}

// write writes a run as it is, if --history was given.
func (f *saveFlags) write(run *history.Run) error {
	if f.path == "" {
		return nil
	}
	return outfile.Write(f.path, outfile.Private, run.Write)
}

// copy redacts a run that was read, and writes it if --history was given. original is the run, if that is in a file.
func (f *saveFlags) copy(run, original *history.Run) (*history.Run, error) {
	run, err := f.redactedStrictly(run)
	if err != nil || f.path == "" {
		return run, err
	}
	if err := f.prepare(outfile.Target{Run: run, Source: original}); err != nil {
		return nil, err
	}
	return run, f.write(run)
}

// screenFiles writes for :save and :export.
type screenFiles struct {
	redact   *redactFlag
	original *history.Run      // the run that was opened from a file, if any
	exported map[string]string // by path, the text that :export last wrote
}

func newScreenFiles(redact *redactFlag, original *history.Run) *screenFiles {
	return &screenFiles{redact: redact, original: original, exported: map[string]string{}}
}

func (s *screenFiles) Save(run *history.Run, path string, confirmed bool) (warnings []string, err error) {
	run, warnings, _ = s.redact.redacted(run)
	if err := confirmable(outfile.Target{Path: path, Run: run, InPlace: true, Source: s.original}, confirmed); err != nil {
		return nil, err
	}
	return warnings, outfile.Write(path, outfile.Private, run.Write)
}

func (s *screenFiles) Export(definition payload.Value, path string, confirmed bool) error {
	text := payload.Indented(definition) + "\n"
	if err := confirmable(outfile.Target{Path: path}, confirmed || outfile.Has(path, text) || outfile.Has(path, s.exported[path])); err != nil {
		return err
	}
	s.exported[path] = text
	return outfile.WriteText(path, outfile.Shared, text)
}

func (s *screenFiles) Screenshot(svg, path string, confirmed bool) error {
	if len(s.redact.redact) > 0 {
		return errors.New("the screen shows what --redact masks; :save the run, and take the picture in a replay of that file")
	}
	if err := confirmable(outfile.Target{Path: path, Fresh: true}, confirmed); err != nil {
		return err
	}
	return outfile.WriteText(path, outfile.Private, svg)
}

func confirmable(target outfile.Target, confirmed bool) error {
	err := target.Check()
	refusal, refused := errors.AsType[*outfile.Refusal](err)
	switch {
	case !refused:
		return err
	case confirmed:
		return nil
	}
	return &tui.Protected{Why: refusal.Error()}
}
