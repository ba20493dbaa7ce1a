package history

import (
	"maps"
	"slices"
	"strings"

	"stepback/history/payload"
)

// Masked stands in place of a value that was redacted.
const Masked = "[redacted]"

const redactedNotice = "It is redacted: masked values are gone, so a redrive or a rerun sees the mask in their place."

// Redact is a copy of the run in which mask has been applied to every JSON value that would be saved,
// at every depth, inside strings too. Copies of the masked values go as well, by the rule in
// docs/file-format.md. The mask gives back its argument with some values replaced.
func Redact(r *Run, mask func(payload.Value) payload.Value) *Run {
	return (&redactor{mask: mask}).redact(r)
}

func (x *redactor) redact(r *Run) *Run {
	// A value can be copied before the place where it is masked, so the first pass only learns.
	x.learning = true
	x.run(r)
	x.secrets.seal()
	x.learning, x.texts, x.details = false, nil, nil
	x.followCauses()
	redacted := x.run(r)
	if !slices.Contains(redacted.Missing, redactedNotice) {
		redacted.Missing = append(redacted.Missing, redactedNotice)
	}
	return redacted
}

type redactor struct {
	mask     func(payload.Value) payload.Value
	all      bool // every value is masked
	secrets  secrets
	learning bool
	depth    int // of strings inside strings

	inMessage bool

	// A Catch turns errors and causes into data.
	errors, causes map[string]bool
	causeCopies    *strings.Replacer

	// Neighbouring events mostly share these.
	texts   map[payload.Text]payload.Text
	details map[*Details]*Details
}

func (x *redactor) run(r *Run) *Run {
	if r == nil {
		return nil
	}
	return &Run{
		Events:     mapped(r.Events, x.event),
		Name:       x.secrets.scrub(r.Name),
		ARN:        x.secrets.scrubARN(r.ARN),
		Machine:    r.Machine,
		Definition: x.definition(r.Definition),
		Workflow:   r.Workflow,
		Setup:      x.setup(r.Setup),
		MapRuns:    mapped(r.MapRuns, x.mapRun),
		Nested:     mapped(r.Nested, func(n Nested) Nested { return Nested{n.Event, x.run(n.Run)} }),
		Notes: mapped(r.Notes, func(n Note) Note {
			if n.Failure = x.failure(n.Failure); n.Kind == NoteCrash || n.Kind == NoteAbandoned {
				n.Text = x.secrets.scrub(n.Text) // these quote no data
			} else {
				n.Text = x.message(n.Text)
			}
			return n
		}),
		Earlier: mapped(r.Earlier, x.run),
		Missing: mapped(r.Missing, x.secrets.scrubName),
	}
}

func mapped[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = change(list[i])
	}
	return list
}

func (x *redactor) event(ev Event) Event {
	ev.Payload, ev.Failure = x.text(ev.Payload), x.failure(ev.Failure)
	if ev.Details != nil {
		ev.Details = remembered(&x.details, ev.Details, x.newDetails)
	}
	return ev
}

func remembered[T comparable](cache *map[T]T, old T, change func(T) T) T {
	changed, ok := (*cache)[old]
	if !ok {
		if len(*cache) >= 256 {
			clear(*cache)
		}
		changed = change(old)
		put(cache, old, changed)
	}
	return changed
}

func (x *redactor) newDetails(old *Details) *Details {
	d := *old
	d.Resource, d.RoleARN, d.MapRunARN = x.secrets.scrubARN(d.Resource), x.secrets.scrubARN(d.RoleARN), x.secrets.scrubARN(d.MapRunARN)
	d.Assigned = mapped(d.Assigned, x.variable)
	d.foreign.inner, d.foreign.outer = x.object(d.foreign.inner), x.object(d.foreign.outer)
	return &d
}

// variable treats a variable as a field with its name.
func (x *redactor) variable(v Variable) Variable {
	value := v.Value.Value()
	if value == nil {
		value = payload.String(v.Value.String()) // truncated
	}
	field := payload.NewObject(payload.Member{Key: v.Name, Value: value})
	if masked := payload.Field(x.masked(field), v.Name); masked != nil && masked != value {
		return Variable{v.Name, payload.Of(x.value(masked))}
	}
	return Variable{v.Name, x.text(v.Value)}
}

func (x *redactor) failure(f *Failure) *Failure {
	if f == nil {
		return nil
	}
	if x.learning {
		put(&x.errors, f.Error, true)
		put(&x.causes, f.Cause, true)
	}
	return &Failure{x.secrets.scrubError(f.Error), x.message(f.Cause)}
}

// message redacts a cause, a log or other text that is not data.
func (x *redactor) message(text string) string {
	if x.all {
		return string(x.blank(payload.String(text)).(payload.String))
	}
	defer func(was bool) { x.inMessage = was }(x.inMessage)
	x.inMessage = true
	return x.prose(text)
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

func (x *redactor) setup(old *Setup) *Setup {
	if old == nil {
		return nil
	}
	s := *old
	s.Variables, s.Mocks = x.object(s.Variables), x.mocks(s.Mocks)
	if s.Machines != nil {
		s.Machines, _ = eachInside(s.Machines, func(_ string, machine payload.Value) payload.Value { return x.definition(machine) }).(*payload.Object)
	}
	return &s
}

// mocks changes the answers, and leaves the names that lead to them.
func (x *redactor) mocks(v payload.Value) payload.Value {
	return eachInside(v, func(key string, inner payload.Value) payload.Value {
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

func (x *redactor) mapRun(old *MapRun) *MapRun {
	m := *old
	m.ARN = x.secrets.scrubARN(m.ARN)
	m.blocks, m.attached, m.remote, m.packer, m.packed = nil, nil, nil, packer{}, Tally{}
	for i := range old.Len() {
		summary := old.Child(i)
		if remote := old.remote[i]; remote != nil {
			kept := remoteChild{x.secrets.scrubARN(remote.arn), remote.Child}
			kept.Input, kept.Output, kept.Failure = x.text(kept.Input), x.text(kept.Output), x.failure(kept.Failure)
			put(&m.remote, i, &kept)
		}
		input, run := x.text(summary.Input), x.run(old.load(i))
		if x.learning {
			continue
		}
		m.Add(input, summary.Items)
		m.SetStatus(i, summary.Status)
		if m.Attach(i, run); old.attached[i] == nil {
			m.Pack(i)
		}
	}
	m.Items, m.Executions = old.Items, old.Executions
	return &m
}
