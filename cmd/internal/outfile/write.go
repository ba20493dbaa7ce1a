// Package outfile writes the files that a user names, and decides what they may replace.
package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
)

// The permissions of a new file, before the umask. A file that is replaced keeps its own.
const (
	Shared  fs.FileMode = 0o666
	Private fs.FileMode = 0o600 // for what may hold production data
)

// Like gives the permissions for a file that takes its data from another: Private if only its owner can read that one.
func Like(source string) fs.FileMode {
	if info, err := os.Stat(source); err == nil && info.Mode().Perm()&^0o700 == 0 {
		return Private
	}
	return Shared
}

// MakePrivate takes from others their access to those of the files that exist, before production data is added to them.
func MakePrivate(paths ...string) (err error) {
	for _, path := range paths {
		if info, missing := os.Stat(path); missing == nil && info.Mode().IsRegular() && info.Mode().Perm()&^0o700 != 0 {
			err = cmp.Or(err, os.Chmod(path, info.Mode().Perm()&0o700))
		}
	}
	return err
}

// Write fills a temporary file beside path and renames it, so that a failure leaves the old file whole.
// It follows symbolic links. A device, a pipe or the process's own output is written directly.
func Write(path string, mode fs.FileMode, content func(io.Writer) error) error {
	if err := write(path, mode, content); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, cmp.Or(errors.Unwrap(err), err)) // without the temporary file's name
	}
	return nil
}

// WriteText is Write for content that is at hand.
func WriteText(path string, mode fs.FileMode, text string) error {
	return Write(path, mode, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// WriteJSON writes a value, unless stepback could not read the file again.
func WriteJSON(path string, mode fs.FileMode, value payload.Value) error {
	text := payload.Indented(value) + "\n"
	if err := load.Readable(text); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return WriteText(path, mode, text)
}

func write(path string, mode fs.FileMode, content func(io.Writer) error) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(linkTarget(path), mode, false, content)
	}
	if err != nil {
		return err
	}
	// Output that the shell sent to a file must be added to: a rename would orphan it.
	if stream := ownStream(old); stream != nil {
		return content(stream)
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0) // also refuses a read-only file, which a rename would not
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() {
		return cmp.Or(content(f), f.Close())
	}
	if err := f.Close(); err != nil {
		return err
	}
	return replace(linkTarget(path), old.Mode().Perm(), true, content)
}

// ownStream is stdout or stderr, if that is the file.
func ownStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(file, info) {
			return stream
		}
	}
	return nil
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

// folderOf is the folder in which the file at path is, or would be made.
func folderOf(path string) string {
	dir, _ := filepath.Split(linkTarget(path))
	return dir + "."
}

func replace(path string, mode fs.FileMode, pastUmask bool, content func(io.Writer) error) error {
	signals := make(chan os.Signal, 1) // so that none ends the program while there is a temporary file
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	dir, _ := filepath.Split(path)
	f, err := os.OpenFile(dir+".stepback-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if pastUmask {
		err = f.Chmod(mode)
	}
	if err == nil {
		err = content(&interruptibleWriter{w: f, signals: signals})
	}
	if err == nil {
		err = f.Sync()
	}
	if err = cmp.Or(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
	}
	return err
}
