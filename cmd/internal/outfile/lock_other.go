//go:build !unix

package outfile

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until no other stepback of this user is reading and rewriting a file. Windows can't lock a folder.
func Lock(string) (unlock func(), err error) {
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), "stepback.lock")).Lock()
}
