package runtime

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/s3"
)

// mapResult is a Map Run's result, or why the state can't take it.
type mapResult struct {
	value    payload.Value
	oversize *problem
}

// results exports or gathers the children's outcomes.
func (m *mapRun) results(e *env) (mapResult, *problem) {
	state, record := m.visit.state, m.record
	writer := cmp.Or(state.Map.Writer, &asl.ResultWriter{})
	var result mapResult
	switch {
	case writer.Parameters != nil:
		var trouble *problem
		if result.value, trouble = m.export(e, writer); trouble != nil {
			return result, trouble
		}
	case m.exceeded():
		return result, nil
	case isNull(state.ResultPath) && state.ResultSelector == nil && state.Assign == nil:
		result.value = payload.NewArray() // nobody reads it
	default:
		result = m.gather(e, writer)
	}
	for _, counts := range []*history.Counts{&record.Items, &record.Executions} {
		counts.ResultsWritten = counts.Total - counts.Pending
	}
	return result, nil
}

func (m *mapRun) gather(e *env, writer *asl.ResultWriter) mapResult {
	var entries []payload.Value
	size := len("[")
	for i := range m.record.Len() {
		for _, entry := range m.entries(i, cmp.Or(writer.Transformation, "COMPACT")) {
			entries, size = append(entries, entry), size+entry.Size()+len(",")
		}
		if trouble := e.checkLimit(size, maxPayload, "first "+strconv.Itoa(i+1)+" results"); trouble != nil {
			return mapResult{oversize: trouble}
		}
	}
	if writer.OutputType != "JSONL" {
		return mapResult{value: payload.NewArray(entries...)}
	}
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = payload.JSON(entry)
	}
	return mapResult{value: payload.String(strings.Join(lines, "\n"))}
}

// entries is what child i adds to the results. One that did not succeed stays a full record.
func (m *mapRun) entries(i int, transformation string) []payload.Value {
	child := m.record.Child(i)
	if child.Status != history.Succeeded || transformation == "NONE" {
		return []payload.Value{m.fullRecord(i, child)}
	}
	output := cmp.Or[payload.Value](child.Output.Value(), payload.Null{})
	if array, ok := output.(*payload.Array); ok && transformation == "FLATTEN" {
		return array.Items()
	}
	return []payload.Value{output}
}

var included = object("Included", payload.Bool(true))

func (m *mapRun) fullRecord(i int, child history.Child) payload.Value {
	id := identityOf(&history.Run{ARN: m.record.ChildARN(i)})
	var start, stop, outputDetails payload.Value
	if child.Events > 0 {
		start, stop = payload.String(instant(child.Start).iso()), payload.String(instant(child.Stop).iso())
	}
	status, reason := "REDRIVABLE_BY_MAP_RUN", ""
	if child.Status == history.Succeeded {
		status, reason, outputDetails = "NOT_REDRIVABLE", "Execution is SUCCEEDED and cannot be redriven", included
	}
	failure := cmp.Or(child.Failure, &history.Failure{})
	return payload.NewObject([]payload.Member{
		{Key: "Cause", Value: optional(failure.Cause)},
		{Key: "Error", Value: optional(failure.Error)},
		{Key: "ExecutionArn", Value: payload.String(id.arn)},
		{Key: "Input", Value: optional(child.Input.String())},
		{Key: "InputDetails", Value: included},
		{Key: "Name", Value: payload.String(id.name)},
		{Key: "Output", Value: optional(child.Output.String())},
		{Key: "OutputDetails", Value: outputDetails},
		{Key: "RedriveCount", Value: payload.Int(child.Redrives)},
		{Key: "RedriveStatus", Value: payload.String(status)},
		{Key: "RedriveStatusReason", Value: optional(reason)},
		{Key: "StartDate", Value: start},
		{Key: "StateMachineArn", Value: payload.String(id.machineARN())},
		{Key: "Status", Value: payload.String(child.Status)},
		{Key: "StopDate", Value: stop},
	}...)
}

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
	if p.x.store == nil {
		p.note(history.Note{Kind: history.NoteLog, Event: m.opened, Text: "The results were not written: --s3 DIR gives them a place."})
	} else if err := m.writeFiles(p.x.store, bucket, folder, writer); err != nil {
		return nil, problemOf(history.Failure{Error: errWriter, Cause: "Writing s3://" + path.Join(bucket, folder) + ": " + err.Error()})
	}
	return m.exported(bucket, folder), nil
}

func (m *mapRun) destination(e *env, writer *asl.ResultWriter) (bucket, folder string, trouble *problem) {
	parameters, trouble := e.eval(writer.Parameters, m.input)
	arn := m.record.ARN
	folder = arn[strings.LastIndexByte(arn, ':')+1:] + "/"
	if prefix := stringOf(payload.Field(parameters, "Prefix")); prefix != "" {
		folder = strings.TrimSuffix(prefix, "/") + "/" + folder
	}
	return stringOf(payload.Field(parameters, "Bucket")), folder, trouble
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
	extension := "_0.json"
	if writer.OutputType == "JSONL" {
		extension += "l"
	}
	counts := m.record.Executions
	var groups *payload.Object
	for _, group := range []struct {
		name     string
		children int
	}{{"FAILED", counts.Total - counts.Pending - counts.Succeeded}, {"PENDING", counts.Pending}, {"SUCCEEDED", counts.Succeeded}} {
		files := payload.NewArray()
		if group.children > 0 {
			key, size := folder+group.name+extension, 0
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
		for _, entry := range m.entries(i, cmp.Or(writer.Transformation, "NONE")) {
			text, separator = payload.Append(append(text, separator...), entry), between
		}
		flush()
	}
	text = append(text, end...)
	flush()
	return size
}
