package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
)

func (s *Setup) readInput() (payload.Text, error) {
	var value payload.Value
	var err error
	switch spec := &s.Spec; {
	case !spec.HasInput():
		value, err = s.sampleJSON("input.json")
	case spec.InputFile != "" && (spec.Input != "" || spec.Has("input")):
		err = errors.New("give either --input or --input-file, not both")
	case spec.Input == "-" || spec.InputFile != "":
		value, err = load.JSON(cmp.Or(spec.InputFile, "-"))
	default:
		if value, err = payload.Parse(spec.Input); err != nil {
			err = fmt.Errorf("--input is not JSON: %w", err)
			if _, missing := os.Stat(spec.Input); missing == nil {
				err = fmt.Errorf("%w; to read a file, use --input-file", err)
			}
		}
	}
	return payload.Of(value), err
}

func (s *Setup) readS3() (dir string, files fs.FS, err error) {
	if s.Spec.S3 == "" {
		if s.sample != nil {
			files, err = fs.Sub(s.sample.Files, "s3")
		}
		return "", files, err
	}
	if info, err := os.Stat(s.Spec.S3); err != nil || !info.IsDir() {
		return "", nil, &BadValue{"s3", s.Spec.S3, errors.New("there is no such folder")}
	}
	dir, err = filepath.Abs(s.Spec.S3) // a redrive may start from another folder
	return dir, nil, err
}

func parseVariables(text string) (*payload.Object, error) {
	if text == "" {
		return nil, nil
	}
	value, err := payload.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("--variables is not JSON: %w", err)
	}
	variables, ok := value.(*payload.Object)
	if !ok {
		return nil, fmt.Errorf(`--variables must be an object such as {"name": 1}, and this is %s`, payload.Brief(value, 40))
	}
	for _, m := range variables.Members() {
		if name, found := strings.CutPrefix(m.Key, "$"); found {
			return nil, fmt.Errorf("--variables takes names without their $: write %q", name)
		}
		if m.Key == "states" {
			return nil, errors.New(`--variables: the name "states" is reserved`)
		}
	}
	return variables, nil
}

func parseStartTime(text string) (time.Time, error) {
	if text == "" {
		return time.Now(), nil
	}
	at, err := ParseTime(text)
	if err != nil {
		return at, &BadValue{"start-time", text, err}
	}
	return at, nil
}

// ParseTime reads a date or a time as users type it. With no zone it is in UTC.
func ParseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, errors.New("it must be a time such as 2026-01-01T00:00:00Z")
}
