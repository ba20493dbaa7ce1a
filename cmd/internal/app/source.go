package app

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/debug"
)

// Source is where recorded runs are kept: a file, a folder, or AWS.
type Source interface {
	// List names what Open can read: files, or ARNs.
	List(ctx context.Context) ([]string, error)
	// Open reads the runs under one of those names. A file may hold several.
	Open(ctx context.Context, name string, progress func(string)) ([]*history.Run, error)
	// Children gets the children of Map Runs that Open left out. It is zero if Open leaves out none.
	Children() debug.Loader
}

// SourceAt is the source that a command's argument names. Unless withChildren is set,
// a run on AWS comes with the events of only a few of its Map Runs' children, since they take long to get.
func SourceAt(place string, withChildren bool) Source {
	if cloud.IsARN(place) {
		return onAWS{place, withChildren}
	}
	return onDisk(place)
}

// Runs reads every run of a source.
func Runs(ctx context.Context, source Source, progress func(string)) (runs []*history.Run, err error) {
	names, err := source.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		more, err := source.Open(ctx, name, progress)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	return runs, nil
}

// Named are the runs that have this name or ARN, or have neither. An empty name takes them all.
func Named(runs []*history.Run, name string) []*history.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run *history.Run) bool {
		return name != "" && run.ARN+run.Name != "" && run.Name != name && run.ARN != name && !strings.HasSuffix(run.ARN, ":"+name)
	})
}

// IsHistory reports whether a command's argument names a recorded run, and not a definition.
func IsHistory(place string) bool {
	if cloud.IsARN(place) || load.IsResults(place) {
		return true
	}
	file, err := os.Open(place)
	if err != nil {
		return false // whatever reads it next says why
	}
	defer file.Close()
	head, err := payload.ReadText(io.LimitReader(file, 128<<10), 0)
	return err == nil && history.Recognise(head)
}

// onDisk is a file, stdin for "-", or a folder of history files.
type onDisk string

func (path onDisk) List(context.Context) (files []string, _ error) {
	if info, err := os.Stat(string(path)); err == nil && info.IsDir() && path != "-" {
		entries, _ := os.ReadDir(string(path))
		for _, entry := range entries {
			file := filepath.Join(string(path), entry.Name())
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && IsHistory(file) {
				files = append(files, file)
			}
		}
	}
	if len(files) == 0 {
		files = []string{string(path)} // Open reads it, or says why it can't
	}
	return files, nil
}

func (onDisk) Open(_ context.Context, file string, progress func(string)) ([]*history.Run, error) {
	progress("reading " + file)
	return load.History(file)
}

func (onDisk) Children() debug.Loader { return debug.Loader{} }

// onAWS is one execution.
type onAWS struct {
	arn          string
	withChildren bool
}

func (a onAWS) List(context.Context) ([]string, error) { return []string{a.arn}, nil }

func (a onAWS) Open(ctx context.Context, arn string, progress func(string)) ([]*history.Run, error) {
	run, err := cloud.Fetch(ctx, arn, progress)
	if err == nil && a.withChildren {
		err = cloud.LoadChildren(ctx, run, progress)
	} else if err == nil {
		err = cloud.LoadFailures(ctx, run, progress)
	}
	return []*history.Run{run}, err
}

func (a onAWS) Children() debug.Loader {
	loader := debug.Loader{Child: cloud.LoadChild}
	if !a.withChildren {
		loader.All = func(ctx context.Context, run *history.Run, progress func(string)) error {
			return cloud.LoadChildren(ctx, run, progress)
		}
	}
	return loader
}
