// Package lesson reads lesson files, and checks their claims against a run. It draws nothing.
package lesson

import (
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/runtime"
	"stepback/samples"
)

// Lesson is a lesson file, with all that it names loaded.
type Lesson struct {
	Title string
	// Steps begin with one that has a Start. The advice, if there is any, is the last.
	Steps []Step
}

// Step is one thing to read, predict, do and find.
type Step struct {
	Place string // file:line:column

	Start   *Start            // the run that it moves to, or nil to stay
	Prepare []Action          // taken unseen, as the step opens
	Upload  map[string]string // by bucket/key, the file that the S3 object holds after Prepare

	Say      string
	Question *Question
	Do       []Action
	Exercise *Exercise // with one, Start runs its solution
	Claims   []Claim
	Then     string
	Inferred string // what in the step rests on inference
	Advice   bool
}

// Question asks for a prediction.
type Question struct {
	Text    string
	Choices []string
	Answer  int
}

// Source is where a lesson is read from.
type Source struct {
	Folder fs.FS  // holds the lesson and the files that it names
	Name   string // the lesson, in Folder
	Dir    string // Folder's path, for messages
	// Resolve makes the Config of a start.
	Resolve func(samples.Start) (runtime.Config, error)
}

const maxChoices = 9 // one for each digit

// Read loads a lesson. The error names the file, the line and the column of each mistake.
func Read(source Source) (*Lesson, error) {
	r := &reader{Source: source}
	root, err := r.document()
	if err != nil {
		return nil, err
	}
	l, advice := &Lesson{}, ""
	r.fields(root, "a lesson", fields{
		"title":  r.into(&l.Title),
		"advice": r.into(&advice),
		"steps": r.each(func(n *yaml.Node) {
			step := r.step(n)
			r.require(len(l.Steps) > 0 || r.latest != nil, n, "the first step needs a start, such as start: {sample: orders}")
			l.Steps = append(l.Steps, step)
		}),
	})
	if len(r.mistakes) == 0 {
		r.require(l.Title != "", root, "a lesson needs a title")
		r.require(len(l.Steps) > 0, root, "a lesson needs steps")
	}
	if advice != "" {
		l.Steps = append(l.Steps, Step{Say: advice, Advice: true})
	}
	return l, r.err()
}

func (r *reader) step(n *yaml.Node) (s Step) {
	var q Question
	var answer, fact, start, fix *yaml.Node
	before := len(r.mistakes)
	s.Place = r.place(n)
	r.fields(n, "a step", fields{
		"start":    func(n *yaml.Node) { start = n },
		"fix":      func(n *yaml.Node) { fix = n },
		"upload":   func(n *yaml.Node) { s.Upload = r.upload(n) },
		"prepare":  r.each(func(n *yaml.Node) { s.Prepare = append(s.Prepare, r.action(n)) }),
		"say":      r.into(&s.Say),
		"ask":      r.into(&q.Text),
		"choices":  r.each(func(n *yaml.Node) { q.Choices = append(q.Choices, r.text(n)) }),
		"answer":   func(n *yaml.Node) { answer = n },
		"fact":     func(n *yaml.Node) { fact = n },
		"do":       r.each(func(n *yaml.Node) { s.Do = append(s.Do, r.action(n)) }),
		"check":    func(n *yaml.Node) { s.Claims = r.claims(n) },
		"then":     r.into(&s.Then),
		"inferred": r.into(&s.Inferred),
	})
	if start != nil {
		s.Start = r.start(start, fix != nil)
		r.latest = s.Start
	}
	if fix != nil && len(r.mistakes) == before && r.require(r.latest != nil, n, "an exercise needs a start, in its step or an earlier one") {
		r.require(s.Do == nil && s.Prepare == nil && s.Upload == nil && s.Claims == nil && q.Text == "", n, "an exercise has no prepare, upload, ask, do or check: its scenarios have the checks")
		s.Exercise, s.Start = r.exercise(fix, r.latest)
	}
	if fact != nil && r.require(answer != nil, fact, "fact names what the answer measures, and this step has no answer") {
		s.Claims = append(s.Claims, r.claim(fact, answer))
	}
	if len(r.mistakes) > before {
		return s
	}
	r.require(s.Say != "" || q.Text != "", n, "a step needs say or ask")
	r.require(len(s.Do) == 0 || len(s.Claims) > 0, n, "a step with do needs a check, by which to notice that it is done")
	r.require(s.Then == "" || len(s.Do) > 0 || q.Text != "" || fix != nil, n, "then follows do, ask or fix, and this step has none")
	if q.Text == "" && q.Choices == nil && answer == nil {
		return s
	}
	if r.require(q.Text != "" && answer != nil && len(q.Choices) >= 2 && len(q.Choices) <= maxChoices, n, "a question needs ask, 2 to 9 choices and an answer") {
		q.Answer = r.oneOf(answer, "choice", r.text(answer), q.Choices)
		r.require(len(s.Claims) > 0, n, "a question needs a check that bears out its answer")
		s.Question = &q
	}
	return s
}

// Action is a key's name, or a whole command with its colon.
type Action string

// Command is the action's command line, without the colon.
func (a Action) Command() (string, bool) { return strings.CutPrefix(string(a), ":") }

// What a lesson may press and type. Nothing here leads to a file, an editor, the clipboard or the exit.
const (
	allowedKeys     = "s S n o c C < > . ! [ ] { } b B f R r F O E 1 2 3 4 5 6 7 8 9 t T w m x v z h j k l g G H J K L up down left right tab enter esc"
	allowedCommands = "fail slow clear break print watch unwatch abort crash wait redrive restart forks diff item event state"
)

func (r *reader) action(n *yaml.Node) Action {
	action := Action(r.text(n))
	line, isCommand := action.Command()
	switch name, _, _ := strings.Cut(line, " "); {
	case n.Kind != yaml.ScalarNode: // text has said so
	case action == "":
		r.fail(n, `a key is missing here; if it is !, write "!" in quotes, or YAML takes it for a tag`)
	case strings.ContainsFunc(line, func(c rune) bool { return c < ' ' }):
		r.fail(n, "a key or a command is one line")
	case isCommand:
		r.oneOf(n, "command that a lesson may give", name, strings.Fields(allowedCommands))
	default:
		r.oneOf(n, "key that a lesson may press", line, strings.Fields(allowedKeys))
	}
	return action
}

// Keys are the digits that pick the choices. Choices that are all digits are their own keys, so that 2 never means 1.
func (q *Question) Keys() []string {
	if !slices.ContainsFunc(q.Choices, func(c string) bool { return len(c) != 1 || c < "0" || c > "9" }) {
		return q.Choices
	}
	return strings.Split("123456789"[:len(q.Choices)], "")
}
