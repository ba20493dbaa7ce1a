package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
	"stepback/samples"
	"stepback/tui"
)

// bareCommand is stepback with no command's name: a picker, or the debugger on one file.
func bareCommand() *cobra.Command {
	var f screenFlags
	cmd := &cobra.Command{
		Use:   "stepback [FILE]",
		Short: "A time-travel debugger for AWS Step Functions",
		Long: `stepback is a time-travel debugger for AWS Step Functions. It runs a state machine in its own
process, or opens a real execution's history, and lets you step both ways, inject failures and redrive.

With no arguments it offers the machines of the project here, the lessons, the samples, and the files under
this folder. With a stepback.yaml here, or a flag such as --handlers, it opens the project at once.
With a FILE it is debug or replay, by the file's content, and takes their flags. A lesson is played.`,
		Example: `  stepback
  stepback machine.asl.json --stub
  stepback aws-history.json --definition template.yaml`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			if _, err := os.Stat(args[0]); errors.Is(err, fs.ErrNotExist) && !cloud.IsARN(args[0]) && app.SampleAt(args[0]) == nil {
				if !load.IsProject(".") || len(cmd.SuggestionsFor(args[0])) > 0 && !namesMachine(args[0]) {
					return unknownArgument(cmd, args[0])
				}
			}
			return takes(1, "one file")(cmd, args)
		},
		SuggestionsMinimumDistance: 2,
		ValidArgsFunction:          completeDefinition,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && (load.ProjectFileIn(".") != "" || cmd.Flags().NFlag() > 0 && load.IsProject(".")) {
				return f.debug(cmd.Context(), "")
			} else if len(args) == 0 {
				return f.pick(cmd.Context())
			}
			if cloud.IsMachine(args[0]) {
				return f.replayMany(cmd.Context(), &filterFlags{}, args)
			}
			if app.IsHistory(args[0]) {
				return f.replay(cmd.Context(), args[0])
			}
			if app.IsLesson(args[0]) {
				return openLesson(cmd, args[0])
			}
			return f.debug(cmd.Context(), args[0])
		},
	}
	f.recording.register(cmd, &f.spec)
	f.register(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true }) // debug and replay list them
	return cmd
}

func openLesson(cmd *cobra.Command, path string) error {
	if cmd.Flags().NFlag() > 0 {
		return fmt.Errorf("%s is a lesson, which takes none of the debugger's flags; use `stepback learn %s`", path, phrase.ShellWord(path))
	}
	if slices.Contains(app.LessonNames(), path) {
		path = "./" + path // the file, and not the built-in lesson of its name
	}
	return teaching{language: localLanguage()}.learn(cmd.Context(), path)
}

func unknownArgument(cmd *cobra.Command, word string) error {
	if near := cmd.SuggestionsFor(word); len(near) > 0 {
		return fmt.Errorf("%q is no command, file or sample; did you mean %s?", word, strings.Join(near, " or "))
	}
	return fmt.Errorf("%q is no command, file or sample%s", word, cmp.Or(load.OtherCase(word), "; see stepback --help"))
}

func namesMachine(word string) bool {
	targets, err := app.Spec{Definition: word}.Targets()
	return err == nil && targets[0].Name != ""
}

// projectOffers are the machines of the project in this folder, if there is one.
func (f *screenFlags) projectOffers() (offers []offer) {
	if !load.IsProject(".") {
		return nil
	}
	targets, _ := f.spec.Targets() // the folder's files are offered anyway
	for _, target := range targets {
		offers = append(offers, offer{tui.Entry{Group: "This project", Name: target.Name, Detail: target.Spec.Definition}, func(ctx context.Context, _ string) error {
			f.spec = target.Spec
			return f.debug(ctx, target.Spec.Definition)
		}})
	}
	return offers
}

// offer is a line of the picker, and what choosing it does.
type offer struct {
	tui.Entry
	open func(ctx context.Context, name string) error
}

// pick lets the user choose from a list.
func pick[T any](ctx context.Context, title string, list []T, entry func(T) tui.Entry) (chosen T, _ error) {
	at, err := tui.Pick(ctx, title, lists.Map(list, entry))
	if err != nil {
		return chosen, err
	}
	return list[at], nil
}

func pickAndOpen(ctx context.Context, title string, offers []offer) error {
	chosen, err := pick(ctx, title, offers, func(o offer) tui.Entry { return o.Entry })
	if err != nil {
		return err
	}
	return chosen.open(ctx, chosen.Name)
}

func (f *screenFlags) pick(ctx context.Context) error {
	if err := needTerminal("stepback with no arguments", "run"); err != nil {
		return fmt.Errorf("%w, or see stepback --help", err)
	}
	var definitions, histories, offers []offer
	files := load.Scan(".")
	outcomes := outcomesOf(ctx, files)
	for _, found := range files {
		detail := strings.TrimPrefix(outcomes[found.Path]+", ", ", ") + found.Modified.Format("2006-01-02 15:04")
		if found.History {
			histories = append(histories, offer{tui.Entry{Group: "Histories here", Name: found.Path, Detail: detail}, f.replay})
		} else {
			definitions = append(definitions, offer{tui.Entry{Group: "Definitions here", Name: found.Path, Detail: detail}, f.debug})
		}
	}
	offers = slices.Concat(f.projectOffers(), teaching{language: localLanguage()}.offers(), histories, definitions)
	for _, sample := range samples.All() {
		offers = append(offers, offer{tui.Entry{Group: "Samples", Name: sample.Name, Detail: sample.Title}, f.debug})
	}
	return pickAndOpen(ctx, "stepback", offers)
}

// outcomeOf is a run's status, with the error and the state of its root cause.
func outcomeOf(run *history.Run) string {
	cause := analysis.RootCauseOf(run, nil)
	if cause == nil {
		return string(run.Status())
	}
	text := strings.TrimSpace(string(run.Status()) + " " + strings.TrimPrefix(cause.Error, string(run.Status())))
	if cause.State != "" {
		text += ", in " + cause.State
	}
	return text
}

// outcomesOf says how the runs in history files ended, by path. It reads only as much as takes a moment.
func outcomesOf(ctx context.Context, files []load.Found) map[string]string {
	source := app.Source{Glance: true}
	budget, outcomes := int64(64<<20), map[string]string{}
	for _, found := range slices.SortedStableFunc(slices.Values(files), func(a, b load.Found) int { return cmp.Compare(a.Size, b.Size) }) {
		if found.History && found.Size <= budget {
			source.Places, budget = append(source.Places, found.Path), budget-found.Size
		}
	}
	_ = app.Each(ctx, source, outcomeOf, func(batch app.Batch[string]) error { // files give no error but that of each batch
		switch n := len(batch.Results); {
		case batch.Err != nil:
			outcomes[batch.Name] = "unreadable"
		case n == 1:
			outcomes[batch.Name] = batch.Results[0]
		default:
			succeeded := lists.Count(batch.Results, func(outcome string) bool { return outcome == string(history.Succeeded) })
			outcomes[batch.Name] = fmt.Sprintf("%s, %d succeeded", phrase.Count(n, "run"), succeeded)
		}
		return nil
	})
	return outcomes
}
