package outfile

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var errInterrupted = errors.New("interrupted")

// echo is how soon a signal may come again, through the process group, and still be the same one.
const echo = time.Second

// heldSignals keeps a signal from ending the program while there is a temporary file.
// The first lets the file be finished, and a later one abandons it.
type heldSignals struct {
	arrived chan os.Signal
	first   time.Time
	w       io.Writer
}

func holdSignals() *heldSignals {
	h := &heldSignals{arrived: make(chan os.Signal, 1)}
	signal.Notify(h.arrived, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	return h
}

func (h *heldSignals) release() { signal.Stop(h.arrived) }

func (h *heldSignals) watch(w io.Writer) io.Writer {
	h.w = w
	return h
}

func (h *heldSignals) Write(data []byte) (int, error) {
	select {
	case <-h.arrived:
		if h.first.IsZero() {
			h.first = time.Now()
		} else if time.Since(h.first) > echo {
			return 0, errInterrupted
		}
	default:
	}
	return h.w.Write(data)
}
