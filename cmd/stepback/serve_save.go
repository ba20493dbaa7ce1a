package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"stepback/cmd/internal/outfile"
	"stepback/cmd/internal/server"
	"stepback/history"
	"stepback/history/phrase"
)

// runSaver writes the histories for --save. With no folder, it writes none.
type runSaver struct {
	folder string
	lost   atomic.Int64
	first  atomic.Pointer[error] // why
}

func newRunSaver(folder string) (*runSaver, error) {
	if folder == "" {
		return &runSaver{}, nil
	}
	err := os.MkdirAll(folder, 0o777)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(folder, ".stepback"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("--save %s: %w", folder, err)
	}
	return &runSaver{folder: folder}, nil
}

// save replaces no file but the one that it wrote for the same execution before a redrive.
func (s *runSaver) save(e *server.Execution, run *history.Run) (err error) {
	if s.folder == "" {
		return nil
	}
	if e.File == "" {
		e.File, err = s.reserve(run.Machine + "." + run.Name)
	}
	if err == nil {
		err = outfile.Write(e.File, outfile.Private, run.Write)
	}
	if err != nil {
		s.lost.Add(1)
		s.first.CompareAndSwap(nil, &err)
	}
	return err
}

// reserve makes an empty file whose name is new. A name that AWS takes has no character that could lead out of the folder.
func (s *runSaver) reserve(name string) (string, error) {
	const longest = 160 // bytes
	name = strings.TrimLeft(strings.ToValidUTF8(name[:min(len(name), longest)], ""), ".")
	for suffix := ""; ; suffix = "-" + rand.Text()[:6] {
		path := filepath.Join(s.folder, name+suffix+".json")
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, outfile.Private)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

func (s *runSaver) outcome() error {
	if n := int(s.lost.Load()); n > 0 {
		return fmt.Errorf("%s could not be saved in %s: %w", phrase.Count(n, "execution"), s.folder, *s.first.Load())
	}
	return nil
}
