package lesson

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// TranslationName is the file beside a lesson that has its text in a language: tour.ja.yaml for tour.lesson.yaml.
func TranslationName(lesson, language string) string {
	return strings.TrimSuffix(strings.TrimSuffix(lesson, path.Ext(lesson)), ".lesson") + "." + language + ".yaml"
}

// Translate replaces the lesson's text with its translation, if it has one. A translation must have every text, and nothing else.
// Its note, which it may leave out, says who translated it.
func (l *Lesson) Translate(source Source, language string) (note string, err error) {
	source.Name = TranslationName(source.Name, language)
	if _, err := stat(source.Folder, source.Name); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	r := &reader{Source: source}
	root, err := r.document()
	if err != nil {
		return "", err
	}
	steps, texts := l.Steps, fields{"title": r.replace(&l.Title), "note": r.into(&note)}
	if last := &steps[len(steps)-1]; last.Advice {
		steps, texts["advice"] = steps[:len(steps)-1], r.replace(&last.Say)
	}
	texts["steps"] = r.inOrder("steps", len(steps), func(i int, n *yaml.Node) { r.translateStep(&steps[i], i+1, n) })
	r.allFields(root, "this translation", texts, "note")
	return note, r.err()
}

func (r *reader) translateStep(s *Step, number int, n *yaml.Node) {
	texts, optional := fields{}, ""
	for name, text := range map[string]*string{"say": &s.Say, "then": &s.Then, "inferred": &s.Inferred} {
		if *text != "" {
			texts[name] = r.replace(text)
		}
	}
	list := func(name string, count int, text func(int) *string) {
		if count > 0 {
			texts[name] = r.inOrder(name, count, func(i int, n *yaml.Node) { r.replace(text(i))(n) })
		}
	}
	if q := s.Question; q != nil {
		texts["ask"] = r.replace(&q.Text)
		list("choices", len(q.Choices), func(i int) *string { return &q.Choices[i] })
		if !strings.ContainsFunc(strings.Join(q.Choices, ""), unicode.IsLower) { // numbers, or names such as FAILED
			optional = "choices"
		}
	}
	if e := s.Exercise; e != nil {
		list("hints", len(e.Hints), func(i int) *string { return &e.Hints[i] })
		list("scenarios", len(e.Scenarios), func(i int) *string { return &e.Scenarios[i].Name })
	}
	r.allFields(n, fmt.Sprint("step ", number), texts, optional)
}

// allFields reads a mapping that must have every field but the optional one.
func (r *reader) allFields(n *yaml.Node, what string, known fields, optional string) {
	before := len(r.mistakes)
	if r.fields(n, what, known); len(r.mistakes) > before {
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		delete(known, pair[0].Value)
	}
	if delete(known, optional); len(known) > 0 {
		r.fail(n, "%s lacks what the lesson has: %s", what, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	}
}

// inOrder reads a list that must be as long as the lesson's.
func (r *reader) inOrder(what string, count int, visit func(int, *yaml.Node)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if r.is(n, yaml.SequenceNode, "a list") && r.require(len(n.Content) == count, n, fmt.Sprintf("%s: the lesson has %d, and this has %d", what, count, len(n.Content))) {
			for i, item := range n.Content {
				visit(i, item)
			}
		}
	}
}

func (r *reader) replace(text *string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		*text = r.text(n)
		r.require(*text != "" || n.Kind != yaml.ScalarNode, n, "this text is empty")
	}
}
