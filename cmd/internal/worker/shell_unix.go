//go:build unix

package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"stepback/history/phrase"
)

// shell runs a command in a session of its own: it has no terminal to read or
// draw on, and what it starts shares its process group.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// InFolder is a command that runs the given one in another folder.
func InFolder(dir, command string) string {
	if dir == "." {
		return command
	}
	if !filepath.IsAbs(dir) {
		dir = "./" + dir // or CDPATH would be searched
	}
	return fmt.Sprintf("cd %s || exit %d; %s", phrase.ShellWord(dir), exitNotFound, command)
}

// runTree runs a command, and ends whatever that leaves running, unless that may yet call back.
//
// A signal for stepback does not reach the command's session. So it is held until the command
// is killed, and then raised again: that either ends stepback, or ends ctx.
func runTree(ctx context.Context, cmd *exec.Cmd, callsBack bool) error {
	signals := make(chan os.Signal, 1)
	for _, fatal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(fatal) {
			signal.Notify(signals, fatal)
		}
	}
	held := make(chan os.Signal)
	err := cmd.Start()
	go func() {
		arrived := <-signals
		if arrived != nil && cmd.Process != nil {
			_ = killTree(cmd.Process)
		}
		held <- arrived
	}()
	if err == nil {
		err = cmd.Wait()
		if callsBack && syscall.Kill(-cmd.Process.Pid, 0) == nil {
			spare(cmd.Process)
		} else {
			_ = killTree(cmd.Process) // usually there is nothing left
		}
	}
	signal.Stop(signals)
	close(signals)
	if arrived, ok := (<-held).(syscall.Signal); ok && syscall.Kill(os.Getpid(), arrived) == nil {
		<-ctx.Done()
	}
	return err
}

func killTree(p *os.Process) error {
	err := syscall.Kill(-p.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}
