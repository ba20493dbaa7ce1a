package history

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"

	"stepback/history/payload"
)

// annex is the "stepback" member of a file: a run without its events.
type annex struct {
	Run
	sources [len(sourceNames)][]int
	cut     bool
}

// maxRunDepth is how deep runs may lie inside one another.
const (
	maxRunDepth = 200
	tooDeep     = "runs are nested more than 200 deep"
)

// around is the run with its events.
func (a *annex) around(events []Event) *Run {
	run := a.Run
	run.Events = events
	for source, ids := range a.sources {
		for _, id := range ids {
			if at, ok := run.Index(id); ok {
				events[at].Source = Source(source)
			}
		}
	}
	return &run
}

// readAnnex reads the annex of a row, which was checked when the row was made or read.
func readAnnex(text string) *Run {
	r := reader{scanner: scanner{text: text}}
	return &r.annex().Run
}

func (r *reader) annex() *annex {
	a := &annex{}
	var setup Setup
	for key := range r.members("stepback") {
		switch key {
		case "version":
			if n := r.integer(key); n > version {
				r.newer = strconv.Itoa(n)
			}
		case "type":
			a.Workflow = r.workflow()
		case "name":
			a.Name = r.string(key)
		case "executionArn":
			a.ARN = r.string(key)
		case "machine":
			a.Machine = r.string(key)
		case "missing":
			for range r.elements(key) {
				if lack := r.string(key); r.fault == nil {
					a.Missing = append(a.Missing, lack)
				}
			}
		case "definition":
			a.Definition = r.parsed()
		case "sources":
			r.sources(a)
		case "notes", "earlier", "nested", "mapRuns":
			for range r.elements(key) {
				r.annexElement(&a.Run, key)
			}
		default:
			if r.setupMember(&setup, key) {
				a.Setup = &setup
			}
		}
	}
	a.cut = r.fault != nil
	return a
}

func (r *reader) annexElement(run *Run, list string) {
	switch list {
	case "notes":
		if note := r.note(); r.fault == nil {
			run.Notes = append(run.Notes, note)
		}
	case "earlier":
		if earlier := r.innerRun(); earlier != nil {
			run.Earlier = append(run.Earlier, earlier)
		}
	case "mapRuns":
		if m := r.mapRun(); r.fault == nil || m.Len() > 0 {
			run.MapRuns = append(run.MapRuns, m)
		}
	case "nested":
		var nested Nested
		for key := range r.members(list) {
			switch key {
			case "event":
				nested.Event = r.integer(key)
			case "run":
				nested.Run = r.innerRun()
			}
		}
		if nested.Run != nil {
			run.Nested = append(run.Nested, nested)
		}
	}
}

// setupMember reports whether the key is one of Setup's.
func (r *reader) setupMember(s *Setup, key string) bool {
	switch key {
	case "seed":
		s.Seed = r.seed()
	case "stub":
		s.Stub = r.skip() == "true"
	case "noLimits":
		s.NoLimits = r.skip() == "true"
	case "s3":
		s.S3 = r.string(key)
	case "startAt":
		s.StartAt = r.string(key)
	case "mocks":
		s.Mocks = r.parsed()
	case "variables":
		s.Variables, _ = r.parsed().(*payload.Object)
	case "machines":
		s.Machines, _ = r.parsed().(*payload.Object)
	case "mocksUsed":
		for state := range r.members(key) {
			if n := r.integer(key); r.fault == nil {
				put(&s.Used, state, n)
			}
		}
	default:
		return false
	}
	return true
}

// seed is a string where it is too large for a JSON number.
func (r *reader) seed() uint64 {
	at := r.pos
	if seed, err := strconv.ParseUint(unquote(r.skip()), 10, 64); err == nil || r.fault != nil {
		return seed
	}
	r.pos = at
	return uint64(r.integer("seed"))
}

func (r *reader) sources(a *annex) {
	for name := range r.members("sources") {
		if source := slices.Index(sourceNames[:], name); source >= 0 {
			for range r.elements(name) {
				a.sources[source] = append(a.sources[source], r.integer("sources"))
			}
		}
	}
}

