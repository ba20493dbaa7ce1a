package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/outfile"
	"stepback/runtime/debug"
	"stepback/tui"
	"stepback/tui/userstate"
)

// setBreakpoints sets those of --break, or else the project's. One of the project's may be meant for
// another of its machines, so it only adds a warning if it does not fit.
func (f *screenFlags) setBreakpoints(session *debug.Session, setup *app.Setup, options *tui.Options) error {
	for _, spec := range setup.Spec.Break {
		switch b, err := session.Breakpoints().Set(spec); {
		case err != nil && len(f.spec.Break) > 0:
			return fmt.Errorf("--break %q: %w", spec, err)
		case err != nil:
			options.Warnings = append(options.Warnings, fmt.Sprintf("The project's breakpoint %q is not set: %v", spec, err))
		case session.Breakpoints().Doubt(b) != "":
			options.Warnings = append(options.Warnings, session.Breakpoints().Doubt(b))
		}
	}
	return nil
}

// settingsFile is a file of the user's state folder, with the debugger's settings for one definition.
type settingsFile string

// settingsOf tells definitions apart by their file and name, or by the name alone for a sample or a recording's own.
// It is nil for one that has neither, or if the user has no home folder.
func settingsOf(setup *app.Setup) userstate.Store {
	d := cmp.Or(setup.Definition, &app.Definition{})
	place, name := "sample", d.Name
	switch run := setup.Spec.Recording; {
	case d.Path == "-":
		return nil
	case d.Path != "":
		place, _ = filepath.Abs(d.Path)
		if target, err := filepath.EvalSymlinks(place); err == nil {
			place = target
		}
	case run != nil:
		place, name = "recording", cmp.Or(run.Machine, name)
	}
	sum := sha256.Sum256([]byte(place + "\x00" + name))
	path, err := userstate.Path(filepath.Join("debugger", fmt.Sprintf("%x.json", sum[:12])))
	if err != nil || d.Path == "" && name == "" {
		return nil
	}
	return settingsFile(path)
}

// Load implements userstate.Store.
func (f settingsFile) Load() (settings userstate.Settings, err error) {
	text, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	} else if err == nil && json.Unmarshal(text, &settings) != nil {
		return userstate.Settings{}, fmt.Errorf("%s is damaged, and the next change replaces it", f)
	}
	return settings, err
}

// Update implements userstate.Store. Only the user may read the file, since commands can hold their data.
func (f settingsFile) Update(change func(userstate.Settings) userstate.Settings) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	unlock, err := outfile.Lock(string(f))
	if err != nil {
		return err
	}
	defer unlock()
	stored, _ := f.Load() // the user was told at the start if it can't be read
	text, _ := json.MarshalIndent(change(stored), "", "  ")
	return outfile.WriteText(string(f), outfile.Private, string(text)+"\n")
}
