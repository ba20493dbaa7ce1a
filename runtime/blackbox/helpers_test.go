// Package blackbox tests the interpreter and the analysis of its runs together, through their exported names.
package blackbox

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"stepback/history"
	. "stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
)

var testStart = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still override it
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// failer is what testing.T, testing.B and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

func machineOf(t failer, text string) *asl.Machine {
	t.Helper()
	return must(asl.Parse(asl.Source{File: "test", JSON: text}))(t)
}

func finished(t failer, x *Execution) *history.Run {
	t.Helper()
	if err := drive.Finish(context.Background(), x, nil); err != nil {
		t.Fatalf("%v\n%s", err, listing(x.Run()))
	}
	return x.Run()
}

// runUntil takes the steps that are due by a simulated time, and then sets the clock to it.
func runUntil(x *Execution, end time.Time) error {
	for next, ok := x.Upcoming(); ok && !next.Due.Time().After(end); next, ok = x.Upcoming() {
		if err := x.Step(); err != nil {
			return err
		}
	}
	x.Elapse(end)
	return nil
}

func ran(t failer, c Config) *history.Run {
	t.Helper()
	return finished(t, must(Start(c))(t))
}

func redriven(t failer, run *history.Run, c Config) *history.Run {
	t.Helper()
	return finished(t, must(Redrive(run, c))(t))
}

func saved(t failer, run *history.Run) string {
	t.Helper()
	var text strings.Builder
	if err := run.Write(&text); err != nil {
		t.Fatalf("%v", err)
	}
	return text.String()
}

func reopened(t failer, run *history.Run) *history.Run {
	t.Helper()
	return must(history.Read(saved(t, run)))(t)[0]
}

// listing is a line for each event: its id, link, time, type and what it says.
func listing(run *history.Run) string {
	var text strings.Builder
	for _, e := range run.Events {
		line := fmt.Sprintf("%d←%d +%s %s %s", e.ID, e.Previous, e.Time.Sub(run.Events[0].Time), e.Type, e.Name)
		if strings.HasPrefix(string(e.Type), "MapIteration") {
			line += fmt.Sprintf(" #%d", e.Number)
		}
		if e.Failure != nil {
			line = strings.TrimSpace(line) + " " + e.Failure.Error
		}
		text.WriteString(strings.TrimSpace(line) + "\n")
	}
	return text.String()
}
