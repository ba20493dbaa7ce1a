package redaction

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/redact"
	"stepback/runtime/analysis"
)

// withDerived masks a run again, until all that the machine computed from what is masked has gone too.
// Copies of the values in also go as well. It gives those values, with the computed ones.
func withDerived(run, redacted *history.Run, mask func(payload.Value) payload.Value, also []payload.Value) (*history.Run, []payload.Value) {
	derived, values := analysis.Derived{}, also
	for derived.Add(run, redacted) {
		values = slices.Clip(also)
		for member := range derived {
			values = append(values, member.Value)
		}
		redacted = redact.Run(run, func(v payload.Value) payload.Value { return maskDerived(derived, "", mask(v)) }, values...)
	}
	return redacted, values
}

// maskDerived masks the members of a container, and the items of the arrays in it. The redactor itself goes on into objects.
func maskDerived(derived analysis.Derived, key string, container payload.Value) payload.Value {
	_, isObject := container.(*payload.Object)
	return payload.MapChildren(container, func(_ int, own string, v payload.Value) payload.Value {
		if !isObject {
			own = key
		}
		if _, isArray := v.(*payload.Array); isArray {
			return maskDerived(derived, own, v)
		}
		if derived[payload.Member{Key: own, Value: v}] {
			return payload.String(redact.Masked)
		}
		return v
	})
}
