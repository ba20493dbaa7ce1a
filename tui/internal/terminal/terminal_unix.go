//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"

	tea "charm.land/bubbletea/v2"
)

// watchSuspend has a SIGTSTP from outside act as ctrl+z does, so that the shell gets its terminal back in order.
// Go can't give the signal its default action back, so when no screen is up, SIGSTOP stands in for that.
var watchSuspend = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTSTP)
	go func() {
		for range signals {
			if program := onScreen.Load(); program != nil {
				program.Send(tea.Suspend())
			} else {
				_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
			}
		}
	}()
})

// editorCommand has the shell read the editor's name and arguments, as git does.
func editorCommand(editor, path string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", path)
}
