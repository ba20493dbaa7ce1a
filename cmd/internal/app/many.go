package app

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/runtime/debug"
	"stepback/runtime/triage"
)

// Many is the source of a command that takes any number of files, folders, executions and machines.
type Many struct {
	Places []string
	// Filter says which of a machine's executions are listed. With no statuses, those are the ones that did not succeed, and a few that did.
	Filter       triage.Filter
	WithChildren bool
}

// SampledSuccesses is how many of a machine's successful executions are listed, for comparison, unless all are asked for.
const SampledSuccesses = 20

// IsMany reports whether a command's arguments are anything other than one file or one execution.
func IsMany(places ...string) bool {
	return len(places) != 1 || cloud.IsMachine(places[0]) || places[0] != "-" && isFolder(places[0])
}

// List names each file and execution once. It takes all of a folder's files, at any depth, but for hidden ones.
func (m Many) List(ctx context.Context) (names []string, err error) {
	for _, place := range m.Places {
		more := []string{place} // Open reads it, or says why it can't
		if cloud.IsMachine(place) {
			if more, err = m.executions(ctx, place); err != nil {
				return nil, err
			}
		} else if IsMany(place) {
			more = load.WithoutSuperseded(filesUnder(place))
		}
		names = append(names, more...)
	}
	seen := make(map[string]bool, len(names))
	return slices.DeleteFunc(names, func(name string) (repeated bool) {
		name = filepath.Clean(name)
		repeated, seen[name] = seen[name], true
		return repeated
	}), nil
}

func (m Many) executions(ctx context.Context, machine string) (arns []string, _ error) {
	statuses := m.Filter.Statuses
	if len(statuses) == 0 {
		statuses = []history.Status{history.Failed, history.TimedOut, history.Aborted}
	}
	for _, status := range []history.Status{history.Running, history.Failed, history.TimedOut, history.Aborted, history.Succeeded} {
		most := 0
		if wanted := slices.Contains(statuses, status); !wanted && status == history.Succeeded {
			most = SampledSuccesses
		} else if !wanted {
			continue
		}
		more, err := cloud.Executions(ctx, machine, status, m.Filter.Since, most)
		if err != nil {
			return nil, err
		}
		arns = append(arns, more...)
	}
	return arns, nil
}

// filesUnder also lists a folder that it can't read, so that opening it says so.
func filesUnder(folder string) (files []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder, path)
		switch hidden := path != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden:
		case err != nil, entry.Type().IsRegular(), entry.Type()&fs.ModeSymlink != 0 && load.IsFile(file):
			files = append(files, file)
		}
		return nil
	})
	return files
}

// Open implements Source.
func (m Many) Open(ctx context.Context, name string, progress func(string)) ([]*history.Run, error) {
	return SourceAt(name, m.WithChildren).Open(ctx, name, progress)
}

// Children implements Source. It is zero, since each of the places has its own.
func (Many) Children() debug.Loader { return debug.Loader{} }

// Batch is what became of one of a source's names.
type Batch[T any] struct {
	Name        string
	Results     []T // one for each of its runs
	Err         error
	Done, Total int // names, this one included
}

// Each reads a source on all cores, and applies work to each run there. It hands the results to take in the source's order,
// on the caller's goroutine. Only a few files are in memory at once. An error of take ends it.
func Each[T any](ctx context.Context, source Source, work func(*history.Run) T, take func(Batch[T]) error) error {
	names, err := source.List(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers := goruntime.GOMAXPROCS(0)
	if slices.ContainsFunc(names, cloud.IsARN) {
		workers = 8 // they wait for AWS, which throttles at not many more
	}
	type job struct {
		name string
		done chan Batch[T]
	}
	jobs, inOrder := make(chan job, 8*workers), make(chan job, 8*workers)
	go func() {
		defer close(jobs)
		defer close(inOrder)
		for _, name := range names {
			j := job{name, make(chan Batch[T], 1)}
			select {
			case inOrder <- j:
				jobs <- j
			case <-ctx.Done():
				return
			}
		}
	}()
	for range workers {
		go func() {
			for j := range jobs {
				j.done <- readBatch(ctx, source, j.name, work)
			}
		}()
	}
	done := 0
	for j := range inOrder {
		batch := <-j.done
		done++
		if batch.Done, batch.Total = done, len(names); ctx.Err() != nil {
			break
		}
		if err := take(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func readBatch[T any](ctx context.Context, source Source, name string, work func(*history.Run) T) Batch[T] {
	batch := Batch[T]{Name: name, Err: ctx.Err()}
	var runs []*history.Run
	if batch.Err == nil {
		runs, batch.Err = source.Open(ctx, name, func(string) {})
	}
	if batch.Err == nil {
		for _, run := range runs {
			batch.Results = append(batch.Results, work(run))
		}
	}
	return batch
}

// Glance is a source of files that are only looked at, and so do not become inputs that no output may replace.
type Glance struct{ Many }

// Open implements Source.
func (Glance) Open(_ context.Context, file string, _ func(string)) ([]*history.Run, error) {
	return load.Runs(file)
}
