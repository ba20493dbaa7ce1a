// Stepback is a time-travel debugger for AWS Step Functions, in the terminal.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stepback/cmd/internal/worker"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/spell"
	"stepback/tui"
	"stepback/tui/wording"
)

// errFound ends a command with exit code 1: it did its job, and has said what it found.
var errFound = errors.New("found")

func main() { os.Exit(execute()) }

func execute() int {
	tuneCollector()
	defer worker.StopHandlers()
	root := rootCommand()
	root.SetOut(stdout)
	err := root.Execute()
	if err == nil || errors.Is(err, errFound) {
		err = cmp.Or(stdout.err, err)
	}
	switch {
	case err == nil, errors.Is(err, tui.ErrCancelled):
		return 0
	case errors.Is(err, errFound):
		return 1
	}
	if problems, ok := errors.AsType[asl.Problems](err); ok {
		sayLines(os.Stderr, problems.Error())
	} else if call, ok := errors.AsType[*runtime.Call](err); ok {
		sayLines(os.Stderr, "stepback: "+wording.Error(err)+nestedAdvice(call))
	} else {
		sayLines(os.Stderr, "stepback: "+wording.Error(err))
	}
	return 2
}

// interruptible turns a signal into the end of a context, for work that has something to save.
// A second signal ends the program at once. One within a second is ignored: the process group may get the same signal again.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	return ctx, stop
}

func rootCommand() *cobra.Command {
	root := bareCommand()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)
	groups := []struct {
		title    string
		commands []*cobra.Command
	}{
		{"In the debugger:", []*cobra.Command{debugCommand(), replayCommand(), learnCommand()}},
		{"Running:", []*cobra.Command{runCommand(), redriveCommand(), rerunCommand(), serveCommand()}},
		{"Histories:", []*cobra.Command{showCommand(), triageCommand(), diffCommand(), itemsCommand(), reportCommand(), fetchCommand()}},
		{"Definitions:", []*cobra.Command{validateCommand(), graphCommand(), exploreCommand(), mocksCommand(), testCommand()}},
	}
	cobra.EnableCommandSorting = false
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			command.Flags().SortFlags = false
			root.AddCommand(command)
		}
	}
	return root
}

func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden || !cmd.HasParent() { // the root's flags are hidden, but can be used
				names = append(names, flag.Name)
			}
		})
		// With one dash, a long name is read as a row of short ones.
		err = fmt.Errorf("%w%s", err, didYouMean("--", cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), names))
	}
	return usageError(cmd, err)
}

// didYouMean ends a message with the candidate that word may be a slip for, if there is one.
func didYouMean(prefix, word string, candidates []string) string {
	if near := spell.Nearest(word, candidates); near != "" {
		return "; did you mean " + prefix + near + "?"
	}
	return ""
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s (see %s --help)", err, cmd.UseLine(), cmd.CommandPath())
}

// takes checks the number of arguments, and names what is wanted.
func takes(count int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == count {
			return nil
		}
		return usageError(cmd, fmt.Errorf("%s takes %s, and was given %s", cmd.Name(), what, phrase.Count(len(args), "argument")))
	}
}

// takesDefinition checks for at most one argument.
func takesDefinition(cmd *cobra.Command, args []string) error {
	return takes(min(len(args), 1), "one definition: a file, a folder, or a machine's or a sample's name")(cmd, args)
}

// definitionIn is the argument that takesDefinition allows, or "" for the project here.
func definitionIn(args []string) string { return cmp.Or(args...) }

// release is set by the build of the archives.
var release string

// version is the release's, or else what Go derives from the checkout.
func version() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return cmp.Or(release, built)
}
