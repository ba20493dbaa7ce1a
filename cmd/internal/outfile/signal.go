package outfile

import (
	"errors"
	"io"
	"os"
	"time"
)

var errInterrupted = errors.New("interrupted")

// echo is how soon a signal may come again, through the process group, and still be the same one.
const echo = time.Second

// interruptibleWriter lets a file be finished after one signal, and abandons it after another.
type interruptibleWriter struct {
	w       io.Writer
	signals <-chan os.Signal
	first   time.Time
}

func (i *interruptibleWriter) Write(data []byte) (int, error) {
	select {
	case <-i.signals:
		if i.first.IsZero() {
			i.first = time.Now()
		} else if time.Since(i.first) > echo {
			return 0, errInterrupted
		}
	default:
	}
	return i.w.Write(data)
}
