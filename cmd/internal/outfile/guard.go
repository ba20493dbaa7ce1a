package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"stepback/cmd/internal/load"
	"stepback/history"
)

// Reason is why a file is not replaced.
type Reason string

// The reasons, each of which goes on from the file's name.
const (
	IsInput      Reason = "is a file that this command reads"
	IsDefinition Reason = "holds a definition or a template"
	IsMocks      Reason = "is a mock file"
	IsRecording  Reason = "holds a recording, and the new file would hold less of it"
	IsTaken      Reason = "exists already"
	IsOther      Reason = "is not an earlier output of this kind"
)

// Refusal is the error for an output that would destroy something. The user may overrule it.
type Refusal struct {
	Path   string
	Reason Reason
}

func (r *Refusal) Error() string { return r.Path + " " + string(r.Reason) }

// Target is a file that is about to be written.
type Target struct {
	Path string
	// Extends is the kind of file that is read and added to. If it is zero, the old content goes.
	Extends load.Kind
	// Run is what the new file will hold at least, if that is known.
	Run *history.Run
	// InPlace lets a history that the command reads be replaced, if Run holds all of it.
	InPlace bool
	// Source is the run that the command read from a file. A copy of it elsewhere is no loss.
	Source *history.Run
	// Fresh is set for an output that replaces nothing, since people go on to edit it.
	Fresh bool
}

// Check finds out whether the file can be written, once the command has read its inputs. What may be
// replaced is an empty file, a report, or a history that loses no recording. For anything else the error is a *Refusal.
func (t Target) Check() error {
	info, err := os.Stat(t.Path)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("%s: that is a folder", t.Path)
	case err == nil && (!info.Mode().IsRegular() || ownStream(info) != nil && !load.WasRead(info)):
		return nil
	case err != nil:
		if folder, err := os.Stat(folderOf(t.Path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("%s: there is no folder %s", t.Path, filepath.Dir(linkTarget(t.Path)))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	if reason := t.protection(load.KindOf(t.Path), load.WasRead(info)); reason != "" {
		return &Refusal{t.Path, reason}
	}
	return nil
}

func (t Target) protection(kind load.Kind, read bool) Reason {
	if read && (!t.InPlace || kind != load.HistoryFile) {
		return IsInput
	}
	if t.Fresh && kind != load.EmptyFile {
		return IsTaken
	}
	switch kind {
	case load.EmptyFile, t.Extends:
		return ""
	case load.OtherFile:
		if t.Extends != 0 {
			return "" // its reader says what is wrong with it, and where
		}
	case load.DefinitionFile:
		return IsDefinition
	case load.MockFile:
		return IsMocks
	case load.ReportFile:
		if t.Extends == 0 {
			return ""
		}
	case load.HistoryFile:
		if t.Extends == 0 {
			return t.historyProtection(read)
		}
	}
	return IsOther
}

func (t Target) historyProtection(read bool) Reason {
	runs, err := load.Runs(t.Path)
	if err != nil {
		return IsRecording
	}
	lost := func(old *history.Run) bool {
		if read {
			return !t.Run.Holds(old)
		}
		recorded := old.Recorded()
		return recorded != nil && !t.Run.Holds(recorded) && !t.Source.Holds(recorded)
	}
	if slices.ContainsFunc(runs, lost) {
		return IsRecording
	}
	return ""
}

// Same reports whether two paths lead to one file, which need not exist.
func Same(a, b string) bool {
	return load.SameFile(a, b) || filepath.Base(linkTarget(a)) == filepath.Base(linkTarget(b)) && load.SameFile(folderOf(a), folderOf(b))
}

// Has reports whether there is a plain file at path, with just this text.
func Has(path, text string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	old, err := os.ReadFile(path)
	return err == nil && string(old) == text
}
