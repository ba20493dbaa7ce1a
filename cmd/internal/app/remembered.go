package app

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"stepback/cmd/internal/outfile"
	"stepback/tui/userstate"
)

// settingsFile is a file of the user's state folder, with the debugger's settings for one definition.
type settingsFile string

// Remembered has the debugger's settings for the machine. It tells definitions apart by their file and name, or by
// the name alone for a sample or a recording's own. It is nil for one that has neither, or if the user has no home folder.
func (s *Setup) Remembered() userstate.Store {
	d := cmp.Or(s.Definition, &Definition{})
	place, name := "sample", d.Name
	switch run := s.Spec.Recording; {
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
