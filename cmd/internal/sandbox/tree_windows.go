package sandbox

import (
	"os/exec"
	"strconv"
	"syscall"
)

// startTree starts a command apart from our console. If stepback is killed, the runtime ends when its connection does.
func startTree(cmd *exec.Cmd, command []string, _ string) (kill func(), err error) {
	const createNoWindow = 0x08000000
	cmd.Path, cmd.Args = command[0], command
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = cmd.Process.WithHandle(func(uintptr) { // once a process was waited for, its id may be another's
			_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
		})
		_ = cmd.Process.Kill()
	}, nil
}
