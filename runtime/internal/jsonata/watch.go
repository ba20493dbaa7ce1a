package jsonata

import "slices"

// passesTextOn are the built-ins that leave a text recognisable, or ask nothing of what it says.
var passesTextOn = []string{"string", "uppercase", "lowercase", "trim", "pad", "replace", "join", "append", "zip", "reverse", "count", "exists", "type", "error", "assert"}

func (ev *evaluator) examine(values ...value) {
	if ev.env.Watcher != nil {
		for _, v := range values {
			ev.env.Watcher.Examined(v)
		}
	}
}

func (ev *evaluator) examineArguments(f *function, args arguments) {
	if ev.env.Watcher != nil && (f.regex != nil || f.name != "" && !slices.Contains(passesTextOn, f.name)) {
		ev.examine(args...)
	}
}
