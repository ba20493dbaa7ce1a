package history

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"stepback/history/payload"
)

// jsonOfCSV turns the CSV that the CloudWatch console downloads into a JSON array
// of its messages, one a line. Any other text is left alone.
func jsonOfCSV(text string) string {
	const longestHeader = 1024
	header, _, _ := strings.Cut(text[:min(len(text), longestHeader)], "\n")
	column := slices.IndexFunc(strings.Split(header, ","), func(name string) bool {
		return strings.TrimPrefix(strings.Trim(name, "\"\r"), "@") == "message"
	})
	if column < 0 || strings.ContainsAny(header, "{[") {
		return text
	}
	rows := csv.NewReader(strings.NewReader(text))
	rows.FieldsPerRecord, rows.ReuseRecord = -1, true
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
