package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/outfile"
)

// outputFlags say where a result goes that holds a run's data.
type outputFlags struct {
	path  string
	force force
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to the file `OUT`, which only you can read (default: stdout)")
	f.force.register(cmd)
}

// format is the one that was given, or else the one that the file is named for, or else the first.
func (f *outputFlags) format(given string, formats ...string) (string, error) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.path), "."))
	switch {
	case slices.Contains(formats, strings.ToLower(given)):
		return strings.ToLower(given), nil
	case given != "":
		return "", fmt.Errorf("--format %s: the formats are %s", given, strings.Join(formats, " and "))
	case slices.Contains(formats, ending):
		return ending, nil
	}
	return formats[0], nil
}

func (f *outputFlags) isStdout() bool { return f.path == "" || f.path == "-" }

// write is called after all inputs are read: it refuses to replace one of them.
func (f *outputFlags) write(content func(io.Writer) error) error {
	if f.isStdout() {
		return content(stdout)
	}
	if _, err := f.force.check("--output", outfile.Target{Path: f.path, Fresh: true}); err != nil {
		return err
	}
	return outfile.Write(f.path, outfile.Private, content)
}
