package blackbox

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
	"stepback/tui/wording"
)

// script does the commands of a rule. run, redrive, rerun and fork print how the
// run ends, and all but fork go through a saved file. The others look at the latest run.
type script struct {
	t      *testing.T
	header string
	s3     string
	run    *history.Run
}

func (s *script) do(command string) string {
	var words []string
	for _, word := range regexp.MustCompile("`[^`]*`|\\S+").FindAllString(command, -1) {
		words = append(words, strings.Trim(word, "`"))
	}
	switch words[0] {
	case "run", "redrive", "rerun", "fork", "plan":
		text, err := s.execute(words[0], words[1:])
		if err != nil {
			return "error: " + wording.Error(err)
		}
		return text
	case "child": // of the latest Map Run
		return s.look([]history.Hop{history.ChildHop(len(s.run.MapRuns)-1, must(strconv.Atoi(words[1]))(s.t))}, words[2], words[3:])
	case "nested":
		return s.look([]history.Hop{history.NestedHop(must(strconv.Atoi(words[1]))(s.t))}, words[2], words[3:])
	}
	return s.look(nil, words[0], words[1:])
}

func (s *script) execute(verb string, args []string) (string, error) {
	t, header := s.t, s.header
	var faults []fault.Fault
	var edit Edit
	flags := flag.NewFlagSet(verb, flag.ContinueOnError)
	option := func(name string, set func(string)) {
		flags.Func(name, "", func(value string) error { set(value); return nil })
	}
	option("fail", func(spec string) { faults = append(faults, must(fault.ParseFail(spec))(t)) })
	option("slow", func(spec string) { faults = append(faults, must(fault.ParseSlow(spec))(t)) })
	option("set-input", func(text string) { edit.Input = fromYAML(t, text) })
	option("set-answer", func(text string) { edit.Answer = &Answer{Result: fromYAML(t, text)} })
	option("edit", func(change string) {
		old, replacement, _ := strings.Cut(change, " => ")
		if !strings.Contains(header, old) {
			t.Fatalf("the header has no %q", old)
		}
		header = strings.Replace(header, old, replacement, 1)
	})
	input, variables := flags.String("input", "{}", ""), flags.String("variables", "{}", "")
	workflow, after := flags.String("type", "standard", ""), flags.String("after", "0", "")
	crashAt, startAt := flags.String("crash-at", "", ""), flags.String("start-at", "", "")
	noStub, noLimits := flags.Bool("no-stub", false, ""), flags.Bool("no-limits", false, "")
	at, abortAt := flags.Int("at", 0, "an event's id"), flags.Duration("abort-at", 0, "")
	must(0, flags.Parse(args))(t)

	if s.s3 == "" {
		s.s3 = t.TempDir()
	}
	c := configOf(t, header, s.s3)
	if verb != "run" && verb != "rerun" && header == s.header {
		c = Config{} // the run has it all
	}
	c.Faults, c.Stub, c.NoLimits, c.CrashAt, c.After = faults, !*noStub, *noLimits, *crashAt, must(clock.ParseDuration(*after))(t)
	var x *Execution
	var err error
	switch verb {
	case "run":
		c.Input, c.Variables = payload.Of(fromYAML(t, *input)), fromYAML(t, *variables).(*payload.Object)
		c.Workflow, c.StartAt = history.Workflow(*workflow), *startAt
		x, err = Start(c)
	case "rerun":
		c.Workflow = history.Workflow(*workflow)
		c.Recording, c.Input, c.Mocks, c.S3 = reopened(t, s.run), s.run.Events[0].Payload, nil, ""
		x, err = Start(c)
	case "redrive":
		x, err = Redrive(reopened(t, s.run), c)
	case "fork":
		x, err = Fork(s.run, Position{Cursor: *at - 1}, edit, c)
	case "plan":
		plan, err := analysis.PlanRedrive(reopened(t, s.run), c)
		return wording.Plan(cmp.Or(plan, &analysis.Plan{})), err
	}
	if err != nil {
		return "", err
	}
	if *abortAt > 0 {
		must(0, runUntil(x, x.Now().Add(*abortAt)))(t)
		x.Abort()
	}
	err = drive.Finish(context.Background(), x, nil)
	s.run = x.Run()
	return ending(s.run), err
}

