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
	"stepback/runtime/triage"
)

// Source is where recorded runs are kept: any number of files, folders, executions on AWS and machines there.
type Source struct {
	Places []string
	// Filter says which of a machine's executions are listed. With no statuses, those are the ones that did not succeed, and a few that did.
	Filter triage.Filter
	// Without WithChildren, a run on AWS comes with the events of only a few of its Map Runs' children, since they take long to get.
	WithChildren bool
	// Glance is for files that are only looked at, and so do not become inputs that no output may replace.
	Glance bool
}

// Open reads the runs of one file, of stdin for "-", or of an execution on AWS. progress may be nil.
func (s Source) Open(ctx context.Context, name string, progress func(string)) ([]*history.Run, error) {
	switch {
	case s.Glance:
		return load.Runs(name)
	case !cloud.IsARN(name):
		return load.History(name)
	}
	run, err := cloud.Fetch(ctx, name, progress)
	if err == nil && s.WithChildren {
		err = cloud.LoadChildren(ctx, run, progress)
	} else if err == nil {
		err = cloud.LoadFailures(ctx, run, progress)
	}
	return []*history.Run{run}, err
}

// Children gets the children of Map Runs that Open has left out at a place.
func (s Source) Children(place string) debug.Loader {
	switch {
	case !cloud.IsARN(place):
		return debug.Loader{}
	case s.WithChildren:
		return debug.Loader{Child: cloud.LoadChild}
	}
	return debug.Loader{Child: cloud.LoadChild, All: cloud.LoadChildren}
}

// Runs is Open for a command that works on one run, so the place may also be a folder with the histories directly in it.
func (s Source) Runs(ctx context.Context, place string, progress func(string)) (runs []*history.Run, _ error) {
	for _, name := range historiesAt(place) {
		if !cloud.IsARN(name) {
			progress("reading " + name)
		}
		more, err := s.Open(ctx, name, progress)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	return runs, nil
}

func historiesAt(place string) (files []string) {
	if place != "-" && isFolder(place) {
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			if file := filepath.Join(place, entry.Name()); load.IsFile(file) && IsHistory(file) {
				files = append(files, file)
			}
		}
	}
	if len(files) == 0 {
		return []string{place} // Open reads it, or says why it can't
	}
	return files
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
