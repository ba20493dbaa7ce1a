package runtime

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

func writesToS3(options *asl.MapOptions) bool {
	return options.Writer != nil && options.Writer.Parameters != nil
}

// resultFolder is the folder of a Map Run's results. Its key ends in a slash.
type resultFolder struct{ bucket, key string }

// ofRedrive is where redrive n writes. The first round is 0.
func (f resultFolder) ofRedrive(n int) string {
	if n == 0 {
		return f.key
	}
	return f.key + "Redrive-" + strconv.Itoa(n) + "/"
}

const manifestName = "manifest.json"

func (m *mapRun) destination(e *env, arn string) (resultFolder, *Problem) {
	bucket, _, prefix, trouble := e.location(m.visit.state.Map.Writer.Parameters, m.input)
	key := arn[strings.LastIndexByte(arn, ':')+1:] + "/"
	if prefix != "" {
		key = strings.TrimSuffix(prefix, "/") + "/" + key
	}
	return resultFolder{bucket, key}, trouble
}

// hasResults reports whether the S3 folder has the results of a Map Run with this ARN.
func (m *mapRun) hasResults(arn string) bool {
	store := m.visit.thread.process.x.store
	if store == nil || !writesToS3(m.visit.state.Map) {
		return false
	}
	folder, trouble := m.destination(m.visit.env(), arn)
	return trouble == nil && m.visit.thread.process.x.once("manifest of "+arn, func() finding {
		_, found := store.Size(folder.bucket, folder.key+manifestName)
		return finding{exists: found}
	}).exists
}

// export writes the result files and their manifest, and gives the state's result.
func (m *mapRun) export(e *env) (payload.Value, *Problem) {
	folder, trouble := m.destination(e, m.record.ARN)
	if trouble != nil {
		return nil, trouble
	}
	if failure := m.visit.fault(stageWriter); failure != nil {
		return nil, problemOf(*failure)
	}
	if err := m.write(folder); err != nil {
		return nil, problemOf(history.Failure{Error: errname.ResultWriterFailed, Cause: "Writing s3://" + folder.bucket + "/" + folder.key + ": " + err.Error()})
	}
	return m.exported(folder), nil
}

// exportAfterStop writes the results of a Map Run that was stopped. No state is left to fail if it can't.
func (m *mapRun) exportAfterStop() {
	if writesToS3(m.visit.state.Map) && m.record.Len() > 0 {
		folder, trouble := m.destination(m.visit.env(), m.record.ARN)
		if trouble != nil {
			m.noteUnwritten(trouble.Cause)
			return
		}
		if err := m.write(folder); err != nil {
			m.noteUnwritten(err.Error())
			return
		}
	}
	m.countResults()
}

// write puts the files into the S3 folder, or notes why they have no place there.
func (m *mapRun) write(folder resultFolder) error {
	wrote := m.visit.thread.process.x.once("results of "+m.record.ARN, func() finding { return m.putFiles(folder) })
	if wrote.unwritten != "" {
		m.noteUnwritten(wrote.unwritten)
	}
	return wrote.err
}

// putFiles replaces nothing in a folder that a saved run named.
func (m *mapRun) putFiles(folder resultFolder) finding {
	x := m.visit.thread.process.x
	if x.store == nil || x.lostFolder() {
		return finding{unwritten: "--s3 DIR gives them a place."}
	}
	files := m.resultFiles(folder)
	if x.inheritedFolder() {
		var taken string
		if files, taken = onlyNew(x.store, folder.bucket, files); taken != "" {
			return finding{unwritten: "s3://" + folder.bucket + "/" + taken + " holds other results, in a folder that only the history names. --s3 DIR gives them a place."}
		}
	}
	for _, file := range files {
		if err := file.put(x.store, folder.bucket); err != nil {
			return finding{err: err}
		}
	}
	return finding{}
}

func (m *mapRun) noteUnwritten(why string) {
	m.visit.thread.process.note(history.Note{Kind: history.NoteLog, Event: m.opened, Text: "The results were not written: " + why})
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

// exported is the state's result when the Map Run's results are in S3.
func (m *mapRun) exported(folder resultFolder) payload.Value {
	key := folder.ofRedrive(m.rounds().latest) + manifestName
	where := payload.ObjectOf("Bucket", payload.String(folder.bucket)).With("Key", payload.String(key))
	return payload.ObjectOf("MapRunArn", payload.String(m.record.ARN)).With("ResultWriterDetails", where)
}
