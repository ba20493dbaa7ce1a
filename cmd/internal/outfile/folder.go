package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"stepback/history"
	"stepback/history/phrase"
)

// Folder keeps runs, each in a new file. It is safe for concurrent use. With no path, it keeps none.
type Folder struct {
	path  string
	lost  atomic.Int64
	first atomic.Pointer[error] // why
}

// NewFolder makes the folder, and finds out whether it can be written.
func NewFolder(path string) (*Folder, error) {
	if path == "" {
		return &Folder{}, nil
	}
	err := os.MkdirAll(path, 0o777)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(path, ".stepback"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	return &Folder{path: path}, err
}

// Saved is the file that a Folder wrote for an execution. The zero value is none.
type Saved struct {
	path string
	info fs.FileInfo
}

// isUntouched reports whether the file is still as it was written.
func (s *Saved) isUntouched() bool {
	now, err := os.Lstat(s.path)
	return err == nil && os.SameFile(now, s.info) && now.Size() == s.info.Size() && now.ModTime().Equal(s.info.ModTime())
}

// Save writes a run to the file that it had before a redrive. If there is none, or someone has changed it, it picks a new name.
func (f *Folder) Save(run *history.Run, file *Saved) (err error) {
	if f.path == "" {
		return nil
	}
	if !file.isUntouched() {
		file.path, err = f.reserve(run.Machine + "." + run.Name)
	}
	if err == nil {
		err = Write(file.path, Private, run.Write)
		file.info, _ = os.Lstat(file.path) // without it, the next save takes a new name
	}
	if err != nil {
		f.lost.Add(1)
		f.first.CompareAndSwap(nil, &err)
	}
	return err
}

// reserve makes an empty file whose name is new. A name that AWS takes has no character that could lead out of the folder.
func (f *Folder) reserve(name string) (string, error) {
	const longest = 160 // bytes
	name = strings.TrimLeft(strings.ToValidUTF8(name[:min(len(name), longest)], ""), ".")
	for suffix := ""; ; suffix = "-" + rand.Text()[:6] {
		path := filepath.Join(f.path, name+suffix+".json")
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, Private)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

// Err says how many runs could not be saved, and why the first could not.
func (f *Folder) Err() error {
	if n := int(f.lost.Load()); n > 0 {
		return fmt.Errorf("%s could not be saved in %s: %w", phrase.Count(n, "execution"), f.path, *f.first.Load())
	}
	return nil
}
