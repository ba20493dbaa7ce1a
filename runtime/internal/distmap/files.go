package distmap

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/internal/s3"
)

// Folder is the folder of a Map Run's results. Its key ends in a slash.
type Folder struct{ Bucket, Key string }

// ofRedrive is where redrive n writes. The first round is 0.
func (f Folder) ofRedrive(n int) string {
	if n == 0 {
		return f.Key
	}
	return f.Key + "Redrive-" + strconv.Itoa(n) + "/"
}

// ManifestName is the file that lists the others.
const ManifestName = "manifest.json"

// File is an object to write.
type File struct {
	key   string
	write func(io.Writer)
}

// Put writes the object. The buffer keeps the first error, so write need not check for one.
func (f File) Put(store *s3.Store, bucket string) error {
	file, err := store.Create(bucket, f.key)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	f.write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

// OnlyNew leaves out the files that the store has already. If a file's key is there with
// other content, it returns that key as taken.
func OnlyNew(store *s3.Store, bucket string, files []File) (missing []File, taken string) {
	for _, file := range files {
		if _, found := store.Size(bucket, file.key); !found {
			missing = append(missing, file)
		} else if !store.Holds(bucket, file.key, file.write) {
			return nil, file.key
		}
	}
	return missing, ""
}

// Files is what this round writes, in order, with the manifest last: it has the sizes that the others came to.
// An earlier round's successes stay where they are, and are written only if the folder lacks them.
func (r Results) Files(store *s3.Store, folder Folder) (files []File) {
	writer, rounds := r.Writer, r.rounds()
	listed, sizes := map[string][]string{}, map[string]int{}
	add := func(redrive int, group string, children []int) {
		key := folder.ofRedrive(redrive) + group + "_0." + strings.ToLower(cmp.Or(writer.OutputType, "JSON"))
		listed[group] = append(listed[group], key)
		if redrive != rounds.latest {
			if size, found := store.Size(folder.Bucket, key); found {
				sizes[key] = int(size)
				return
			}
		}
		files = append(files, File{key, func(w io.Writer) { sizes[key] = r.writeChildren(w, children) }})
	}

	var failed, pending []int
	succeeded := make([][]int, len(rounds.earlier)+1)
	for i := range r.Record.Len() {
		switch r.Record.StatusOf(i) {
		case history.Succeeded:
			n := rounds.ofSuccess(r.Record, i)
			succeeded[n] = append(succeeded[n], i)
		case history.Pending:
			pending = append(pending, i)
		default:
			failed = append(failed, i)
		}
	}
	for n, one := range append(rounds.earlier, round{redrive: rounds.latest}) {
		if len(succeeded[n]) > 0 || len(listed["SUCCEEDED"]) > 0 {
			add(one.redrive, "SUCCEEDED", succeeded[n])
		}
	}
	if len(failed) > 0 {
		add(rounds.latest, "FAILED", failed)
	}
	if len(pending) > 0 {
		add(rounds.latest, "PENDING", pending)
	}
	results := files
	return append(files, File{folder.ofRedrive(rounds.latest) + ManifestName, func(w io.Writer) {
		for _, file := range results {
			if _, known := sizes[file.key]; !known {
				file.write(io.Discard)
			}
		}
		_, _ = io.WriteString(w, payload.JSON(r.manifest(folder.Bucket, listed, sizes)))
	}})
}

func (r Results) manifest(bucket string, keys map[string][]string, sizes map[string]int) payload.Value {
	var groups *payload.Object
	for _, group := range []string{"FAILED", "PENDING", "SUCCEEDED"} {
		var files []payload.Value
		for _, key := range keys[group] {
			files = append(files, payload.ObjectOf("Key", payload.String(key)).With("Size", payload.Int(sizes[key])))
		}
		groups = groups.With(group, payload.NewArray(files...))
	}
	return payload.ObjectOf("DestinationBucket", payload.String(bucket)).With("MapRunArn", payload.String(r.Record.ARN)).With("ResultFiles", groups)
}

func (r Results) writeChildren(w io.Writer, children []int) (size int) {
	writer := r.Writer
	open, between, end := "[", ",", "]"
	if writer.OutputType == "JSONL" {
		open, between, end = "", "\n", "\n"
	}
	text, separator := []byte(open), ""
	flush := func() {
		_, _ = w.Write(text)
		size, text = size+len(text), text[:0]
	}
	for _, i := range children {
		for _, entry := range r.Entries(i, r.Record.Child(i), cmp.Or(writer.Transformation, "NONE")) {
			text, separator = payload.Append(append(text, separator...), entry), between
		}
		flush()
	}
	if open != "" || separator != "" { // no lines make an empty file
		text = append(text, end...)
	}
	flush()
	return size
}

// Location is the state's result when the Map Run's results are in S3.
func (r Results) Location(folder Folder) payload.Value {
	key := folder.ofRedrive(r.rounds().latest) + ManifestName
	where := payload.ObjectOf("Bucket", payload.String(folder.Bucket)).With("Key", payload.String(key))
	return payload.ObjectOf("MapRunArn", payload.String(r.Record.ARN)).With("ResultWriterDetails", where)
}
