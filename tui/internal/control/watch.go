package control

import (
	"io/fs"
	"os"

	"stepback/history/lists"
)

// WatchedFiles are those that the run was made from. They are looked at on each key and on focus, so an idle screen does no work.
type WatchedFiles []watchedFile

type watchedFile struct {
	path    string
	was     fs.FileInfo // nil if it could not be read
	changed bool
}

func watch(paths []string) WatchedFiles {
	return lists.Map(paths, func(path string) watchedFile {
		info, _ := os.Stat(path)
		return watchedFile{path: path, was: info}
	})
}

// Check looks whether a file has changed.
func (files WatchedFiles) Check() {
	for i, f := range files {
		if now, err := os.Stat(f.path); err == nil && now.Mode().IsRegular() {
			files[i].changed = f.was == nil || !now.ModTime().Equal(f.was.ModTime()) || now.Size() != f.was.Size()
		}
	}
}

// Changed is the path of a file that Check found to have changed, or "".
func (files WatchedFiles) Changed() string {
	for _, f := range files {
		if f.changed {
			return f.path
		}
	}
	return ""
}
