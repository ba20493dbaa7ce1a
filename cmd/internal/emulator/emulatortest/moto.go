// Package emulatortest starts moto's server for tests.
package emulatortest

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Moto gives the URL of a new moto_server on loopback, which ends with the test. Without the program, the test is skipped.
func Moto(t testing.TB) string {
	url, _ := MotoProcess(t)
	return url
}

// MotoProcess is Moto, with the id of its process.
func MotoProcess(t testing.TB) (url string, pid int) {
	if _, err := exec.LookPath("moto_server"); err != nil {
		t.Skip("moto_server is not installed")
	}
	cmd := exec.Command("moto_server", "-H", "127.0.0.1", "-p", "0")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true"}
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, url, found := strings.Cut(lines.Text(), "Running on "); found {
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
			return url, cmd.Process.Pid
		}
	}
	t.Fatal("moto_server ended before it listened")
	return "", 0
}
