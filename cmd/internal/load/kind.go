package load

import (
	"os"
	"strings"

	"stepback/history"
	"stepback/history/payload"
)

// Kind is what a file holds.
type Kind int

// The kinds of file.
const (
	OtherFile Kind = iota + 1
	EmptyFile
	HistoryFile
	DefinitionFile // a template too
	MockFile
	ExpectationsFile
	ReportFile // JUnit XML
)

// KindOf tells plain files apart by their content. One that can't be read is an OtherFile.
func KindOf(path string) Kind {
	head := peek(path, templateSize)
	start := strings.TrimSpace(head)
	if info, err := os.Stat(path); err == nil && start == "" && info.Size() <= int64(len(head)+len("\ufeff")) {
		return EmptyFile
	}
	if strings.HasPrefix(start, "<") && strings.Contains(start[:min(len(start), 200)], "<testsuite") {
		return ReportFile
	}
	// A file with users' data in it may quote anything, so its top level decides first.
	var value payload.Value
	if strings.HasPrefix(start, "{") && !strings.HasPrefix(start, `{"events":`) {
		value, _ = payload.Parse(peek(path, maxValueFile)) // nil unless it is one whole value
	}
	switch {
	case payload.Field(value, "StateMachines") != nil || payload.Field(value, "MockedResponses") != nil:
		return MockFile
	case payload.Field(value, "States") != nil || payload.Field(value, "Resources") != nil:
		return DefinitionFile
	case value != nil && payload.Equal(value, payload.NewObject()):
		return EmptyFile
	case holdsExpectations(value):
		return ExpectationsFile
	case history.Recognise(head):
		return HistoryFile
	case holdsDefinition(head):
		return DefinitionFile
	}
	return OtherFile
}

// holdsExpectations reports whether a value is objects three deep: machines, their cases, and what each expects.
func holdsExpectations(value payload.Value) bool {
	machines, ok := value.(*payload.Object)
	for _, machine := range machines.Members() {
		cases, isObject := machine.Value.(*payload.Object)
		ok = ok && isObject
		for _, c := range cases.Members() {
			ok = ok && payload.Kind(c.Value) == "object"
		}
	}
	return ok
}
