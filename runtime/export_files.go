package runtime

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/internal/s3"
)

// rounds is how a Map Run's start and its redrives share out its successes.
type rounds struct {
	earlier []round // those that wrote results, oldest first
	latest  int
}

// round wrote the successes that came before until, and that no earlier round had written.
type round struct {
	redrive int
	until   time.Time
}

// rounds reads them off the events, so that it serves AWS's histories too.
func (m *mapRun) rounds() (all rounds) {
	run := m.visit.thread.process.run
	if m.record.RedriveCount == 0 {
		return all
	}
	started, _ := run.Index(m.record.Event)
	previous := started
	for _, at := range timeline.New(run).Owner(started).Events {
		e := &run.Events[at]
		if !strings.HasPrefix(string(e.Type), "MapRun") {
			continue
		}
		if e.Type == history.MapRunRedriven {
			if wroteResults(&run.Events[prefix.EndOfRound(run, previous)]) {
				all.earlier = slices.DeleteFunc(all.earlier, func(r round) bool { return r.redrive == all.latest })
				all.earlier = append(all.earlier, round{all.latest, e.Time})
			}
			// The first release linked this event to MapRunStarted, and wrote every round over the first.
			if all.latest = e.Number; e.Previous == m.record.Event {
				all.latest = 0
			}
		}
		previous = at
	}
	all.earlier = slices.DeleteFunc(all.earlier, func(r round) bool { return r.redrive == all.latest })
	return all
}

// wroteResults reports whether a round wrote its results, given the event that ended it.
func wroteResults(last *history.Event) bool {
	failed := last.Type == history.MapRunFailed || last.Type == history.ExecutionFailed
	return !failed || last.Failure != nil && last.Failure.Error == errname.ToleratedFailureThreshold
}

// resultFile is an object to write.
type resultFile struct {
	key   string
	write func(io.Writer)
}

// put writes the object. The buffer keeps the first error, so write need not check for one.
func (f resultFile) put(store *s3.Store, bucket string) error {
	file, err := store.Create(bucket, f.key)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	f.write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

// onlyNew leaves out the files that the store has already. If it has another under one's key, it gives that key.
func onlyNew(store *s3.Store, bucket string, files []resultFile) (missing []resultFile, taken string) {
	for _, file := range files {
		if _, found := store.Size(bucket, file.key); !found {
			missing = append(missing, file)
		} else if !store.Holds(bucket, file.key, file.write) {
			return nil, file.key
		}
	}
	return missing, ""
}

// resultFiles is what this round writes, in order, with the manifest last: it has the sizes that the others came to.
// An earlier round's successes stay where they are, and are written only if the folder lacks them.
func (m *mapRun) resultFiles(folder resultFolder) (files []resultFile) {
	store, writer, rounds := m.visit.thread.process.x.store, m.visit.state.Map.Writer, m.rounds()
	listed, sizes := map[string][]string{}, map[string]int{}
	add := func(redrive int, group string, children []int) {
		key := folder.ofRedrive(redrive) + group + "_0." + strings.ToLower(cmp.Or(writer.OutputType, "JSON"))
		listed[group] = append(listed[group], key)
		if redrive != rounds.latest {
			if size, found := store.Size(folder.bucket, key); found {
				sizes[key] = int(size)
				return
			}
		}
		files = append(files, resultFile{key, func(w io.Writer) { sizes[key] = m.writeChildren(w, children) }})
	}

	var failed, pending []int
	succeeded := make([][]int, len(rounds.earlier)+1)
	for i := range m.record.Len() {
		switch m.record.StatusOf(i) {
		case history.Succeeded:
			n := rounds.ofSuccess(m.record, i)
			succeeded[n] = append(succeeded[n], i)
		case history.Pending:
			pending = append(pending, i)
		default:
			failed = append(failed, i)
		}
	}
	for n, r := range append(rounds.earlier, round{redrive: rounds.latest}) {
		if len(succeeded[n]) > 0 || len(listed["SUCCEEDED"]) > 0 {
			add(r.redrive, "SUCCEEDED", succeeded[n])
		}
	}
	if len(failed) > 0 {
		add(rounds.latest, "FAILED", failed)
	}
	if len(pending) > 0 {
		add(rounds.latest, "PENDING", pending)
	}
	results := files
	return append(files, resultFile{folder.ofRedrive(rounds.latest) + manifestName, func(w io.Writer) {
		for _, file := range results {
			if _, known := sizes[file.key]; !known {
				file.write(io.Discard)
			}
		}
		_, _ = io.WriteString(w, payload.JSON(m.manifest(folder.bucket, listed, sizes)))
	}})
}

// ofSuccess is the place in earlier of the round that wrote child i, or the place after them.
func (all rounds) ofSuccess(record *history.MapRun, i int) int {
	if len(all.earlier) > 0 {
		stop := record.Child(i).Stop
		if n := slices.IndexFunc(all.earlier, func(r round) bool { return stop.Before(r.until) }); n >= 0 {
			return n
		}
	}
	return len(all.earlier)
}

func (m *mapRun) manifest(bucket string, keys map[string][]string, sizes map[string]int) payload.Value {
	var groups *payload.Object
	for _, group := range []string{"FAILED", "PENDING", "SUCCEEDED"} {
		var files []payload.Value
		for _, key := range keys[group] {
			files = append(files, payload.ObjectOf("Key", payload.String(key)).With("Size", payload.Int(sizes[key])))
		}
		groups = groups.With(group, payload.NewArray(files...))
	}
	return payload.ObjectOf("DestinationBucket", payload.String(bucket)).With("MapRunArn", payload.String(m.record.ARN)).With("ResultFiles", groups)
}

func (m *mapRun) writeChildren(w io.Writer, children []int) (size int) {
	writer := m.visit.state.Map.Writer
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
		for _, entry := range m.entries(i, m.record.Child(i), cmp.Or(writer.Transformation, "NONE")) {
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
