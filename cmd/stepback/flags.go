package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/worker"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/mock"
	"stepback/samples"
)

// runFlags are shared by whatever runs a machine.
type runFlags struct {
	definitionFlags
	cmd *cobra.Command
	// saved is the run that is carried on from, if any. Flags may name the states of its nested machines.
	saved *history.Run

	input, inputFile   string
	mocks, testCase    string
	stub               bool
	fail, slow, exec   []string
	lambdaEndpoint     string
	s3                 string
	crashAt            string
	startAt, variables string
	seed               int64
	startTime          string
	name               string
	noLimits           bool
}

func (f *runFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVar(&f.input, "input", "", "the execution's input, as `JSON` (default {}); - is stdin")
	flags.StringVar(&f.inputFile, "input-file", "", "a `FILE` that holds the input; - is stdin")
	flags.StringVar(&f.mocks, "mocks", "", "a Step Functions Local mock `FILE` (default $SFN_MOCK_CONFIG)")
	flags.StringVar(&f.testCase, "case", "", "the `NAME` of the mock file's test case, if it has several")
	flags.BoolVar(&f.stub, "stub", false, "a Task with no answer returns its own input")
	flags.Var((*repeated)(&f.fail), "fail", "inject a failure, by a `SPEC`: state=NAME[,error=E][,cause=C][,item=N][,times=N][,chance=P][,stage=reader|start|writer-check|writer]")
	flags.Var((*repeated)(&f.slow), "slow", "set a Task's simulated duration, by a `SPEC`: state=NAME,seconds=N[,item=N][,times=N]")
	flags.Var((*repeated)(&f.exec), "exec", "answer a Task with a shell command: `STATE=COMMAND`")
	flags.StringVar(&f.lambdaEndpoint, "lambda-endpoint", "", "invoke Lambda Tasks at this `URL`, as sam local start-lambda serves them")
	flags.StringVar(&f.s3, "s3", "", "a `DIR` whose bucket/key files serve ItemReader and ResultWriter")
	f.definitionFlags.register(cmd)
	flags.StringVar(&f.crashAt, "crash-at", "", "interrupt the service once, after this `STATE`")
	flags.StringVar(&f.startAt, "start-at", "", "begin at this `STATE`")
	flags.StringVar(&f.variables, "variables", "", "begin with these variables, as a `JSON` object")
	flags.Int64Var(&f.seed, "seed", 0, "the number `N` that all randomness derives from (default: a random one)")
	flags.StringVar(&f.startTime, "start-time", "", "the simulated `TIME` of the start, such as 2026-01-01T00:00:00Z (default: now)")
	flags.StringVar(&f.name, "name", "", "the `NAME` of the new execution")
	flags.BoolVar(&f.noLimits, "no-limits", false, "lift AWS's quotas")
	_ = cmd.MarkFlagDirname("s3") // the flag was just defined
}

// startOnly are the flags that mean nothing to a run that has already started.
var startOnly = []string{"input", "input-file", "start-at", "variables", "start-time", "name"}

func (f *runFlags) refuse(why string, names ...string) error {
	for _, name := range names {
		if f.cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s can't be used here: %s", name, why)
		}
	}
	return nil
}

// define loads the definition of a new run. A sample brings the flags that the user left out.
func (f *runFlags) define(path string) (*definition, error) {
	if sample := sampleAt(path); sample != nil {
		for _, name := range slices.Sorted(maps.Keys(sample.Flags)) {
			if f.cmd.Flags().Changed(name) || name == "case" && f.mocks != "" {
				continue
			}
			for _, value := range sample.Flags[name] {
				if err := f.cmd.Flags().Set(name, value); err != nil {
					return nil, fmt.Errorf("the sample %s: %w", sample.Name, err)
				}
			}
		}
	}
	return f.load(path, "")
}

