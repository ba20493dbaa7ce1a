// Package redact masks values in a run, and every copy of them, before the run is saved.
package redact

import (
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
)

// Masked stands in place of a value that was redacted.
const Masked = "[redacted]"

// Remark is the kind of a note that holds stepback's words about a run. It loses the values that it quotes, and keeps the words even when all is masked.
const Remark history.NoteKind = "remark"

// Run is a copy of the run in which mask has been applied to every JSON value that would be saved,
// at every depth, inside strings too. Copies of the masked values go as well, by the rule in
// docs/file-format.md. The mask gives back its argument with some values replaced. Copies of the values in also go too.
func Run(r *history.Run, mask func(payload.Value) payload.Value, also ...payload.Value) *history.Run {
	return (&redactor{mask: mask, also: also}).redact(r)
}

func (x *redactor) redact(r *history.Run) *history.Run {
	x.errors, x.causes = map[string]bool{}, map[string]bool{}
	x.texts, x.details = map[payload.Text]payload.Text{}, map[*history.Details]*history.Details{}
	x.secrets = secrets{texts: map[string]bool{}, short: map[string]bool{}, containers: map[string]payload.Value{}, sizes: map[int]bool{}}
	// A value can be copied before the place where it is masked, so the first pass only learns.
	x.learning = true
	x.run(r)
	for _, v := range x.also {
		x.secrets.learn(v, payload.String(Masked))
	}
	x.secrets.seal()
	x.learning = false
	clear(x.texts)
	clear(x.details)
	x.followCauses()
	redacted := x.run(r)
	redacted.MarkRedacted()
	return redacted
}

type redactor struct {
	mask     func(payload.Value) payload.Value
	also     []payload.Value
	all      bool // every value is masked
	secrets  secrets
	learning bool
	depth    int // of strings inside strings

	inMessage bool // the text is a cause or a log, which is scrubbed more strictly than data

	// A Catch turns errors and causes into data.
	errors, causes map[string]bool
	causeCopies    *strings.Replacer

	// Neighbouring events mostly share these.
	texts   map[payload.Text]payload.Text
	details map[*history.Details]*history.Details
}

func (x *redactor) run(r *history.Run) *history.Run {
	if r == nil {
		return nil
	}
	return &history.Run{
		Events:     lists.Map(r.Events, x.event),
		Name:       x.secrets.scrub(r.Name),
		ARN:        x.secrets.scrubARN(r.ARN),
		Machine:    r.Machine,
		Definition: x.definition(r.Definition),
		Workflow:   r.Workflow,
		Setup:      x.setup(r.Setup),
		MapRuns:    lists.Map(r.MapRuns, x.mapRun),
		Nested:     lists.Map(r.Nested, func(n history.Nested) history.Nested { return history.Nested{Event: n.Event, Run: x.run(n.Run)} }),
		Notes: lists.Map(r.Notes, func(n history.Note) history.Note {
			if n.Failure = x.failure(n.Failure); n.Kind == history.NoteCrash || n.Kind == history.NoteAbandoned {
				n.Text = x.secrets.scrub(n.Text) // these quote no data
			} else if n.Kind == Remark {
				n.Text = x.withoutQuotedValues(n.Text)
			} else {
				n.Text = x.message(n.Text)
			}
			return n
		}),
		Earlier: lists.Map(r.Earlier, x.run),
		Missing: lists.Map(r.Missing, func(l history.Lack) history.Lack {
			return history.Lack{Kind: l.Kind, Text: x.secrets.scrubName(l.Text)}
		}),
	}
}

func (x *redactor) event(ev history.Event) history.Event {
	ev.Payload, ev.Failure = x.text(ev.Payload), x.failure(ev.Failure)
	if ev.Details != nil {
		ev.Details = remembered(x.details, ev.Details, x.newDetails)
	}
	return ev
}

// remembered is change(old), from a small cache.
func remembered[T comparable](cache map[T]T, old T, change func(T) T) T {
	changed, ok := cache[old]
	if !ok {
		if len(cache) >= 256 {
			clear(cache)
		}
		changed = change(old)
		cache[old] = changed
	}
	return changed
}

