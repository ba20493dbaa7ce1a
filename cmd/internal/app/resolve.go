package app

import (
	"cmp"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/worker"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/samples"
)

// Setup is a resolved Spec: the Config to run, and what it was made from.
type Setup struct {
	Config     runtime.Config
	Spec       Spec        // with the sample's or the project's settings
	Definition *Definition // nil for a recording that has none
	MockFile   MockFile
	InputFrom  string           // the expectations that gave the input, if the Spec gave none
	Handlers   *worker.Handlers // nil unless the Spec asks for them

	sample *samples.Sample
	base   runtime.Config // before it inherits from the Recording
}

// Resolve reads all that a Spec names, and makes the Config. The warnings count even if there is an error.
func Resolve(spec Spec) (*Setup, []Warning, error) {
	spec, err := spec.Located()
	if err != nil {
		return nil, nil, err
	}
	s := &Setup{Spec: spec}
	warnings, err := s.resolve()
	return s, warnings, spec.blame(err)
}

func (s *Setup) resolve() ([]Warning, error) {
	warnings, err := s.define()
	if err != nil {
		return warnings, err
	}
	if s.Definition == nil && s.Spec.isRerun() {
		return warnings, ErrNoDefinition
	}
	if err := cmp.Or(s.configure(), s.readMockFile(), s.chooseCase()); err != nil {
		return warnings, err
	}
	warnings = slices.Concat(warnings, s.mockMisfits(s.Config.Mocks), s.useCaseInput(), s.handlerWarnings(), s.callbackWarnings(), s.Spec.withheldWarnings())
	s.base = s.Config
	return warnings, s.followRecording()
}

// define takes the settings of the sample, if the Spec names one, and loads the machine.
// Its placeholders may be made up: now, or for the Recording when it ran.
func (s *Setup) define() (warnings []Warning, err error) {
	if s.Spec.texts == nil {
		s.Spec.texts = map[string]string{}
	}
	if run := s.Spec.Recording; run != nil {
		s.Spec.madeUp = run.Faked().PlaceholderTexts()
	} else if err := s.useSample(SampleAt(s.Spec.Definition)); err != nil {
		return nil, err
	}
	if s.Definition, warnings, err = Define(s.Spec); err == nil && s.Spec.Fake && s.Spec.Recording == nil {
		s.makeUpPlaceholders()
	}
	return warnings, err
}

// followRecording completes the Config with all that depends on the Recording, if there is one.
func (s *Setup) followRecording() (err error) {
	if s.Spec.isRerun() {
		if s.Spec.StartTime == "" {
			s.Config.StartTime = time.Time{} // so that it is the recording's
		}
		s.Config, err = s.Config.Inherit(s.Spec.Recording, runtime.ForRerun)
	}
	if err == nil && s.Spec.Fake && s.Spec.Answers == OneCase {
		s.Config = s.Fit(s.Config)
	}
	return err
}

// useSample takes the settings that the Spec leaves open from a sample, which may be nil.
func (s *Setup) useSample(sample *samples.Sample) error {
	if s.sample = sample; sample == nil {
		return nil
	}
	return s.Spec.SetDefaults(sample.Flags)
}

// sampleJSON is a file of the sample, or nil if there is no such sample or file.
func (s *Setup) sampleJSON(name string) (payload.Value, error) {
	if s.sample == nil {
		return nil, nil
	}
	text, err := fs.ReadFile(s.sample.Files, name)
	if err != nil {
		return nil, nil
	}
	return payload.Parse(string(text))
}

// configure makes all of the Config but its mocks.
func (s *Setup) configure() error {
	c := &s.Config
	if d := s.Definition; d != nil {
		c.Machine, c.MachineName, c.Workflow = d.Machine, d.Name, d.Type
	}
	var input, s3, nested, workers, lender error
	c.Input, input = s.readInput()
	c.S3, c.Files, s3 = s.readS3()
	c.Machines, nested = s.Spec.nested(s.Definition)
	if s.Spec.readOnlyS3 {
		*c = probe.ReadOnly(*c)
	}
	c.Worker, workers = s.worker()
	c.Lender, lender = s.Spec.lender()
	err := cmp.Or(input, s3, nested, workers, lender, s.applySettings(s.Spec, c))
	if s.Spec.Answers == NoAnswers {
		c.Worker, c.Faults, c.CrashAt, c.Stub = nil, nil, "", false // a sample may bring these
	}
	return err
}

// applySettings puts into c the settings that need no file, and so can differ from one test case to the next.
func (s *Setup) applySettings(spec Spec, c *runtime.Config) error {
	spec = spec.Pinned()
	c.Name, c.Stub, c.CrashAt, c.StartAt, c.NoLimits, c.After = spec.Name, spec.Stub, spec.CrashAt, spec.StartAt, spec.NoLimits, spec.After
	if c.Seed, c.SeedGiven = uint64(spec.Seed), spec.Seed != 0 || spec.Has("seed"); !c.SeedGiven {
		c.Seed = rand.Uint64N(10_000) // short enough to type again
	}
	var variables, start, fail, slow error
	var slowed []fault.Fault
	c.Variables, variables = parseVariables(spec.Variables)
	c.StartTime, start = parseStartTime(spec.StartTime)
	c.Faults, fail = s.parseFaults("fail", spec.Fail, fault.ParseFail)
	slowed, slow = s.parseFaults("slow", spec.Slow, fault.ParseSlow)
	c.Faults = append(c.Faults, slowed...)
	return cmp.Or(variables, start, fail, slow)
}

// machines are those whose states a setting can name: the main one, then the nested ones, also those saved with a run to redrive.
func (s *Setup) machines() (machines []*asl.Machine) {
	c := s.Config
	if s.Spec.Recording != nil && s.Spec.Sequel == runtime.ForRedrive {
		c, _ = c.Inherit(s.Spec.Recording, runtime.ForRedrive) // the redrive itself reports a broken setup
	}
	if c.Machine != nil {
		machines = append(machines, c.Machine)
	}
	return slices.AppendSeq(machines, maps.Values(c.Machines))
}

// hasOneMachine reports whether there is a main machine and no other, so that a name which it lacks must be a mistake.
func (s *Setup) hasOneMachine() bool { return s.Config.Machine != nil && len(s.machines()) == 1 }

func (s *Setup) parseFaults(setting string, specs []string, parse func(string) (fault.Fault, error)) (faults []fault.Fault, err error) {
	var names []string
	for _, machine := range s.machines() {
		for _, state := range machine.States {
			names = append(names, state.Name)
		}
	}
	for _, spec := range specs {
		parsed, err := parse(spec)
		if parsed = parsed.Among(names); err == nil && s.hasOneMachine() {
			err = parsed.Check(s.Config.Machine)
		}
		if err != nil {
			return nil, &BadValue{setting, spec, err}
		}
		faults = append(faults, parsed)
	}
	return faults, nil
}
