package load

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// Results are what a Distributed Map's ResultWriter wrote. They have no parent, so the Map Run has no status or settings.
type Results struct {
	*history.MapRun
	Absent  []ResultFile // listed in the manifest, and not on disk
	Outputs int          // entries that are a child's output alone, and so are not among the children
}

// ResultFile is one file that a manifest lists.
type ResultFile struct {
	Status history.Status // Succeeded, Pending, or Failed for all that did not succeed
	URI    string
}

// resultsHead is enough to hold the first key. A regexp is slow to start on a long text, and every history passes here.
const resultsHead = 256

var (
	manifestStart = lazy.Regexp(`^\s*\{\s*"(?:DestinationBucket|MapRunArn|ResultFiles)"\s*:`)
	// AWS sorts an entry's keys, so its cause may come first, and be long.
	entryStart = lazy.Regexp(`^\s*\[?\s*\{\s*"(?:Cause|Error|ExecutionArn|Input)"\s*:\s*"`)
	resultName = lazy.Regexp(`^(?:FAILED|PENDING|SUCCEEDED)_\d+\.jsonl?$`)
)

func isManifest(text string) bool {
	return manifestStart().MatchString(text[:min(len(text), resultsHead)]) && strings.Contains(text, `"ResultFiles"`)
}

func isResults(text string) bool {
	if !entryStart().MatchString(text[:min(len(text), resultsHead)]) {
		return isManifest(text)
	}
	var first struct {
		Status, ExecutionArn string
		Events               json.RawMessage
	}
	err := json.NewDecoder(strings.NewReader(strings.TrimLeft(text, "[ \t\r\n"))).Decode(&first)
	return err == nil && first.Events == nil && (strings.Contains(first.ExecutionArn, "/") || first.Status == string(history.Pending))
}

// IsResults reports whether a file is a ResultWriter's manifest, or one of the files that it lists.
func IsResults(path string) bool {
	const longestEntry = 2 << 20
	return IsFile(path) && isResults(peek(path, longestEntry))
}

// ReadResults reads a file for which IsResults holds. The files of a manifest are looked for beside it.
func ReadResults(path string) (*Results, error) {
	text, err := Text(path)
	if err != nil {
		return nil, err
	}
	return parseResults(path, text)
}

func parseResults(path, text string) (*Results, error) {
	r := &Results{MapRun: &history.MapRun{}}
	if !isManifest(text) {
		return r, r.addEntries(path, text, history.Failed)
	}
	manifest, err := payload.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.ARN = payload.StringOf(payload.Field(manifest, "MapRunArn"))
	_, r.State, _ = strings.Cut(history.ResourceName(r.ARN), "/")
	for _, status := range []history.Status{history.Failed, history.Pending, history.Succeeded} {
		for _, listed := range payload.ItemsOf(payload.Field(manifest, "ResultFiles", string(status))) {
			key := payload.StringOf(payload.Field(listed, "Key"))
			file := resultPath(path, key)
			if !IsFile(file) {
				r.Absent = append(r.Absent, ResultFile{status, "s3://" + payload.StringOf(payload.Field(manifest, "DestinationBucket")) + "/" + key})
			} else if text, err := Text(file); err != nil {
				return nil, err
			} else if err := r.addEntries(file, text, status); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// redriveOf is n for a folder named Redrive-n, and else 0.
func redriveOf(folder string) int {
	number, found := strings.CutPrefix(filepath.Base(folder), "Redrive-")
	if n, err := strconv.Atoi(number); found && err == nil {
		return n
	}
	return 0
}

// resultsFolder is the Map Run's own folder, given a file in it or in that of one of its redrives.
func resultsFolder(file string) string {
	folder, _ := filepath.Abs(filepath.Dir(file))
	if redriveOf(folder) > 0 {
		return filepath.Join(filepath.Dir(file), "..")
	}
	return filepath.Dir(file)
}

// resultPath is where an object is, in a copy of the Map Run's folder. It takes only a name from the manifest, and no path.
func resultPath(manifest, key string) string {
	name := filepath.Base(path.Base(key))
	n := redriveOf(path.Dir(key))
	if n == 0 {
		return filepath.Join(resultsFolder(manifest), name)
	}
	file := filepath.Join(resultsFolder(manifest), "Redrive-"+strconv.Itoa(n), name)
	if _, err := os.Stat(filepath.Dir(file)); errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(name, string(history.Succeeded)) {
		return filepath.Join(filepath.Dir(manifest), name) // a manifest lists the failures of one round only, so the name is enough
	}
	return file
}

// addEntries reads a JSON array, or JSON Lines. With a Transformation, an entry is an output, or a pending child's input.
func (r *Results) addEntries(path, text string, group history.Status) error {
	var entries []payload.Value
	for values := json.NewDecoder(strings.NewReader(text)); ; {
		var raw json.RawMessage
		if err := values.Decode(&raw); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s: the results are damaged or cut off: %w", path, err)
		}
		entries = append(entries, payload.Raw(string(raw)).Value())
	}
	if len(entries) == 1 && payload.Kind(entries[0]) == "array" && (group == history.Failed || !strings.HasSuffix(path, ".jsonl")) {
		entries = entries[0].(*payload.Array).Items()
	}
	for i, entry := range entries {
		switch described := group == history.Failed || payload.Field(entry, "InputDetails") != nil; {
		case described && r.AddResult(entry):
		case group == history.Pending:
			r.Add(payload.Of(entry), 1)
		case group == history.Succeeded:
			r.Outputs++
		default:
			return fmt.Errorf("%s: entry %d is not a child's result, which has an ExecutionArn and a Status", path, i+1)
		}
	}
	return nil
}

// Lacking is an error if a file of children with one of these statuses is not on disk.
func (r *Results) Lacking(statuses ...history.Status) error {
	var commands []string
	for _, file := range r.Absent {
		if slices.Contains(statuses, file.Status) {
			commands = append(commands, "\n  aws s3 cp "+phrase.ShellWord(file.URI)+" .")
		}
	}
	if commands == nil {
		return nil
	}
	return fmt.Errorf("the manifest lists %s not beside it:%s", phrase.Count(len(commands), "file")+phrase.Agree(len(commands), " that is", " that are"), strings.Join(commands, ""))
}

// resultRuns are the children that started.
func resultRuns(path, text string) (runs []*history.Run, _ error) {
	r, err := parseResults(path, text)
	if err != nil {
		return nil, err
	}
	if err := r.Lacking(history.Failed); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range r.Len() {
		if run := r.Open(i); run != nil {
			runs = append(runs, run)
		}
	}
	if runs == nil {
		return nil, fmt.Errorf("%s: these results describe no child that has run", path)
	}
	return runs, nil
}

// WithoutSuperseded leaves, of the files that a ResultWriter wrote for one Map Run, only the latest manifest, which leads to the rest.
func WithoutSuperseded(files []string) []string {
	latest := map[string]string{}
	for _, file := range files {
		if filepath.Base(file) == "manifest.json" && IsResults(file) {
			if folder := resultsFolder(file); latest[folder] == "" || redriveOf(filepath.Dir(file)) > redriveOf(filepath.Dir(latest[folder])) {
				latest[folder] = file
			}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		name := filepath.Base(file)
		if len(latest) == 0 || name != "manifest.json" && !resultName().MatchString(name) {
			return false
		}
		manifest := latest[resultsFolder(file)]
		return manifest != "" && manifest != file
	})
}
