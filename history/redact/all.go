package redact

import (
	"stepback/history"
	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// All is a copy of the run with every value masked. Keys, the lengths of arrays, nulls and the names of errors stay.
func All(r *history.Run) *history.Run {
	return (&redactor{all: true, mask: func(v payload.Value) payload.Value { return v }}).redact(r)
}

// blank stands for a string, a number or a boolean when all are masked. JSON inside a string keeps its shape.
func (x *redactor) blank(v payload.Value) payload.Value {
	text, isText := v.(payload.String)
	if inner := containerIn(string(text)); inner != nil {
		return payload.String(payload.JSON(x.value(inner)))
	}
	if isText && (text == "" || x.errors[string(text)]) {
		return x.errorName(v)
	}
	// Keys, names and ARNs may repeat a value.
	if x.learning {
		x.secrets.learn(v, payload.String(Masked))
	}
	return payload.String(Masked)
}

// containerIn is the object or array that text spells, or nil.
func containerIn(text string) payload.Value {
	if !jsonio.IsContainer(text) {
		return nil
	}
	v, _ := payload.Parse(text) // it was scanned
	return v
}