func (x *redactor) newDetails(old *history.Details) *history.Details {
	d := *old
	d.Resource, d.RoleARN, d.MapRunARN = x.secrets.scrubARN(d.Resource), x.secrets.scrubARN(d.RoleARN), x.secrets.scrubARN(d.MapRunARN)
	d.Assigned = lists.Map(d.Assigned, x.variable)
	d.Unknown.Inner, d.Unknown.Outer = x.object(d.Unknown.Inner), x.object(d.Unknown.Outer)
	return &d
}

// variable treats a variable as a field with its name.
func (x *redactor) variable(v history.Variable) history.Variable {
	value := v.Value.Value()
	if value == nil {
		value = payload.String(v.Value.String()) // truncated
	}
	field := payload.NewObject(payload.Member{Key: v.Name, Value: value})
	if masked := payload.Field(x.masked(field), v.Name); masked != nil && masked != value {
		return history.Variable{Name: v.Name, Value: payload.Of(x.value(masked))}
	}
	return history.Variable{Name: v.Name, Value: x.text(v.Value)}
}

func (x *redactor) failure(f *history.Failure) *history.Failure {
	if f == nil {
		return nil
	}
	if x.learning {
		x.errors[f.Error] = true
		x.causes[f.Cause] = true
	}
	return &history.Failure{Error: x.secrets.scrubError(f.Error), Cause: x.message(f.Cause)}
}

// message redacts a cause, a log or other text that is not data.
func (x *redactor) message(text string) string {
	if x.all {
		return string(x.blank(payload.String(text)).(payload.String))
	}
	return x.withoutQuotedValues(text)
}

func (x *redactor) withoutQuotedValues(text string) string {
	defer func(was bool) { x.inMessage = was }(x.inMessage)
	x.inMessage = true
	return x.freeText(text)
}

// followCauses has each copy of a cause in the data redacted as the cause itself is.
func (x *redactor) followCauses() {
	var pairs []string
	for _, cause := range slices.SortedFunc(maps.Keys(x.causes), longestFirst) {
		if redacted := x.message(cause); redacted != cause && len(cause) >= distinctStretch && !x.all {
			pairs = append(pairs, cause, redacted)
		}
	}
	x.causeCopies = strings.NewReplacer(pairs...)
}

func (x *redactor) object(o *payload.Object) *payload.Object {
	if o == nil {
		return nil
	}
	redacted, _ := x.value(o).(*payload.Object)
	return redacted
}

func (x *redactor) setup(old *history.Setup) *history.Setup {
	if old == nil {
		return nil
	}
	s := *old
	s.Variables, s.Mocks = x.object(s.Variables), x.mocks(s.Mocks)
	if s.Fake != nil { // it is made to fit real data, and so may repeat some
		s.Fake = &history.Fake{Placeholders: s.Fake.Placeholders}
		if old.Fake.Input != nil {
			s.Fake.Input = x.value(old.Fake.Input)
		}
		if old.Fake.Answers != nil {
			s.Fake.Answers, _ = x.mocks(old.Fake.Answers).(*payload.Object)
		}
	}
	if s.Machines != nil {
		s.Machines, _ = payload.MapChildren(s.Machines, func(_ int, _ string, machine payload.Value) payload.Value { return x.definition(machine) }).(*payload.Object)
	}
	return &s
}

// mocks changes the answers, and leaves the names that lead to them.
func (x *redactor) mocks(v payload.Value) payload.Value {
	return payload.MapChildren(v, func(_ int, key string, inner payload.Value) payload.Value {
		text, isText := inner.(payload.String)
		switch {
		case key == "Return":
			return x.value(inner)
		case key == "Cause" && isText:
			return payload.String(x.message(string(text)))
		case key == "Error" && isText:
			return x.errorName(inner)
		case key == "StateMachines":
			return inner
		}
		return x.mocks(inner)
	})
}

func (x *redactor) mapRun(m *history.MapRun) *history.MapRun {
	return m.Rewritten(history.Rewriter{ARN: x.secrets.scrubARN, Text: x.text, Failure: x.failure, Run: x.run, DryRun: x.learning})
}
