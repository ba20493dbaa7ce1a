package app

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"stepback/cmd/internal/load"
	"stepback/history/lists"
	"stepback/runtime/debug"
)

// Setting is a field of a Spec, by the name that it has as a flag, in a project file and in a sample.
type Setting struct {
	Name  string
	Field any       // a *string, *[]string, *bool or *int64
	Form  load.Form // in a project file; 0 if that has no such key
	Help  string    // with the name of its value in backquotes
}

// Settings are all those of the Spec, in the order in which help lists them.
func (s *Spec) Settings() []Setting {
	return []Setting{
		{"input", &s.Input, load.AsJSON, "the execution's input, as `JSON` (default {}); - is stdin"},
		{"input-file", &s.InputFile, load.AsPath, "a `FILE` that holds the input; - is stdin"},
		{"mocks", &s.Mocks, load.AsPath, "a Step Functions Local mock `FILE` (default $SFN_MOCK_CONFIG)"},
		{"case", &s.Case, load.AsText, "the `NAME` of the mock file's test case, if it has several"},
		{"answers-from", &s.AnswersFrom, 0, "borrow the answers that are missing from this `HISTORY`, or from a folder's successful runs"},
		{"fake", &s.Fake, load.AsSwitch, "make up what is missing, to fit the machine: the input, answers, a reader's items and placeholders"},
		{"stub", &s.Stub, load.AsSwitch, "a Task with no answer returns its own input"},
		{"fail", &s.Fail, load.AsList, "inject a failure, by a `SPEC`: state=NAME[,error=E][,cause=C][,item=N][,times=N][,chance=P][,stage=reader|start|writer-check|writer]"},
		{"slow", &s.Slow, load.AsList, "set a Task's simulated duration, by a `SPEC`: state=NAME,seconds=N[,heartbeat=N][,item=N][,times=N]"},
		{"exec", &s.Exec, load.AsPairs, "answer a Task with a shell command: `STATE=COMMAND`"},
		{"handlers", &s.Handlers, load.AsFlagOnly, "run the template's Lambda functions on this computer"},
		{"handler-env", &s.HandlerEnv, load.AsPairs, "give handlers a variable: `NAME=VALUE`, or NAME for your own"},
		{"handler-credentials", &s.HandlerCredentials, load.AsFlagOnly, "give handlers your AWS credentials, and let them call AWS"},
		{"debug-handler", &s.DebugHandler, load.AsFlagOnly, "make a function wait for a debugger, with no time limit: `FUNCTION[:PORT]`"},
		{"service-endpoint", &s.ServiceEndpoint, load.AsText, "send DynamoDB, SQS, SNS and EventBridge Tasks to the emulator at this `URL`"},
		{"lambda-endpoint", &s.LambdaEndpoint, load.AsText, "invoke Lambda Tasks at this `URL`, as sam local start-lambda serves them"},
		{"callback-port", &s.CallbackPort, load.AsNumber, "take SendTaskSuccess and the like on this `PORT` of 127.0.0.1 (default: a free one)"},
		{"callback-wait", &s.CallbackWait, load.AsText, "the real `TIME` to wait for a callback or its next heartbeat (default " + DefaultCallbackWait + ")"},
		{"s3", &s.S3, load.AsPath, "a `DIR` whose bucket/key files serve ItemReader and ResultWriter"},
		{"type", &s.Type, load.AsText, "`TYPE` of workflow: standard, express or express-sync (default: what the file says, else standard)"},
		{"machine", &s.Machines, load.AsList, "pick a machine of a template by `NAME`; NAME=FILE supplies a nested one"},
		{"set", &s.Placeholders, load.AsPairs, "fill a ${placeholder}: `KEY=VALUE`"},
		{"crash-at", &s.CrashAt, load.AsText, "interrupt the service once, after this `STATE`"},
		{"start-at", &s.StartAt, load.AsText, "begin at this `STATE`"},
		{"variables", &s.Variables, load.AsJSON, "begin with these variables, as a `JSON` object"},
		{"seed", &s.Seed, load.AsNumber, "the number `N` that all randomness derives from (default: a random one)"},
		{"start-time", &s.StartTime, load.AsText, "the simulated `TIME` of the start, such as 2026-01-01T00:00:00Z (default: now)"},
		{"name", &s.Name, load.AsText, "the `NAME` of the new execution"},
		{"no-limits", &s.NoLimits, load.AsSwitch, "lift AWS's quotas"},
		{"break", &s.Break, load.AsList, "set a breakpoint, by a `SPEC` as :break takes it: " + debug.BreakpointKinds + ", and then [if EXPR]"},
	}
}

// DefinitionSettings say how to read a machine. The others say how to run it.
var DefinitionSettings = []string{"type", "machine", "set"}

// RealCode names the settings that bring real code, or that say how it runs.
var RealCode = []string{"exec", "handlers", "handler-env", "handler-credentials", "debug-handler", "lambda-endpoint", "service-endpoint", "callback-port", "callback-wait"}

// field is that of the setting with this name, or nil.
func (s *Spec) field(name string) any {
	for _, setting := range s.Settings() {
		if setting.Name == name {
			return setting.Field
		}
	}
	return nil
}

// Has reports whether a setting was chosen.
func (s *Spec) Has(name string) bool { return slices.Contains(s.Given, name) }

// setList is Set for a setting that is a list, which takes any values.
func (s *Spec) setList(name string, values []string) { _ = s.Set(name, values...) }

// Set replaces a setting, by its flag's name. One that is not a list takes the last of the values.
func (s *Spec) Set(name string, values ...string) (err error) {
	last := ""
	if len(values) > 0 {
		last = values[len(values)-1]
	}
	switch field := s.field(name).(type) {
	case *[]string:
		*field = values
	case *string:
		*field = last
	case *bool:
		*field, err = strconv.ParseBool(last)
	case *int64:
		*field, err = strconv.ParseInt(last, 0, 64)
	default:
		err = errors.New("there is no such setting")
	}
	if err != nil {
		return &BadValue{name, last, err}
	}
	s.Given = lists.Union(s.Given, name)
	return nil
}

// SetDefaults sets those of the settings that were not chosen.
func (s *Spec) SetDefaults(settings map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if s.Has(name) || name == "case" && s.Mocks != "" { // the default case belongs to another mock file
			continue
		}
		if err := s.Set(name, settings[name]...); err != nil {
			return err
		}
	}
	return nil
}

// Pinned is the Spec with the defaults of Repeatable spelled out.
func (s Spec) Pinned() Spec {
	if s.Repeatable {
		_ = s.SetDefaults(map[string][]string{"seed": {FixedSeed}, "start-time": {FixedStart}}) // both are valid
	}
	return s
}

// Values are those of a chosen setting, as Set takes them. isSwitch is true of one whose flag takes no value.
func (s *Spec) Values(name string) (values []string, isSwitch bool) {
	if !s.Has(name) {
		return nil, false
	}
	switch field := s.field(name).(type) {
	case *[]string:
		return *field, false
	case *string:
		return []string{*field}, false
	case *bool:
		return []string{strconv.FormatBool(*field)}, true
	case *int64:
		return []string{strconv.FormatInt(*field, 10)}, false
	}
	return nil, false
}
