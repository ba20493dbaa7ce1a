package s3

import (
	"bytes"
	"cmp"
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

// delimiters are CSVDelimiter's values.
var delimiters = []struct {
	name string
	char byte
}{{"COMMA", ','}, {"PIPE", '|'}, {"SEMICOLON", ';'}, {"TAB", '\t'}, {"SPACE", ' '}}

func delimiterNamed(name string) (byte, error) {
	for _, d := range delimiters {
		if strings.EqualFold(d.name, cmp.Or(name, "COMMA")) {
			return d.char, nil
		}
	}
	return 0, fmt.Errorf("CSVDelimiter must be COMMA, PIPE, SEMICOLON, SPACE or TAB, but is %q", name)
}

// checkDelimiter looks at a file's first row, of which so many columns are expected. A space counts only where there are several.
func (r *reader) checkDelimiter(row *rows, columns int) {
	if r.OneColumn == nil || r.rehearsing() || len(row.ends) > 1 {
		return
	}
	name, most := "", 0
	for _, d := range delimiters {
		n := bytes.Count(row.content[:row.size()], []byte{d.char})
		if n > most && d.char != row.delimiter && (d.char != ' ' || name == "" && columns > 1) {
			name, most = d.name, n
		}
	}
	if name != "" {
		r.OneColumn(r.source, name)
		r.OneColumn = nil // once is enough for a manifest's many files
	}
}

func (r *reader) readCSV(text io.Reader, headers []string) error {
	delimiter, err := delimiterNamed(r.CSVDelimiter)
	if err != nil {
		return err
	}
	row := rows{lines: newLines(text), delimiter: delimiter, widest: longestHeaders + 1}
	given := len(headers) > 0
	if !given {
		if r.CSVHeaderLocation == "GIVEN" {
			return errors.New("CSVHeaderLocation is GIVEN, but there are no CSVHeaders")
		}
		if !row.next() {
			return row.err
		}
		headers = row.fields(len(row.ends))
		r.checkDelimiter(&row, 1)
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
	for first := true; row.next(); first = false {
		if first && given {
			r.checkDelimiter(&row, len(headers))
		}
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
