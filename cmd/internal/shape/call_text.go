package shape

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"stepback/history/payload"
)

// onText is the value of a function that takes text apart, or nil for any other.
func (v *Visit) onText(name string, args []*Shape) *Shape {
	text, mark := args[0], payload.PlainText(args[1].literal)
	switch {
	case name == "parse":
		return v.parse(text)
	case name == "string" && !text.missing:
		return v.AsText(text)
	case args[1].pattern != "" && (name == "contains" || name == "match"):
		matches := v.holdsOf("$contains($a, "+args[1].pattern+")", text, matching(args[1].pattern))
		if name == "contains" {
			return matches
		}
		return v.collect(Array(text), v.matchIn(text, args[1].pattern), matches, true)
	case args[1].pattern != "" && name != "replace":
		return unknown(text)
	case text.literal != nil:
	case name == "split" && mark != "":
		if !v.state.JSONata {
			mark = string([]rune(mark)[:1]) // each character is a separator
		}
		return v.split(text, mark)
	case name == "base64decode":
		return v.scalarIn(text, name, nil, exampleText, func(v payload.Value) string { return base64.StdEncoding.EncodeToString([]byte(payload.PlainText(v))) })
	case name == "toMillis" && text.isFree() && args[1].missing:
		return v.scalarIn(text, name, payload.Int(int(v.now.UnixMilli())), payload.Int(1), func(v payload.Value) string {
			n, _ := v.(payload.Number)
			return time.UnixMilli(int64(n.Float64())).UTC().Format("2006-01-02T15:04:05.000Z")
		})
	case name == "toMillis" && text.isFree() && mark != "":
		written, _ := v.calculation("$fromMillis($a, $b)")(payload.Int(int(v.now.UnixMilli())), args[1].literal)
		if text.usual == nil {
			text.usual = written
		}
	case (name == "number" || name == "parseInteger") && text.formula == nil && payload.Kind(v.typeOf(text)) != "number":
		return v.scalarIn(text, "number", nil, payload.Int(1), payload.PlainText)
	case name == "substringAfter" && text.isFree() && text.isBlank():
		return v.textWithin(text, name+mark, mark, "")
	case name == "substringBefore" && text.isFree() && text.isBlank():
		return v.textWithin(text, name+mark, "", mark)
	case name == "substring" && text.isFree() && args[2].missing:
		rest := v.apply("$substring($a, $b)", text, args[1])
		if skipped, _ := wholeNumber(args[1].literal); skipped > 0 && skipped < mostItems {
			rest.part = func() *Shape { return v.textWithin(text, name+mark, strings.Repeat("x", skipped), "") }
		}
		return rest
	case name == "trim" || name == "replace" || strings.HasPrefix(name, "decodeUrl"):
		return text // made-up text has nothing that these would change
	}
	return nil
}

// matchIn is what $match finds in a text. Only the first group, or with none the whole match, can be made to fit what reads it.
func (v *Visit) matchIn(text *Shape, pattern string) *Shape {
	match := unknown(text)
	if before, group, after := around(pattern); group == "" {
		match.put("match", text)
	} else if text.isFree() && text.isBlank() {
		first := v.textWithin(text, pattern, before, after)
		first.usual = payload.String(group)
		match.put("groups", Array(append([]*Shape{first}, slices.Repeat([]*Shape{unknown(text)}, 8)...)...))
	}
	return match
}

// scalarIn is decode, for a value that has the type of an example.
func (v *Visit) scalarIn(text *Shape, by string, usual, example payload.Value, encode func(payload.Value) string) *Shape {
	inner := v.decode(text, by, usual, encode)
	v.need(inner, example)
	return inner
}

func (v *Visit) textWithin(text *Shape, by, before, after string) *Shape {
	return v.scalarIn(text, by, nil, exampleText, func(v payload.Value) string { return before + payload.PlainText(v) + after })
}

// holdsOf is whether JSONata holds of $a, for which example is a likely value.
func (v *Visit) holdsOf(source string, s *Shape, example payload.Value) *Shape {
	if !v.makesExamples {
		return unknown(s)
	}
	return v.passing(s, test{func(value payload.Value) bool {
		result, _ := v.calculation(source)(value)
		return result == payload.Bool(true)
	}, []payload.Value{example, exampleText, payload.String("")}})
}
