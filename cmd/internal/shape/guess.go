package shape

import (
	"fmt"
	"hash/fnv"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"stepback/history/payload"
)

// words splits a key such as orderID or order_id, in lower case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = r
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// lastWord is "" for a key that has no words.
func lastWord(name string) string {
	all := append([]string{""}, words(name)...)
	return all[len(all)-1]
}

// isPlural reports whether a key is named as arrays are.
func isPlural(name string) bool {
	last := lastWord(name)
	singular := slices.Contains([]string{"details", "params", "parameters", "options", "settings", "attributes", "headers", "args", "properties"}, last)
	return last == "list" || last == "array" || strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss") && !strings.HasSuffix(last, "us") && !singular
}

// guess is a value that suits a key's name. Text says that it is an example.
func (st *Study) guess(s *Shape, at spot) payload.Value {
	hash := fnv.New32a()
	fmt.Fprint(hash, st.seed, s.place, at.items)
	drawn := hash.Sum32() >> 8
	text := fmt.Sprintf("%s-%04x", exampleText, drawn&0xffff)
	switch lastWord(s.name) {
	case "price", "amount", "cost", "balance":
		return payload.Int(10 + int(drawn%90))
	case "count", "quantity", "qty", "total", "size", "limit", "seconds", "score":
		return payload.Int(exampleItems)
	case "timestamp", "time", "date", "at":
		return timestamp(st.now)
	case "email":
		text += "@example.com"
	case "url", "uri", "endpoint":
		text = "https://example.com/" + text
	case "arn":
		text = "arn:aws:example:us-east-1:123456789012:example/" + text
	default:
		if all := words(s.name); len(all) > 1 && slices.Contains([]string{"is", "has", "should"}, all[0]) {
			return payload.Bool(true)
		}
	}
	return payload.String(text)
}

// Named is made-up text with a name in place of what was drawn for it, if that is all that it has.
func Named(text, name string) string {
	if drawn, ok := strings.CutPrefix(text, string(exampleText)+"-"); ok && len(drawn) == 4 {
		return strings.Join(append([]string{string(exampleText)}, words(name)...), "-")
	}
	return text
}

// isAttributeType reports whether a key gives the type of a value in DynamoDB.
func isAttributeType(key string) bool { return key == "S" || attributeExample(key) != nil }

func attributeExample(key string) payload.Value {
	switch key {
	case "N":
		return payload.String("1")
	case "BOOL":
		return payload.Bool(true)
	case "M":
		return payload.NewObject()
	}
	return nil
}

// matching is a text that a regular expression is likely to match.
func matching(pattern string) payload.Value {
	before, group, after := around(pattern)
	return payload.String(before + group + after)
}

// around is such a text in three parts, of which the second is what the first group captures.
func around(pattern string) (before, group, after string) {
	if last := strings.LastIndex(pattern, "/"); strings.HasPrefix(pattern, "/") && last > 0 {
		pattern = pattern[1:last]
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return string(exampleText), "", ""
	}
	var text strings.Builder
	var start, end int
	var write func(*syntax.Regexp)
	write = func(r *syntax.Regexp) {
		switch r.Op {
		case syntax.OpLiteral:
			text.WriteString(string(r.Rune))
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			text.WriteByte('a')
		case syntax.OpCharClass:
			text.WriteRune(memberOf(r.Rune))
		case syntax.OpCapture:
			from := text.Len()
			if write(r.Sub[0]); r.Cap == 1 {
				start, end = from, text.Len()
			}
		case syntax.OpAlternate:
			write(r.Sub[0])
		case syntax.OpRepeat:
			for range r.Min {
				write(r.Sub[0])
			}
		default:
			for _, part := range r.Sub {
				write(part)
			}
		}
	}
	write(parsed)
	return text.String()[:start], text.String()[start:end], text.String()[end:]
}

// memberOf is a plain character in a class, which is pairs of bounds.
func memberOf(class []rune) rune {
	for _, r := range "1aA " {
		for bounds := range slices.Chunk(class, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				return r
			}
		}
	}
	return append(class, 'a')[0]
}
