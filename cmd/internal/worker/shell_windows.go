package worker

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const createNoWindow = 0x08000000

// shell runs a command apart from our console. cmd.exe has quoting rules of its own, so it gets the line as written.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine:       `cmd.exe /d /s /c "` + command + `"`,
		CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow,
	}
	return cmd
}

// InFolder is a command that runs the given one in another folder.
func InFolder(dir, command string) string {
	if dir == "." {
		return command
	}
	return `cd /d "` + dir + `" && ` + command
}

// runTree runs a command. Windows keeps no trace of what a command that has ended left running.
func runTree(_ context.Context, cmd *exec.Cmd, _ bool) error { return cmd.Run() }

func killTree(p *os.Process) error {
	// Once a process was waited for, its id may be another's.
	if err := p.WithHandle(func(uintptr) {}); err != nil {
		return os.ErrProcessDone
	}
	return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(p.Pid)).Run()
}
