// Package userstate finds the folder in which stepback remembers small things between uses, such as the lessons done.
package userstate

import (
	"os"
	"path/filepath"
)

// Path is a file of that folder, which may not exist yet: $XDG_STATE_HOME/stepback, or else ~/.local/state/stepback.
func Path(name string) (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "stepback", name), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".local", "state", "stepback", name), nil
}
