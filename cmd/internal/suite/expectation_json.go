package suite

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
)

func (e Expectation) value() payload.Value {
	optional := func(text *string) payload.Value {
		if text == nil {
			return nil
		}
		return payload.String(*text)
	}
	str := func(text string) payload.Value { return payload.String(text) }
	list := func(texts []string) payload.Value {
		if texts == nil {
			return nil
		}
		return payload.NewArray(lists.Map(texts, str)...)
	}
	var partial payload.Value
	if e.Partial {
		partial = payload.Bool(true)
	}
	if len(e.Flags) == 0 {
		e.Flags = nil
	}
	return payload.ObjectOf("input", e.Input).With("flags", list(e.Flags)).With("partial", partial).
		With("status", optional(e.Status)).With("output", e.Output).With("error", optional(e.Error)).With("cause", optional(e.Cause)).
		With("path", list(e.Path)).
		With("calls", byTask(e.Calls, func(n int) payload.Value { return payload.Int(n) })).
		With("sent", byTask(e.Sent, func(calls []payload.Value) payload.Value { return payload.NewArray(calls...) })).
		With("resources", byTask(e.Resources, str))
}

func parseExpectation(value payload.Value) (Expectation, error) {
	var e Expectation
	fields, ok := value.(*payload.Object)
	if !ok {
		return e, errors.New("it must be an object")
	}
	for _, field := range fields.Members() {
		if want := e.set(field.Key, field.Value); want != "" {
			return e, fmt.Errorf(`"%s" must be %s`, field.Key, want)
		}
	}
	return e, nil
}

// set stores one field. If the value is no good, it says what would be.
func (e *Expectation) set(key string, value payload.Value) (want string) {
	const briefValue = 60
	ok := true
	switch key {
	case "input":
		e.Input = value
	case "output":
		e.Output = value
	case "partial":
		e.Partial, want, ok = value == payload.Bool(true), "true or false", payload.Kind(value) == "boolean"
	case "status":
		e.Status, want = new(payload.StringOf(value)), "SUCCEEDED, FAILED, TIMED_OUT or ABORTED"
		ok = slices.Contains([]history.Status{history.Succeeded, history.Failed, history.TimedOut, history.Aborted}, history.Status(*e.Status))
	case "error":
		e.Error, want, ok = new(payload.StringOf(value)), "a string", payload.Kind(value) == "string"
	case "cause":
		e.Cause, want, ok = new(payload.StringOf(value)), "a string", payload.Kind(value) == "string"
	case "path":
		want = "an array of state names"
		e.Path, ok = nonEmptyTexts(value)
	case "flags":
		want = `an array of flags, such as ["--stub"]`
		e.Flags, ok = nonEmptyTexts(value)
	case "sent":
		want = "an object that gives Tasks an array, with what each call was sent"
		e.Sent, ok = readByTask(value, "array", payload.ItemsOf)
	case "resources":
		want = "an object that gives Tasks their resources, as strings"
		e.Resources, ok = readByTask(value, "string", payload.StringOf)
	case "calls":
		calls, isObject := value.(*payload.Object)
		e.Calls, want, ok = map[string]int{}, "an object that gives Tasks their numbers of calls", isObject
		for _, task := range calls.Members() {
			number, _ := task.Value.(payload.Number)
			count, whole := number.Int()
			if e.Calls[task.Key] = count; !whole || number == "" || count < 0 {
				return fmt.Sprintf(`%s, but gives "%s" %s`, want, task.Key, payload.Brief(task.Value, briefValue))
			}
		}
	default:
		return "left out: the fields are input, flags, partial, status, output, error, cause, path, calls, sent and resources"
	}
	if ok {
		return ""
	}
	return want + ", not " + payload.Brief(value, briefValue)
}

// nonEmptyTexts reads an array of strings.
func nonEmptyTexts(value payload.Value) ([]string, bool) {
	array, ok := value.(*payload.Array)
	if !ok {
		return nil, false
	}
	texts := lists.Map(array.Items(), payload.StringOf)
	return texts, !slices.Contains(texts, "")
}

// readByTask reads an object, and reports whether each of its members is of one JSON type.
func readByTask[T any](value payload.Value, kind string, read func(payload.Value) T) (map[string]T, bool) {
	tasks, ok := map[string]T{}, payload.Kind(value) == "object"
	for _, task := range payload.MembersOf(value) {
		tasks[task.Key], ok = read(task.Value), ok && payload.Kind(task.Value) == kind
	}
	return tasks, ok
}

// byTask is an object in order of name, or nil for a nil map.
func byTask[T any](tasks map[string]T, value func(T) payload.Value) payload.Value {
	if tasks == nil {
		return nil
	}
	return payload.NewObject(lists.Map(slices.Sorted(maps.Keys(tasks)), func(task string) payload.Member {
		return payload.Member{Key: task, Value: value(tasks[task])}
	})...)
}
