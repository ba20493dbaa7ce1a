package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/history/phrase"
	"stepback/samples"
	"stepback/tui"
)

func learnCommand() *cobra.Command {
	var auto, list bool
	var attempt, lang string
	var recording recordFlags
	cmd := &cobra.Command{
		Use:   "learn [LESSON]",
		Short: "Take a guided lesson in the debugger",
		Long: `Teaches in the debugger, on real runs: predict, press the keys, and see whether you were right.
LESSON is a name from --list, or a lesson file of your own. With none, a picker offers them.

With --auto the lesson plays by itself: on a terminal at a pace fit for a talk (space pauses),
and elsewhere at once, as text. The exit code is 1 if one of its claims does not hold.

The lessons named fix-… are exercises: you edit a definition until it behaves in every scenario.
For those, --auto proves that the definition as given fails and that the solution passes.

--record saves what --auto would show, for a talk or a slide. It needs no terminal, and does not wait.`,
		Example: `  stepback learn tour
  stepback learn map-retry --auto
  stepback learn map-retry --auto --record map-retry.cast
  stepback learn tour --lang ja
  stepback learn fix-double-charge --attempt my-fix-double-charge.asl.json
  stepback learn ./our-checkout.lesson.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			language, err := tui.ParseLanguage(cmp.Or(lang, string(localLanguage())))
			if err != nil {
				return usageError(cmd, fmt.Errorf("--lang %s: %w", lang, err))
			}
			if err := recording.misuse(cmd, len(args)); err != nil {
				return usageError(cmd, err)
			}
			course := teaching{auto, language}
			switch {
			case list && len(args) > 0:
				return usageError(cmd, errors.New("--list takes no lesson"))
			case list:
				sayLines(stdout, strings.Join(app.LessonNames(), "\n"))
				return nil
			case attempt != "" && (len(args) != 1 || auto):
				return usageError(cmd, errors.New("--attempt takes one lesson, and no --auto"))
			case attempt != "":
				return course.judgeAttempt(args[0], attempt)
			case recording.path != "":
				return recording.record(cmd.Context(), args[0], course)
			case len(args) == 0:
				return course.pick(cmd.Context())
			case len(args) > 1:
				return takes(1, "one lesson: a name or a file")(cmd, args)
			}
			return course.learn(cmd.Context(), args[0])
		},
	}
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return app.LessonNames(), cobra.ShellCompDirectiveDefault
	}
	cmd.Flags().BoolVar(&auto, "auto", false, "play the lesson by itself; with no terminal, print it")
	cmd.Flags().StringVar(&attempt, "attempt", "", "try the definition in `FILE` on the lesson's exercise, and print which scenarios hold")
	cmd.Flags().BoolVar(&list, "list", false, "print the lessons' names")
	cmd.Flags().StringVar(&lang, "lang", "", "the lessons' `LANGUAGE`: en, or ja, which is model-translated (default: from the locale)")
	recording.register(cmd)
	return cmd
}

// teaching is how lessons are given.
type teaching struct {
	auto     bool
	language tui.Language
}

// localLanguage is that of the user's locale, or else English.
func localLanguage() tui.Language {
	language, _ := tui.ParseLanguage(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")))
	return language
}

// offers are the picker's lines for the lesson files in this folder, and for the built-in lessons.
func (t teaching) offers() (offers []offer) {
	words := t.language.Words()
	add := func(group string, names []string) {
		for _, name := range names {
			entry := tui.Entry{Group: group, Name: name, Detail: words.HasMistake}
			if lesson, err := t.find(name); err == nil { // learn reports the error, if this one is chosen
				entry.Detail = lesson.Title()
			}
			if app.IsLessonDone(name) {
				entry.Detail = "✓ " + entry.Detail
			}
			offers = append(offers, offer{entry, t.learn})
		}
	}
	add(words.LessonsHere, app.LessonFilesIn("."))
	add(words.Lessons, app.LessonNames())
	return offers
}

func (t teaching) judgeAttempt(name, path string) error {
	lesson, err := t.find(name)
	if err != nil {
		return err
	}
	text, err := load.Text(path)
	if err != nil {
		return err
	}
	passes, err := lesson.PrintAttempt(stdout, text)
	if err == nil && !passes {
		return errFound
	}
	return err
}

func (t teaching) pick(ctx context.Context) error {
	if needTerminal("", "") != nil {
		return errors.New("learn with no lesson needs a terminal; without one, use `stepback learn --list` and `stepback learn NAME --auto`")
	}
	return pickAndOpen(ctx, "stepback learn", t.offers())
}

// find looks for a built-in lesson first, and then for a file. ./NAME is always a file.
func (t teaching) find(name string) (*tui.Lesson, error) {
	if at := slices.Index(app.LessonNames(), name); at >= 0 {
		builtIn := samples.Lessons()[at]
		return t.read(builtIn.Files, builtIn.File, builtIn.Sample)
	}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is no lesson or file; the lessons are %s", name, strings.Join(app.LessonNames(), ", "))
	}
	return t.read(os.DirFS(filepath.Dir(name)), filepath.Base(name), filepath.Dir(name))
}

func (t teaching) read(folder fs.FS, name, dir string) (*tui.Lesson, error) {
	lesson, err := tui.ReadLesson(tui.LessonFile{Folder: folder, Name: name, Dir: dir, Resolve: app.ResolveLesson})
	if err != nil {
		return nil, err
	}
	return lesson, lesson.Translate(t.language)
}

func (t teaching) learn(ctx context.Context, name string) error {
	lesson, err := t.find(name)
	if err != nil {
		return err
	}
	noTerminal := needTerminal("learn", "learn "+phrase.ShellWord(name)+" --auto")
	if noTerminal != nil && !t.auto {
		return noTerminal
	}
	if noTerminal != nil {
		refuted, err := lesson.Print(ctx, stdout)
		for _, claim := range refuted {
			say(os.Stderr, "%s", claim)
		}
		if err == nil && len(refuted) > 0 {
			return errFound
		}
		return err
	}
	base, _, _ := strings.Cut(filepath.Base(name), ".")
	next := app.LessonAfter(name)
	result, err := lesson.Learn(ctx, tui.LessonOptions{Auto: t.auto, Files: newScreenFiles(&redactFlag{}, nil), Name: base, Next: next})
	if err != nil {
		return err
	}
	if result.Refuted {
		return refutedLesson(name)
	}
	if result.Finished {
		if err := app.MarkLessonDone(name); err != nil {
			say(os.Stderr, t.language.Words().NotMarked, err)
		}
	}
	if result.WantsNext {
		return t.learn(ctx, next)
	}
	if result.Finished && next != "" {
		say(os.Stderr, t.language.Words().NextLesson, t.commandFor(next))
	}
	return nil
}

// commandFor is what the user types to take a lesson in this language.
func (t teaching) commandFor(lesson string) string {
	command := "stepback learn " + phrase.ShellWord(lesson)
	if t.language != localLanguage() {
		command += " --lang " + string(t.language)
	}
	return command
}
