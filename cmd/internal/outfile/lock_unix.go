//go:build unix

package outfile

import (
	"os"
	"syscall"
)

// Lock waits until no other stepback is reading and rewriting a file in path's folder.
// It locks the folder, which a rename does not change, and so leaves no file behind.
func Lock(path string) (unlock func(), err error) {
	folder, err := os.Open(folderOf(path))
	if err != nil {
		return nil, err
	}
	// Some network file systems have no such lock, which is no reason to refuse them.
	for syscall.Flock(int(folder.Fd()), syscall.LOCK_EX) == syscall.EINTR {
		continue
	}
	return func() { _ = folder.Close() }, nil
}
