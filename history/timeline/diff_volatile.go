package timeline

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/payload"
)

// volatiles recognises the parts of payloads that differ between any two runs of a machine:
// the times, names, ids and task tokens that the run itself generates. Diff ignores them.
type volatiles struct {
	root, run  *history.Run // the top run, and the one being compared
	input      string       // of the top run
	definition string
	given      map[string]bool
	names      map[string]bool
	tokens     map[string]bool
	anyUUID    bool // the machine may make up UUIDs
}

func newVolatiles(run *history.Run) *volatiles {
	in := &volatiles{root: run, run: run, definition: payload.JSON(run.Definition), tokens: map[string]bool{}}
	if len(run.Events) > 0 && run.Events[0].Type == history.ExecutionStarted {
		in.input = run.Events[0].Payload.String()
	}
	return in
}

const (
	uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	timePattern = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)`
)

var (
	candidates = lazy.Regexp(`arn:[\w-]+:states:[\w-]*:\d*:(?:execution|express|mapRun):[^\s"'\\,]+|event id #\d+|` +
		uuidPattern + `|` + timePattern + `|\b\d{10}(?:\d{3})?(?:\.\d+)?\b`)
	tokenLike = lazy.Regexp(`[\w+/-]{24,}=*`)
)

// alike reports whether two scalars differ only in their volatile parts.
func alike(f Field, a, b *volatiles) bool {
	if strings.Contains(f.Path, ".SdkHttpMetadata.") || strings.Contains(f.Path, ".SdkResponseMetadata.") {
		return !strings.HasSuffix(f.Path, ".HttpStatusCode")
	}
	if kind := payload.Kind(f.A); kind != payload.Kind(f.B) || kind != "string" && kind != "number" {
		return false
	}
	textA, textB := a.mask(payload.PlainText(f.A)), b.mask(payload.PlainText(f.B))
	return textA == textB || a.maskNames(textA) == b.maskNames(textB)
}

// mask blanks the volatile parts of a text.
func (in *volatiles) mask(text string) string {
	if len(in.tokens) > 0 {
		text = tokenLike().ReplaceAllStringFunc(text, func(found string) string {
			if in.tokens[found] {
				return "\x00"
			}
			return found
		})
	}
	return candidates().ReplaceAllStringFunc(text, func(found string) string {
		if !in.wasGiven(found) && in.madeUp(found) {
			return "\x00"
		}
		return found
	})
}

// maskNames blanks the names of the execution and the machine, unless the input has them too.
func (in *volatiles) maskNames(text string) string {
	for _, name := range [...]string{in.run.Name, in.root.Name, in.root.Machine} {
		if name != "" && !strings.Contains(in.input, `"`+name+`"`) {
			text = strings.ReplaceAll(text, name, "\x00")
		}
	}
	return text
}

// wasGiven reports whether the user wrote a text: in the input, the definition or the mocks.
func (in *volatiles) wasGiven(text string) bool {
	if in.given == nil {
		definition := in.definition
		written := definition + in.input
		if setup := in.root.Setup; setup != nil {
			written += payload.JSON(setup.Mocks)
			if setup.Machines != nil {
				definition += payload.JSON(setup.Machines)
			}
		}
		in.anyUUID = in.root.Setup == nil || strings.Contains(definition, "States.UUID") || strings.Contains(definition, "$uuid")
		in.given = map[string]bool{}
		for _, found := range candidates().FindAllString(written, -1) {
			in.given[found] = true
		}
	}
	return in.given[text]
}

func (in *volatiles) madeUp(found string) bool {
	if strings.HasPrefix(found, "arn:") || strings.HasPrefix(found, "event id") {
		return true
	}
	if when, err := time.Parse(time.RFC3339Nano, found); err == nil {
		return happened(in.run, when) || happened(in.root, when)
	}
	if epoch, err := strconv.ParseFloat(found, 64); err == nil {
		if epoch < 1e10 {
			epoch *= 1000
		}
		when := time.UnixMilli(int64(epoch))
		return happened(in.run, when) || happened(in.root, when)
	}
	if in.names == nil && !in.anyUUID {
		in.names = map[string]bool{}
		in.readNames(in.root)
	}
	return in.anyUUID || in.names[found] || found == in.run.Name
}

func (in *volatiles) readNames(run *history.Run) {
	add := func(arn string) {
		for _, part := range strings.FieldsFunc(arn, func(r rune) bool { return r == ':' || r == '/' }) {
			in.names[part] = true
		}
	}
	add(run.Name)
	add(run.ARN)
	for _, nested := range run.Nested {
		if nested.Run != nil {
			in.readNames(nested.Run)
		}
	}
	for _, m := range run.MapRuns {
		add(m.ARN)
		for i := range m.Len() {
			add(m.ChildARN(i))
		}
	}
}

// happened reports whether a time is that of an event, or is inside a Map Run or nested run.
func happened(run *history.Run, when time.Time) bool {
	const slack = time.Second // on AWS, a time in the context object differs a little from its event's
	events := run.Events
	i := sort.Search(len(events), func(i int) bool { return !events[i].Time.Before(when.Add(-slack)) })
	if i < len(events) && !events[i].Time.After(when.Add(slack)) {
		return true
	}
	for _, m := range run.MapRuns {
		if !when.Before(m.Start) && !when.After(m.Stop) {
			return true
		}
	}
	return slices.ContainsFunc(run.Nested, func(n history.Nested) bool { return n.Run != nil && happened(n.Run, when) })
}

// learnTokens finds the task token in a callback's parameters: a long word that is not in the state's input,
// its variables or the definition.
func (in *volatiles) learnTokens(t *Timeline, call *Node) {
	if details := t.event(call.First()).Details; details == nil || !strings.HasSuffix(details.Resource, ".waitForTaskToken") {
		return
	}
	known := t.Input(call.Parent).String()
	for _, v := range t.Variables(call, call.First()) {
		known += v.Value.String()
	}
	for _, word := range tokenLike().FindAllString(t.Input(call).String(), -1) {
		if !strings.Contains(known, word) && !strings.Contains(in.definition, word) {
			in.tokens[word] = true
		}
	}
}
