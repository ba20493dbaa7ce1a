package payload

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON is the compact text of v, or "" for nil.
func JSON(v Value) string {
	if v == nil {
		return ""
	}
	return string(v.appendTo(make([]byte, 0, v.Size())))
}

// Append adds the compact text of v, which must not be nil, to dst.
func Append(dst []byte, v Value) []byte { return v.appendTo(dst) }

// Indented is the text of v for people to read, or "" for nil.
func Indented(v Value) string {
	text := jsontext.Value(JSON(v))
	_ = text.Indent(jsontext.WithIndent("  ")) // on failure the compact text stands
	return string(text)
}

// Brief is the compact text of v, cut to about limit bytes for a message.
func Brief(v Value, limit int) string {
	text := JSON(v)
	for at := range text {
		if at >= limit {
			return text[:at] + "…"
		}
	}
	return text
}

func (Null) appendTo(dst []byte) []byte     { return append(dst, "null"...) }
func (b Bool) appendTo(dst []byte) []byte   { return strconv.AppendBool(dst, bool(b)) }
func (n Number) appendTo(dst []byte) []byte { return append(dst, n...) }

func (s String) appendTo(dst []byte) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // invalid UTF-8 is reported, and written as U+FFFD
	return dst
}

func (a *Array) appendTo(dst []byte) []byte {
	dst = append(dst, '[')
	for i, item := range a.items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = item.appendTo(dst)
	}
	return append(dst, ']')
}

func (o *Object) appendTo(dst []byte) []byte {
	dst = append(dst, '{')
	for i, m := range o.members {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = m.Value.appendTo(append(String(m.Key).appendTo(dst), ':'))
	}
	return append(dst, '}')
}

func appendFloat(dst []byte, f float64) []byte {
	if f == 0 {
		return append(dst, '0') // never "-0"
	}
	return append(dst, jsontext.Float(f).String()...)
}
