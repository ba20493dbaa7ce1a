package asl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/spell"
)

// Problem is one mistake in a definition. Its texts are safe to print.
type Problem struct {
	File         string
	Line, Column int // from 1; a column counts characters. The line is 0 if the mistake has no place
	Message      string
	Warning      bool   // AWS accepts the definition all the same
	SourceLine   string // with tabs expanded, and clipped around the place if it is long
	Caret        int    // cells of SourceLine before the place
	Suggestion   string
	Code         Code
	Pointer      string // the place in the JSON, such as /States/Pay/Next; "" for a mistake in the text
}

// ProblemAt is a mistake at a byte offset of a file's text, for those who find one before Parse can run.
func ProblemAt(file, text string, offset int, message, suggestion string) Problem {
	r := report{source: Source{File: file, JSON: text}}
	r.atOffset(min(max(offset, 0), len(text)), message, suggestion)
	return r.problems()[0]
}

// Heading is file:line:column and the message.
func (p Problem) Heading() string {
	if p.Line == 0 {
		return p.Message
	}
	text := fmt.Sprintf("%d:%d: ", p.Line, p.Column)
	if p.Warning {
		text += "warning: "
	}
	if p.File != "" {
		text = payload.Printable(p.File) + ":" + text
	}
	return text + p.Message
}

// String is the heading, then the source line, a caret and the suggestion.
func (p Problem) String() string {
	text := p.Heading()
	if p.SourceLine != "" {
		text += "\n    " + p.SourceLine + "\n    " + strings.Repeat(" ", p.Caret) + "^"
	}
	if p.Suggestion != "" {
		text += "\n    " + p.Suggestion
	}
	return text
}

// Problems are the mistakes of a definition, in the order of the source.
type Problems []Problem

// Error shows every problem in full.
func (ps Problems) Error() string {
	return strings.Join(lists.Map(ps, Problem.String), "\n")
}

const (
	maxProblems = 1000
	// maxComparisons bounds the search for near names, which is mistakes times states.
	maxComparisons = 1_000_000
	// A source line shows this many characters on either side of the place.
	contextBefore, contextAfter = 70, 60
)

// report gathers mistakes.
type report struct {
	source      Source
	mistakes    []mistake
	unlisted    int
	comparisons int
}

type mistake struct {
	offset              int
	message, suggestion string
	node                *node
	code                Code
}

func (r *report) atKey(n *node, message, suggestion string) {
	r.add(n, true, n.keyAt, message, suggestion)
}

func (r *report) atValue(n *node, message, suggestion string) {
	r.add(n, false, n.valueAt, message, suggestion)
}

// inString notes a mistake at a character, counted from 1, of the string n.
func (r *report) inString(n *node, character int, message string) {
	literal := r.source.JSON[n.valueAt:]
	literal = literal[:stringLength(literal)]
	at := len(`"`)
	for ; character > 1 && at < len(literal)-1; character-- {
		_, size := utf8.DecodeRuneInString(literal[at:])
		if strings.HasPrefix(literal[at:], `\u`) {
			size = len(`\u0000`)
		} else if literal[at] == '\\' {
			size = len(`\n`)
		}
		at += size
	}
	r.add(n, false, n.valueAt+at, message, "")
}

// atOffset notes a mistake in the JSON text itself.
func (r *report) atOffset(offset int, message, suggestion string) {
	r.add(nil, false, offset, message, suggestion)
}

func (r *report) add(n *node, key bool, offset int, message, suggestion string) {
	if len(r.mistakes) == maxProblems {
		r.unlisted++
		return
	}
	if r.source.Locate != nil {
		offset = r.locate(n, key, offset)
	}
	r.mistakes = append(r.mistakes, mistake{offset: offset, message: message, suggestion: suggestion, node: n})
}

// locate turns a place in the JSON into one in the file that it came from.
func (r *report) locate(n *node, key bool, offset int) int {
	if n != nil {
		offset = r.source.Locate(n.path(), key)
	} else if start := strings.Index(r.source.Text, r.source.JSON); start >= 0 && r.source.JSON != "" {
		offset += start
	} else {
		offset = r.source.Locate(nil, false)
	}
	return min(max(offset, 0), len(r.source.Text))
}

func (r *report) dropAfter(offset int) {
	if r.source.Locate != nil {
		offset = r.locate(nil, false, offset)
	}
	r.mistakes = slices.DeleteFunc(r.mistakes, func(m mistake) bool { return m.offset > offset })
}

// nearest is the candidate that word may be a slip for, or "".
func (r *report) nearest(word string, candidates []string) string {
	if r.comparisons += len(candidates); r.comparisons > maxComparisons || len(word) > 4*maxName {
		return ""
	}
	return spell.Nearest(word, candidates)
}

func (r *report) problems() Problems {
	text := r.source.JSON
	if r.source.Locate != nil {
		text = r.source.Text
	}
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int { return cmp.Compare(a.offset, b.offset) })
	if r.unlisted > 0 {
		r.mistakes = append(r.mistakes, mistake{offset: len(text), message: fmt.Sprintf("%d more mistakes are not listed", r.unlisted)})
	}
	var problems Problems
	line, column, at := 1, 1, 0
	for _, m := range r.mistakes {
		passed := text[at:m.offset]
		if breaks := strings.Count(passed, "\n"); breaks > 0 {
			line, column, passed = line+breaks, 1, passed[strings.LastIndexByte(passed, '\n')+1:]
		}
		column, at = column+utf8.RuneCountInString(passed), m.offset
		p := Problem{File: r.source.File, Line: line, Column: column, Code: cmp.Or(m.code, BadSchema), Pointer: m.node.pointer()}
		p.Message, p.Suggestion = payload.Printable(m.message), payload.Printable(m.suggestion)
		p.SourceLine, p.Caret = excerpt(text, at)
		problems = append(problems, p)
	}
	return problems
}

// excerpt is the line around an offset, fit to print, and the width of what comes before the offset.
func excerpt(text string, at int) (string, int) {
	start, end := at, at
	for i := 0; i < contextBefore && start > 0 && text[start-1] != '\n'; i++ {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	endsLine := func() bool { return end == len(text) || text[end] == '\n' || strings.HasPrefix(text[end:], "\r\n") }
	for i := 0; i < contextAfter && !endsLine(); i++ {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	before, after := text[start:at], text[at:end]
	if start > 0 && text[start-1] != '\n' {
		before = "…" + before
	}
	if !endsLine() {
		after += "…"
	}
	show := func(part string) string { return payload.Printable(strings.ReplaceAll(part, "\t", "    ")) }
	return strings.TrimRight(show(before)+show(after), " "), ansi.StringWidth(show(before))
}

// clip shortens text to at most limit characters.
func clip(text string, limit int) string {
	count, cut := 0, 0
	for at := range text {
		if count++; count == limit {
			cut = at
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

func quote(text string) string { return `"` + clip(text, maxName) + `"` }

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "did you mean " + quote(name) + "?"
}

// list joins quoted names: "a", "b" or "c".
func list(names []string, conjunction string) string {
	quoted := lists.Map(names, quote)
	last := len(quoted) - 1
	if last < 1 {
		return strings.Join(quoted, "")
	}
	return strings.Join(quoted[:last], ", ") + " " + conjunction + " " + quoted[last]
}

// describe says what a value is, for "must be …, not …".
func describe(v payload.Value) string {
	switch v := v.(type) {
	case *payload.Object, *payload.Array:
		return "an " + payload.Kind(v)
	case payload.String:
		return "the string " + quote(clip(string(v), 40))
	}
	return payload.Brief(v, 40)
}
