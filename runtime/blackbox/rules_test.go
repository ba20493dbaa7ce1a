package blackbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v4"

	"stepback/history/payload"
	. "stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/mock"
)

// TestRules runs testdata/*.txtar. Each file of an archive is one rule: a
// definition in YAML, then commands (see script), each after "> " and followed
// by what it must print. There, "…" is any text, and a line of it any lines.
//
// A definition may leave out StartAt, Next and End (states run in the order
// written) and a Task's Resource. "Children: STANDARD" makes a processor
// distributed. The keys s3, mocks and nested hold objects, mocked responses by
// state, and machines by name.
func TestRules(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/*.txtar"))(t) {
		for _, rule := range must(txtar.ParseFile(file))(t).Files {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar")+"/"+rule.Name, func(t *testing.T) {
				t.Parallel()
				parts := strings.Split(string(rule.Data), "\n> ")
				if len(parts) == 1 {
					t.Fatal("the rule has no command")
				}
				s := &script{t: t, header: parts[0]}
				for _, part := range parts[1:] {
					command, want, _ := strings.Cut(part, "\n")
					if got := s.do(command); !fits(want, got) {
						t.Fatalf("> %s\nwant:\n%s\ngot:\n%.4000s", command, want, got)
					}
				}
			})
		}
	}
}

func fits(want, got string) bool {
	pattern := "\n" + regexp.QuoteMeta(strings.TrimSpace(want)) + "\n"
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "\n…\n", "\n(?:.*\n)*"), "…", ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString("\n" + strings.TrimSpace(got) + "\n")
}

func yamlValue(n *yaml.Node) payload.Value {
	var items []payload.Value
	for _, inner := range n.Content {
		items = append(items, yamlValue(inner))
	}
	switch {
	case n.Kind == yaml.DocumentNode:
		return items[0]
	case n.Kind == yaml.AliasNode:
		return yamlValue(n.Alias)
	case n.Kind == yaml.SequenceNode:
		return payload.NewArray(items...)
	case n.Kind == yaml.MappingNode:
		all := payload.NewObject()
		for i := 0; i < len(items); i += 2 {
			all = all.With(n.Content[i].Value, items[i+1])
		}
		return all
	case n.ShortTag() == "!!str":
		return payload.String(n.Value)
	}
	return payload.Raw(n.Value).Value()
}

func fromYAML(t failer, text string) payload.Value {
	t.Helper()
	var document yaml.Node
	must(0, yaml.Unmarshal([]byte(text), &document))(t)
	return yamlValue(&document)
}

func without(o *payload.Object, names ...string) *payload.Object {
	return payload.NewObject(slices.DeleteFunc(slices.Clone(o.Members()), func(m payload.Member) bool { return slices.Contains(names, m.Key) })...)
}

// completed fills in what a rule's definition may leave out.
func completed(value payload.Value) *payload.Object {
	scope := value.(*payload.Object)
	states := scope.Get("States").(*payload.Object)
	names := states.Keys()
	for i, name := range names {
		state := states.Get(name).(*payload.Object)
		kind := payload.StringOf(state.Get("Type"))
		switch {
		case kind == "Choice" || kind == "Fail" || kind == "Succeed" || state.Get("Next") != nil || state.Get("End") != nil:
		case i+1 < len(names):
			state = state.With("Next", payload.String(names[i+1]))
		default:
			state = state.With("End", payload.Bool(true))
		}
		if kind == "Task" && state.Get("Resource") == nil {
			state = state.With("Resource", payload.String("arn:aws:lambda:us-east-1:123456789012:function:f"))
		}
		if processor := state.Get("ItemProcessor"); processor != nil {
			state = state.With("ItemProcessor", completed(processor))
		}
		if branches, ok := state.Get("Branches").(*payload.Array); ok {
			var all []payload.Value
			for _, branch := range branches.Items() {
				all = append(all, completed(branch))
			}
			state = state.With("Branches", payload.NewArray(all...))
		}
		states = states.With(name, state)
	}
	if kind := scope.Get("Children"); kind != nil {
		scope = scope.With("ProcessorConfig", payload.ObjectOf("Mode", payload.String("DISTRIBUTED")).With("ExecutionType", kind))
	}
	return without(scope, "Children", "s3", "mocks", "nested").With("StartAt", payload.String(names[0])).With("States", states)
}

// configOf is what a rule's header gives.
func configOf(t *testing.T, header, s3 string) Config {
	t.Helper()
	all := fromYAML(t, header)
	section := func(name string) []payload.Member {
		members, _ := payload.Field(all, name).(*payload.Object)
		return members.Members()
	}
	c := Config{Machine: machineOf(t, payload.JSON(completed(all))), MachineName: "m", Name: "e", StartTime: testStart, Machines: map[string]*asl.Machine{}}
	for _, nested := range section("nested") {
		c.Machines[nested.Key] = machineOf(t, payload.JSON(completed(nested.Value)))
	}
	for _, file := range section("s3") {
		c.S3 = s3
		path := filepath.Join(s3, file.Key)
		must(0, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(payload.StringOf(file.Value)), 0o644)))(t)
	}
	if mocks := section("mocks"); len(mocks) > 0 {
		var states *payload.Object
		for _, mock := range mocks {
			states = states.With(mock.Key, payload.String(mock.Key))
		}
		file := fmt.Sprintf(`{"StateMachines": {"m": {"TestCases": {"c": %s}}}, "MockedResponses": %s}`, payload.JSON(states), payload.JSON(payload.NewObject(mocks...)))
		c.Mocks = must(mock.Parse(payload.Raw(file).Value(), "", ""))(t)
	}
	return c
}
