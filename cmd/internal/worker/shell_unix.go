//go:build unix

package worker

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// shell runs a command in a session of its own: it has no terminal to read or
// draw on, and what it starts shares its process group.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func killTree(p *os.Process) error {
	err := syscall.Kill(-p.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}
