package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/lists"
	"stepback/runtime/triage"
)

import goruntime "runtime"

// SampledSuccesses is how many of a machine's successful executions are listed, for comparison, unless all are asked for.
const SampledSuccesses = 20

// IsMany reports whether a command's arguments are anything other than one file or one execution.
func IsMany(places ...string) bool {
	return len(places) != 1 || cloud.IsMachine(places[0]) || places[0] != "-" && isFolder(places[0])
}

// List names each file and execution once. It takes all of a folder's files, at any depth, but for hidden ones.
func (s Source) List(ctx context.Context) (names []string, err error) {
	for _, place := range s.Places {
		more := []string{place} // Open reads it, or says why it can't
		if cloud.IsMachine(place) {
			if more, err = s.executions(ctx, place); err != nil {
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

func (s Source) executions(ctx context.Context, machine string) (arns []string, _ error) {
	statuses := s.Filter.Statuses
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
		more, err := cloud.Executions(ctx, machine, status, s.Filter.Since, most)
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

// Batch is what became of one of a source's files or executions.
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
	jobs, inOrder := make(chan func(), 8*workers), make(chan chan Batch[T], 8*workers)
	for range workers {
		go func() {
			for job := range jobs {
				job()
			}
		}()
	}
	go func() {
		defer close(jobs)
		defer close(inOrder)
		for i, name := range names {
			done := make(chan Batch[T], 1)
			select {
			case inOrder <- done:
				jobs <- func() { done <- Batch[T]{Name: name, Done: i + 1, Total: len(names)}.read(ctx, source, work) }
			case <-ctx.Done():
				return
			}
		}
	}()
	for done := range inOrder {
		if batch := <-done; ctx.Err() != nil {
			break
		} else if err := take(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (b Batch[T]) read(ctx context.Context, source Source, work func(*history.Run) T) Batch[T] {
	var runs []*history.Run
	if b.Err = ctx.Err(); b.Err == nil {
		runs, b.Err = source.Open(ctx, b.Name, nil)
	}
	if b.Err == nil {
		b.Results = lists.Map(runs, work)
	}
	return b
}

// Unreadable is a file or an execution that was left out. Err names it.
type Unreadable struct {
	Place string
	Err   error
}

// IsDamaged reports whether what could not be read was meant as a history, unlike a definition or a README in the same folder.
func (u Unreadable) IsDamaged() bool {
	return cloud.IsARN(u.Place) || !load.IsFile(u.Place) || IsHistory(u.Place)
}

// examined is a run as a worker leaves it.
type examined struct {
	triage.Finding
	taken   bool         // by the source's filter
	skipped bool         // by a rerun, as worth a redrive
	run     *history.Run // to rerun
	err     error
}

// examineEach is Each for a command that goes on past what it can't read, unless all that follows would meet the same error.
// It fills in where each run was found.
func examineEach(ctx context.Context, source Source, progress func(done, total int), work func(*history.Run) examined, take func(examined) error) (unreadable []Unreadable, _ error) {
	err := Each(ctx, source, work, func(batch Batch[examined]) error {
		switch progress(batch.Done, batch.Total); {
		case batch.Err == nil:
		case cloud.IsLasting(batch.Err):
			return batch.Err
		case cloud.IsARN(batch.Name):
			unreadable = append(unreadable, Unreadable{batch.Name, fmt.Errorf("%s: %w", batch.Name, batch.Err)})
		default:
			unreadable = append(unreadable, Unreadable{batch.Name, batch.Err})
		}
		for i, e := range batch.Results {
			e.Place, e.Index, e.Several = batch.Name, i, len(batch.Results) > 1
			err := take(e)
			if _, undecided := errors.AsType[*SeveralMachines](err); undecided {
				return fmt.Errorf("for %s: %w", batch.Name, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	return unreadable, err
}
