package form

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// deliveryNotice begins the line that AWS writes into a log group when logging is turned on.
const deliveryNotice = "Permissions are set correctly"

// skipLogText passes what `aws logs tail` and exports to S3 put before a record. If the line
// holds another message, it passes all of it, and reports that.
func (r *Reader) skipLogText() (wholeLine bool) {
	rest := r.Text[r.Pos:]
	if timed := len(rest) > 10 && (jsonio.IsDigit(rest[0]) && rest[4] == '-' || strings.HasPrefix(rest, "\x1b[")); timed {
		r.inLog = true
	} else if !strings.HasPrefix(rest, deliveryNotice) && (!r.inLog || rest[0] == '{') {
		return false
	}
	line, _, _ := strings.Cut(rest, "\n")
	// A record that is broken, or goes on in the next line, is for the reader of JSON.
	if at := strings.IndexByte(line, '{'); at >= 0 {
		record := strings.TrimSpace(line[at:])
		if record == "{" || jsonio.IsContainer(record) || len(line) == len(rest) || strings.Contains(record, `"execution_arn"`) {
			r.Pos += at
			return false
		}
	}
	r.Pos += len(line)
	return true
}

// csvLayout finds the separator of a header, and the column of the messages, which is negative if there is none.
func csvLayout(header string) (separator rune, column int) {
	for _, separator := range ",;\t|" {
		column := slices.IndexFunc(strings.Split(header, string(separator)), func(name string) bool {
			return strings.EqualFold(strings.Trim(name, "\"\r @"), "message")
		})
		if column >= 0 {
			return separator, column
		}
	}
	return 0, -1
}

// findTable skips what may stand above a CSV's header, such as a title or Excel's "sep=" line. With no header, column is negative.
func findTable(text string) (table string, separator rune, column int) {
	const furthestHeader = 2048
	head := text[:min(len(text), furthestHeader)]
	for at := 0; at < len(head); {
		line := head[at:]
		if end := strings.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end]
		}
		if strings.ContainsAny(line, "{[") {
			break
		}
		if separator, column = csvLayout(line); column >= 0 {
			return text[at:], separator, column
		}
		at += len(line) + 1
	}
	return text, 0, -1
}

// jsonOfCSV turns the CSV that the CloudWatch console downloads, even once a spreadsheet has
// saved it, into a JSON array of its messages, one a line. Any other text is left alone.
func jsonOfCSV(text string) string {
	table, separator, column := findTable(text)
	if column < 0 {
		return text
	}
	if !strings.Contains(table, "\n") {
		table = strings.ReplaceAll(table, "\r", "\n")
	}
	rows := csv.NewReader(strings.NewReader(table))
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord = separator, -1, true
	rows.TrimLeadingSpace, rows.LazyQuotes = separator != '\t', separator != ',' // then a message need not be in quotes
	var out strings.Builder
	out.Grow(len(text))
	for before := "["; ; before = ",\n" {
		row, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF):
			out.WriteString("]")
			return out.String()
		case err != nil:
			return out.String() // unclosed, so it reads as cut off here
		}
		message := ""
		if column < len(row) {
			message = row[column]
		}
		out.WriteString(before + `{"message":` + payload.JSON(payload.String(message)) + "}")
	}
}

// message reads the log record in a string. Other messages may share the log, and are passed over.
func (r *finder[E]) message(raw string, at place) *facts {
	if r.inMessage || !strings.Contains(raw, "execution_arn") && !strings.Contains(raw, "previous_event_id") && !strings.HasPrefix(raw, `"{\"id\":`) {
		return &facts{messages: true}
	}
	outside, sound, events, parts := r.Scanner, r.Problem == nil, len(r.events), len(r.parts)
	r.Scanner, r.inMessage = jsonio.Scanner{Text: jsonio.Unquote(raw)}, true
	r.value(place{depth: at.depth, listed: true})
	if r.Fault != nil || len(r.events) > events {
		r.unreadable++
	}
	r.found -= len(r.events) - events
	r.Scanner, r.inMessage, r.events, r.parts = outside, false, r.events[:events], r.parts[:parts]
	if sound && r.Problem != nil {
		r.Problem = payload.ErrorAt(r.Text, r.Pos, r.Problem.Error())
	}
	return &facts{messages: true}
}
