//go:build unix

package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// holds checks that the folder has that many entries, and the file a text.
func holds(t *testing.T, path, want string, entries int) {
	t.Helper()
	text, _ := os.ReadFile(path)
	if all, _ := os.ReadDir(filepath.Dir(path)); string(text) != want || len(all) != entries {
		t.Errorf("the file has %.40q, among %v", text, all)
	}
}

func TestWriteReplacesTheFileBehindALink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "run.json"), filepath.Join(dir, "latest.json")
	// The first write goes through a link that leads nowhere yet.
	if err := errors.Join(os.Symlink("run.json", link), WriteText(link, Private, "first")); err != nil {
		t.Fatal(err)
	}
	old, _ := os.Stat(file)
	if err := errors.Join(os.Chmod(file, 0o660), WriteText(link, Private, "second")); err != nil {
		t.Fatal(err)
	}
	holds(t, file, "second", 2)
	if info, _ := os.Stat(file); old.Mode().Perm() != 0o600 || info.Mode().Perm() != 0o660 || os.SameFile(old, info) {
		t.Errorf("the file had the mode %v, and has %v", old.Mode(), info.Mode())
	}
}

func TestWriteAddsToRedirectedOutput(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = out
	_, err = out.WriteString("before\n")
	if err = errors.Join(err, Target{Path: out.Name()}.Check(), WriteText(out.Name(), Shared, "after"), out.Close()); err != nil {
		t.Fatal(err)
	}
	holds(t, out.Name(), "before\nafter", 1)
}

func TestWriteNamesTheFileAndTheCause(t *testing.T) {
	dir := t.TempDir()
	for path, cause := range map[string]string{dir: "is a directory", dir + "/none/run.json": "no such file or directory"} {
		if err := WriteText(path, Shared, ""); err == nil || err.Error() != "cannot save "+path+": "+cause {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	const size = 1 << 20 // the limit holds for the log of `go test` too
	path := filepath.Join(t.TempDir(), "run.json")
	var limit syscall.Rlimit
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	writeErr := WriteText(path, Shared, strings.Repeat("1", size+1))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if holds(t, path, "old", 1); !errors.Is(writeErr, syscall.EFBIG) {
		t.Errorf("got %v", writeErr)
	}
}

func TestOneSignalLetsAWriteFinishAndALaterOneAbandonsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	signalled := func(w io.Writer) error {
		if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
			return err
		}
		for held := w.(*interruptibleWriter); len(held.signals) == 0; {
			time.Sleep(time.Millisecond)
		}
		_, err := io.WriteString(w, "whole")
		return err
	}
	if err := Write(path, Shared, signalled); err != nil {
		t.Fatal(err)
	}
	err := Write(path, Shared, func(w io.Writer) error {
		w.(*interruptibleWriter).first = time.Now().Add(-2 * echo)
		return signalled(w)
	})
	if holds(t, path, "whole", 1); !errors.Is(err, errInterrupted) {
		t.Errorf("got %v", err)
	}
}
