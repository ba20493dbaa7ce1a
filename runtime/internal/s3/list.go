package s3

import (
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"stepback/history/payload"
)

// listing is the time of the last change, in epoch seconds, by key. An empty
// folder is there as S3's placeholder for one, a key that ends in a slash.
type listing map[string]int64

func isPlaceholder(key string) bool { return strings.HasSuffix(key, "/") }

// list finds the keys that begin with the prefix.
func (s *Store) list(files fs.FS, bucket, prefix string) (listing, error) {
	folder := location{bucket, prefix[:strings.LastIndexByte(prefix, '/')+1]}
	start, err := folder.name()
	if err != nil {
		return nil, err
	}
	found, wanted := listing{}, bucket+"/"+prefix
	add := func(name string, changed int64) {
		if strings.HasPrefix(name, wanted) && name != bucket+"/" {
			found[name[len(bucket)+1:]] = max(changed, 0) // embedded files have no time
		}
	}
	for name := range s.written.Range {
		add(name.(string), 0)
	}
	info, err := fs.Stat(files, bucket)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case (err != nil || !info.IsDir()) && len(found) == 0:
		return nil, errNoBucket
	}
	if info, err := fs.Stat(files, start); err == nil && info.IsDir() {
		return found, walk(files, start, wanted, add)
	}
	return found, nil
}

// walk follows a link only to a file in the store: a link to a folder could form a loop.
func walk(files fs.FS, folder, wanted string, add func(name string, changed int64)) error {
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return err
	}
	if info, err := fs.Stat(files, folder); err == nil && len(entries) == 0 {
		add(folder+"/", info.ModTime().Unix())
	}
	for _, entry := range entries {
		name := folder + "/" + entry.Name()
		if !strings.HasPrefix(name, wanted) {
			continue
		}
		if entry.IsDir() {
			if err := walk(files, name, wanted, add); err != nil {
				return err
			}
		} else if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() {
			add(name, info.ModTime().Unix())
		}
	}
	return nil
}

func (r *reader) readListing() error {
	found, err := r.store.list(r.files, r.Bucket, r.Prefix)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		at := location{r.Bucket, key}
		switch {
		case r.Transformation != "LOAD_AND_FLATTEN":
			err = r.describe(at, found[key])
		case !isPlaceholder(key):
			err = r.readObject(at, r.InputType, r.headers())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// describe makes the item that ListObjectsV2 gives for an object.
func (r *reader) describe(at location, changed int64) error {
	r.source = location{bucket: at.bucket}.uri()
	return r.emit(Item{}, len(at.key), func() (payload.Value, error) {
		digest, size := md5.New(), int64(0)
		if !isPlaceholder(at.key) {
			err := r.store.open(r.files, at, func(content io.Reader, _ int64) (err error) {
				size, err = io.Copy(digest, content)
				return err
			})
			if err != nil {
				return nil, err
			}
		}
		return payload.NewObject(
			payload.Member{Key: "Etag", Value: payload.String(fmt.Sprintf(`"%x"`, digest.Sum(nil)))},
			payload.Member{Key: "Key", Value: payload.String(at.key)},
			payload.Member{Key: "LastModified", Value: payload.Int(int(changed))},
			payload.Member{Key: "Size", Value: payload.Int(int(size))},
			payload.Member{Key: "StorageClass", Value: payload.String("STANDARD")},
		), nil
	})
}