func (r *reader) note() Note {
	var n Note
	for key := range r.members("notes") {
		switch key {
		case "kind":
			n.Kind = NoteKind(r.string(key))
		case "event":
			n.Event = r.integer(key)
		case "after":
			n.After = r.integer(key)
		case "time":
			n.Time = r.time(key)
		case "text":
			n.Text = r.string(key)
		case "failure":
			raw := r.skip()
			n.Failure = &Failure{unquote(member(raw, "error")), unquote(member(raw, "cause"))}
		}
	}
	return n
}

// innerRun reads a run that lies inside another. It is nil if it has no events.
func (r *reader) innerRun() *Run {
	start, a := r.pos, &annex{}
	if r.runDepth >= maxRunDepth {
		r.fail(start, tooDeep)
	}
	r.runDepth++
	var events []Event
	for key := range r.members("run") {
		switch key {
		case "events":
			for range r.elements(key) {
				events = r.innerEvent(events)
			}
		case "stepback":
			a = r.annex()
		}
	}
	r.runDepth--
	events, err := ordered(events)
	if err != nil {
		r.refuse(start, err.Error())
	}
	if len(events) == 0 {
		return nil
	}
	return a.around(events)
}

func (r *reader) innerEvent(events []Event) []Event {
	start := r.pos
	c := candidate{inner: len(r.inner), outer: len(r.outer)}
	for key := range r.members("events") {
		if !r.eventMember(&c, key, key) {
			r.outer = append(r.outer, field{key, key, r.skip()})
		}
	}
	if l := r.eventLayout(&c, true); l == nil || c.id == "" {
		r.refuse(start, "an event needs an id and a type")
	} else if r.fault == nil {
		events = append(events, Event{})
		r.event(&events[len(events)-1], &c, l, start)
	}
	r.inner, r.outer = r.inner[:c.inner], r.outer[:c.outer]
	return events
}

// members gives the keys of an object. A value that the loop does not read is passed over, as is a null
// other than a payload.
func (r *reader) members(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := r.is('{', name, "an object") && r.enter('{'); more; more = r.more('}') {
			key := r.key()
			next, at := r.peek(), r.pos
			if (next != 'n' || key == "input" || key == "output") && r.fault == nil && !yield(key) {
				return
			}
			if r.pos == at {
				r.skip()
			}
		}
	}
}

// elements stops at each element of an array, which the loop must read.
func (r *reader) elements(name string) iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for more := r.is('[', name, "an array") && r.enter('['); more; more = r.more(']') {
			if !yield(r.peek()) {
				return
			}
		}
	}
}

// is reports whether the next value starts with a byte. If not, it passes the value and refuses it.
func (r *reader) is(first byte, name, kind string) bool {
	if r.peek() == first {
		return true
	}
	at := r.pos
	r.wrong(at, r.skip(), name, kind)
	return false
}

func (r *reader) wrong(at int, raw, name, kind string) {
	if r.problem == nil {
		r.refuse(at, fmt.Sprintf("%q has %s in place of %s", name, brief(raw), kind))
	}
}

func (r *reader) string(name string) string {
	if !r.is('"', name, "a string") {
		return ""
	}
	return unquote(r.skip())
}

func (r *reader) integer(name string) int {
	at := r.pos
	raw := r.skip()
	n, ok := parseInt(raw)
	if !ok || n < 0 {
		r.wrong(at, raw, name, "a whole number from 0 up")
		return 0
	}
	return n
}

func (r *reader) time(name string) time.Time {
	at := r.pos
	raw := r.skip()
	t, ok := parseTime(raw)
	if !ok {
		r.wrong(at, raw, name, "a time")
	}
	return t
}

func (r *reader) workflow() Workflow {
	at := r.pos
	w := Workflow(r.string("type"))
	if w != "" && w != Standard && !w.IsExpress() {
		r.wrong(at, string(w), "type", "standard, express or express-sync")
	}
	return w
}

// parsed is nil for a value that is cut off.
func (r *reader) parsed() payload.Value {
	raw := r.skip()
	if raw == "null" {
		return nil
	}
	v, _ := payload.Parse(raw) // it was scanned
	return v
}
