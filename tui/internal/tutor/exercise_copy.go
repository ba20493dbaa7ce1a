package tutor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"stepback/history/payload"
	"stepback/tui/internal/theme"
)

// editOnDisk writes the learner's text to a file in the working folder, and watches it. A file that is there is read, never replaced.
func (t *Tutor) editOnDisk() error {
	p, name := t.progressAt(t.At), "my-"+t.Name
	if t.firstExercise() != t.At {
		name += fmt.Sprint("-", t.At+1)
	}
	path, said := name+".asl"+cmp.Or(filepath.Ext(t.step().Exercise.File), ".json"), t.Words.Wrote
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = file.WriteString(p.draft)
		err, p.copyText = errors.Join(err, file.Close()), p.draft
	} else if errors.Is(err, fs.ErrExist) {
		err, said, p.copyText = nil, t.Words.Watching, ""
	}
	if err == nil {
		p.copyPath = path
		err = t.readCopy()
	}
	if err == nil {
		t.control().Message.Show(theme.Good, fmt.Sprintf(said, path))
		t.watchCopy()
	}
	return err
}

// readCopy tries the copy on disk, if it has changed. It waits while the learner is typing here.
func (t *Tutor) readCopy() error {
	p := t.exercises[t.At]
	if p == nil || p.copyPath == "" || t.control().Dialogs.Typing() || t.control().Prompt.IsOpen() {
		return nil
	}
	saved, err := os.ReadFile(p.copyPath)
	if err != nil {
		return err
	}
	text, err := payload.ReadText(bytes.NewReader(saved), len(saved))
	if err != nil || text == p.copyText {
		return err
	}
	p.copyText, p.draft = text, text
	named := *t.step().Exercise
	named.File = p.copyPath // so that a mistake has its place in this file
	return t.show(named.Try(text), false)
}

// watchMsg has the tutor look at the copy on disk.
type watchMsg struct{}

func (t *Tutor) watchCopy() {
	if jobs := t.control().Jobs; !t.watching && !jobs.Instant { // an instant timer would never rest
		t.watching = true
		jobs.SendAfter(400*time.Millisecond, watchMsg{})
	}
}

func (t *Tutor) onWatch() {
	if err := t.readCopy(); !errors.Is(err, fs.ErrNotExist) { // some editors remove a file for a moment to save it
		t.report(err)
	}
	t.watching = false
	t.watchCopy()
}
