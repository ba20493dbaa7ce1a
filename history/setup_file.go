package history

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

func (e *encoder) setup(s *Setup) {
	if seed := strconv.FormatUint(s.Seed, 10); s.Seed > jsonio.MaxExact {
		e.Text("seed", seed)
	} else {
		e.Key("seed")
		e.Raw(seed)
	}
	e.Flag("stub", s.Stub)
	e.Flag("noLimits", s.NoLimits)
	e.Text("s3", s.S3)
	e.Text("startAt", s.StartAt)
	e.Object("variables", s.Variables)
	e.Value("mocks", s.Mocks)
	if len(s.Used) > 0 {
		e.Key("mocksUsed")
		e.Raw("{")
		for _, state := range slices.Sorted(maps.Keys(s.Used)) {
			e.AnyKey(state)
			e.Integer(int64(s.Used[state]))
		}
		e.Raw("}")
	}
	e.Object("machines", s.Machines)
	e.Object("fake", s.Fake.object())
	e.List("interruptions", len(s.Interruptions), func(i int) { e.interruption(s.Interruptions[i]) })
}

// setupMember reports whether the key is one of Setup's.
func (r *reader) setupMember(s *Setup, key string) bool {
	switch key {
	case "seed":
		s.Seed = r.seed()
	case "stub":
		s.Stub = r.Skip() == "true"
	case "noLimits":
		s.NoLimits = r.Skip() == "true"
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
	case "fake":
		s.Fake = fakeOf(r.parsed())
	case "interruptions":
		for _, v := range payload.ItemsOf(r.parsed()) {
			s.Interruptions = append(s.Interruptions, interruptionOf(v))
		}
	case "mocksUsed":
		for state := range r.members(key) {
			if n := r.integer(key); r.Fault == nil {
				put(&s.Used, state, n)
			}
		}
	default:
		return false
	}
	return true
}

func (f *Fake) object() *payload.Object {
	if f == nil {
		return nil
	}
	object := payload.NewObject().With("input", f.Input)
	if f.Placeholders != nil {
		object = object.With("placeholders", f.Placeholders)
	}
	if f.Answers != nil {
		object = object.With("answers", f.Answers)
	}
	return object
}

func fakeOf(v payload.Value) *Fake {
	f := &Fake{Input: payload.Field(v, "input")}
	f.Placeholders, _ = payload.Field(v, "placeholders").(*payload.Object)
	f.Answers, _ = payload.Field(v, "answers").(*payload.Object)
	return f
}

func (e *encoder) interruption(i Interruption) {
	e.Raw("{")
	e.Text("kind", string(i.Kind))
	e.Count("redrives", i.Redrives)
	e.Count("step", i.Step)
	e.Key("time")
	e.Integer(i.Time.UnixMilli())
	e.Text("after", i.After)
	e.Raw("}")
}

func interruptionOf(v payload.Value) Interruption {
	number := func(key string) int64 {
		if n, ok := payload.Field(v, key).(payload.Number); ok {
			return int64(n.Float64())
		}
		return 0
	}
	return Interruption{
		Kind: InterruptionKind(payload.StringOf(payload.Field(v, "kind"))), After: payload.StringOf(payload.Field(v, "after")),
		Redrives: int(number("redrives")), Step: int(number("step")), Time: time.UnixMilli(number("time")).UTC(),
	}
}
