package payload

import "github.com/go-json-experiment/json/jsontext"

// Text is a payload as an event holds it: a Value that is encoded only on
// export, or text from a file that is parsed only when someone looks. The zero
// Text is an absent payload.
type Text struct {
	content Value // the value, a rawText or a quotedText
}

// rawText is JSON text with its sender's spacing. A truncated payload need not be valid JSON.
type rawText string

// quotedText is a JSON string literal, quotes included, whose content is a rawText.
type quotedText string

// embeddedText is a rawText that is known to be a valid JSON value other than a string.
type embeddedText string

func (t embeddedText) Size() int                  { return len(t) }
func (t embeddedText) appendTo(dst []byte) []byte { return append(dst, t...) }

func (t rawText) Size() int                  { return len(t) }
func (t rawText) appendTo(dst []byte) []byte { return append(dst, t...) }
func (t quotedText) Size() int               { return len(t.appendTo(nil)) }
func (t quotedText) appendTo(dst []byte) []byte {
	dst, _ = jsontext.AppendUnquote(dst, t) // a lone surrogate is reported, and read as U+FFFD
	return dst
}

// Of holds a value.
func Of(v Value) Text { return Text{v} }

// Raw holds JSON text as it was sent.
func Raw(text string) Text { return Text{rawText(text)} }

// Quoted holds JSON text that is still inside a JSON string literal, quotes included.
func Quoted(literal string) Text { return Text{quotedText(literal)} }

// IsZero reports whether the payload is absent.
func (t Text) IsZero() bool { return t.content == nil }

// Size is the length of the JSON text in bytes.
func (t Text) Size() int {
	if t.content == nil {
		return 0
	}
	return t.content.Size()
}

// String is the JSON text, or "" if the payload is absent.
func (t Text) String() string {
	switch content := t.content.(type) {
	case rawText:
		return string(content)
	case embeddedText:
		return string(content)
	case quotedText:
		return string(content.appendTo(make([]byte, 0, len(content))))
	}
	return JSON(t.content)
}

// Value is the payload, or nil if it is absent or not JSON. Text is parsed on every call.
func (t Text) Value() Value {
	switch t.content.(type) {
	case rawText, quotedText, embeddedText:
		v, _ := Parse(t.String()) // nil on error
		return v
	}
	return t.content
}

// AppendQuoted adds the JSON text to dst as a JSON string literal, the form that events use.
func (t Text) AppendQuoted(dst []byte) []byte {
	if literal, ok := t.content.(quotedText); ok {
		return append(dst, literal...)
	}
	return String(t.String()).appendTo(dst)
}

// embedLimit keeps embedded values far from the nesting limits of JSON readers.
const embedLimit = 2048

// AppendEmbedded adds the payload to dst as a JSON value from which Embedded restores its
// exact text: a small value as itself, and anything else as AppendQuoted does.
func (t Text) AppendEmbedded(dst []byte) []byte {
	switch content := t.content.(type) {
	case nil, rawText, quotedText, String:
		return t.AppendQuoted(dst)
	case embeddedText:
		return append(dst, content...)
	}
	if t.content.Size() > embedLimit {
		return t.AppendQuoted(dst)
	}
	return t.content.appendTo(dst)
}

// Embedded holds the payload that AppendEmbedded wrote as the given JSON text.
func Embedded(text string) Text {
	switch {
	case text == "" || text == `""`:
		return Text{}
	case text[0] == '"':
		return Quoted(text)
	}
	return Text{embeddedText(text)}
}
