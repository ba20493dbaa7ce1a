package jsonata

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"sync"
	"unicode/utf8"
)

const (
	maxRegexLength      = 16 << 10
	maxRegexSize        = 50_000 // instructions, with counted repeats written out
	instructionsPerStep = 8
)

// regex is a JavaScript regular expression. It is compiled on first use, so
// that validation never refuses a pattern that AWS accepts.
type regex struct {
	source  string
	compile func() (*program, error)
}

// program runs on Go's engine, which never backtracks, unless the pattern needs what that lacks.
type program struct {
	backtracking *backtrackingPattern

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
	translated := "((?" + flags + ":" + translateRegex(pattern) + "))"
	tree, err := syntax.Parse(translated, syntax.Perl)
	if invalid := (*syntax.Error)(nil); errors.As(err, &invalid) {
		return nil, errors.New(invalid.Code.String()) // the rest would show the translation
	}
	p := &program{size: regexSize(tree)}
	if p.size > maxRegexSize {
		return nil, errors.New("it repeats too much")
	}
	if p.backtracking = newBacktrackingPattern(tree); p.backtracking != nil {
		return p, nil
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
	if p.backtracking != nil {
		return p.backtracking.search(ev, text, from)
	}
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
