package s3

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"stepback/history/payload"
)

// Request is an ItemReader with its paths and expressions resolved. The words are AWS's.
type Request struct {
	List                bool // s3:listObjectsV2 of Prefix, not s3:getObject of Key
	Bucket, Key, Prefix string

	InputType, ManifestType, Transformation, ItemsPointer string

	CSVHeaderLocation, CSVDelimiter string
	CSVHeaders                      []string

	MaxItems int // 0 for all

	// OneColumn, if set, is told of a CSV file whose first row is one field full of another delimiter, with that one's name.
	OneColumn func(source, delimiter string)
}

// Item is one item of a Map Run.
type Item struct {
	Value  payload.Value
	Key    string // of an entry in a JSON object
	Keyed  bool
	Source string // the S3 URI for $$.Map.Item.Source
}

// StateItem is an item that comes from the state's own data.
func StateItem(value payload.Value) Item { return Item{Value: value, Source: "STATE_DATA"} }

// EachStateItem passes on the elements of an array or the members of an object, until each returns an error.
func EachStateItem(data payload.Value, each func(Item) error) {
	for _, value := range payload.ItemsOf(data) {
		if each(StateItem(value)) != nil {
			return
		}
	}
	for _, member := range payload.MembersOf(data) {
		item := StateItem(member.Value)
		item.Key, item.Keyed = member.Key, true
		if each(item) != nil {
			return
		}
	}
}

// Read passes the request's items to each, in order, holding one at a time. It
// stops at MaxItems, or with the very error that each returns. Any other error
// names the object and the cause.
func (s *Store) Read(r Request, each func(Item) error) error {
	return s.read(r, standardLimits(), each)
}

func (s *Store) read(request Request, limits limits, each func(Item) error) error {
	if request.MaxItems < 0 {
		return errors.New("field MaxItems must be positive")
	}
	var refusal error
	deliver := func(item Item) error {
		if refusal = each(item); refusal != nil {
			return errEnough
		}
		return nil
	}
	err := s.mount(func(files fs.FS) error {
		// The caller keeps its items, so a small file that expands past the limits
		// would fill memory before it was refused. A rehearsal finds that out first.
		rehearsal := reader{Request: request, store: s, files: files, limits: limits}
		if err := rehearsal.read(); errors.Is(err, ErrLimit) {
			return err
		}
		return (&reader{Request: request, store: s, files: files, limits: limits, deliver: deliver}).read()
	})
	if errors.Is(err, errEnough) {
		return refusal
	}
	if request.List {
		return s.blame(location{request.Bucket, request.Prefix}, err)
	}
	return s.blame(location{request.Bucket, request.Key}, err)
}

// errEnough unwinds a read that has no more to do.
var errEnough = errors.New("no more items are wanted")

// reader is one pass over a request's objects.
type reader struct {
	Request
	store  *Store
	files  fs.FS
	limits limits
	// deliver is nil in a rehearsal, which counts the items of compressed objects and makes none.
	deliver func(Item) error

	source     string // the URI of the object being read
	items      int
	itemBytes  int64
	expanded   int64
	lastItemAt int64 // in expanded
}

func (r *reader) rehearsing() bool { return r.deliver == nil }

func (r *reader) read() error {
	at := location{r.Bucket, r.Key}
	switch {
	case r.List && r.rehearsing() && r.Transformation != "LOAD_AND_FLATTEN":
		return nil
	case r.List:
		return r.readListing()
	case r.ManifestType == "ATHENA_DATA":
		return r.readAthenaManifest(at)
	case r.ManifestType == "S3_INVENTORY", r.InputType == "MANIFEST":
		return r.readInventory(at)
	}
	return r.readObject(at, r.InputType, r.headers())
}

// emit counts an item of about this size, and delivers it with the value that build makes.
func (r *reader) emit(item Item, size int, build func() (payload.Value, error)) (err error) {
	r.items++
	r.itemBytes += int64(size)
	r.lastItemAt = r.expanded
	switch {
	case r.items > r.limits.items:
		return r.limits.tooMany()
	case r.itemBytes > r.limits.bytes:
		return r.limits.tooLarge()
	case size > largestItem:
		return fmt.Errorf("item %d has %d bytes, and an item may have at most 8 MB", r.items-1, size)
	}
	if !r.rehearsing() {
		item.Source = r.source
		if item.Value, err = build(); err != nil {
			return err
		}
		if err := r.deliver(item); err != nil {
			return err
		}
	}
	if r.items == r.MaxItems {
		return errEnough
	}
	return nil
}

// readObject emits the records in one object. Headers are those of a CSV file that has no row of them.
func (r *reader) readObject(at location, inputType string, headers []string) error {
	r.source = at.uri()
	var parse func(io.Reader) error
	switch inputType {
	case "JSON":
		parse = r.readJSON
	case "JSONL":
		parse = r.readJSONLines
	case "CSV":
		parse = func(text io.Reader) error { return r.readCSV(text, headers) }
	case "PARQUET":
		return r.store.open(r.files, at, r.readParquet)
	default:
		return fmt.Errorf("InputType must be JSON, JSONL, CSV or PARQUET to read this object, but is %q", inputType)
	}
	if r.rehearsing() {
		if decompressor(at.key) == nil {
			if r.MaxItems > 0 {
				return errEnough // without this object's items, the count would go on too far
			}
			return nil
		}
		if err := r.measure(at); err != nil {
			return err
		}
	}
	return r.readText(at, parse)
}

// measure refuses an object that expands too far, which is much faster to see without parsing it.
func (r *reader) measure(at location) error {
	if r.MaxItems > 0 && r.MaxItems <= r.limits.items {
		return nil // its beginning may be enough
	}
	return r.expand(at, func(content io.Reader) error {
		if _, err := io.CopyN(io.Discard, content, r.limits.bytes-r.expanded+1); err == nil {
			return r.limits.tooLarge()
		}
		return nil
	})
}

// readText hands an object to parse as UTF-8, within the limits.
func (r *reader) readText(at location, parse func(io.Reader) error) error {
	r.lastItemAt = r.expanded
	return r.expand(at, func(content io.Reader) error { return parse(payload.Decoded(meter{content, r})) })
}

// expand hands an object to use, decompressed if its name says so, as on AWS.
func (r *reader) expand(at location, use func(io.Reader) error) error {
	return r.store.open(r.files, at, func(content io.Reader, _ int64) error {
		decompress := decompressor(at.key)
		if decompress == nil {
			return use(content)
		}
		expanded, err := decompress(content)
		if err != nil {
			return undecompressed(err)
		}
		defer expanded.Close()
		return use(decompression{expanded})
	})
}

func decompressor(key string) func(io.Reader) (io.ReadCloser, error) {
	switch path.Ext(key) {
	case ".gz", ".gzip":
		return func(content io.Reader) (io.ReadCloser, error) { return gzip.NewReader(content) }
	case ".zstd", ".zst":
		return func(content io.Reader) (io.ReadCloser, error) {
			const largestWindow = 128 << 20 // what the zstd command accepts
			decoder, err := zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		}
	}
	return nil
}

// decompression tells a damaged archive from damaged text inside it.
type decompression struct{ from io.Reader }

func (d decompression) Read(p []byte) (int, error) {
	n, err := d.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = undecompressed(err)
	}
	return n, err
}

// undecompressed does not wrap its cause, which a parser would take for the end of its own text.
func undecompressed(cause error) error {
	return errors.New("it cannot be decompressed: " + cause.Error())
}
