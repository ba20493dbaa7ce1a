package terminal

import (
	"os/exec"
	"syscall"
)

func watchSuspend() {} // Windows has no job control

// editorCommand has cmd.exe read the editor's name and arguments, by its own quoting rules.
func editorCommand(editor, path string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + editor + ` "` + path + `""`}
	return cmd
}
