package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/suite"
	"stepback/history/phrase"
	"stepback/runtime"
)

// caseFlags are the flags that a case keeps in its expectations, each as --name or --name=value.
type caseFlags []string

// savable are the flags that a case may keep. None of them runs code or names a file, since the expectations may be anyone's.
var savable = []string{"stub", "fail", "slow", "crash-at", "start-at", "variables", "name", "no-limits", "seed", "start-time"}

// fixCases is fix. It gives the savable flags that the user chose.
func (f *runFlags) fixCases() (given caseFlags) {
	for _, name := range savable {
		flag := f.cmd.Flags().Lookup(name)
		if !flag.Changed {
			continue
		}
		for _, value := range valuesOf(flag) {
			if value == flag.NoOptDefVal && value != "" {
				given = append(given, "--"+name)
			} else {
				given = append(given, "--"+name+"="+value)
			}
		}
	}
	f.fix()
	return given
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
	return name
}

func (s caseFlags) names() (names []string) {
	for _, word := range s {
		names = append(names, flagName(word))
	}
	return names
}

// without leaves out the flags that others outrank.
func (s caseFlags) without(others caseFlags) caseFlags {
	var kept caseFlags
	for _, word := range s {
		if !slices.Contains(others.names(), flagName(word)) {
			kept = append(kept, word)
		}
	}
	return kept
}

// neededFor leaves out --stub if the case did not use it.
func (s caseFlags) neededFor(r suite.Result) []string {
	if len(r.MadeUp) == 0 {
		return s.without(caseFlags{"--stub"})
	}
	return s
}

// apply adds the flags to a Config, and spells them for a command.
func (s caseFlags) apply(c *runtime.Config) (words []string, err error) {
	for _, word := range s {
		if !strings.HasPrefix(word, "--") || !slices.Contains(savable, flagName(word)) {
			return nil, fmt.Errorf("%s can't be kept there; these can, as --name or --name=value: --%s", phrase.ShellWord(word), strings.Join(savable, ", --"))
		}
	}
	var f runFlags
	f.register(&cobra.Command{})
	if err := f.cmd.Flags().Parse(s); err != nil {
		return nil, err
	}
	own, err := f.configWithoutMocks(nil)
	c.Stub, c.NoLimits, c.Faults = c.Stub || own.Stub, c.NoLimits || own.NoLimits, slices.Concat(c.Faults, own.Faults)
	c.Name, c.CrashAt, c.StartAt = cmp.Or(c.Name, own.Name), cmp.Or(c.CrashAt, own.CrashAt), cmp.Or(c.StartAt, own.StartAt)
	c.Variables = cmp.Or(c.Variables, own.Variables)
	if f.cmd.Flags().Changed("seed") {
		c.Seed = own.Seed
	}
	if f.startTime != "" {
		c.StartTime = own.StartTime
	}
	return f.debugWords(nil), err
}

// noteUnsavedFlags names the flags that shaped the cases and that the expectations can't keep.
func (f *runFlags) noteUnsavedFlags() {
	names := slices.DeleteFunc([]string{"exec", "lambda-endpoint", "s3", "set", "machine", "type"}, func(name string) bool { return !f.cmd.Flags().Changed(name) })
	if len(names) > 0 {
		say(os.Stderr, "note: the expectations do not keep --%s; stepback test needs the same again.", strings.Join(names, ", --"))
	}
}
