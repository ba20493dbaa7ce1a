//go:build unix

package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestTerminal drives the program in a pseudo-terminal. Beyond what TestScripts has, a script has:
//
//	open [-size 160x50] ARGS...  starts stepback, at 80x24 by default, and waits for its screen
//	! open ARGS...               the same, where no screen is expected
//	press KEY...                 presses keys: characters, or names such as enter and ctrl+o
//	command TEXT                 types :TEXT and enter
//	[!] sees REGEXP...           waits until the screen matches them all; with !, none of them
//	client OPERATION JSON REGEXP asks the server that the screen has named, and checks the response
//	signal TSTP|CONT|TERM|HUP    sends stepback a signal
//	stopped                      waits until it is suspended, with the terminal as it found it
//	closed CODE                  waits until it has exited, with the terminal as it found it
//
// Nothing sleeps: after a key that starts a move, wait with sees for where the move ends.
func TestTerminal(t *testing.T) {
	params := scriptParams(t, "testdata/terminal")
	var terminals sync.Map // by script
	on := func(do func(*terminal, bool, []string)) func(*testscript.TestScript, bool, []string) {
		return func(ts *testscript.TestScript, not bool, args []string) {
			open, ok := terminals.Load(ts)
			if !ok {
				ts.Fatalf("nothing is open")
			}
			do(open.(*terminal), not, args)
		}
	}
	maps.Copy(params.Cmds, map[string]func(*testscript.TestScript, bool, []string){
		"open": func(ts *testscript.TestScript, not bool, args []string) {
			t := openTerminal(ts, args)
			if terminals.Store(ts, t); !not {
				t.await("the screen to open", t.screen.IsAltScreen)
			}
		},
		"press":   on((*terminal).press),
		"command": on((*terminal).command),
		"sees":    on((*terminal).sees),
		"client":  on((*terminal).client),
		"signal":  on((*terminal).signal),
		"stopped": on((*terminal).stopped),
		"closed":  on((*terminal).closed),
	})
	testscript.Run(t, params)
}

// terminal is one run of the program, and the screen that it draws on.
type terminal struct {
	ts      *testscript.TestScript
	process *os.Process
	pty     *os.File
	modes   *term.State // before the program started
	server  string      // its URL, once client has read it off the screen

	mu     sync.Mutex
	screen *vt.Emulator
	status *syscall.WaitStatus // the latest stop or exit; nil while it runs
}

func openTerminal(ts *testscript.TestScript, args []string) *terminal {
	flags := flag.NewFlagSet("open", flag.ContinueOnError)
	given := flags.String("size", "80x24", "")
	ts.Check(flags.Parse(args))
	var size pty.Winsize
	_, err := fmt.Sscanf(*given, "%dx%d", &size.Cols, &size.Rows)
	ts.Check(err)
	ours, theirs, err := pty.Open()
	ts.Check(err)
	t := &terminal{ts: ts, pty: ours, screen: vt.NewEmulator(int(size.Cols), int(size.Rows))}
	ts.Defer(func() { _ = errors.Join(theirs.Close(), ours.Close(), t.screen.Close()) })
	t.modes, err = term.GetState(ours.Fd())
	ts.Check(errors.Join(err, pty.Setsize(ours, &size)))

	ts.Check(ts.Exec("env")) // testscript has no other way to list the script's variables
	cmd := exec.Command("stepback", flags.Args()...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), append(strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n"), "TERM=xterm-256color")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs, theirs, theirs
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	ts.Check(cmd.Start())
	t.process = cmd.Process
	exited := make(chan struct{})
	ts.Defer(func() {
		select {
		case <-exited:
		default:
			_ = t.process.Kill()
			<-exited
		}
	})
	go func() { _, _ = io.Copy(t, ours) }()
	go func() { _, _ = io.Copy(ours, t.screen) }() // the emulator blocks until its replies are read
	go func() {
		defer close(exited)
		t.followProcess()
	}()
	return t
}

func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(output)
}

// followProcess notes each stop, which exec.Cmd does not tell of, and returns at the exit.
func (t *terminal) followProcess() {
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(t.process.Pid, &status, syscall.WUNTRACED, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		t.mu.Lock()
		t.status = &status
		t.mu.Unlock()
		if err != nil || status.Exited() || status.Signaled() {
			return
		}
	}
}

// await polls a condition. Its deadline is for a script that is wrong, so it is far off.
func (t *terminal) await(what string, holds func() bool) {
	for deadline := time.Now().Add(*patience); ; time.Sleep(5 * time.Millisecond) {
		t.mu.Lock()
		done, screen := holds(), t.screen.String()
		t.mu.Unlock()
		if done {
			return
		}
		if time.Now().After(deadline) {
			t.ts.Fatalf("waited in vain for %s; the screen has:\n%s", what, screen)
		}
	}
}

var patience = flag.Duration("patience", time.Minute, "how long a terminal script waits for one thing")

var keyCodes = map[string]string{
	"enter": "\r", "esc": "\x1b[27u", "tab": "\t", "up": "\x1b[A", "down": "\x1b[B", "ctrl+o": "\x0f", "ctrl+z": "\x1a",
}

func (t *terminal) press(_ bool, keys []string) {
	for _, key := range keys {
		if code, named := keyCodes[key]; named {
			key = code
		}
		_, err := t.pty.WriteString(key)
		t.ts.Check(err)
	}
}

func (t *terminal) command(_ bool, words []string) {
	t.press(false, []string{":" + strings.Join(words, " "), "enter"})
}

func (t *terminal) sees(not bool, patterns []string) {
	var all []*regexp.Regexp
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		t.ts.Check(err)
		all = append(all, compiled)
	}
	t.await("that", func() bool {
		screen := t.screen.String()
		for _, pattern := range all {
			if pattern.MatchString(screen) == not {
				return false
			}
		}
		return true
	})
}

func (t *terminal) client(_ bool, args []string) {
	t.await("the server's address", func() bool {
		t.server = cmp.Or(t.server, regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(t.screen.String()))
		return t.server != ""
	})
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, t.server, strings.NewReader(args[1]))
	t.ts.Check(err)
	request.Header.Set("X-Amz-Target", "AWSStepFunctions."+args[0])
	response, err := http.DefaultClient.Do(request)
	t.ts.Check(err)
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); !regexp.MustCompile(args[2]).Match(body) {
		t.ts.Fatalf("the response is %s %v", body, err)
	}
}

func (t *terminal) signal(_ bool, args []string) {
	signals := map[string]os.Signal{"TSTP": syscall.SIGTSTP, "CONT": syscall.SIGCONT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP}
	t.mu.Lock()
	t.status = nil
	t.mu.Unlock()
	t.ts.Check(t.process.Signal(signals[args[0]]))
}

func (t *terminal) stopped(bool, []string) {
	t.await("the program to stop", func() bool { return t.status != nil && !t.status.Exited() && !t.status.Signaled() })
	t.awaitRestored()
}

func (t *terminal) closed(_ bool, args []string) {
	code := number(t.ts, args[0])
	t.await("exit code "+args[0], func() bool { return t.status != nil && t.status.ExitStatus() == code })
	t.awaitRestored()
}

func (t *terminal) awaitRestored() {
	t.await("the terminal to be as it was", func() bool {
		modes, err := term.GetState(t.pty.Fd())
		return err == nil && reflect.DeepEqual(modes, t.modes) && !t.screen.IsAltScreen() && !t.screen.CursorHidden()
	})
}
