package s3

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// lines reads text by lines of any length. A bufio.Scanner would search a long line again after every read.
type lines struct {
	from   *bufio.Reader
	text   []byte // the line without its LF or CRLF, valid until the next
	number int
	err    error
}

func newLines(text io.Reader) *lines { return &lines{from: bufio.NewReader(text)} }

// next reports whether there is another line. If not, err is nil at the end of the text.
func (l *lines) next() bool {
	l.text = l.text[:0]
	for {
		part, err := l.from.ReadSlice('\n')
		l.text = append(l.text, part...)
		switch {
		case err == nil, err == io.EOF && len(l.text) > 0:
			l.text = bytes.TrimSuffix(bytes.TrimSuffix(l.text, []byte("\n")), []byte("\r"))
			l.number++
			return true
		case err == io.EOF:
			return false
		case !errors.Is(err, bufio.ErrBufferFull):
			l.err = err
			return false
		}
	}
}
