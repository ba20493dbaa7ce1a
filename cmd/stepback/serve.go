package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/app"
	"stepback/cmd/internal/outfile"
	"stepback/cmd/internal/server"
	"stepback/history"
	"stepback/runtime/debug"
	"stepback/runtime/triage"
	"stepback/tui"
)

func serveCommand() *cobra.Command {
	var flags runFlags
	var own serveFlags
	cmd := &cobra.Command{
		Use:   "serve [DEF...]",
		Short: "Serve the Step Functions API on this computer",
		Long: "Serves the Step Functions API to ordinary SDKs, in place of Step Functions Local. The machines in each DEF are there from the start.\n" +
			"It logs a line for each execution, and runs until it is interrupted. With --debug it lists them live, and holds them at breakpoints.",
		Example: `  stepback serve orders
  stepback serve template.yaml --handlers --time-scale 0 --save runs
  stepback serve orders --debug --break 'Charge card'
  aws stepfunctions list-state-machines --endpoint-url http://localhost:8083`,
		ValidArgsFunction: completeDefinition,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(flags.refuse("each request says that for its own execution", startOnly...),
				flags.refuse("the server itself takes task tokens, and keeps AWS's quotas", notServed...), own.complete(cmd)); err != nil {
				return err
			}
			return serve(cmd.Context(), flags.spec, args, &own)
		},
	}
	own.register(cmd)
	flags.register(cmd)
	flags.registerBreak(cmd)
	flags.hide(slices.Concat(notServed, startOnly)...)
	return cmd
}

var notServed = []string{"callback-port", "callback-wait", "no-limits", "crash-at"}

func serve(ctx context.Context, spec app.Spec, places []string, flags *serveFlags) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	listener, err := net.Listen("tcp", net.JoinHostPort(flags.host, strconv.Itoa(int(flags.port))))
	if err != nil {
		return fmt.Errorf("%w: choose another with --port or --host", err)
	}
	defer listener.Close()
	address := *listener.Addr().(*net.TCPAddr)
	var warnings []string
	if !address.IP.IsLoopback() {
		warnings = append(warnings, "anyone who can reach "+address.String()+" can start executions, and so run the code that answers their Tasks")
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	url := "http://" + address.String()

	spec.CallbackPort = int64(address.Port)
	spec.Placeholders = append(flags.placeholders(), spec.Placeholders...)
	served, found, err := app.Serve(spec, places, url)
	if err != nil {
		warn(distinctWarnings(found, 0)...)
		return err
	}
	warnings = slices.Concat(warnings, distinctWarnings(found, len(served.Loaded)), strayFlags(spec, served))
	warn(warnings...)
	saved, err := outfile.NewFolder(flags.save)
	if err != nil {
		return fmt.Errorf("--save %s: %w", flags.save, err)
	}
	log := &executionLog{out: bufio.NewWriter(os.Stderr)}
	defer log.flush()
	options := flags.options
	options.Served = served
	options.Ended = func(e *server.Execution, run *history.Run) {
		err := saved.Save(run, &e.File)
		if flags.debug { // the screen has the terminal
			return
		}
		if log.add(run); err != nil {
			log.flush()
			warn(err.Error())
		}
	}
	if flags.debug {
		if options.Traps, err = served.Traps(); err != nil {
			return err
		}
	}
	s, err := server.New(options)
	if err != nil {
		return err
	}
	web := api.Serve(listener, flags.guarded(s.Operations()))
	for _, arn := range s.MachineARNs() {
		say(os.Stderr, "loaded %s", arn)
	}
	say(os.Stderr, "serving the Step Functions API at %s", url)

	if flags.debug {
		err = debugServed(ctx, s, options.Traps, url, warnings)
	} else {
		<-ctx.Done()
	}
	s.Close()
	patient, giveUp := context.WithTimeout(context.Background(), time.Second)
	defer giveUp()
	_ = web.Shutdown(patient) // the program's end closes what is left
	return errors.Join(err, saved.Err())
}

// debugServed shows a server's executions until the user quits.
func debugServed(ctx context.Context, s *server.Server, traps *debug.Traps, url string, warnings []string) error {
	executions := &server.Listing{Server: s}
	list := tui.NewLiveList("stepback serve at "+url, executions, traps)
	list.Message = strings.Join(warnings, "; ")
	return tui.Browse(ctx, list, func(run triage.Run) error {
		target := executions.Target(run.Place)
		if target == nil {
			return errors.New("the server no longer keeps that execution")
		}
		options := tui.Options{Title: history.ResourceName(run.Place) + " " + run.Name, Files: newScreenFiles(&redactFlag{}, nil)}
		err := tui.DebugListed(ctx, debug.Attach(target), options)
		if err == nil && list.WarnOfQuitting() {
			return tui.ErrLeft
		}
		return err
	})
}
