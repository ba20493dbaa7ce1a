package history

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"stepback/history/internal/form"
	"stepback/history/payload"
)

// FileStart is how each file that Write makes begins.
const FileStart = "{\"events\":[\n"

// ReadLarge reads a file of the given size that Write made, in less memory than Read needs.
// The file repeats a payload in each event that carries it. ReadLarge reads one event at a time, and keeps one copy of each long payload.
func ReadLarge(file io.Reader, size int64) ([]*Run, error) {
	lines := bufio.NewReaderSize(file, 1<<20)
	shared := sharedPayloads{bySpelling: map[string]payload.Text{}, byEvent: map[int]payload.Text{}}
	var rest strings.Builder
	for inEvents := true; inEvents; {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		size -= int64(len(line))
		if inEvents = err == nil && strings.HasPrefix(line, "{"); inEvents {
			line = shared.takeFrom(line)
		}
		rest.Grow(len(line)) // it doubles, where a write alone would grow by a quarter
		rest.WriteString(line)
	}
	rest.Grow(int(max(size, 0)))
	if _, err := io.Copy(&rest, lines); err != nil {
		return nil, err
	}
	runs, err := Read(rest.String())
	if len(runs) > 1 {
		return nil, errors.New("a file of this size can hold only one run")
	}
	for _, run := range runs {
		for id, text := range shared.byEvent {
			if at, found := run.Index(id); found {
				run.Events[at].Payload = text
			}
		}
	}
	return runs, err
}

type sharedPayloads struct {
	bySpelling map[string]payload.Text
	byEvent    map[int]payload.Text
}

// takeFrom keeps the payload of the event on a line, if that is long, and gives the line with a stand-in.
func (s *sharedPayloads) takeFrom(line string) string {
	const long = 1024
	if len(line) < long {
		return line
	}
	r := newReader(line)
	ev, ok := form.First(&r.Reader, r)
	if !ok {
		return line
	}
	spelling := string(ev.Payload.AppendQuoted(nil))
	before, after, found := strings.Cut(line, spelling)
	if !found || len(spelling) < long/2 {
		return line
	}
	text, known := s.bySpelling[spelling]
	if !known {
		text = payload.Quoted(spelling)
		s.bySpelling[spelling] = text
	}
	s.byEvent[ev.ID] = text
	return before + `"{}"` + after
}
