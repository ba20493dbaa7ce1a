package s3

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"stepback/history/payload"
)

// headers are the given ones, or nil if each file's first row holds them.
func (r *Request) headers() []string {
	if r.CSVHeaderLocation == "FIRST_ROW" {
		return nil
	}
	return r.CSVHeaders
}

func delimiterNamed(name string) (byte, error) {
	switch strings.ToUpper(name) {
	case "", "COMMA":
		return ',', nil
	case "PIPE":
		return '|', nil
	case "SEMICOLON":
		return ';', nil
	case "SPACE":
		return ' ', nil
	case "TAB":
		return '\t', nil
	}
	return 0, fmt.Errorf("CSVDelimiter must be COMMA, PIPE, SEMICOLON, SPACE or TAB, but is %q", name)
}

func (r *reader) readCSV(text io.Reader, headers []string) error {
	delimiter, err := delimiterNamed(r.CSVDelimiter)
	if err != nil {
		return err
	}
	row := rows{lines: newLines(text), delimiter: delimiter, widest: longestHeaders + 1}
	if len(headers) == 0 {
		if r.CSVHeaderLocation == "GIVEN" {
			return errors.New("CSVHeaderLocation is GIVEN, but there are no CSVHeaders")
		}
		if !row.next() {
			return row.err
		}
		headers = row.fields(len(row.ends))
	}
	headerBytes, err := checkHeaders(headers)
	if err != nil {
		return err
	}
	row.widest = len(headers)
	build := func() (payload.Value, error) {
		members := make([]payload.Member, len(headers))
		for i, field := range row.fields(len(headers)) {
			members[i] = payload.Member{Key: headers[i], Value: payload.String(field)}
		}
		return payload.NewObject(members...), nil
	}
	for row.next() {
		if err := r.emit(Item{}, headerBytes+len(headers)*len(`"":"",`)+row.size(), build); err != nil {
			return err
		}
	}
	return row.err
}

// checkHeaders returns their total length.
func checkHeaders(headers []string) (int, error) {
	size, seen := 0, map[string]bool{}
	for _, header := range headers {
		if seen[header] {
			return 0, fmt.Errorf("CSV headers cannot contain duplicates. %s is there twice", payload.Brief(payload.String(header), 60))
		}
		seen[header] = true
		if size += len(header); size > longestHeaders {
			return 0, errors.New("the CSV headers are longer than 10 KiB")
		}
	}
	return size, nil
}

// rows reads CSV by AWS's rules, whose backslashes encoding/csv lacks.
type rows struct {
	*lines
	delimiter byte
	widest    int // fields past this many are dropped

	content []byte // the row's fields, end to end
	ends    []int
	afterCR []byte // what is left of the line after a CR that ended a row, as on a classic Mac
}

// next reads a row, passing over empty lines. If there is none, err is nil at the end of the text.
func (r *rows) next() bool {
	r.content, r.ends = r.content[:0], r.ends[:0]
	quoted, firstLine := false, 0
	for r.nextLine() {
		switch {
		case quoted:
			r.content = append(r.content, '\n')
		case len(r.text) == 0:
			continue
		default:
			firstLine = r.number
		}
		if quoted = r.scan(quoted); !quoted {
			r.endField()
			return true
		}
	}
	if quoted && r.err == nil {
		r.err = fmt.Errorf("line %d: a quote in this row is never closed", firstLine)
	}
	return false
}

func (r *rows) nextLine() bool {
	if len(r.afterCR) == 0 {
		return r.lines.next()
	}
	r.text, r.afterCR = r.afterCR, nil
	return true
}

// scan adds the current line to the row, and reports whether it ends inside quotes.
func (r *rows) scan(quoted bool) bool {
	line, fieldStart := r.text, 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			if i++; i < len(line) {
				r.content = append(r.content, line[i])
			}
		case c == '"' && quoted:
			if quoted = i+1 < len(line) && line[i+1] == '"'; quoted {
				r.content = append(r.content, '"')
				i++
			}
		case c == '"' && i == fieldStart:
			quoted = true
		case c == '\r' && !quoted:
			r.afterCR = bytes.TrimLeft(line[i:], "\r")
			return false
		case c == r.delimiter && !quoted:
			r.endField()
			fieldStart = i + 1
		default:
			r.content = append(r.content, c)
		}
	}
	return quoted
}

func (r *rows) endField() {
	if len(r.ends) < r.widest {
		r.ends = append(r.ends, len(r.content))
	}
}

// size is the length of the fields that are kept.
func (r *rows) size() int { return r.ends[len(r.ends)-1] }

// fields are the row's, padded to n with empty ones. They share one string.
func (r *rows) fields(n int) []string {
	content, fields, start := string(r.content[:r.size()]), make([]string, n), 0
	for i, end := range r.ends {
		fields[i], start = content[start:end], end
	}
	return fields
}
