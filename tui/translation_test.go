package tui

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"stepback/tui/internal/lesson"
	"stepback/tui/internal/lesson/lessontest"
	"stepback/tui/internal/tutor"
)

// textChecksum changes whenever a text does that a translation has to follow.
func textChecksum(l *lesson.Lesson) string {
	texts := []string{l.Title}
	for _, step := range l.Steps {
		texts = append(texts, step.Say, step.Then, step.Inferred)
		if q := step.Question; q != nil {
			texts = append(append(texts, q.Text), q.Choices...)
		}
		if e := step.Exercise; e != nil {
			texts = append(texts, e.Hints...)
			for _, scenario := range e.Scenarios {
				texts = append(texts, scenario.Name)
			}
		}
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(texts, "\n"))))
}

func TestEveryLessonIsInJapanese(t *testing.T) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		name := lesson.TranslationName(l.file.Name, string(Japanese))
		text, err := fs.ReadFile(l.file.Folder, name)
		if err != nil {
			t.Fatal(err)
		}
		if first := "# Translated from text " + textChecksum(l.plan) + "."; !strings.HasPrefix(string(text), first) {
			t.Errorf("the English has changed. Bring %s up to date, and begin it with: %s", name, first)
		}
		if err := l.Translate(Japanese); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if refuted, err := l.Print(t.Context(), &out); err != nil || refuted != nil || !strings.Contains(out.String(), "AI モデルによる翻訳") {
			t.Errorf("%q, %v\n%s", refuted, err, out.String())
		}
	})
}

func TestThePanelHasEveryWordInJapanese(t *testing.T) {
	verb := regexp.MustCompile(`%(\[\d])?[sdq]`)
	english, japanese := reflect.ValueOf(tutor.English), reflect.ValueOf(tutor.Japanese)
	for i := range english.NumField() {
		var values []any
		for _, v := range verb.FindAllString(english.Field(i).String(), -1) {
			values = append(values, map[bool]any{true: 1, false: "x"}[strings.HasSuffix(v, "d")])
		}
		format := japanese.Field(i).String()
		if format == "" || len(verb.FindAllString(format, -1)) != len(values) || strings.Contains(fmt.Sprintf(format, values...), "%!") {
			t.Errorf("%s: %q does not stand for %q", english.Type().Field(i).Name, format, english.Field(i))
		}
	}
}

func TestATranslationMustMatchItsLesson(t *testing.T) {
	const original = "title: T\nsteps:\n  - {start: {sample: orders}, ask: Q, choices: [up, down], answer: up, check: {redrives: 0}}\n"
	for translation, want := range map[string]string{
		"title: 題\nsteps: [{ask: 問, choices: [上, 下]}]":            "",
		"steps: [{ask: 問, choices: [上, 下]}]":                      "x.ja.yaml:1:1: this translation lacks what the lesson has: title",
		"title: 題\nsteps: []":                                     "x.ja.yaml:2:8: steps: the lesson has 1, and this has 0",
		"title: 題\nsteps: [{ask: 問}]":                             "step 1 lacks what the lesson has: choices",
		"title: 題\nsteps: [{ask: 問, choices: [上]}]":               "choices: the lesson has 2, and this has 1",
		"title: 題\nsteps: [{ask: '', choices: [上, 下]}]":           "this text is empty",
		"title: 題\nsteps: [{ask: 問, choices: [上, 下], answer: 下}]": `"answer" is no field of step 1`,
		"[]": "expected this translation, as a mapping",
	} {
		folder := fstest.MapFS{"x.lesson.yaml": {Data: []byte(original)}, "x.ja.yaml": {Data: []byte(translation)}}
		l := must(ReadLesson(LessonFile{Resolve: lessontest.Resolve, Folder: folder, Name: "x.lesson.yaml"}))
		if err := l.Translate(Japanese); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %q", translation, err, want)
		}
	}
}

func TestTheListOfRunsHasAJapaneseTitle(t *testing.T) {
	l := builtInLesson("incident")
	if err := l.Translate(Japanese); err != nil {
		t.Fatal(err)
	}
	_, d := openLesson(t, l, tutor.Width, tutor.Height)
	if d.keys(tutor.RunsKey); !strings.Contains(d.screen(), "╭ 実行一覧") {
		t.Error(d.screen())
	}
}
