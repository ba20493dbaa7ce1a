package load

import (
	"fmt"
	"io/fs"
	"os"
	"sync"

	"stepback/history"
)

// inputs has the paths of the files that this process has read. Every reader notes them here, so that
// a file that only a template or a variable names is known as an input too.
var inputs sync.Map

func noteInput(path string) { inputs.Store(path, true) }

// WasRead reports whether the file is, by any name, one that this process has read.
func WasRead(file fs.FileInfo) bool {
	for path := range inputs.Range {
		info, err := os.Stat(path.(string)) // now, since an editor may have put another file in its place
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(file, info) {
			return true
		}
	}
	return false
}

// History reads the runs in a file, or in stdin for "-".
func History(path string) ([]*history.Run, error) {
	noteInput(path)
	return Runs(path)
}

// Runs is History for a file that is only looked at, and does not become an input.
func Runs(path string) ([]*history.Run, error) {
	if file, size := openLargeHistory(path); file != nil {
		defer file.Close()
		runs, err := history.ReadLarge(file, size)
		if err != nil {
			return nil, inFile(path, err)
		}
		return runs, nil
	}
	text, err := readText(path, maxFile)
	if err != nil {
		return nil, inFile(path, err)
	}
	if isResults(text) {
		return resultRuns(path, text)
	}
	runs, err := history.Read(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return runs, nil
}

// openLargeHistory is nil unless the file is a large history in stepback's own form. There is no limit on those.
func openLargeHistory(path string) (file *os.File, size int64) {
	const large = 256 << 20 // below this, reading the file whole is twice as fast
	info, err := os.Stat(path)
	if err != nil || path == "-" || info.Size() < large || peek(path, int64(len(history.FileStart))) != history.FileStart {
		return nil, 0
	}
	file, _ = os.Open(path) // the usual reader says why not
	return file, info.Size()
}