func ending(run *history.Run) string {
	last := run.Last()
	text := fmt.Sprintf("%s %s", run.Status(), last.Payload.String())
	if last.Failure != nil {
		text += strings.TrimSuffix(last.Failure.Error+": "+last.Failure.Cause, ": ")
	}
	return text
}

func (s *script) look(hops []history.Hop, view string, args []string) string {
	run := s.run.At(hops...)
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	switch view {
	case "end":
		return ending(run)
	case "events": // those that match a pattern, if there is one
		pattern := regexp.MustCompile(strings.Join(args, " "))
		lines = slices.DeleteFunc(strings.Split(listing(run), "\n"), func(line string) bool { return !pattern.MatchString(line) })
	case "calls":
		calls := run.Tally().Calls
		for _, state := range slices.Sorted(maps.Keys(calls)) {
			say("%s×%d", state, calls[state])
		}
		return strings.Join(lines, " ")
	case "notes":
		for _, note := range run.Notes {
			if string(note.Kind) == args[0] {
				say("%d +%s %s", note.Event, note.Time.Sub(run.Events[0].Time), wording.Note(note))
			}
		}
	case "mapruns":
		for _, record := range run.MapRuns {
			say("%s redrives:%d %s", record.Status, record.RedriveCount, countsOf(record.Items))
		}
	case "files":
		for _, file := range must(filepath.Glob(filepath.Join(s.s3, args[0])))(s.t) {
			say("%s: %s", filepath.Base(file), must(os.ReadFile(file))(s.t))
		}
	case "keys": // of the latest Map Run's results
		arn := run.MapRuns[len(run.MapRuns)-1].ARN
		for _, folder := range must(filepath.Glob(filepath.Join(s.s3, "*", "*", arn[strings.LastIndexByte(arn, ':')+1:])))(s.t) {
			for _, pattern := range []string{"*.json*", "*/*"} {
				lines = append(lines, must(fs.Glob(os.DirFS(folder), pattern))(s.t)...)
			}
		}
		return strings.Join(lines, " ")
	case "cost":
		for _, price := range wording.Cost(analysis.EstimateCost(run)) {
			say("%s", price)
		}
	case "why", "print":
		return s.ask(hops, view, args)
	default:
		s.t.Fatalf("there is no command %q", view)
	}
	return strings.Join(lines, "\n")
}

func countsOf(counts history.Counts) string {
	fields := strings.Fields(strings.Trim(fmt.Sprintf("%+v", counts), "{}"))
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return strings.HasSuffix(field, ":0") }), " ")
}

// ask is about the visit that a cursor at the event with the id args[0] is at.
func (s *script) ask(hops []history.Hop, view string, args []string) string {
	line, cursor := timeline.New(s.run.At(hops...)), must(strconv.Atoi(args[0]))(s.t)-1
	subject := VisitRef{Machine: definitionOf(s.t, s.run), Root: s.run, Hops: hops, Timeline: line, Visit: line.VisitAt(cursor), Cursor: cursor}
	if view == "print" {
		value, err := subject.Evaluate(must(asl.ParseExpr(args[1]))(s.t))
		if err != nil {
			return "error: " + wording.Error(err)
		}
		return payload.JSON(value)
	}
	if len(args) > 1 { // "later": the same visit, seen from the end
		subject.Cursor = line.Len() - 1
	}
	why := analysis.Explain(subject)
	var lines []string
	for _, stage := range why.Stages {
		if stage.Problem == nil {
			lines = append(lines, stage.Name+": "+payload.JSON(stage.After))
		} else {
			lines = append(lines, fmt.Sprintf("%s on %s, nearest %q: %s", stage.Name, payload.Brief(stage.Before, 80), stage.Problem.Nearest, wording.Problem(stage.Problem)))
		}
	}
	for _, verdict := range slices.Concat(wording.Rules(why), wording.Handlers(why)) {
		lines = append(lines, strings.Repeat("  ", verdict.Depth)+map[bool]string{true: "yes ", false: "no "}[verdict.Holds]+verdict.Text)
	}
	for _, lack := range why.Lacks {
		lines = append(lines, wording.Lack(lack))
	}
	return strings.Join(lines, "\n")
}
