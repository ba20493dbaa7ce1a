package runtime

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/s3"
)

// export writes the result files and their manifest, and gives the state's result.
func (m *mapRun) export(e *env, writer *asl.ResultWriter) (payload.Value, *problem) {
	v, p := m.visit, m.visit.thread.process
	bucket, folder, trouble := m.destination(e, writer)
	if trouble != nil {
		return nil, trouble
	}
	if failure := v.fault(stageWriter); failure != nil {
		return nil, problemOf(*failure)
	}
	if p.x.store == nil || p.x.lostFolder() {
		p.note(history.Note{Kind: history.NoteLog, Event: m.opened, Text: "The results were not written: --s3 DIR gives them a place."})
	} else if err := m.writeFiles(p.x.store, bucket, folder, writer); err != nil {
		return nil, problemOf(history.Failure{Error: errWriter, Cause: "Writing s3://" + bucket + "/" + folder + ": " + err.Error()})
	}
	return m.exported(bucket, folder), nil
}

// lostFolder reports whether the S3 folder is one that a saved run names, and this machine does not have.
func (x *Execution) lostFolder() bool {
	if x.setup.S3 == "" || x.config.S3 != "" {
		return false
	}
	_, err := os.Stat(x.setup.S3)
	return errors.Is(err, fs.ErrNotExist)
}

func (m *mapRun) destination(e *env, writer *asl.ResultWriter) (bucket, folder string, trouble *problem) {
	bucket, _, prefix, trouble := e.location(writer.Parameters, m.input)
	arn := m.record.ARN
	folder = arn[strings.LastIndexByte(arn, ':')+1:] + "/"
	if prefix != "" {
		folder = strings.TrimSuffix(prefix, "/") + "/" + folder
	}
	return bucket, folder, trouble
}

// exported is the state's result when the Map Run's results are in S3.
func (m *mapRun) exported(bucket, folder string) payload.Value {
	where := object("Bucket", payload.String(bucket)).With("Key", payload.String(folder+"manifest.json"))
	return object("MapRunArn", payload.String(m.record.ARN)).With("ResultWriterDetails", where)
}

func resultGroup(status history.Status) string {
	if status == history.Succeeded || status == history.Pending {
		return string(status)
	}
	return "FAILED"
}

func (m *mapRun) writeFiles(store *s3.Store, bucket, folder string, writer *asl.ResultWriter) error {
	counts := m.record.Executions
	var groups *payload.Object
	for _, group := range []struct {
		name     string
		children int
	}{{"FAILED", counts.Total - counts.Pending - counts.Succeeded}, {"PENDING", counts.Pending}, {"SUCCEEDED", counts.Succeeded}} {
		files := payload.NewArray()
		if group.children > 0 {
			key, size := folder+group.name+"_0.json", 0
			if err := put(store, bucket, key, func(w io.Writer) { size = m.writeGroup(w, group.name, writer) }); err != nil {
				return err
			}
			files = payload.NewArray(object("Key", payload.String(key)).With("Size", payload.Int(size)))
		}
		groups = groups.With(group.name, files)
	}
	manifest := object("DestinationBucket", payload.String(bucket)).With("MapRunArn", payload.String(m.record.ARN)).With("ResultFiles", groups)
	return put(store, bucket, folder+"manifest.json", func(w io.Writer) { _, _ = io.WriteString(w, payload.JSON(manifest)) })
}

// put writes an object. The buffer keeps the first error, so write need not check for one.
func put(store *s3.Store, bucket, key string, write func(io.Writer)) error {
	file, err := store.Create(bucket, key)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

func (m *mapRun) writeGroup(w io.Writer, group string, writer *asl.ResultWriter) (size int) {
	open, between, end := "[", ",", "]"
	if writer.OutputType == "JSONL" {
		open, between, end = "", "\n", "\n"
	}
	text, separator := []byte(open), ""
	flush := func() {
		_, _ = w.Write(text)
		size, text = size+len(text), text[:0]
	}
	for i := range m.record.Len() {
		if resultGroup(m.record.StatusOf(i)) != group {
			continue
		}
		for _, entry := range m.entries(i, m.record.Child(i), cmp.Or(writer.Transformation, "NONE")) {
			text, separator = payload.Append(append(text, separator...), entry), between
		}
		flush()
	}
	text = append(text, end...)
	flush()
	return size
}