// config turns the flags into a Config. d may be nil, for a recording with no definition.
func (f *runFlags) config(d *definition) (c runtime.Config, warnings []string, err error) {
	c, err = f.configWithoutMocks(d)
	if err != nil {
		return c, nil, err
	}
	path, file, err := f.mockFile(d)
	if err != nil || file == nil {
		return c, warnings, err
	}
	if c.Mocks, err = mock.Parse(file, cmp.Or(f.picked(), c.MachineName), f.testCase); err != nil {
		return c, nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(f.machinesOf(c)) == 1 && c.Machine != nil {
		warnings = append(warnings, c.Mocks.Misfits(c.Machine)...)
	}
	return c, warnings, nil
}

func (f *runFlags) configWithoutMocks(d *definition) (runtime.Config, error) {
	c := runtime.Config{Name: f.name, Stub: f.stub, CrashAt: f.crashAt, StartAt: f.startAt, NoLimits: f.noLimits, Seed: uint64(f.seed)}
	if c.SeedGiven = f.cmd.Flags().Changed("seed"); !c.SeedGiven {
		c.Seed = rand.Uint64N(10_000) // short enough to type again
	}
	var sample *samples.Sample
	if d != nil {
		c.Machine, c.MachineName, c.Workflow, sample = d.Machine, d.name, d.workflow, d.sample
	}
	var input, variables, start, s3, nested, workers error
	c.Input, input = f.readInput(sample)
	c.Variables, variables = f.readVariables()
	c.StartTime, start = f.readStartTime()
	c.S3, c.Files, s3 = f.readS3(sample)
	c.Machines, nested = f.nested(d)
	c.Worker, workers = f.worker(c, sample)
	return c, cmp.Or(input, variables, start, s3, nested, workers, f.readFaults(&c))
}

// machinesOf are the machines whose states a flag can name: the main one, then the nested ones.
func (f *runFlags) machinesOf(c runtime.Config) (machines []*asl.Machine) {
	if f.saved != nil {
		c, _ = c.Inherit(f.saved, runtime.ForRedrive) // a broken setup is told of when it is used
	}
	if c.Machine != nil {
		machines = append(machines, c.Machine)
	}
	return slices.AppendSeq(machines, maps.Values(c.Machines))
}

func (f *runFlags) readInput(sample *samples.Sample) (payload.Text, error) {
	var value payload.Value
	var err error
	switch given := f.cmd.Flags().Changed("input"); {
	case given && f.inputFile != "":
		err = errors.New("give either --input or --input-file, not both")
	case f.input == "-" || f.inputFile != "":
		value, err = load.JSON(cmp.Or(f.inputFile, "-"))
	case given:
		if value, err = payload.Parse(f.input); err != nil {
			err = fmt.Errorf("--input is not JSON: %w", err)
			if _, missing := os.Stat(f.input); missing == nil {
				err = fmt.Errorf("%w; to read a file, use --input-file", err)
			}
		}
	default:
		value, err = sampleJSON(sample, "input.json")
	}
	return payload.Of(value), err
}

// sampleJSON is a file of a sample, or nil if there is no such sample or file.
func sampleJSON(sample *samples.Sample, name string) (payload.Value, error) {
	if sample == nil {
		return nil, nil
	}
	text, err := fs.ReadFile(sample.Files, name)
	if err != nil {
		return nil, nil
	}
	return payload.Parse(string(text))
}

func (f *runFlags) readVariables() (*payload.Object, error) {
	if f.variables == "" {
		return nil, nil
	}
	value, err := payload.Parse(f.variables)
	if err != nil {
		return nil, fmt.Errorf("--variables is not JSON: %w", err)
	}
	variables, ok := value.(*payload.Object)
	if !ok {
		return nil, fmt.Errorf(`--variables must be an object such as {"name": 1}, and this is %s`, payload.Brief(value, 40))
	}
	for _, m := range variables.Members() {
		if name, found := strings.CutPrefix(m.Key, "$"); found {
			return nil, fmt.Errorf("--variables takes names without their $: write %q", name)
		}
		if m.Key == "states" {
			return nil, errors.New(`--variables: the name "states" is reserved`)
		}
	}
	return variables, nil
}

func (f *runFlags) readStartTime() (time.Time, error) {
	if f.startTime == "" {
		return time.Now(), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if at, err := time.Parse(layout, f.startTime); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--start-time %s: it must be a time such as 2026-01-01T00:00:00Z", f.startTime)
}

func (f *runFlags) readS3(sample *samples.Sample) (dir string, files fs.FS, err error) {
	if f.s3 == "" {
		if sample != nil {
			files, err = fs.Sub(sample.Files, "s3")
		}
		return "", files, err
	}
	if info, err := os.Stat(f.s3); err != nil || !info.IsDir() {
		return "", nil, fmt.Errorf("--s3 %s: there is no such folder", f.s3)
	}
	dir, err = filepath.Abs(f.s3) // a redrive may start from another folder
	return dir, nil, err
}

func (f *runFlags) readFaults(c *runtime.Config) error {
	for _, kind := range []struct {
		flag  string
		specs []string
		parse func(string) (runtime.Fault, error)
	}{{"--fail", f.fail, runtime.ParseFail}, {"--slow", f.slow, runtime.ParseSlow}} {
		for _, spec := range kind.specs {
			fault, err := kind.parse(spec)
			if err == nil && c.Machine != nil && len(f.machinesOf(*c)) == 1 {
				err = fault.Check(c.Machine)
			}
			if err != nil {
				return fmt.Errorf("%s %s: %w", kind.flag, phrase.ShellWord(spec), err)
			}
			c.Faults = append(c.Faults, fault)
		}
	}
	return nil
}

// mockFile is the mock file in use, or nil.
func (f *runFlags) mockFile(d *definition) (path string, file payload.Value, err error) {
	if d != nil && d.sample != nil && f.mocks == "" {
		file, err = sampleJSON(d.sample, "mocks.json")
		path = d.sample.Name
	} else if path = cmp.Or(f.mocks, os.Getenv("SFN_MOCK_CONFIG")); path != "" {
		file, err = load.JSON(path)
	}
	if file == nil && err == nil && f.testCase != "" {
		err = errors.New("--case needs a mock file: give one with --mocks")
	}
	return path, file, err
}

// worker is the real code that answers Tasks, or nil. A sample's own scripts answer unless --exec or --mocks is given.
func (f *runFlags) worker(c runtime.Config, sample *samples.Sample) (runtime.Worker, error) {
	execs := f.exec
	if sample != nil && len(execs) == 0 && f.mocks == "" {
		for _, state := range slices.Sorted(maps.Keys(sample.Handlers)) {
			script, err := fs.ReadFile(sample.Files, sample.Handlers[state])
			if err != nil {
				return nil, err
			}
			execs = append(execs, state+"="+string(script))
		}
	}
	return worker.New(execs, f.lambdaEndpoint, f.machinesOf(c)...)
}
