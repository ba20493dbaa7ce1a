package runtime

import (
	"fmt"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/internal/jsonpath"
)

// Mask makes a function for history.Redact that hides what JSONPaths match. A bare name is taken as $.name.
func Mask(paths []string) (func(payload.Value) payload.Value, error) {
	parsed := make([]*jsonpath.Path, len(paths))
	for i, text := range paths {
		if !strings.HasPrefix(text, "$") {
			text = "$." + text
		}
		path, err := jsonpath.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", paths[i], err)
		}
		if path.Context() || path.Variable() != "" || path.IsRoot() {
			return nil, fmt.Errorf("%s: the path must name a field, as $.card.number does", paths[i])
		}
		if pitfalls := path.Pitfalls(); len(pitfalls) > 0 { // it would hide nothing
			return nil, fmt.Errorf("%s: %v", paths[i], pitfalls[0])
		}
		parsed[i] = path
	}
	return func(v payload.Value) payload.Value {
		for _, path := range parsed {
			v = path.Replace(v, func(payload.Value) payload.Value { return payload.String("[redacted]") })
		}
		return v
	}, nil
}
