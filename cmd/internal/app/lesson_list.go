package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/history/lists"
	"stepback/samples"
	"stepback/tui/userstate"
)

// LessonNames are those of the built-in lessons, in the order of the course.
func LessonNames() []string {
	return lists.Map(samples.Lessons(), func(lesson samples.Lesson) string { return lesson.Name })
}

// doneFile has a line for each lesson that the user has finished: a built-in one's name, or a file's absolute path.
const doneFile = "lessons-done"

func doneLine(lesson string) string {
	if path, err := filepath.Abs(lesson); err == nil && !slices.Contains(LessonNames(), lesson) {
		return path
	}
	return lesson
}

// IsLessonDone is false if the file can't be read: the marks are only a convenience.
func IsLessonDone(lesson string) bool {
	path, _ := userstate.Path(doneFile)
	text, _ := os.ReadFile(path)
	return slices.Contains(strings.Split(string(text), "\n"), doneLine(lesson))
}

// MarkLessonDone remembers that the user has finished a lesson.
func MarkLessonDone(lesson string) error {
	path, err := userstate.Path(doneFile)
	if err != nil || IsLessonDone(lesson) {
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

// LessonFilesIn are the paths of a folder's *.lesson.yaml files, in order of name.
func LessonFilesIn(dir string) (paths []string) {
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

// LessonAfter is the next built-in lesson or, after a file, the next in its folder; or "".
func LessonAfter(lesson string) string {
	course := LessonNames()
	if !slices.Contains(course, lesson) {
		course, lesson = LessonFilesIn(filepath.Dir(lesson)), filepath.Clean(lesson)
	}
	if at := slices.Index(course, lesson); at >= 0 && at+1 < len(course) {
		return course[at+1]
	}
	return ""
}

// IsLesson reports whether a file is a lesson. It goes by the name, so that a malformed one is known too, or else by a title and steps.
func IsLesson(path string) bool {
	const largest = 4 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	if hasLessonName(path) {
		return true
	}
	var top struct{ Title, Steps yaml.Node }
	text, err := os.ReadFile(path)
	return err == nil && yaml.Unmarshal(text, &top) == nil && !top.Title.IsZero() && !top.Steps.IsZero()
}
