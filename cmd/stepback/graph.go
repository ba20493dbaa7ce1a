package main

import (
	"fmt"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/tui"
)

func graphCommand() *cobra.Command {
	var spec app.Spec
	var format string
	var width int
	cmd := &cobra.Command{
		Use:   "graph [DEF]",
		Short: "Draw a definition's graph",
		Example: `  stepback graph orders
  stepback graph template.yaml --format mermaid`,
		Args:              takesDefinition,
		ValidArgsFunction: completeDefinition,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case format != "text" && format != "mermaid":
				return fmt.Errorf("--format %s: the formats are text and mermaid", format)
			case cmd.Flags().Changed("width") && width < 1:
				return fmt.Errorf("--width %d: it must be at least 1", width)
			case width == 0:
				width = terminalWidth()
			}
			spec.Definition = definitionIn(args)
			d, err := define(spec)
			if err != nil {
				return err
			}
			warnOf(d.Assumptions()...)
			if format == "mermaid" {
				_, err = fmt.Fprint(stdout, tui.Mermaid(d.Machine))
			} else {
				_, err = fmt.Fprint(stdout, tui.DrawGraph(d.Machine, width, nil))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "`FORMAT` of the drawing: text or mermaid")
	cmd.Flags().IntVar(&width, "width", 0, "draw within `N` columns (default: the terminal's, else 120)")
	completeWith(cmd, "format", "text", "mermaid")
	registerDefinition(cmd, &spec)
	return cmd
}

func terminalWidth() int {
	if width, _, err := term.GetSize(os.Stdout.Fd()); err == nil && width > 0 {
		return width
	}
	return 120
}
