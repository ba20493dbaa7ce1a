package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	manualPath = "../../docs/commands.md"
	// The manual is written by hand up to this line, and from the commands themselves after it.
	manualMark = "<!-- The rest is generated: UPDATE=1 go test ./cmd/stepback -->\n"
)

func TestTheManualMatchesTheCommands(t *testing.T) {
	manual, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(manual), manualMark)
	want := written + manualMark + commandReference(rootCommand())
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(manualPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(manual) != want {
		t.Errorf("%s is out of date: run UPDATE=1 go test ./cmd/stepback", manualPath)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		if !strings.Contains(command.Example, "stepback "+command.Name()) {
			t.Errorf("%s has no example", command.Name())
		}
	}
}

func commandReference(root *cobra.Command) string {
	var text strings.Builder
	shared := runCommand().Flags()
	text.WriteString("\n## Flags of whatever runs a machine\n\n")
	writeFlags(&text, shared, func(*pflag.Flag) bool { return true })
	for _, command := range root.Commands() {
		about := command.Long
		if about == "" {
			about = command.Short + "."
		}
		fmt.Fprintf(&text, "\n## `%s`\n\n%s\n\n```sh\n%s\n```\n", command.Use, about, strings.ReplaceAll("\n"+command.Example, "\n  ", "\n")[1:])
		var borrowed []string
		own := func(flag *pflag.Flag) bool {
			return shared.Lookup(flag.Name) == nil || shared.Lookup(flag.Name).Usage != flag.Usage
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !own(flag) && !flag.Hidden {
				borrowed = append(borrowed, "`--"+flag.Name+"`")
			}
		})
		text.WriteString("\n")
		writeFlags(&text, command.Flags(), own)
		switch {
		case slices.Contains(borrowed, "`--stub`") && slices.Contains(borrowed, "`--history`"):
			text.WriteString("It takes the shared flags.\n")
		case len(borrowed) > 0:
			fmt.Fprintf(&text, "Of the shared flags it takes %s.\n", strings.Join(borrowed, ", "))
		}
	}
	return strings.TrimRight(strings.ReplaceAll(text.String(), "\n\n\n", "\n\n"), "\n") + "\n"
}

func writeFlags(text *strings.Builder, flags *pflag.FlagSet, wanted func(*pflag.Flag) bool) {
	rows := ""
	flags.SortFlags = false
	flags.VisitAll(func(flag *pflag.Flag) {
		if name, usage := pflag.UnquoteUsage(flag); wanted(flag) && !flag.Hidden {
			rows += fmt.Sprintf("| `%s` | %s |\n", strings.TrimSpace("--"+flag.Name+" "+name), strings.NewReplacer("|", `\|`, "$", `\$`).Replace(usage))
		}
	})
	if rows != "" {
		text.WriteString("| Flag | Meaning |\n|---|---|\n" + rows + "\n")
	}
}
