//go:build unix

package history

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"stepback/history/payload"
)

func TestAFailedSaveLeavesTheOldFile(t *testing.T) {
	const size = 1 << 20 // the limit holds for the log of `go test` too
	run := called(noon, payload.Raw(strings.Repeat("1", size)))
	dir := t.TempDir()
	path := filepath.Join(dir, "run.json")
	var limit syscall.Rlimit
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	saveErr := run.Save(path)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(dir); !errors.Is(saveErr, syscall.EFBIG) || string(text) != "old" || len(entries) != 1 {
		t.Errorf("got %v, and %q among %v", saveErr, text, entries)
	}
}
