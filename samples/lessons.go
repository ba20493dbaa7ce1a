package samples

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Lesson is a built-in lesson: the file NN-NAME.lesson.yaml in the folder of a sample, or in lessons.
type Lesson struct {
	Name   string
	Sample string
	File   string
	Files  fs.FS // the sample's folder
}

// Start is the run that a lesson begins with, as the lesson's file gives it. What it leaves out comes from its sample.
type Start struct {
	Sample *Sample // nil for a teacher's own machine
	// Definition is the text of a machine, in any form that the commands take. File is its name in messages.
	Definition, File, MachineName string
	Mocks                         string // a mock file's JSON
	S3                            fs.FS
	// Flags are the other settings, as in Sample.
	Flags map[string][]string
}

// Lessons lists the lessons in the order of their numbers.
func Lessons() []Lesson {
	const suffix = ".lesson.yaml"
	paths, _ := fs.Glob(files, "*/*"+suffix) // the pattern is sound
	lessons := make([]Lesson, len(paths))
	for i, at := range paths {
		sample, file := path.Dir(at), path.Base(at)
		_, name, _ := strings.Cut(strings.TrimSuffix(file, suffix), "-")
		folder, _ := fs.Sub(files, sample) // Glob found it
		lessons[i] = Lesson{name, sample, file, folder}
	}
	slices.SortFunc(lessons, func(a, b Lesson) int { return strings.Compare(a.File, b.File) })
	return lessons
}
