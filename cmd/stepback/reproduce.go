package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stepback/history/payload"
	"stepback/history/phrase"
)

// The seed and the start of the commands that must give the same result every time.
const (
	fixedSeed  = "1"
	fixedStart = "2026-01-01"
)

// registerFixed is register, with a seed and a clock that do not vary.
func (f *runFlags) registerFixed(cmd *cobra.Command) {
	f.register(cmd)
	cmd.Flags().Lookup("seed").Usage = "the number `N` that all randomness derives from (default " + fixedSeed + ")"
	cmd.Flags().Lookup("start-time").Usage = "the simulated `TIME` of the start (default " + fixedStart + ")"
}

// fix gives the seed and the clock their fixed values, as if the user had.
func (f *runFlags) fix() {
	for _, flag := range [][2]string{{"seed", fixedSeed}, {"start-time", fixedStart}} {
		if !f.cmd.Flags().Changed(flag[0]) {
			_ = f.cmd.Flags().Set(flag[0], flag[1]) // both values are valid
		}
	}
}

// debugWords are the shared flags that were given, quoted, to be given again to debug.
// input, if not nil, takes the place of the user's; so does one that came from stdin.
func (f *runFlags) debugWords(input payload.Value, without ...string) []string {
	shared := &cobra.Command{}
	new(runFlags).register(shared)
	var words []string
	if input != nil {
		words, without = []string{"--input", phrase.ShellWord(payload.JSON(input))}, append(without, "input", "input-file")
	}
	f.cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || shared.Flags().Lookup(flag.Name) == nil || slices.Contains(without, flag.Name) {
			return
		}
		for _, value := range valuesOf(flag) {
			if flag.Value.Type() != "bool" {
				words = append(words, "--"+flag.Name, phrase.ShellWord(value))
			} else if value == "true" {
				words = append(words, "--"+flag.Name)
			}
		}
	})
	return words
}

func valuesOf(flag *pflag.Flag) []string {
	if several, ok := flag.Value.(*repeated); ok {
		return *several
	}
	return []string{flag.Value.String()}
}

func (f *runFlags) inputFromStdin() bool { return f.input == "-" || f.inputFile == "-" }

func (f *runFlags) inputGiven() bool { return f.cmd.Flags().Changed("input") || f.inputFile != "" }

func debugLine(definition string, words ...string) string {
	if strings.HasPrefix(definition, "-") && definition != "-" {
		definition = "./" + definition
	}
	return "stepback debug " + phrase.ShellWord(definition) + " " + strings.Join(words, " ")
}
