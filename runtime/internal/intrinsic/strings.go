package intrinsic

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"

	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
)

func format(in *invocation) payload.Value {
	pieces := in.call.arguments[0].pieces
	if pieces == nil {
		pieces = strings.Split(in.text(0), "{}")
	}
	values := in.values[1:]
	if len(values) != len(pieces)-1 {
		return in.fail("the template has %d {}, but the number of values after it is %d", len(pieces)-1, len(values))
	}
	text := []byte(pieces[0])
	for i, v := range values {
		text = append(appendJava(text, v), pieces[i+1]...)
	}
	return payload.String(text)
}

// appendJava writes v as Java prints its maps and lists: {a=1, b=[x, y]}.
func appendJava(text []byte, v payload.Value) []byte {
	switch v := v.(type) {
	case payload.String:
		return append(text, v...)
	case *payload.Array:
		text = append(text, '[')
		for i, item := range v.Items() {
			if i > 0 {
				text = append(text, ", "...)
			}
			text = appendJava(text, item)
		}
		return append(text, ']')
	case *payload.Object:
		text = append(text, '{')
		for i, m := range v.Members() {
			if i > 0 {
				text = append(text, ", "...)
			}
			text = appendJava(append(append(text, m.Key...), '='), m.Value)
		}
		return append(text, '}')
	}
	return payload.Append(text, v)
}

func stringSplit(in *invocation) payload.Value {
	text, separators := in.text(0), map[rune]bool{}
	for _, r := range in.text(1) {
		separators[r] = true
	}
	var pieces []payload.Value
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return separators[r] }) {
		pieces = append(pieces, payload.String(piece))
	}
	return payload.NewArray(pieces...)
}

func stringToJSON(in *invocation) payload.Value {
	text := in.text(0)
	if strings.TrimSpace(text) == "" {
		return payload.Null{}
	}
	v, err := payload.Parse(text)
	if err != nil {
		return in.fail("%s, %s, is not JSON: %v", in.name(0), brief(text), err)
	}
	if v == payload.Number("-0") { // Java's integers have one zero
		return payload.Int(0)
	}
	return v
}

func jsonToString(in *invocation) payload.Value { return payload.String(payload.JSON(in.values[0])) }

func base64Encode(in *invocation) payload.Value {
	return payload.String(base64.StdEncoding.EncodeToString([]byte(in.limited(0, in.text(0)))))
}

// base64Decode skips what is not Base64 and does without padding, as Java's MIME decoder does.
func base64Decode(in *invocation) payload.Value {
	text := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("+/=", r)) {
			return r
		}
		return -1
	}, in.limited(0, in.text(0)))
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return in.reject(0, "Base64")
	}
	return payload.String([]rune(string(data))) // a byte that is not UTF-8 becomes U+FFFD
}

func hash(in *invocation) payload.Value {
	if in.values[0] == (payload.Null{}) {
		return in.reject(0, "data to hash")
	}
	digest, known := awsfunc.Hash(in.limited(0, string(appendJava(nil, in.values[0]))), in.text(1))
	if !known {
		return in.reject(1, awsfunc.Algorithms)
	}
	return payload.String(digest)
}
