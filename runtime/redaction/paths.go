// Package redaction masks the fields of a run that JSONPaths select. It joins history's
// masking to the interpreter's JSONPath, which history can't import.
package redaction

import (
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/redact"
	"stepback/runtime/jsonpath"
)

// Paths select the fields to mask. One goroutine at a time may use them.
type Paths struct {
	// Recording is set for a rerun, whose departures quote it. Its masked values then go from the rerun too.
	Recording *history.Run

	given []string
	paths []*jsonpath.Path
	found map[string]bool // of each path that has been tried, whether any run had a match
}

// Miss is a path that matches nothing in a run.
type Miss struct {
	Path  string
	Meant string // the path that it seems to be a slip for, or ""
}

// Parse takes a bare name as $.name. The word all stands for every value.
func Parse(paths []string) (*Paths, error) {
	m := &Paths{given: paths, found: map[string]bool{}}
	for _, given := range paths {
		text := given
		if !strings.HasPrefix(text, "$") {
			text = "$." + text
		}
		path, err := jsonpath.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", given, err)
		}
		if path.Context() || path.Variable() != "" || path.IsRoot() {
			return nil, fmt.Errorf("%s: the path must name a field, as $.card.number does", given)
		}
		if pitfalls := path.Pitfalls(); len(pitfalls) > 0 { // it would hide less than was meant
			return nil, fmt.Errorf("%s: %v", given, pitfalls[0])
		}
		m.paths = append(m.paths, path)
	}
	return m, nil
}

// Redact is the run with the matches masked, and all that was computed from them, or the run itself if there are none.
func (m *Paths) Redact(run *history.Run) (*history.Run, []Miss) {
	if len(m.given) == 0 {
		return run, nil
	} else if slices.Contains(m.given, "all") {
		return redact.All(run), nil
	}
	matched, meant := make([]bool, len(m.paths)), make([]string, len(m.paths))
	mask := func(original payload.Value) payload.Value {
		v := original
		for i, path := range m.paths {
			hide := func(payload.Value) payload.Value {
				matched[i] = true
				return payload.String(redact.Masked)
			}
			if !matched[i] {
				path.Replace(original, hide) // an earlier path may have hidden its match
			}
			if !matched[i] && meant[i] == "" {
				meant[i] = path.Meant(original)
			}
			v = path.Replace(v, hide)
		}
		return v
	}
	recorded := m.hiddenInRecording(mask)
	redacted := redact.Run(run, mask, recorded...)
	var misses []Miss
	for i, path := range m.given {
		if m.found[path] = m.found[path] || matched[i]; !matched[i] {
			misses = append(misses, Miss{path, meant[i]})
		}
	}
	if len(misses) == len(m.paths) {
		return run, misses
	}
	redacted, _ = withDerived(run, redacted, mask, recorded)
	return redacted, misses
}

// hiddenInRecording are the Recording's values that the paths select, and those that were computed from them.
func (m *Paths) hiddenInRecording(mask func(payload.Value) payload.Value) (values []payload.Value) {
	if m.Recording == nil {
		return nil
	}
	redacted := redact.Run(m.Recording, func(v payload.Value) payload.Value {
		for _, path := range m.paths {
			path.Replace(v, func(match payload.Value) payload.Value {
				values = append(values, match)
				return match
			})
		}
		return mask(v)
	})
	_, values = withDerived(m.Recording, redacted, mask, values)
	return values
}

// RedactMeant is Redact that also masks, for each misspelled path, the field that was probably meant.
func (m *Paths) RedactMeant(run *history.Run) (*history.Run, []Miss) {
	redacted, misses := m.Redact(run)
	paths := slices.Clone(m.given)
	for _, miss := range misses {
		if miss.Meant != "" {
			paths = append(paths, miss.Meant)
		}
	}
	if mended, err := Parse(paths); err == nil && len(paths) > len(m.given) {
		mended.Recording = m.Recording
		redacted, _ = mended.Redact(run)
	}
	return redacted, misses
}

// Scrub masks, in messages about a run, the values that are masked in that run. m may be nil.
func (m *Paths) Scrub(run *history.Run, messages ...string) []string {
	if m == nil || len(m.given) == 0 || len(messages) == 0 {
		return messages
	}
	remarked := *run
	remarked.Notes = slices.Concat(run.Notes, lists.Map(messages, func(text string) history.Note { return history.Note{Kind: redact.Remark, Text: text} }))
	redacted, _ := m.RedactMeant(&remarked)
	return lists.Map(redacted.Notes[len(run.Notes):], func(n history.Note) string { return n.Text })
}

// Mistaken reports whether the misses in a run mean that nothing is hidden, or that a path seems to be misspelled.
func (m *Paths) Mistaken(misses []Miss) bool {
	return len(misses) > 0 && len(misses) == len(m.given) || slices.ContainsFunc(misses, func(miss Miss) bool { return miss.Meant != "" })
}

// Unmatched is the first path that has matched nothing in all the runs so far, or "".
func (m *Paths) Unmatched() string {
	for _, path := range m.given {
		if found, tried := m.found[path]; tried && !found {
			return path
		}
	}
	return ""
}
