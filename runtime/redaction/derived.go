package redaction

import (
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/redact"
	"stepback/runtime/analysis"
)

// withDerived masks a run again, until all that the machine computed from what is masked has gone too.
func withDerived(run, redacted *history.Run, mask func(payload.Value) payload.Value) *history.Run {
	derived := analysis.Derived{}
	for derived.Add(run, redacted) {
		var values []payload.Value
		for member := range derived {
			values = append(values, member.Value)
		}
		redacted = redact.Run(run, func(v payload.Value) payload.Value { return maskDerived(derived, "", mask(v)) }, values...)
	}
	return redacted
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
