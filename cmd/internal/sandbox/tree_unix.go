//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"syscall"
)

// guarded starts a program beside a guard, which waits for stepback's end of a pipe to close. So even
// if stepback is killed, the scratch folder goes, and so does all that the program started.
const guarded = `scratch=$1; shift; ( (read -r _ <&3; rm -rf -- "$scratch"; kill -9 0) & ); exec "$@" 3<&-`

// startTree starts a command in a session of its own, where it has no terminal to read or draw on.
func startTree(cmd *exec.Cmd, command []string, scratch string) (kill func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", guarded, "sh", scratch}, command...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirs}, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		_ = ours.Close()
		return nil, err
	}
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the guard keeps the group's id from being used again
		_ = ours.Close()
	}, nil
}
