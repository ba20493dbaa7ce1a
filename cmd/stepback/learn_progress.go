package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stepback/tui/userstate"
)

// doneFile has a line for each lesson that the user has finished: a built-in one's name, or a file's absolute path.
const doneFile = "lessons-done"

func doneLine(lesson string) string {
	if path, err := filepath.Abs(lesson); err == nil && !slices.Contains(lessonNames(), lesson) {
		return path
	}
	return lesson
}

// lessonsDone is empty if the file can't be read: the marks are only a convenience.
func lessonsDone() []string {
	path, _ := userstate.Path(doneFile)
	text, _ := os.ReadFile(path)
	return strings.Split(string(text), "\n")
}

func markDone(lesson string) error {
	path, err := userstate.Path(doneFile)
	if err != nil || slices.Contains(lessonsDone(), doneLine(lesson)) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(doneLine(lesson) + "\n")
	return errors.Join(err, file.Close())
}

// lessonFilesIn are the paths of a folder's *.lesson.yaml files, in order of name.
func lessonFilesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that can't be read offers nothing
	for _, entry := range entries {
		if !entry.IsDir() && hasLessonName(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func hasLessonName(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) && filepath.Ext(strings.TrimSuffix(path, filepath.Ext(path))) == ".lesson"
}

// lessonAfter is the next built-in lesson or, after a file, the next in its folder; or "".
func lessonAfter(lesson string) string {
	course := lessonNames()
	if !slices.Contains(course, lesson) {
		course, lesson = lessonFilesIn(filepath.Dir(lesson)), filepath.Clean(lesson)
	}
	if at := slices.Index(course, lesson); at >= 0 && at+1 < len(course) {
		return course[at+1]
	}
	return ""
}
