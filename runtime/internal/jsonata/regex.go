package jsonata

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	maxRegexLength      = 16 << 10
	maxRegexSize        = 50_000 // instructions, with counted repeats written out
	instructionsPerStep = 8
)

// regex is a JavaScript regular expression, run by Go's engine, which never backtracks.
// It is compiled on first use, since validation must accept what only this engine lacks.
type regex struct {
	source  string
	compile func() (*program, error)
}

type program struct {
	fromStart *regexp.Regexp
	// resumed first skips one character, so that ^ and \b see what precedes the rest of a text.
	resumed *regexp.Regexp
	size    int
}

func newRegex(pattern, flags string) *regex {
	return &regex{"/" + pattern + "/" + flags, sync.OnceValues(func() (*program, error) { return compileRegex(pattern, flags) })}
}

func compileRegex(pattern, flags string) (*program, error) {
	if len(pattern) > maxRegexLength {
		return nil, fmt.Errorf("it is longer than %d bytes", maxRegexLength)
	}
	translated, err := translateRegex(pattern)
	if err != nil {
		return nil, err
	}
	translated = "((?" + flags + ":" + translated + "))"
	tree, err := syntax.Parse(translated, syntax.Perl)
	if invalid := (*syntax.Error)(nil); errors.As(err, &invalid) {
		return nil, errors.New(invalid.Code.String()) // the rest would show the translation
	}
	p := &program{size: regexSize(tree)}
	if p.size > maxRegexSize {
		return nil, errors.New("it repeats too much")
	}
	if p.fromStart, err = regexp.Compile(translated); err != nil {
		return nil, err
	}
	p.resumed, err = regexp.Compile("(?s:.)" + translated)
	return p, err
}

func regexSize(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += regexSize(sub)
	}
	return size * max(tree.Min, tree.Max, 1)
}

// JavaScript's \s, its complement, and its dot.
const (
	regexSpace    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	regexNonSpace = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	regexDot = `[^\n\r\x{2028}\x{2029}]`
)

// translateRegex rewrites the parts of JavaScript's syntax that Go's reads differently.
func translateRegex(pattern string) (string, error) {
	var out strings.Builder
	inClass := false
	for rest := pattern; rest != ""; {
		text, length := rest[:1], 1
		starts := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
		switch {
		case text == `\` && len(rest) > 1:
			if !inClass && (rest[1] != '0' && isDigit(rest[1]) || starts(`\k<`)) {
				return "", errors.New("AWS has back-references, but stepback does not")
			}
			text, length = translateEscape(rest, inClass)
		case inClass:
			if inClass = text != "]"; text == "[" {
				text = `\[`
			}
		case starts("[]"):
			text, length = `[^\x00-\x{10ffff}]`, len("[]")
		case starts("[^]"):
			text, length = `(?s:.)`, len("[^]")
		case text == "[":
			inClass = true
		case text == ".":
			text = regexDot
		case starts("(?="), starts("(?!"), starts("(?<="), starts("(?<!"):
			return "", errors.New("AWS has look-ahead and look-behind, but stepback does not")
		}
		out.WriteString(text)
		rest = rest[length:]
	}
	return out.String(), nil
}

func translateEscape(rest string, inClass bool) (text string, length int) {
	code := func(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }
	if r, length := unicodeEscape(rest); length > 0 {
		return code(r), length
	}
	r, size := utf8.DecodeRuneInString(rest[1:])
	switch {
	case r == 's' || r == 'S':
		if text = regexSpace; r == 'S' {
			text = regexNonSpace
		}
		if !inClass {
			return "[" + text + "]", 2
		}
		if strings.HasPrefix(rest[2:], "-") { // no range can start at a class
			return text + `\-`, 3
		}
		return text, 2
	case r == 'b' && inClass:
		return code('\b'), 2
	case r == 'c' && len(rest) > 2:
		return code(rune(rest[2] % 32)), 3
	case strings.ContainsRune("bBdDwWfnrtvx0", r):
		return rest[:2], 2
	}
	return code(r), 1 + size
}

// meteredReader charges for each character that the engine reads, so that many searches of one text are bounded too.
type meteredReader struct {
	ev    *evaluator
	rest  string
	price int
}

func (m *meteredReader) ReadRune() (rune, int, error) {
	if m.rest == "" {
		return 0, 0, io.EOF
	}
	m.ev.spend(m.price)
	r, size := utf8.DecodeRuneInString(m.rest)
	m.rest = m.rest[size:]
	return r, size, nil
}

func (ev *evaluator) program(r *regex) *program {
	p, err := r.compile()
	if err != nil {
		ev.fail(codeUnsupported, "the regular expression %s cannot be used: %v", quote(r.source), err)
	}
	return p
}

// search gives the byte offsets of the first match at or after from, then of each group, or nil.
func (ev *evaluator) search(r *regex, text string, from int) []int {
	p := ev.program(r)
	engine := p.fromStart
	if from > 0 {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		engine, from = p.resumed, from-size
	}
	groups := engine.NumSubexp()
	price := 1 + p.size*(1+groups/16)/instructionsPerStep // each thread copies its groups
	ev.spend(price + groups)
	offsets := engine.FindReaderSubmatchIndex(&meteredReader{ev, text[from:], price})
	if offsets == nil {
		return nil
	}
	for i, offset := range offsets {
		if offset >= 0 {
			offsets[i] += from
		}
	}
	return offsets[2:]
}
