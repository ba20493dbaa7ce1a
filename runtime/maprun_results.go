package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/runtime/internal/distmap"
	"stepback/runtime/service"
)

func (m *mapRun) destination(e *env, arn string) (distmap.Folder, *Problem) {
	bucket, _, prefix, trouble := e.location(m.visit.state.Map.Writer.Parameters, m.Input)
	parsed, _ := history.ParseARN(arn)
	key := parsed.Execution() + "/"
	if prefix != "" {
		key = strings.TrimSuffix(prefix, "/") + "/" + key
	}
	return distmap.Folder{Bucket: bucket, Key: key}, trouble
}

// hasResults reports whether the S3 folder has the results of a Map Run with this ARN.
func (m *mapRun) hasResults(arn string) bool {
	store := m.visit.thread.process.x.store
	if store == nil || !m.visit.state.Map.WritesToS3() {
		return false
	}
	folder, trouble := m.destination(m.visit.env(), arn)
	return trouble == nil && m.visit.thread.process.x.useFolder("manifest of "+arn, func() folderResult {
		_, found := store.Size(folder.Bucket, folder.Key+distmap.ManifestName)
		return folderResult{exists: found}
	}).exists
}

// export writes the result files and their manifest, and gives the state's result.
func (m *mapRun) export(e *env) (payload.Value, *Problem) {
	folder, trouble := m.destination(e, m.record.ARN)
	if trouble != nil {
		return nil, trouble
	}
	if failure := m.visit.fault(fault.StageWriter); failure != nil {
		return nil, ProblemOf(*failure)
	}
	if err := m.write(folder); err != nil {
		return nil, ProblemOf(history.Failure{Error: errname.ResultWriterFailed, Cause: "Writing s3://" + folder.Bucket + "/" + folder.Key + ": " + err.Error()})
	}
	return m.outcomes().Location(folder), nil
}

// exportAfterStop writes the results of a Map Run that was stopped. No state is left to fail if it can't.
func (m *mapRun) exportAfterStop() {
	if m.visit.state.Map.WritesToS3() && m.record.Len() > 0 {
		folder, trouble := m.destination(m.visit.env(), m.record.ARN)
		if trouble != nil {
			m.noteUnwritten(unwritten+": "+trouble.Cause, "")
			return
		}
		if err := m.write(folder); err != nil {
			m.noteUnwritten(unwritten+": "+err.Error(), "")
			return
		}
	}
	m.countResults()
}

// write puts the files into the S3 folder, or notes why they have no place there.
func (m *mapRun) write(folder distmap.Folder) error {
	wrote := m.visit.thread.process.x.useFolder("results of "+m.record.ARN, func() folderResult { return m.putFiles(folder) })
	if why := wrote.unwritten; why != nil {
		m.noteUnwritten(why.Error()+".", why.Kind)
	}
	return wrote.err
}

// putFiles replaces nothing in a folder that a saved run named.
func (m *mapRun) putFiles(folder distmap.Folder) folderResult {
	x := m.visit.thread.process.x
	if x.store == nil || x.lostFolder() {
		return folderResult{unwritten: remedy.WriterFolder.Errorf(unwritten)}
	}
	if x.retracing {
		return folderResult{}
	}
	files := m.outcomes().Files(x.store, folder)
	if x.inheritedFolder() {
		var taken string
		if files, taken = distmap.OnlyNew(x.store, folder.Bucket, files); taken != "" {
			return folderResult{unwritten: remedy.OwnWriterFolder.Errorf(unwritten+": s3://%s/%s holds other results, in a folder that only the history names", folder.Bucket, taken)}
		}
	}
	for _, file := range files {
		if err := file.Put(x.store, folder.Bucket); err != nil {
			return folderResult{err: err}
		}
	}
	return folderResult{}
}

const unwritten = "The results were not written"

func (m *mapRun) noteUnwritten(text string, kind remedy.Kind) {
	m.visit.thread.process.note(history.Note{Kind: history.NoteLog, Event: m.opened, Text: text, Remedy: kind})
}

// inheritedFolder reports whether the S3 folder is one that a saved run names, and the user does not.
func (x *Execution) inheritedFolder() bool { return x.setup.S3 != "" && x.config.S3 == "" }

// lostFolder reports whether the S3 folder is one that a saved run names, and this machine does not have.
func (x *Execution) lostFolder() bool {
	if !x.inheritedFolder() {
		return false
	}
	_, err := os.Stat(x.setup.S3)
	return errors.Is(err, fs.ErrNotExist)
}

// mapResult is a Map Run's result, or why the state can't take it.
type mapResult struct {
	value    payload.Value
	unusable *Problem
}

// results exports or gathers the children's outcomes.
func (m *mapRun) results(e *env) (mapResult, *Problem) {
	state := m.visit.state
	writer := cmp.Or(state.Map.Writer, &asl.ResultWriter{})
	var result mapResult
	switch {
	case writer.Parameters != nil:
		var trouble *Problem
		if result.value, trouble = m.export(e); trouble != nil {
			return result, trouble
		}
	case m.exceeded(): // the state has no result
	case isNull(state.ResultPath) && state.ResultSelector == nil && state.Assign == nil:
		result.value = payload.NewArray() // nobody reads it
	default:
		result = m.gather(e, writer)
	}
	m.countResults()
	return result, nil
}

// countResults sets resultsWritten, which counts every child, with or without a ResultWriter.
func (m *mapRun) countResults() {
	m.record.Items.ResultsWritten, m.record.Executions.ResultsWritten = m.record.Items.Total, m.record.Executions.Total
}

func (m *mapRun) gather(e *env, writer *asl.ResultWriter) mapResult {
	var entries []payload.Value
	size := len("[")
	for i := range m.record.Len() {
		child := m.record.Child(i)
		if child.Status == history.Succeeded && child.Output.IsZero() {
			return mapResult{unusable: &Problem{Stuck: fmt.Errorf("the result of %q needs the output of child %d, which this history does not have", m.record.State, i)}}
		}
		for _, entry := range m.outcomes().Entries(i, child, cmp.Or(writer.Transformation, "COMPACT")) {
			entries, size = append(entries, entry), size+entry.Size()+len(",")
		}
		if trouble := e.checkLimit(size, service.MaxPayload, "first "+strconv.Itoa(i+1)+" results"); trouble != nil {
			return mapResult{unusable: trouble}
		}
	}
	if writer.OutputType != "JSONL" {
		return mapResult{value: payload.NewArray(entries...)}
	}
	lines := lists.Map(entries, payload.JSON)
	return mapResult{value: payload.String(strings.Join(lines, "\n"))}
}

func (m *mapRun) outcomes() distmap.Results {
	return distmap.Results{Run: m.visit.thread.process.run, Record: m.record, Writer: m.visit.state.Map.Writer}
}
