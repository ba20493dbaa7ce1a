// Package s3 stands in for Amazon S3 with files: the object s3://bucket/key is
// the file bucket/key. It serves a Distributed Map's ItemReader and ResultWriter.
package s3

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Store is a set of buckets. It holds nothing open between calls, and is safe for concurrent use.
type Store struct {
	dir string

	files   fs.FS    // in place of dir
	written sync.Map // what has been written over files: []byte by name
}

// Dir serves the folder at path, and nothing outside it. It opens nothing yet.
func Dir(path string) *Store { return &Store{dir: path} }

// FromFS serves files. What is written stays in memory, where it can be read back.
func FromFS(files fs.FS) *Store { return &Store{files: files} }

// location names an object.
type location struct{ bucket, key string }

func (l location) uri() string { return strings.TrimSuffix("s3://"+l.bucket+"/"+l.key, "/") }

// name is the object's path in the store. S3 gives "." and ".." no meaning, but a file system would.
func (l location) name() (string, error) {
	if l.bucket == "" || strings.Contains(l.bucket, "/") {
		return "", fmt.Errorf("%q is not the name of a bucket", l.bucket)
	}
	name := l.bucket + "/" + l.key
	if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "." || part == ".." }) {
		return "", errors.New(`a bucket or key with "." or ".." for a folder is refused`)
	}
	return path.Clean(name), nil
}

// objectError is a failure that already names its object.
type objectError struct {
	where string
	cause error
}

func (e *objectError) Error() string { return e.where + ": " + e.cause.Error() }
func (e *objectError) Unwrap() error { return e.cause }

// blame puts the object's URI and file before an error, unless it names one already.
func (s *Store) blame(at location, err error) error {
	if _, named := errors.AsType[*objectError](err); named || err == nil {
		return err
	}
	where := at.uri()
	if name, invalid := at.name(); invalid == nil && s.files == nil {
		where += " (" + filepath.Join(s.dir, name) + ")"
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path != s.dir {
		err = failure.Err
	}
	if strings.HasSuffix(err.Error(), "path escapes from parent") { // os.Root does not export it
		err = errLeadsOut
	}
	return &objectError{where, err}
}

var errLeadsOut = errors.New("a symbolic link on the way is absolute or leads out of the S3 folder, and is not followed; copy the file into the folder")

// mount gives the store's files for the length of a call.
func (s *Store) mount(use func(fs.FS) error) error {
	if s.files != nil {
		return use(s.files)
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root.FS())
}

var errNotRegular = errors.New("it is a folder or a special file, not an object")

// open hands an object's bytes to use, and names the object in any error.
func (s *Store) open(files fs.FS, at location, use func(content io.Reader, size int64) error) (err error) {
	defer func() { err = s.blame(at, err) }()
	name, err := at.name()
	if err != nil {
		return err
	}
	if data, ok := s.written.Load(name); ok {
		content := bytes.NewReader(data.([]byte))
		return use(content, content.Size())
	}
	info, err := fs.Stat(files, name) // before Open, which would wait for ever on a pipe
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return missing(files, at.bucket)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errNotRegular
	}
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file, info.Size())
}

var errNoBucket = errors.New("the bucket does not exist (NoSuchBucket)")

func missing(files fs.FS, bucket string) error {
	if _, err := fs.Stat(files, bucket); err != nil {
		return errNoBucket
	}
	return errors.New("the key does not exist (NoSuchKey)")
}

// Size is an object's length in bytes, if there is such an object.
func (s *Store) Size(bucket, key string) (size int64, ok bool) {
	err := s.mount(func(files fs.FS) error {
		return s.open(files, location{bucket, key}, func(_ io.Reader, length int64) error {
			size = length
			return nil
		})
	})
	return size, err == nil
}

// Holds reports whether an object has just the bytes that write gives.
func (s *Store) Holds(bucket, key string, write func(io.Writer)) bool {
	have, want := sha256.New(), sha256.New()
	write(want)
	err := s.mount(func(files fs.FS) error {
		return s.open(files, location{bucket, key}, func(content io.Reader, _ int64) error {
			_, err := io.Copy(have, content)
			return err
		})
	})
	return err == nil && bytes.Equal(have.Sum(nil), want.Sum(nil))
}

// Create makes or replaces an object, and its bucket if need be. The object is complete once the writer is closed.
func (s *Store) Create(bucket, key string) (io.WriteCloser, error) {
	at := location{bucket, key}
	file, err := s.create(at)
	return file, s.blame(at, err)
}

func (s *Store) create(at location) (io.WriteCloser, error) {
	name, err := at.name()
	switch {
	case err != nil:
		return nil, err
	case name == at.bucket:
		return nil, errors.New("the key is empty")
	case s.files != nil:
		return &memoryObject{store: s, name: name}, nil
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return nil, err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) // results may hold production data
	if err != nil {
		return nil, err
	}
	return file, nil
}

type memoryObject struct {
	bytes.Buffer
	store *Store
	name  string
}

func (o *memoryObject) Close() error {
	o.store.written.Store(o.name, o.Bytes())
	return nil
}
