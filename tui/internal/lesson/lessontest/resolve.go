// Package lessontest stands in for the program's resolver, which the screen's tests can't import.
// The tests of cmd/stepback play every lesson through the real one.
package lessontest

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/runtime/mock"
	"stepback/samples"
)

// Resolve makes the Config of a start whose machine is plain JSON.
func Resolve(start samples.Start) (c runtime.Config, err error) {
	flags := map[string][]string{"seed": {"1"}}
	if sample := start.Sample; sample != nil {
		read := func(name string) string {
			text, _ := fs.ReadFile(sample.Files, name) // a file that it lacks is empty
			return string(text)
		}
		flags["input"] = []string{read("input.json")}
		maps.Copy(flags, sample.Flags)
		start.Definition, start.Mocks = cmp.Or(start.Definition, read("machine.asl.json")), cmp.Or(start.Mocks, read("mocks.json"))
		c.Files, _ = fs.Sub(sample.Files, "s3")
	}
	maps.Copy(flags, start.Flags)
	flag := func(name string) string { return strings.Join(flags[name], "") }
	input, _ := payload.Parse(flag("input"))
	c.Seed, _ = strconv.ParseUint(flag("seed"), 10, 64)
	c.MachineName, c.Name, c.Stub, c.Workflow = start.MachineName, flag("name"), flag("stub") == "true", history.Workflow(flag("type"))
	c.CrashAt = flag("crash-at")
	c.Input, c.StartTime = payload.Of(input), time.Date(2026, time.January, 1, 9, 0, 0, 0, time.UTC)
	if start.S3 != nil {
		c.Files = start.S3
	}
	if c.Machine, err = asl.Parse(asl.Source{File: start.File, JSON: start.Definition, Workflow: c.Workflow}); err != nil {
		return c, err
	}
	for i, spec := range slices.Concat(flags["fail"], flags["slow"]) {
		parse := fault.ParseFail
		if i >= len(flags["fail"]) {
			parse = fault.ParseSlow
		}
		parsed, err := parse(spec)
		if err == nil {
			err = parsed.Check(c.Machine)
		}
		if err != nil {
			return c, fmt.Errorf("%s: %w", spec, err)
		}
		c.Faults = append(c.Faults, parsed)
	}
	if mocks, _ := payload.Parse(start.Mocks); mocks != nil {
		c.Mocks, err = mock.Parse(mocks, c.MachineName, flag("case"))
	}
	return c, err
}
