package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/outfile"
	"stepback/history/phrase"
	"stepback/tui"
)

// recordFlags say how a lesson is saved for a talk.
type recordFlags struct {
	path, size string
	lastStep   int
	force      force
}

func (f *recordFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "record", "", "play the lesson into `FILE` with no terminal: an asciicast, or its last frame if the name ends in .svg")
	cmd.Flags().StringVar(&f.size, "size", "80x24", "the screen of --record, as `COLUMNSxROWS`")
	cmd.Flags().IntVar(&f.lastStep, "to-step", 0, "end --record once step `N` is done")
	f.force.register(cmd)
}

// misuse is why the flags make no sense with this many lessons, or nil.
func (f *recordFlags) misuse(cmd *cobra.Command, lessons int) error {
	switch given := cmd.Flags().Changed; {
	case !given("record") && (given("size") || given("to-step") || given("force")):
		return errors.New("--size, --to-step and --force go with --record")
	case given("record") && (f.path == "" || lessons != 1 || given("attempt")):
		return errors.New("--record takes a file's name and one lesson, and no --attempt")
	case slices.Contains([]string{".gif", ".png", ".jpg", ".mp4", ".webm"}, strings.ToLower(filepath.Ext(f.path))):
		return fmt.Errorf("--record %s: it writes an asciicast (.cast) or a picture (.svg); convert one of those", f.path)
	}
	return nil
}

func (f *recordFlags) options() (tui.RecordOptions, error) {
	columns, rows, _ := strings.Cut(strings.ToLower(f.size), "x")
	width, _ := strconv.Atoi(columns) // 0 is refused below
	height, _ := strconv.Atoi(rows)
	if width < 80 || height < 24 || width > 400 || height > 200 {
		return tui.RecordOptions{}, fmt.Errorf("--size %s: give columns and rows, from 80x24 to 400x200", f.size)
	}
	return tui.RecordOptions{Width: width, Height: height, LastStep: f.lastStep}, nil
}

func (f *recordFlags) record(ctx context.Context, name string, course teaching) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	lesson, err := course.find(name)
	if err != nil {
		return err
	}
	if _, err := f.force.check("--record", outfile.Target{Path: f.path, Fresh: true}); err != nil {
		return err
	}
	recording, err := lesson.Record(ctx, options)
	if err != nil {
		return err
	}
	if recording.Refuted {
		say(os.Stderr, "Nothing was written.")
		return refutedLesson(name)
	}
	text, what := recording.Cast, "an asciicast of "+recording.Length.Round(time.Second).String()
	if strings.EqualFold(filepath.Ext(f.path), ".svg") {
		text, what = recording.SVG, "a picture"
	}
	if f.path == "-" {
		_, err = fmt.Fprint(stdout, text)
		return err
	}
	if err := outfile.WriteText(f.path, outfile.Shared, text); err != nil {
		return err
	}
	say(os.Stderr, "Wrote %s to %s", what, f.path)
	return nil
}

func refutedLesson(name string) error {
	say(os.Stderr, "A claim of the lesson did not hold. `stepback learn %s --auto | cat` lists each with its place.", phrase.ShellWord(name))
	return errFound
}
