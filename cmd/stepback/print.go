package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// stdout is where results go. It keeps its first error, with which the program then ends.
var stdout = &checkedOutput{}

type checkedOutput struct{ err error }

func (o *checkedOutput) Write(data []byte) (n int, err error) {
	if o.err == nil {
		if n, err = os.Stdout.Write(data); err != nil {
			o.err = fmt.Errorf("cannot write the output: %w", cmp.Or(errors.Unwrap(err), err))
		}
	}
	return n, o.err
}

// say prints one line. Control characters are escaped, so that users' text can't act on the terminal.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, payload.Printable(fmt.Sprintf(format, args...)))
}

// sayLines is say for a message of several lines.
func sayLines(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		say(w, "%s", strings.TrimSuffix(line, "\n"))
	}
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		say(os.Stderr, "warning: %s", warning)
	}
}

func note(format string, args ...any) { say(os.Stderr, "note: "+format, args...) }

// listedAtMost is how many entries a list in a summary has. The JSON has them all.
const listedAtMost = 20

// printFirst prints a list's first entries, and then the number of the others in the format rest.
func printFirst[T any](w io.Writer, list []T, rest string, text func(T) string) {
	for _, entry := range list[:min(len(list), listedAtMost)] {
		say(w, "%s", text(entry))
	}
	if more := len(list) - listedAtMost; more > 0 {
		say(w, rest, more)
	}
}

func printIndented(value payload.Value) error { return printJSON(stdout, payload.Indented(value)) }

// printJSON prints JSON text. The control characters that JSON lets stand in a string are escaped too.
func printJSON(w io.Writer, text string) error {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		_, err := io.WriteString(w, text+"\n")
		return err
	}
	var out strings.Builder
	for _, r := range text {
		if r > '~' && payload.Printable(string(r)) != string(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}

// needTerminal refuses an interactive command where there is no terminal, and names the command to use instead.
func needTerminal(command, instead string) error {
	if term.IsTerminal(os.Stdout.Fd()) {
		return nil
	}
	return fmt.Errorf("%s needs a terminal; without one, use `stepback %s`", command, instead)
}

// progress is one line on stderr that appears, on a terminal, once work has taken a moment.
type progress struct {
	next  time.Time
	shown bool
}

func newProgress() *progress { return &progress{next: time.Now().Add(400 * time.Millisecond)} }

func (p *progress) update(line func() string) {
	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(100 * time.Millisecond)
	if term.IsTerminal(os.Stderr.Fd()) {
		p.shown = true
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight, ansi.ResetModeAutoWrap, payload.Printable(line()), ansi.SetModeAutoWrap)
	}
}

func (p *progress) read(done, total int) { p.update(func() string { return readSoFar(done, total) }) }

func readSoFar(done, total int) string { return fmt.Sprintf("%d of %d read", done, total) }

func (p *progress) clear() {
	if p.shown {
		p.shown = false
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
	}
}

// readLine gives the next line of stdin, or "" at its end or on an interrupt.
func readLine(ctx context.Context) string {
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		return ""
	}
}

func shorten(text string) string { return phrase.Clip(text, 160) }

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func elapsed(from, to time.Time) string { return to.Sub(from).Round(time.Millisecond).String() }

func toSecond(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func textJSON(text string) payload.Value { return payload.String(text) }

// timeJSON is nil for the zero time.
func timeJSON(t time.Time) payload.Value {
	if t.IsZero() {
		return nil
	}
	return payload.String(timestamp(t))
}

func arrayOf[T any](list []T, value func(T) payload.Value) payload.Value {
	return payload.NewArray(lists.Map(list, value)...)
}
