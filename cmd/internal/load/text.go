// Package load reads files as people keep them: inputs, mock files, and
// definitions on their own or inside CloudFormation, SAM, CDK, Serverless
// Framework and Terraform.
package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"stepback/history/payload"
)

// Sizes in bytes of the largest files that are read.
const (
	maxFile = 1 << 30
	// maxValueFile leaves room for the indentation of the largest payload that a run takes.
	maxValueFile = 128 << 20
)

// streamChunk is how much of a stream is held in one allocation.
const streamChunk = 1 << 20

// Text reads a file, or stdin for "-", as UTF-8 or what its byte order mark says.
func Text(path string) (string, error) { return textUpTo(path, maxFile) }

func textUpTo(path string, limit int64) (string, error) {
	noteInput(path)
	text, err := readText(path, limit)
	if err != nil {
		return "", inFile(path, err)
	}
	return text, nil
}

func inFile(path string, err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	advice := ""
	if errors.Is(err, fs.ErrNotExist) {
		advice = payload.Printable(OtherCase(path))
	}
	return fmt.Errorf("%s: %w%s", payload.Printable(shownPath(path)), err, advice)
}

// JSON reads a file that holds one JSON value.
func JSON(path string) (payload.Value, error) {
	text, err := textUpTo(path, maxValueFile)
	if err != nil {
		return nil, err
	}
	value, err := payload.Parse(text)
	if syntax, ok := errors.AsType[*payload.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d:%d: %s", payload.Printable(shownPath(path)), syntax.Line, syntax.Column, payload.Printable(syntax.Reason))
	}
	return value, err
}

// Readable says why JSON would refuse a file with this text, or is nil.
func Readable(text string) error {
	if len(text) > maxValueFile {
		return fmt.Errorf("it would be larger than the %d MiB that stepback reads", maxValueFile>>20)
	}
	_, err := payload.Parse(text)
	return err
}

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Beside is a path that a file gives relative to itself. It never stands for stdin.
func Beside(file, path string) string {
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if path == "-" {
		return "." + string(filepath.Separator) + path
	}
	return path
}

func shownPath(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

func readText(path string, limit int64) (string, error) {
	f := os.Stdin
	if path != "-" {
		var err error
		if f, err = os.Open(path); err != nil {
			return "", err
		}
		defer f.Close()
	}
	info, err := f.Stat()
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return readStream(f, min(limit, maxStream))
	case info.Size() > limit:
		return "", fmt.Errorf("the file is larger than stepback's limit of %d MiB", limit>>20)
	}
	return payload.ReadText(io.LimitReader(f, limit), int(info.Size()))
}

// peek is as much of a file's start as can be read.
func peek(path string, limit int64) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	text, _ := payload.ReadText(io.LimitReader(f, limit), 0)
	return text
}

// maxStream is lower than maxFile because a stream's size is known only once
// it is in memory, and it is then held twice for a moment.
const maxStream = 512 << 20

// readStream gathers chunks, since a growing buffer would take several times the limit before it got there.
func readStream(r io.Reader, limit int64) (string, error) {
	var chunks []io.Reader
	for size := int64(0); ; {
		chunk := new(bytes.Buffer)
		chunk.Grow(int(min(size, streamChunk)) + bytes.MinRead)
		n, err := io.CopyN(chunk, r, max(min(size, streamChunk), 4096))
		chunks, size = append(chunks, chunk), size+n
		switch {
		case size > limit:
			return "", fmt.Errorf("it goes on past stepback's limit of %d MiB for a pipe or a device", limit>>20)
		case errors.Is(err, io.EOF):
			return payload.ReadText(io.MultiReader(chunks...), int(size))
		case err != nil:
			return "", err
		}
	}
}
