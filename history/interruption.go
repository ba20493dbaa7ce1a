package history

import (
	"time"

	"stepback/history/payload"
)

// Interruption is an abort or a crash that came from outside. The events do not say between which
// two steps of the interpreter it fell, so it is saved for a fork to repeat.
type Interruption struct {
	Kind     InterruptionKind
	Redrives int // how many the run had had
	Step     int // how many steps it had taken since its start or its latest redrive
	Time     time.Time
	After    string // the state that it was set to follow, if any
}

// InterruptionKind tells interruptions apart.
type InterruptionKind string

// The kinds of interruption.
const (
	ByAbort InterruptionKind = "abort"
	ByCrash InterruptionKind = "crash"
)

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
