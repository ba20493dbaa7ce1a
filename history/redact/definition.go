package redact

import (
	"strings"
	"unicode"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// definition redacts the literals of a definition, and leaves it valid and of the same form.
func (x *redactor) definition(v payload.Value) payload.Value {
	return payload.MapChildren(v, func(_ int, key string, inner payload.Value) payload.Value {
		text, isText := inner.(payload.String)
		switch {
		case key == "States":
			return payload.MapChildren(inner, func(_ int, _ string, state payload.Value) payload.Value { return x.definition(state) })
		case key == "ErrorEquals":
			return payload.MapChildren(inner, func(_ int, _ string, name payload.Value) payload.Value { return x.errorName(name) })
		case isText && (isExpression(key, inner) || strings.HasSuffix(key, "Path")):
			return payload.String(x.expression(string(text)))
		case isText && key == "Resource":
			return payload.String(x.secrets.scrubARN(string(text)))
		case key == "Error":
			return x.errorName(inner)
		case isText && (key == "Comment" || key == "Cause" || strings.HasPrefix(key, "String")):
			return x.value(inner)
		case strings.HasPrefix(key, "Numeric") && x.secrets.replacement(inner) != nil:
			return payload.Int(0)
		case strings.HasPrefix(key, "Timestamp") && x.secrets.replacement(inner) != nil:
			return payload.String("1970-01-01T00:00:00Z")
		case key == "Result":
			return x.value(inner)
		}
		switch key {
		case "Parameters", "Arguments", "ResultSelector", "ItemSelector", "Output", "Assign", "Items", "BatchInput", "Credentials":
			return x.template(inner)
		}
		return x.definition(inner)
	})
}

func (x *redactor) errorName(v payload.Value) payload.Value {
	if name, ok := v.(payload.String); ok {
		return payload.String(x.secrets.scrubError(string(name)))
	}
	return v
}

func isExpression(key string, v payload.Value) bool {
	text, ok := v.(payload.String)
	return ok && (strings.HasSuffix(key, ".$") || strings.HasPrefix(string(text), "{%") && strings.HasSuffix(string(text), "%}"))
}

// template redacts data that may hold expressions. They say where a value comes from, and stay.
func (x *redactor) template(v payload.Value) payload.Value {
	switch v.(type) {
	case *payload.Object, *payload.Array:
		return payload.MapChildren(withExpressions(x.masked(withoutExpressions(v)), v), func(_ int, key string, inner payload.Value) payload.Value {
			if text, ok := inner.(payload.String); ok && isExpression(key, inner) {
				return payload.String(x.expression(string(text)))
			}
			return x.template(inner)
		})
	}
	return x.value(v)
}

// withoutExpressions has null for each expression, so that none is learnt as a secret.
func withoutExpressions(v payload.Value) payload.Value {
	return payload.MapChildren(v, func(_ int, key string, inner payload.Value) payload.Value {
		if isExpression(key, inner) {
			return payload.Null{}
		}
		return withoutExpressions(inner)
	})
}

// withExpressions puts those of the original back, where the mask left their container.
func withExpressions(masked, original payload.Value) payload.Value {
	return payload.MapChildren(masked, func(i int, key string, inner payload.Value) payload.Value {
		old := counterpart(original, i, key)
		if isExpression(key, old) {
			return old
		}
		return withExpressions(inner, old)
	})
}

// expression redacts the string and number literals of a path, an intrinsic call or JSONata.
func (x *redactor) expression(text string) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		end := at + 1
		switch c := text[at]; {
		case c == '\'' || c == '"':
			for end < len(text) && text[end] != c {
				if text[end] == '\\' {
					end++
				}
				end++
			}
			if end >= len(text) {
				return out.String() + text[at:]
			}
			literal := text[at+1 : end]
			if isKey := text[0] == '$' && strings.HasSuffix(text[:at], "["); x.all && !isKey && literal != "" {
				literal = Masked + strings.Repeat(" {}", strings.Count(literal, "{}")) // States.Format counts them
			} else if x.secrets.replacement(payload.String(literal)) != nil {
				literal = x.secrets.marker
			}
			out.WriteString(string(c) + x.secrets.scrub(literal) + string(c))
			end++
		case isNamePart(c):
			for end < len(text) && (isNamePart(text[end]) || jsonio.IsDigit(c) && text[end] == '.') {
				end++
			}
			if jsonio.IsDigit(c) && x.secrets.replacement(payload.Number(text[at:end])) != nil {
				out.WriteString("0")
			} else {
				out.WriteString(text[at:end])
			}
		default:
			out.WriteByte(c)
		}
		at = end
	}
	return out.String()
}

func isNamePart(c byte) bool {
	return jsonio.IsDigit(c) || c == '_' || c == '$' || c < 0x80 && unicode.IsLetter(rune(c))
}
