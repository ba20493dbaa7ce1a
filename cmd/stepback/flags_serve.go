package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/app"
	"stepback/cmd/internal/server"
	"stepback/history/lists"
	"stepback/runtime/debug"
	"stepback/runtime/service"
)

// serveFlags are the settings of serve alone. Some come from Step Functions Local's environment variables.
type serveFlags struct {
	host    string
	port    uint16
	allowed []string
	save    string
	debug   bool
	options server.Options
}

func (f *serveFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Uint16Var(&f.port, "port", 8083, "the `PORT` to listen on; 0 is any free one")
	flags.StringVar(&f.host, "host", "127.0.0.1", "the `ADDRESS` to listen on")
	flags.StringArrayVar(&f.allowed, "allow-host", nil, "also answer requests that call this computer `NAME`, as another container may")
	flags.Float64Var(&f.options.TimeScale, "time-scale", 1, "waits and backoff take `N` times their length, and 0 skips them; or set $WAIT_TIME_SCALE")
	flags.StringVar(&f.save, "save", "", "keep each execution as a history file in `DIR`")
	flags.BoolVar(&f.debug, "debug", false, "show the executions live in the debugger, in place of the log")
	flags.StringVar(&f.options.Account, "account", "", "the `ID` of the account in ARNs (default $AWS_ACCOUNT_ID, else "+service.LocalAccount+")")
	flags.StringVar(&f.options.Region, "region", "", "the `REGION` in ARNs (default $AWS_DEFAULT_REGION, else "+service.LocalARN.Region+")")
	_ = cmd.MarkFlagDirname("save") // the flag was just defined
}

// complete takes what the flags leave open from the environment, and checks the result.
func (f *serveFlags) complete(cmd *cobra.Command) (err error) {
	o, scaleFrom := &f.options, "--time-scale"
	if text := os.Getenv("WAIT_TIME_SCALE"); text != "" && !cmd.Flags().Changed("time-scale") {
		scaleFrom = "WAIT_TIME_SCALE"
		o.TimeScale, err = strconv.ParseFloat(text, 64)
	}
	o.Account = cmp.Or(o.Account, os.Getenv("AWS_ACCOUNT_ID"), service.LocalAccount)
	o.Region = cmp.Or(o.Region, os.Getenv("AWS_DEFAULT_REGION"), service.LocalARN.Region)
	switch {
	case cmd.Flags().Changed("break") && !f.debug:
		return errors.New("--break needs --debug, where a held execution can be let go")
	case err != nil || !(o.TimeScale >= 0) || math.IsInf(o.TimeScale, 0):
		return fmt.Errorf("%s must be a number from 0 up, such as 0.1", scaleFrom)
	case f.host == "":
		return fmt.Errorf("--host is empty: give an address, such as %s, or 0.0.0.0 for all of them", cmd.Flags().Lookup("host").DefValue)
	case !regexp.MustCompile(`^\d+$`).MatchString(o.Account):
		return fmt.Errorf("the account %q (--account or AWS_ACCOUNT_ID) must be digits, such as %s", o.Account, service.LocalAccount)
	case !regexp.MustCompile(`^[\w-]+$`).MatchString(o.Region):
		return fmt.Errorf("the region %q (--region or AWS_DEFAULT_REGION) must be a name such as %s", o.Region, service.LocalARN.Region)
	}
	if o.Unmocked, err = app.EndpointsInEnvironment(o.Region); err == nil && f.debug {
		err = needTerminal("serve --debug", "serve")
	}
	return err
}

// placeholders give templates the server's account and region.
func (f *serveFlags) placeholders() (pairs []string) {
	if f.options.Account != service.LocalAccount {
		pairs = append(pairs, "AWS::AccountId="+f.options.Account)
	}
	if f.options.Region != service.LocalARN.Region {
		pairs = append(pairs, "AWS::Region="+f.options.Region)
	}
	return pairs
}

// guarded lets in the further names and addresses that the flags ask for.
func (f *serveFlags) guarded(operations api.Operations) http.Handler {
	if len(f.allowed) == 0 && net.ParseIP(f.host).IsLoopback() {
		return operations
	}
	return api.AlsoAt(append(f.allowed, f.host), operations)
}

// distinctWarnings has each warning of the machines loaded once. A placeholder is idle only if it is so in all of them.
func distinctWarnings(warnings []app.Warning, machines int) (texts []string) {
	idle := map[string]int{}
	for _, w := range warnings {
		if w.Kind == app.IdlePlaceholder {
			if idle[w.Subject]++; idle[w.Subject] < machines || strings.HasPrefix(w.Subject, "AWS::") {
				continue
			}
		}
		texts = lists.Union(texts, inWords(w)...)
	}
	return texts
}

// strayFlags names the commands, faults and breakpoints that fit none of the machines that were loaded.
func strayFlags(spec app.Spec, served *app.Served) (warnings []string) {
	stray := func(what string, fits func(*app.Setup) bool) {
		if len(served.Loaded) > 0 && !slices.ContainsFunc(served.Loaded, fits) {
			warnings = append(warnings, what+" fits no state of the machines loaded, so it can only apply to one that a client creates")
		}
	}
	for _, exec := range spec.Exec {
		stray(fmt.Sprintf("--exec %q", exec), func(s *app.Setup) bool { return app.HasTaskFor(s.Config.Machine, exec) })
	}
	for _, f := range served.Faults {
		stray(fmt.Sprintf("the fault for %q", f.State), func(s *app.Setup) bool { return f.In(s.Config.Machine).Check(s.Config.Machine) == nil })
	}
	for _, b := range spec.Break {
		stray(fmt.Sprintf("--break %q", b), func(s *app.Setup) bool { return debug.CheckBreakpoint(b, s.Config) == nil })
	}
	return warnings
}
