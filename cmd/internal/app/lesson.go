package app

import (
	"cmp"
	"errors"
	"fmt"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/samples"
)

// ResolveLesson makes the Config of a lesson's start. The run goes the same way every time, and has no real code.
func ResolveLesson(start samples.Start) (runtime.Config, error) {
	s := &Setup{Spec: Spec{Repeatable: true, StartTime: "2026-01-01T09:00:00Z", Given: []string{"start-time"}}}
	if start.Sample != nil {
		start.Sample = &samples.Sample{Name: start.Sample.Name, Flags: start.Sample.Flags, Files: start.Sample.Files} // without its handlers
	}
	err := cmp.Or(s.Spec.SetDefaults(start.Flags), s.useSample(start.Sample))
	if err != nil {
		return runtime.Config{}, err
	}
	if s.Definition, err = s.lessonMachine(start); err != nil {
		return runtime.Config{}, fmt.Errorf("the machine can't be loaded:\n%w", err)
	}
	s.MockFile.Path = "its mocks"
	if start.Mocks != "" {
		s.MockFile.Value, err = payload.Parse(start.Mocks)
	} else {
		s.MockFile.Value, err = s.sampleJSON("mocks.json")
	}
	err = cmp.Or(err, s.configure(), s.chooseCase())
	if bad, ok := errors.AsType[*BadValue](err); ok {
		err = fmt.Errorf("%s: %w", bad.Value, bad.Err) // a lesson has no flags to name
	}
	if start.S3 != nil {
		s.Config.Files = start.S3
	}
	return s.Config, err
}

func (s *Setup) lessonMachine(start samples.Start) (*Definition, error) {
	var all []load.Definition
	var err error
	if start.File == "" {
		all, err = candidatesOf(start.Sample)
	} else {
		all, err = s.Spec.candidatesIn(start.File, start.Definition)
	}
	if err != nil {
		return nil, err
	}
	if len(all) != 1 {
		return nil, fmt.Errorf("%s has %d state machines, and a lesson needs a file with one", start.File, len(all))
	}
	all[0].Name = start.MachineName
	return s.Spec.Parse(all[0])
}
