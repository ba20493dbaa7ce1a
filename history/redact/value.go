package redact

import (
	"slices"
	"strings"

	"stepback/history/internal/jsonio"
	"stepback/history/lists"
	"stepback/history/payload"
)

// The functions here give back their very argument when nothing in it changes, so that == tells.

func (x *redactor) text(t payload.Text) payload.Text {
	if t.IsZero() {
		return t
	}
	return remembered(x.texts, t, func(t payload.Text) payload.Text {
		v := t.Value()
		if v == nil {
			return payload.Raw(x.message(t.String())) // it was cut short
		}
		if redacted := x.value(v); redacted != v || t != payload.Of(v) && mayRepeatKeys(t.String(), v) {
			return payload.Of(redacted)
		}
		return t
	})
}

// mayRepeatKeys reports whether text has members that its value lacks, and that the mask therefore never saw.
func mayRepeatKeys(text string, v payload.Value) bool {
	return strings.Count(text, ":") > strings.Count(payload.JSON(v), ":")
}

// masked applies the mask to v alone, and learns from it.
func (x *redactor) masked(v payload.Value) payload.Value {
	masked := x.mask(v)
	if masked == v || masked == nil || payload.Equal(v, masked) {
		return v
	}
	if x.learning {
		x.secrets.learnInside(v, masked)
		return v
	}
	return masked
}

func (x *redactor) value(v payload.Value) payload.Value {
	switch scalar := v.(type) {
	case payload.String, payload.Number, payload.Bool:
		if x.all {
			return x.blank(v)
		}
		if number, ok := scalar.(payload.Number); ok && x.inMessage && !x.learning && x.secrets.short[string(number)] {
			return payload.String(x.secrets.marker)
		}
	}
	if standIn := x.secrets.replacement(v); standIn != nil {
		v = standIn
	}
	switch v := v.(type) {
	case payload.String:
		return payload.String(x.freeText(string(v)))
	case *payload.Object, *payload.Array:
		return x.keys(payload.MapChildren(x.masked(v), func(_ int, _ string, inner payload.Value) payload.Value { return x.value(inner) }))
	}
	return v
}

func (x *redactor) keys(v payload.Value) payload.Value {
	object, _ := v.(*payload.Object)
	if !slices.ContainsFunc(object.Members(), func(m payload.Member) bool { return x.secrets.scrubKey(m.Key) != m.Key }) {
		return v
	}
	return payload.NewObject(lists.Map(object.Members(), func(m payload.Member) payload.Member {
		return payload.Member{Key: x.secrets.scrubKey(m.Key), Value: m.Value}
	})...)
}

// maxQuoting is how deep strings inside strings are followed. Each level doubles the escapes, so no real text gets there.
const maxQuoting = 32

// freeText redacts text that may be JSON, or have JSON in it, or be JSON that was cut short.
func (x *redactor) freeText(text string) string {
	if standIn, ok := x.secrets.replacement(payload.String(text)).(payload.String); ok {
		return string(standIn)
	}
	if x.causeCopies != nil && !x.inMessage && (x.causes[text] || !jsonio.IsContainer(text)) {
		text = x.causeCopies.Replace(text)
	}
	if uncut := x.secrets.scrubCuts(text); uncut != text && !jsonio.IsContainer(text) {
		text = uncut
	}
	if x.depth >= maxQuoting || !strings.Contains(text, `"`) {
		return x.scrub(text)
	}
	x.depth++
	defer func() { x.depth-- }()
	var out strings.Builder
	done := 0
	for at := 0; at < len(text); {
		if !startsJSON(text, at) {
			at++
			continue
		}
		v, end, whole := jsonAt(text, at)
		if v != nil {
			// Whole JSON in a message must stay JSON, so scrubMessage does not get to see it.
			if redacted := x.value(v); redacted == v && whole && x.inMessage {
				out.WriteString(x.scrub(text[done:at]) + x.secrets.scrub(text[at:end]))
				done = end
			} else if redacted != v {
				encoded := payload.JSON(redacted)
				if !whole {
					encoded = strings.TrimRight(encoded, "}]")
				}
				out.WriteString(x.scrub(text[done:at]))
				out.WriteString(encoded)
				done = end
			}
		}
		at = max(end, at+1)
	}
	return out.String() + x.scrub(text[done:])
}

func (x *redactor) scrub(text string) string {
	if text = x.secrets.scrub(text); x.inMessage && !x.learning {
		return x.secrets.scrubMessage(text)
	}
	return text
}

// startsJSON reports whether an object, an array or a string with JSON in it may start at an offset.
func startsJSON(text string, at int) bool {
	c := text[at]
	return c == '{' || c == '[' || c == '"' && (at == 0 && strings.HasSuffix(text, `"`) ||
		strings.HasPrefix(text[at:], `"{\`) || strings.HasPrefix(text[at:], `"[{\`))
}

// jsonAt reads the value at an offset. If it breaks off, the value is what came before the break.
func jsonAt(text string, at int) (v payload.Value, end int, whole bool) {
	s := jsonio.Scanner{Text: text, Pos: at}
	if raw := s.Skip(); s.Fault == nil {
		v, _ = payload.Parse(raw) // it was scanned
		return v, s.Pos, true
	}
	return completed(text[at:s.Fault.At]), s.Fault.At, false
}

// completed is the value of sound JSON text that stops early, or nil.
func completed(text string) payload.Value {
	if !strings.Contains(text, ":") {
		return nil
	}
	var open []byte
	inString, last := false, 0 // last is where the latest member or item begins
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			if rest := len(text) - i; rest < 2 || text[i+1] == 'u' && rest < len(`\u0000`) {
				text = text[:i]
			}
			i++
		case inString:
		case c == '{' || c == '[':
			open, last = append(open, c+2), i+1
		case c == '}' || c == ']':
			open = open[:len(open)-1]
		case c == ',':
			last = i
		}
	}
	slices.Reverse(open)
	for _, start := range [...]string{text, text + `"`, text[:last]} {
		if v, err := payload.Parse(start + string(open)); err == nil {
			return v
		}
	}
	return nil
}
