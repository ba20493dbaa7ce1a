package history

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Save writes the run to a temporary file beside path and renames it, so that a failure leaves
// the old file whole. It keeps that file's permissions and follows symbolic links.
// A device, a pipe or the process's own output is written directly.
func (r *Run) Save(path string) error {
	err := r.save(path)
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the temporary file's name
	}
	return fmt.Errorf("cannot save %s: %w", path, err)
}

func (r *Run) save(path string) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r.replace(linkTarget(path), nil)
	}
	if err != nil {
		return err
	}
	// Output that the shell sent to a file must be added to: a rename would orphan it.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(old, info) {
			return r.Write(stream)
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0) // also refuses a read-only file, which a rename would not
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() {
		return closing(f, r.Write(f))
	}
	if err := f.Close(); err != nil {
		return err
	}
	return r.replace(linkTarget(path), old)
}

// linkTarget is the file that path leads to, which need not exist.
func linkTarget(path string) string {
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target // Join would cancel a ".." against a folder that is itself a link
		}
		path = target
	}
	return path
}

func (r *Run) replace(path string, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	dir, _ := filepath.Split(path)
	f, err := os.OpenFile(dir+".stepback-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		err = f.Chmod(mode) // past the umask
	}
	if err == nil {
		err = r.Write(f)
	}
	if err == nil {
		err = f.Sync()
	}
	if err = closing(f, err); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
	}
	return err
}

// closing closes f, and gives the first error.
func closing(f *os.File, err error) error {
	if closeErr := f.Close(); err == nil {
		return closeErr
	}
	return err
}
