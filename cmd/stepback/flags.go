package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stepback/cmd/internal/app"
	"stepback/samples"
)

// runFlags are shared by whatever runs a machine. They fill in a Spec.
type runFlags struct {
	spec app.Spec
	cmd  *cobra.Command
}

func (f *runFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	cmd.PreRun = func(*cobra.Command, []string) {
		flags.Visit(func(flag *pflag.Flag) { f.spec.Given = append(f.spec.Given, flag.Name) })
	}
	flags.StringVar(&f.spec.Input, "input", "", "the execution's input, as `JSON` (default {}); - is stdin")
	flags.StringVar(&f.spec.InputFile, "input-file", "", "a `FILE` that holds the input; - is stdin")
	flags.StringVar(&f.spec.Mocks, "mocks", "", "a Step Functions Local mock `FILE` (default $SFN_MOCK_CONFIG)")
	flags.StringVar(&f.spec.Case, "case", "", "the `NAME` of the mock file's test case, if it has several")
	flags.StringVar(&f.spec.AnswersFrom, "answers-from", "", "borrow the answers that are missing from this `HISTORY`, or from a folder's successful runs")
	flags.BoolVar(&f.spec.Fake, "fake", false, "make up what is missing, to fit the machine: the input, answers, a reader's items and placeholders")
	flags.BoolVar(&f.spec.Stub, "stub", false, "a Task with no answer returns its own input")
	flags.StringArrayVar(&f.spec.Fail, "fail", nil, "inject a failure, by a `SPEC`: state=NAME[,error=E][,cause=C][,item=N][,times=N][,chance=P][,stage=reader|start|writer-check|writer]")
	flags.StringArrayVar(&f.spec.Slow, "slow", nil, "set a Task's simulated duration, by a `SPEC`: state=NAME,seconds=N[,heartbeat=N][,item=N][,times=N]")
	flags.StringArrayVar(&f.spec.Exec, "exec", nil, "answer a Task with a shell command: `STATE=COMMAND`")
	flags.BoolVar(&f.spec.Handlers, "handlers", false, "run the template's Lambda functions on this computer")
	flags.StringArrayVar(&f.spec.HandlerEnv, "handler-env", nil, "give handlers a variable: `NAME=VALUE`, or NAME for your own")
	flags.BoolVar(&f.spec.HandlerCredentials, "handler-credentials", false, "give handlers your AWS credentials, and let them call AWS")
	flags.StringVar(&f.spec.DebugHandler, "debug-handler", "", "make a function wait for a debugger, with no time limit: `FUNCTION[:PORT]`")
	flags.StringVar(&f.spec.ServiceEndpoint, "service-endpoint", "", "send DynamoDB, SQS, SNS and EventBridge Tasks to the emulator at this `URL`")
	flags.StringVar(&f.spec.LambdaEndpoint, "lambda-endpoint", "", "invoke Lambda Tasks at this `URL`, as sam local start-lambda serves them")
	flags.Int64Var(&f.spec.CallbackPort, "callback-port", 0, "take SendTaskSuccess and the like on this `PORT` of 127.0.0.1 (default: a free one)")
	flags.StringVar(&f.spec.CallbackWait, "callback-wait", "", "the real `TIME` to wait for a callback or its next heartbeat (default "+app.DefaultCallbackWait+")")
	flags.StringVar(&f.spec.S3, "s3", "", "a `DIR` whose bucket/key files serve ItemReader and ResultWriter")
	registerDefinition(cmd, &f.spec)
	flags.StringVar(&f.spec.CrashAt, "crash-at", "", "interrupt the service once, after this `STATE`")
	flags.StringVar(&f.spec.StartAt, "start-at", "", "begin at this `STATE`")
	flags.StringVar(&f.spec.Variables, "variables", "", "begin with these variables, as a `JSON` object")
	flags.Int64Var(&f.spec.Seed, "seed", 0, "the number `N` that all randomness derives from (default: a random one)")
	flags.StringVar(&f.spec.StartTime, "start-time", "", "the simulated `TIME` of the start, such as 2026-01-01T00:00:00Z (default: now)")
	flags.StringVar(&f.spec.Name, "name", "", "the `NAME` of the new execution")
	flags.BoolVar(&f.spec.NoLimits, "no-limits", false, "lift AWS's quotas")
	_ = cmd.MarkFlagDirname("s3") // the flag was just defined
}

// registerRepeatable is register, for a command that must give the same result every time.
func (f *runFlags) registerRepeatable(cmd *cobra.Command) {
	f.register(cmd)
	f.spec.Repeatable = true
	cmd.Flags().Lookup("seed").Usage = "the number `N` that all randomness derives from (default " + app.FixedSeed + ")"
	cmd.Flags().Lookup("start-time").Usage = "the simulated `TIME` of the start (default " + app.FixedStart + ")"
}

// registerDefinition adds the flags that say how to take a machine out of a file.
func registerDefinition(cmd *cobra.Command, spec *app.Spec) {
	flags := cmd.Flags()
	flags.StringVar(&spec.Type, "type", "", "`TYPE` of workflow: standard, express or express-sync (default: what the file says, else standard)")
	flags.StringArrayVar(&spec.Machines, "machine", nil, "pick a machine of a template by `NAME`; NAME=FILE supplies a nested one")
	flags.StringArrayVar(&spec.Placeholders, "set", nil, "fill a ${placeholder}: `KEY=VALUE`")
	completeWith(cmd, "type", app.Types...)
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

// resolve is app.Resolve, with its warnings in words. The caller shows those, on stderr or on the screen.
// A slip in --set may be what caused an error, so that is printed here and now.
func (f *runFlags) resolve() (setup *app.Setup, texts []string, err error) {
	setup, warnings, err := app.Resolve(f.spec)
	for _, w := range warnings {
		if w.Kind == app.IdlePlaceholder {
			warn(inWords(w)...)
		} else {
			texts = append(texts, inWords(w)...)
		}
	}
	return setup, texts, err
}

// define is app.Define, with its warnings printed.
func define(spec app.Spec) (*app.Definition, error) {
	d, warnings, err := app.Define(spec)
	warn(inWords(warnings...)...)
	return d, err
}

func completeWith(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag was just defined
}

// completeDefinition offers files and the samples' names.
func completeDefinition(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, sample := range samples.All() {
		if typed != "" && strings.HasPrefix(sample.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(sample.Name, sample.Title))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}
